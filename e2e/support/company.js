import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { callTool } from './client.js';
import { daysAgo } from './demo.js';
import { makeFolder, run as runProgram } from './programs.js';
import { binaryPath, startPortal } from './server.js';

const PEOPLE = `Employee ID,Name,Email,Manager ID
1,Noor Haddad,noor@example.com,
2,Ada Brandt,ada@example.com,1
`;

export const PAY = `Employee ID,Pay Date,Kind,Description,Amount,Currency
1,2026-11-25,earning,Salary,9000.00,USD
1,2026-11-25,tax,Income tax,2000.00,USD
2,2026-11-25,earning,Salary,4000.00,USD
2,2026-11-25,tax,Income tax,906.00,USD
`;

export const payFile = (text) => ({ name: 'pay.csv', mimeType: 'text/csv', buffer: Buffer.from(text) });

/** `serve` on real data: Noor (1) manages Ada (2). `run` gives a command's output, and `load` imports a text. */
export async function startCompany(t, env, people = PEOPLE) {
  const cwd = await makeFolder(t);
  const run = (...args) => runProgram(t, [binaryPath('employee-portal'), ...args], { cwd, env });
  async function load(kind, text, ...flags) {
    await writeFile(join(cwd, `${kind}.csv`), text);
    await run('import', kind, `${kind}.csv`, ...flags);
  }
  await load('people', people);
  return { ...(await startPortal(t, { args: ['serve'], cwd, env })), run, load };
}

const TEAM = `${PEOPLE}3,Ben Okafor,ben@example.com,1
4,Fia Lund,fia@example.com,1
`;

/** The same company with Ben (3), whom Noor manages too, and Fia (4) in finance and payroll. Each has a key. */
export async function startTeam(t, env) {
  const server = await startCompany(t, env);
  await server.load('people', TEAM);
  for (const role of ['finance', 'payroll']) await server.run('role', 'grant', '4', role);
  const keys = {};
  for (const [at, name] of ['noor', 'ada', 'ben', 'fia'].entries()) {
    keys[name] = await server.run('key', 'create', '--employee', String(at + 1), '--label', name);
  }
  const as = (name) => (tool, input) => callTool(server, tool, input, keys[name]);

  /** Saves a claim with a line for each description and amount. With `claim`, it replaces that one's lines. */
  function draft(name, amounts, claim = {}) {
    const lines = Object.entries(amounts).map(([description, amount]) => {
      return { description, amount, date: daysAgo(3), category: 'ground' };
    });
    const { id, revision, title = lines[0].description } = claim;
    return as(name)('save_claim', { id, revision, title, lines });
  }
  const submit = async (name, amounts) => as(name)('submit_request', { id: (await draft(name, amounts)).id });
  return { ...server, keys, as, draft, submit, people: TEAM };
}

export const receiptFile = { name: 'hotel.pdf', mimeType: 'application/pdf', buffer: Buffer.from('%PDF-1.4\n%%EOF\n') };
