import { readFileSync } from 'node:fs';

const read = (path) => readFileSync(new URL(`../../kit/${path}`, import.meta.url), 'utf8');

/** The files of `VIEW_RUNTIME` and then those of a wrapper, in the order in which the server joins them. */
export const SCRIPTS = [...read('src/ui/assets.rs').matchAll(/assets\/(\w+\.js)/g)].map(([, name]) => name)
  .filter((name) => name !== 'rest.js');

export const readAsset = (name) => read(`assets/${name}`);

/** The view runtime alone, in English, for a test that plays the server itself. */
export function viewRuntime() {
  const messages = (read('locales/en/browser.ftl') + read('locales/en/errors.ftl')).matchAll(/^([\w-]+) = (.*)$/gm);
  const words = Object.fromEntries([...messages].map(([, key, en]) => [key, { en }]));
  const files = SCRIPTS.slice(0, SCRIPTS.indexOf('view.js') + 1);
  return `const WORDS = ${JSON.stringify(words)};\n${files.map(readAsset).join('')}`;
}
