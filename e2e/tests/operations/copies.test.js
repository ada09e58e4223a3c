import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { readdir, readFile, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { callTool } from '../../support/client.js';
import { assertClaimsIntact, keepSaving, newClaim } from './support/claims.js';
import { installPortal, openCompany, peopleWith } from './support/company.js';
import { newPostgres, newSqlite, sqliteAt } from './support/databases.js';
import { postgresProgram } from './support/postgres.js';
import { run } from '../../support/programs.js';

test('`backup` of a live database gives a private file that `serve` opens', async (t) => {
  const database = await newSqlite(t);
  const company = await openCompany(t, database);
  const load = keepSaving(t, await company.serve(), company.key);
  const copy = sqliteAt(t, join(dirname(database.path), 'copy.db'));
  await load.progress();
  const before = [...load.acknowledged];
  await company.command('backup', copy.path);
  await load.progress();
  await load.stop();
  assert.deepEqual(load.refusals, []);
  await assert.rejects(company.command('backup', copy.path), /already exists/);

  const restored = await company.serve({ settings: { DATABASE_URL: copy.url } });
  const claim = newClaim();
  await callTool(restored, 'save_claim', claim, company.key);
  assert.equal(await copy.sql('PRAGMA integrity_check'), 'ok');
  await assertClaimsIntact(copy, [...before, claim.title]);

  const names = (await readdir(dirname(copy.path))).sort();
  const withSideFiles = (name) => [name, `${name}-lock`, `${name}-shm`, `${name}-wal`];
  assert.deepEqual(names, ['copy.db', 'portal.db'].flatMap(withSideFiles));
  for (const name of names) assert.equal((await stat(join(dirname(copy.path), name))).mode & 0o777, 0o600, name);
});

test('`copy-to` moves every row to PostgreSQL or none, and tools answer as before', async (t) => {
  const [source, target] = [await newSqlite(t), await newPostgres(t)];
  const portal = await installPortal(t, source);
  const old = await portal.serve({ mode: 'demo' });
  const receipt = Buffer.concat([Buffer.from('%PDF-1.7\n'), randomBytes(200_000)]);
  const { id } = await callTool(old, 'save_claim', newClaim());
  await callTool(old, 'attach_receipt', { id, upload: { name: 'taxi.pdf', base64: receipt.toString('base64') } });
  const tools = ['get_employee_info', 'get_payroll', 'get_payslip', 'get_travel', 'get_approvals'];
  const calls = ['employee', 'manager', 'finance'].flatMap((who) => tools.map((tool) => [tool, {}, `demo-${who}`]));
  // The next pay day may move at midnight.
  const answer = async (server, call) => ({ ...(await callTool(server, ...call)), next_pay_day: undefined });
  const answers = (server) => Promise.all(calls.map((call) => answer(server, call)));
  const before = await answers(old);
  await old.program.stop('SIGTERM');

  // PostgreSQL refuses this value, in the table that is copied last.
  await source.sql("INSERT INTO audit VALUES ('not a number', '', '', 'spoiler', '')");
  await assert.rejects(portal.command('copy-to', target.url), /ended with 1/);
  assert.equal(await target.sql('SELECT COUNT(*) FROM employees'), '0');
  await source.sql("DELETE FROM audit WHERE action = 'spoiler'");

  assert.match(await portal.command('copy-to', target.url), /^Copied \d+ rows/);
  const tables = (await source.sql("SELECT name FROM sqlite_schema WHERE type = 'table'")).split('\n');
  const counts = `SELECT ${tables.map((table) => `(SELECT COUNT(*) FROM ${table})`)}`;
  assert.equal(await target.sql(counts), await source.sql(counts));
  const content = await target.sql(`SELECT encode(content, 'hex') FROM receipts WHERE request_id = '${id}'`);
  assert.ok(content === receipt.toString('hex'), 'The receipt changed.');
  await assert.rejects(portal.command('copy-to', target.url), /already holds/);

  const moved = await portal.serve({ mode: 'demo', settings: { DATABASE_URL: target.url } });
  assert.deepEqual(await answers(moved), before);
  assert.equal((await callTool(moved, 'save_claim', newClaim())).id, `C-${Number(id.slice(2)) + 1}`);
});

async function assertRefusedAsNewer(company) {
  const refusal = /from a newer employee-portal/;
  await assert.rejects(company.serve(), refusal);
  await assert.rejects(company.importPeople(peopleWith(['E3'])), refusal);
  await assert.rejects(company.command('key', 'create', '--employee', 'E2'), refusal);
}

test('a SQLite database from a newer version is refused, and no byte of it changes', async (t) => {
  const database = await newSqlite(t);
  const company = await openCompany(t, database);
  // Another journal mode than ours, because setting it writes to the file.
  await database.sql('UPDATE portal_schema SET version = 999; PRAGMA journal_mode = DELETE');
  const before = await readFile(database.path);
  await assertRefusedAsNewer(company);
  assert.ok(before.equals(await readFile(database.path)), 'The file changed.');
  assert.deepEqual(await readdir(dirname(database.path)), ['portal.db', 'portal.db-lock']);
});

test('a PostgreSQL database from a newer version is refused, and its dump does not change', async (t) => {
  const database = await newPostgres(t);
  const company = await openCompany(t, database);
  await database.sql('UPDATE portal_schema SET version = 999');
  // Each dump has a random key of its own on these lines.
  const withoutKey = (text) => text.replace(/^\\(un)?restrict.*/gm, '');
  const dump = () => run(t, [postgresProgram('pg_dump'), database.url]).then(withoutKey);
  const before = await dump();
  await assertRefusedAsNewer(company);
  assert.equal(await dump(), before);
});
