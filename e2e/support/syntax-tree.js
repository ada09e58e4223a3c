import { Linter } from 'eslint';

/** A script as a tree in which each variable is a number, so that two spellings of one program are equal. */
export function syntaxTreeOf(code) {
  const linter = new Linter();
  const faults = linter.verify(code, { languageOptions: { sourceType: 'script' } });
  if (faults.some((it) => it.fatal)) throw new Error(faults[0].message);
  const { ast, scopeManager } = linter.getSourceCode();
  const variables = scopeManager.scopes.flatMap((scope) => scope.variables).filter((it) => it.identifiers.length);
  const numbers = new Map(variables.flatMap(({ identifiers, references }, number) => {
    return [...identifiers, ...references.map((it) => it.identifier)].map((node) => [node, number]);
  }));
  const spelling = ['parent', 'range', 'loc', 'start', 'end', 'tokens', 'comments', 'shorthand'];
  return JSON.stringify(ast, function (key, value) {
    if (spelling.includes(key)) return undefined;
    const isName = key === 'key' && !this.computed;
    return !isName && numbers.has(value) ? numbers.get(value) : value;
  }, 1);
}
