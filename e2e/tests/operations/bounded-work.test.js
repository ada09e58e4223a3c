// Small requests and files that would be a great deal of work, each under a cap on memory.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { mkdir } from 'node:fs/promises';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { test } from 'node:test';
import { callTool } from '../../support/client.js';
import { defer, launch } from '../../support/programs.js';
import { startProvider } from '../../support/provider.js';
import { eventually } from '../../support/wait.js';
import { newClaim, post } from './support/claims.js';
import { openCompany, peopleWith } from './support/company.js';
import { newPostgres, newSqlite } from './support/databases.js';
import { assertPeakBelow, CAPPED } from './support/memory.js';
import { openSocket, postHead } from './support/sockets.js';
import { writeWorkbook } from './support/workbook.js';

const PAY_HEADER = 'Employee ID,Pay Date,Kind,Description,Amount,Currency\n';
const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));

async function importPay(company, rows, ...flags) {
  await company.write('pay.csv', PAY_HEADER + rows);
  return company.command('import', 'pay', 'pay.csv', ...flags);
}

test('a small claim that would render without end is refused on both routes', async (t) => {
  const company = await openCompany(t, await newSqlite(t));
  const server = await company.serve({ wrapper: CAPPED });
  const claim = await callTool(server, 'save_claim', newClaim(), company.key);
  // Each line's form offers every category.
  const [line] = claim.claim.lines;
  const categories = times(1000, () => '<'.repeat(100));
  const data = { ...claim, claim: { ...claim.claim, categories, lines: times(500, () => line) } };
  const anonymous = await fetch(`${server.frontendUrl}/render/request`, { method: 'POST', body: JSON.stringify(data) });
  assert.match(await anonymous.text(), /MiB of HTML/);
  assert.equal((await post(server, 'render_view', { view: 'request', data }, company.key)).status, 413);
  await assertPeakBelow(server, 200);
});

test('limits count the whole file: all of its sheets, its empty cells and its rows', async (t) => {
  const company = await openCompany(t, await newSqlite(t));
  const repeated = { sharedText: 'x'.repeat(30_000), rows: '<row><c t="s"><v>0</v></c></row>'.repeat(1000) };
  const sparse = { rows: times(3000, (at) => `<row><c r="ALL${at + 1}"><v>1</v></c></row>`).join('') };
  const oneCell = { rows: `<row><c t="inlineStr"><is><t>${'/c>'.padEnd(1 << 10).repeat(80 << 10)}</t></is></c></row>` };
  await company.write('short.csv', peopleWith(times(1_000_000, String)));
  const files = [
    [await writeWorkbook(t, { ...repeated, copies: 12 }), /more than 48 MB of text/],
    [await writeWorkbook(t, { ...repeated, sharedText: '\u00a0'.repeat(50_000) }), /more than 48 MB of text/],
    [await writeWorkbook(t, { ...sparse, copies: 12 }), /more than 8000000 cells/],
    [await writeWorkbook(t, oneCell), /a cell or a part of more than 64 MB/],
    ['short.csv', /more than 100000 rows/],
  ];
  for (const [file, cause] of files) await assert.rejects(company.within(600, 'import', 'people', file), cause);
});

test('a download that nobody reads holds only a bounded share of memory', async (t) => {
  const company = await openCompany(t, await newSqlite(t));
  const server = await company.serve({ wrapper: CAPPED });
  const call = (tool, input) => callTool(server, tool, input, company.key);
  const base64 = Buffer.concat([Buffer.from('%PDF-1.7\n'), Buffer.alloc(5_000_000)]).toString('base64');
  const { id } = await call('save_claim', newClaim());
  const { claim } = await call('attach_receipt', { id, upload: { name: 'taxi.pdf', base64 } });
  const { pathname } = new URL((await call('get_download_link', { kind: 'receipt', id: claim.receipts[0].id })).url);

  const sockets = times(300, () => connect(server.port, '127.0.0.1').on('error', () => {}));
  defer(t, () => sockets.forEach((socket) => socket.destroy()));
  for (const socket of sockets) socket.write(`GET ${pathname} HTTP/1.1\r\nhost: localhost\r\n\r\n`);
  await Promise.all(sockets.map((socket) => once(socket, 'readable')));
  await assertPeakBelow(server, 400);
  assert.equal((await call('get_travel')).requests.length, 1);
  sockets.forEach((socket) => socket.destroy());
  await eventually(async () => assert.equal((await (await fetch(server.url + pathname)).bytes()).length, 5_000_009));
});

