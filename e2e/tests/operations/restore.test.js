import assert from 'node:assert/strict';
import { copyFile, open, readdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { callTool } from '../../support/client.js';
import { launch, makeFolder } from '../../support/programs.js';
import { eventually } from '../../support/wait.js';
import { newClaim } from './support/claims.js';
import { openCompany } from './support/company.js';
import { newSqlite, sqliteAt } from './support/databases.js';

const titles = (database) => database.sql('SELECT title FROM requests ORDER BY number');

/** A backup that holds the claim "before", and a running server that has since taken "after". */
async function backUpAndWorkOn(t) {
  const database = await newSqlite(t);
  const company = await openCompany(t, database);
  const server = await company.serve();
  const backup = join(await makeFolder(t), 'backup.db');
  await callTool(server, 'save_claim', newClaim('before'), company.key);
  await company.command('backup', backup);
  await callTool(server, 'save_claim', newClaim('after'), company.key);
  return { database, company, server, backup };
}

test('`restore` refuses beside a server, and after kill -9 keeps what it replaces', async (t) => {
  const { database, company, server, backup } = await backUpAndWorkOn(t);
  await assert.rejects(company.command('restore', backup), /is using .* Stop it first/);
  await server.program.stop('SIGKILL');
  const reading = ['SELECT COUNT(*) FROM requests', '.system echo open', '.system sleep 60'];
  const shell = launch(t, ['sqlite3', database.path, ...reading], { detached: true });
  await shell.until(() => assert.match(shell.stdout, /open/));
  await assert.rejects(company.command('restore', backup), /is using/);
  process.kill(-shell.pid, 'SIGKILL');
  await shell.ended;
  const [, kept] = (await company.command('restore', backup)).match(/is kept as (.*)\.$/m);

  await server.start();
  assert.equal((await callTool(server, 'get_travel', {}, company.key)).requests.length, 1);
  assert.equal(await database.sql('PRAGMA integrity_check'), 'ok');
  assert.equal(await titles(sqliteAt(t, kept)), 'before\nafter');
  assert.match(await company.command('audit'), /database\.restore/);
});

test('`restore` mends a database that a backup was copied over', async (t) => {
  const { database, company, server, backup } = await backUpAndWorkOn(t);
  await server.program.stop('SIGKILL');
  await copyFile(backup, database.path);
  await company.command('restore', backup);
  assert.equal(await titles(database), 'before');
});

test('`restore` changes nothing for a file that is missing, damaged, foreign or newer', async (t) => {
  const { database, company, server, backup } = await backUpAndWorkOn(t);
  await server.program.stop('SIGTERM');
  const beside = (name) => join(dirname(backup), name);
  await Promise.all(['damaged.db', 'newer.db'].map((name) => copyFile(backup, beside(name))));
  await using damaged = await open(beside('damaged.db'), 'r+');
  await damaged.write(Buffer.alloc(8192, 7), 0, 8192, 16384);
  await sqliteAt(t, beside('newer.db')).sql('UPDATE portal_schema SET version = 999');
  await sqliteAt(t, beside('foreign.db')).sql('CREATE TABLE ledger (entry)');
  await Promise.all([writeFile(beside('text.db'), 'Employee ID,Name\n'), writeFile(beside('empty.db'), '')]);
  for (const name of ['missing', 'damaged', 'newer', 'foreign', 'text', 'empty']) {
    await assert.rejects(company.command('restore', beside(`${name}.db`)), /nothing was changed/, name);
  }
  assert.equal(await titles(database), 'before\nafter');
  assert.deepEqual((await readdir(dirname(database.path))).filter((name) => /replaced|copy/.test(name)), []);
});

test('a backup that is stopped leaves nothing, and one that is killed is cleared by the next', async (t) => {
  const database = await newSqlite(t);
  const company = await openCompany(t, database);
  await database.sql(`WITH RECURSIVE counter (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM counter WHERE n < 300)
    INSERT INTO document_contents SELECT n, 0, zeroblob(1000000) FROM counter`);
  const folder = await makeFolder(t);
  for (const [signal, entriesLeft] of [['SIGTERM', 0], ['SIGKILL', 1]]) {
    const backup = company.begin('backup', join(folder, 'stopped.db'));
    await eventually(async () => assert.match((await readdir(folder, { recursive: true })).join(), /copy\.db/));
    assert.notEqual(await backup.stop(signal), 0);
    assert.equal((await readdir(folder)).length, entriesLeft);
  }
  await company.command('backup', join(folder, 'whole.db'));
  assert.deepEqual(await readdir(folder), ['whole.db']);
});
