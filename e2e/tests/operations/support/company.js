import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { freePorts } from '../../../support/process.js';
import { binaryPath } from '../../../support/server.js';
import { launch, makeFolder, run } from '../../../support/programs.js';

export const PEOPLE = `Employee ID,Name,Email,Manager ID,Currency
E1,Odile Varga,odile@example.com,E2,USD
E2,Bram Okafor,bram@example.com,,USD
`;

export const peopleWith = (ids) => PEOPLE + ids.map((id) => `${id},Person ${id},,,USD\n`).join('');

/** The portal's commands and servers on one database. Nothing has run yet. */
export async function installPortal(t, database, settings) {
  const [cwd, binary] = [await makeFolder(t), binaryPath('employee-portal')];
  const env = { DATABASE_URL: database.url, RATE_LIMIT_PER_MINUTE: '0', ...settings };

  /** `wrapper` is a command that runs the server in its own process, such as `prlimit`. */
  async function serve({ mode = 'serve', settings, wrapper = [] } = {}) {
    const [port, frontendPort] = await freePorts(2);
    const addresses = { PORT: port, FRONTEND_HOST: '127.0.0.1', FRONTEND_PORT: frontendPort };
    const server = { port, url: `http://127.0.0.1:${port}`, frontendUrl: `http://127.0.0.1:${frontendPort}` };
    server.start = async () => {
      server.program = launch(t, [...wrapper, binary, mode], { cwd, env: { ...env, ...addresses, ...settings } });
      await server.program.until(() => fetch(`${server.url}/healthz`).then((reply) => reply.text()));
    };
    await server.start();
    return server;
  }

  const command = (...args) => run(t, [binary, ...args], { cwd, env });
  const write = (name, text) => writeFile(join(cwd, name), text);
  return {
    serve,
    command,
    write,
    folder: cwd,
    /** A command that may take no more than `mebibytes` of memory. */
    within: (mebibytes, ...args) => run(t, ['prlimit', `--data=${mebibytes << 20}`, binary, ...args], { cwd, env }),
    begin: (...args) => launch(t, [binary, ...args], { cwd, env }),
    importPeople: (text) => write('people.csv', text).then(() => command('import', 'people', 'people.csv')),
  };
}

/** A portal that knows an employee, who holds `key`, and her manager. */
export async function openCompany(t, database, settings) {
  const portal = await installPortal(t, database, settings);
  await portal.importPeople(PEOPLE);
  return { ...portal, key: await portal.command('key', 'create', '--employee', 'E1') };
}