test('strangers who wait on a hanging provider take no room from anybody else', async (t) => {
  const waiting = [];
  const provider = createServer((socket) => waiting.push(socket.on('error', () => {})));
  await once(provider.listen(0, '127.0.0.1'), 'listening');
  defer(t, () => (waiting.forEach((socket) => socket.destroy()), provider.close()));
  const company = await openCompany(t, await newSqlite(t));
  const OIDC_ISSUER = `http://127.0.0.1:${provider.address().port}`;
  const settings = { OIDC_ISSUER, OIDC_CLIENT_ID: 'portal', OIDC_CLIENT_SECRET: 'secret' };
  const server = await company.serve({ settings, wrapper: CAPPED });

  let refused = 0;
  async function signIn() {
    await (await fetch(`${server.url}/portal/sign-in`, { method: 'POST' })).text();
    refused++;
  }
  const strangers = Promise.allSettled(times(1500, signIn));
  await eventually(() => assert.ok(refused >= 1500 - 64 && waiting.length > 0), 30_000);
  assert.ok(waiting.length <= 128, `${waiting.length} requests reached the provider.`);
  assert.equal((await fetch(`${server.url}/readyz`)).status, 200);
  assert.equal((await post(server, 'get_employee_info', {}, company.key)).status, 200);
  assert.equal((await fetch(`${server.url}/oauth/token`, { method: 'POST' })).status, 401);
  await server.program.stop();
  await strangers;
});

test('strangers who never send their bodies stop no refresh', async (t) => {
  const company = await openCompany(t, await newSqlite(t));
  const server = await company.serve({ settings: (await startProvider(t)).env });
  const head = postHead('/oauth/token', { 'content-length': 9 });
  const idle = await Promise.all(times(300, () => openSocket(t, server.url, head)));
  await eventually(() => assert.equal(idle.filter((it) => it.received.includes(' 503 ')).length, 300 - 64));
  assert.equal((await fetch(`${server.url}/oauth/token`, { method: 'POST', body: 'client_id=x' })).status, 401);
});

test('documents are read with no lock held, and appear all at once', async (t) => {
  const database = await newSqlite(t);
  const company = await openCompany(t, database);
  await mkdir(join(company.folder, 'forms'));
  const pdf = (at) => `%PDF-1.7 ${at}`.padEnd(200_000);
  await Promise.all(times(200, (at) => company.write(`forms/E1_2026_tax_form_a${at}.pdf`, pdf(at))));

  const holdLock = ['BEGIN IMMEDIATE', '.system echo held', '.system sleep 60'];
  const writer = launch(t, ['sqlite3', database.path, ...holdLock], { detached: true });
  await writer.until(() => assert.match(writer.stdout, /held/));
  assert.match(await company.command('import', 'documents', 'forms', '--dry-run'), /new or changed: 200/);
  process.kill(-writer.pid, 'SIGKILL');

  const importing = company.begin('import', 'documents', 'forms');
  const counts = new Set();
  while (!importing.hasEnded) counts.add(await database.sql('SELECT COUNT(*) FROM documents'));
  assert.equal(await importing.ended, 0);
  assert.deepEqual([...counts].filter((count) => !['0', '200'].includes(count)), []);
  assert.match(await company.command('import', 'documents', 'forms'), /new or changed: 0/);
});

test('a batch takes no more memory for having many claims', async (t) => {
  const database = await newSqlite(t);
  const company = await openCompany(t, database);
  const server = await company.serve();
  const claim = newClaim();
  await callTool(server, 'save_claim', { ...claim, lines: times(10, () => claim.lines[0]) }, company.key);
  await server.program.stop('SIGTERM');
  await database.sql(`CREATE TEMP TABLE copies AS
      WITH RECURSIVE counter (n) AS (SELECT 2000 UNION ALL SELECT n + 1 FROM counter WHERE n < 21999)
      SELECT requests.* FROM requests, counter WHERE number = 1001;
    UPDATE copies SET number = rowid + 2000, id = 'C-' || (rowid + 2000), status = 'approved', idempotency_key = NULL,
      waiting_since = '2026-12-01';
    INSERT INTO requests SELECT * FROM copies;
    INSERT INTO claims (request_id, is_trip_approved, findings, mentions, is_out_of_batch)
      SELECT id, 0, '[]', '[]', 0 FROM copies;
    INSERT INTO request_events (request_id, position, day, kind, decider_id, facts)
      SELECT id, 1, '2026-12-01', 'decided', 'E1', '{"is":"decided","decision":"approve","by":"E1"}' FROM copies`);
  const rows = await company.within(300, 'export', 'reimbursements');
  assert.equal(rows.split('\n').length, 20_001);
});

test('a long import into PostgreSQL does not read again what it has added, after a small trial', async (t) => {
  const database = await newPostgres(t);
  const company = await openCompany(t, database);
  const ids = times(300, (at) => `P${at}`);
  await company.importPeople(peopleWith(ids));
  await importPay(company, 'E1,2024-12-27,earning,Salary,1,USD\n');
  await database.sql('ANALYZE');
  const fridays = times(104, (week) => new Date(Date.UTC(2025, 0, 3 + 7 * week)).toISOString().slice(0, 10));
  await importPay(company, fridays.flatMap((day) => ids.map((id) => `${id},${day},earning,Wage,9,USD\n`)).join(''));
  const statistics = `SELECT n_tup_ins, seq_tup_read + idx_tup_fetch FROM pg_stat_user_tables
    WHERE relname = 'payslips'`;
  await eventually(async () => {
    const [added, read] = (await database.sql(statistics)).split('|').map(Number);
    assert.equal(added, 31_201);
    assert.ok(read < 5 * added, `${read} rows were read.`);
  });
});
