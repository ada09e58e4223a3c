import assert from 'node:assert/strict';
import { test } from 'node:test';
import { callTool, connect, TRANSPORTS } from '../../support/client.js';
import { eventually } from '../../support/wait.js';
import { newClaim, post, submitClaim } from './support/claims.js';
import { openCompany } from './support/company.js';
import { DATABASES, newSqlite } from './support/databases.js';
import { prepareMailServer, startWebhook } from './support/receivers.js';

test('health checks need no credential, and `probe` reports them', async (t) => {
  const company = await openCompany(t, await newSqlite(t));
  const server = await company.serve();
  for (const url of [`${server.url}/healthz`, `${server.url}/readyz`, `${server.frontendUrl}/healthz`]) {
    await company.command('probe', url);
  }
  await assert.rejects(company.command('probe', `${server.url}/metrics`), /404.*METRICS_TOKEN/);
  await server.program.stop();
  await assert.rejects(company.command('probe', `${server.url}/healthz`), /ended with 1/);
});

test('metrics need their own token, and count calls by tool and outcome', async (t) => {
  const { key, serve } = await openCompany(t, await newSqlite(t), { METRICS_TOKEN: 'scraper' });
  const server = await serve();
  const scrape = (token) => fetch(`${server.url}/metrics`, { headers: token && { authorization: `Bearer ${token}` } });
  for (const token of [undefined, 'wrong', key]) assert.equal((await scrape(token)).status, 401);
  for (const tool of ['get_travel', 'get_travel', 'save_claim', 'made_up']) await post(server, tool, {}, key);
  const lines = (await (await scrape('scraper')).text()).split('\n');
  assert.deepEqual(lines.filter((line) => /^portal_(tool_calls|outbox)/.test(line)).sort(), [
    'portal_outbox_messages 0',
    'portal_tool_calls_total{tool="get_travel",outcome="ok"} 2',
    'portal_tool_calls_total{tool="save_claim",outcome="invalid_input"} 1',
  ]);
  assert.ok(lines.includes('portal_tool_seconds_count{tool="get_travel"} 2'));
});

for (const [name, newDatabase] of DATABASES) {
  test(`JSON logs carry request ids and no personal data, even at debug level, on ${name}`, async (t) => {
    const [database, mail, webhook] = [await newDatabase(t), await prepareMailServer(t), await startWebhook(t)];
    const settings = { LOG_FORMAT: 'json', LOG_LEVEL: 'debug', ...mail.settings, ...webhook.settings };
    const { key, serve } = await openCompany(t, database, settings);
    const server = await serve();
    await mail.start();
    webhook.status = 500;
    await submitClaim(server, key);
    for (const transport of TRANSPORTS) {
      const client = await connect(t, server, { key, transport });
      await client.callTool({ name: 'save_claim', arguments: newClaim('Private matter') });
      await client.close();
    }
    await post(server, 'get_employee_info', {}, 'mistyped-secret');
    await callTool(server, 'get_employee_info', {}, key);
    const refused = await post(server, 'save_claim', { title: 'Private matter', lines: 'Odile' }, key);
    await eventually(async () => assert.equal((await mail.messages()).length, 1));
    await eventually(() => assert.match(server.program.stderr, /the webhook answered 500/));
    await database.sql('DROP TABLE portal_schema');
    const broken = await fetch(`${server.url}/readyz`);
    await server.program.stop('SIGTERM');

    const log = server.program.stdout + server.program.stderr;
    const lines = log.trim().split('\n').map((line) => JSON.parse(line));
    const about = (reply) => lines.find((line) => line.request === reply.headers.get('x-request-id'));
    assert.partialDeepStrictEqual(about(refused), { level: 'INFO', tool: 'save_claim', outcome: 'invalid_input' });
    assert.partialDeepStrictEqual(about(broken), { level: 'WARN', status: 500 });
    for (const line of lines.filter((line) => line.tool)) assert.match(line.request, /^[0-9a-f]{16}$/);
    assert.doesNotMatch(log, /Odile|Varga|Bram|@example|\bE[12]\b|clinic|Private|"12\.34|secret/i);
    assert.ok(!log.includes(key));
  });

  test(`what has expired is pruned and the rest kept, on ${name}`, async (t) => {
    const database = await newDatabase(t);
    const { key, serve } = await openCompany(t, database);
    const rows = (rest) => `VALUES ('old', 1, ${rest}), ('live', 99999999999, ${rest})`;
    await database.sql(`INSERT INTO grants (id, expires_at, kind, employee_id, client, created_at)
      ${rows("'oauth', 'E1', '', 0")};
      INSERT INTO credentials (hash, expires_at, kind, grant_id)
      ${rows("'refresh', 'live'")}, ('old by its grant', NULL, 'cookie', 'old');
      INSERT INTO oauth_clients (id, expires_at, name, redirect_uris, is_used) ${rows("'', '[]', 0")};
      INSERT INTO sign_in_attempts (hash, expires_at, browser_hash, attempt) ${rows("'', '{}'")};
      INSERT INTO download_links (hash, expires_at, employee_id, client, target) ${rows("'E1', '', '{}'")}`);
    const server = await serve();
    const left = `SELECT id FROM grants WHERE kind <> 'key' UNION ALL SELECT id FROM oauth_clients
      UNION ALL SELECT hash FROM credentials WHERE grant_id IN ('old', 'live')
      UNION ALL SELECT hash FROM sign_in_attempts UNION ALL SELECT hash FROM download_links`;
    await eventually(async () => assert.deepEqual((await database.sql(left)).split('\n'), Array(5).fill('live')));
    await callTool(server, 'get_employee_info', {}, key);
  });
}
