import assert from 'node:assert/strict';
import { test } from 'node:test';
import { callTool } from '../../support/client.js';
import { startProvider } from '../../support/provider.js';
import { eventually } from '../../support/wait.js';
import { newClaim, post } from './support/claims.js';
import { openCompany } from './support/company.js';
import { newSqlite } from './support/databases.js';
import { assertPeakBelow, CAPPED } from './support/memory.js';
import { launch } from '../../support/programs.js';
import { openLegacyStream, openSocket, postHead } from './support/sockets.js';

const CAP_MEGABYTES = 512;
const MEBIBYTE = Buffer.alloc(1 << 20, ' ');
/** Those that take a body and are not in the OpenAPI document. */
const UNLISTED_ROUTES = [
  '/mcp',
  ...['authorize', 'callback', 'consent', 'token', 'revoke', 'register'].map((name) => `/oauth/${name}`),
  ...['tools/save_claim', 'sign-in', 'sign-out', 'apps'].map((it) => `/portal/${it}`),
  ...['uploads?name=a', 'uploads/discard', 'import', 'runs', 'source'].map((it) => `/portal/admin/${it}`),
  ...['rates', 'accounts', 'handbook', 'contacts', 'time-off'].map((it) => `/portal/admin/${it}`),
];
/** The sign-in form needs no field, and an upload is only bytes until it is imported. */
const TAKE_ANY_BODY = { '/portal/sign-in': /^303/, '/portal/admin/uploads?name=a': /^200/ };
const BODILESS_ROUTES = [
  ...['/healthz', '/readyz', '/metrics', '/docs', '/openapi.json', '/preview', '/downloads/x', '/unknown'],
  ...['/portal', '/portal/admin', '/.well-known/oauth-authorization-server'],
];

/** `credentials` are of every kind at once, so that no route refuses the caller before it looks at the body. */
async function startCapped(t) {
  const database = await newSqlite(t);
  const { key, command, serve } = await openCompany(t, database);
  await command('role', 'grant', 'E1', 'admin');
  // A key opens a web session only where company sign-in is off, and the OAuth routes need it on.
  const credentials = { ...(await signIn(await serve(), key)), authorization: `Bearer ${key}` };
  const provider = await startProvider(t);
  const server = await serve({ settings: provider.env, wrapper: CAPPED });
  provider.register(`http://localhost:${server.port}`);
  return { key, credentials, database, server };
}

const assertWithinCap = (server) => assertPeakBelow(server, CAP_MEGABYTES);

async function signIn(server, key) {
  const form = { method: 'POST', body: new URLSearchParams({ key }), redirect: 'manual' };
  const reply = await fetch(`${server.url}/portal/sign-in`, { ...form, headers: { origin: server.url } });
  const [cookie] = reply.headers.get('set-cookie').split(';');
  const page = await (await fetch(`${server.url}/portal/apps`, { headers: { cookie } })).text();
  return { cookie, 'x-csrf-token': page.match(/name="csrf" value="([^"]+)"/)[1] };
}

/** Sends a chunked body until the server answers or hangs up, and gives the mebibytes that went out. */
async function sendEndlessly(t, url, path, headers) {
  const client = await openSocket(t, url, postHead(path, { ...headers, 'transfer-encoding': 'chunked' }));
  const chunk = Buffer.concat([Buffer.from('100000\r\n'), MEBIBYTE, Buffer.from('\r\n')]);
  let sent = 0;
  for (; sent < 200 && !client.received && !client.socket.destroyed; sent++) {
    await new Promise((written) => client.socket.write(chunk, () => setImmediate(written)));
  }
  client.socket.destroy();
  return sent;
}

test('every route refuses oversized, endless and deeply nested bodies', async (t) => {
  const { key, credentials, server } = await startCapped(t);
  const headers = { ...credentials, 'content-type': 'application/json' };
  const stream = await openLegacyStream(t, server, key);
  await stream.until(/sessionId=.*\n/);
  const { paths } = await (await fetch(`${server.url}/openapi.json`)).json();
  const listed = Object.keys(paths).filter((it) => paths[it].post).map((it) => it.replace('{name}', 'save_claim'));
  assert.ok(listed.includes('/invoke'));
  const reading = [...listed, ...UNLISTED_ROUTES, stream.received.match(/\/mcp\/messages\S+/)[0]];
  const routes = [
    ...reading.map((path) => [server.url, path, / 413 |larger than/]),
    [server.frontendUrl, '/render/my-info', / 413 /],
    ...BODILESS_ROUTES.map((path) => [server.url, path, / 40[45] /]),
  ];
  const nested = ['['.repeat(7000) + ']'.repeat(7000), `${'{"a":'.repeat(2000)}1${'}'.repeat(2000)}`];

  for (const [url, path, refusal] of routes) {
    await (await openSocket(t, url, postHead(path, { ...headers, 'content-length': 2 ** 32 }))).until(refusal);
    assert.ok((await sendEndlessly(t, url, path, headers)) < 200, `${path} reads without end.`);
    for (const body of nested) {
      const reply = await fetch(url + path, { method: 'POST', headers, body, redirect: 'manual' });
      await reply.arrayBuffer();
      assert.match(`${reply.status}`, TAKE_ANY_BODY[path] ?? /^4/, path);
    }
  }
  await callTool(server, 'save_claim', newClaim(), key);
  await assertWithinCap(server);
});

test("an import's deeply nested answers are refused", async (t) => {
  const { key, credentials, server } = await startCapped(t);
  const headers = { ...credentials, 'content-type': 'application/json' };
  const body = `{"answers":${'{"a":'.repeat(2000)}`;
  const reply = await fetch(`${server.url}/portal/admin/import`, { method: 'POST', headers, body });
  assert.equal(reply.status, 400);
  await callTool(server, 'get_employee_info', {}, key);
  await assertWithinCap(server);
});

test('large bodies that arrive together are shed, and small ones still served', async (t) => {
  const { key, server } = await startCapped(t);
  const body = Buffer.alloc(6 << 20, ' ');
  const head = postHead('/tools/get_employee_info', { 'x-api-key': key, 'content-length': body.length + 2 });
  const clients = [];
  // More than the cap in all, and each two bytes short of its end.
  while (clients.length * body.length <= CAP_MEGABYTES << 20) {
    const client = await openSocket(t, server.url, head);
    await new Promise((written) => client.socket.write(body, written));
    clients.push(client);
  }
  await callTool(server, 'save_claim', newClaim(), key);
  for (const { socket } of clients) socket.write('{}');
  for (const client of clients) await client.until(/ 200 OK| 503 .*retry-after: 1/s, 60_000);
  assert.ok(clients.some((client) => client.received.includes('The server is busy')));
  await assertWithinCap(server);

  const large = { id: 'C-1', upload: { name: 'a', base64: 'A'.repeat(body.length) } };
  await eventually(async () => assert.equal((await post(server, 'attach_receipt', large, key)).status, 404));
});

test('large messages over legacy SSE are shed too, while their calls wait for the database', async (t) => {
  const { key, database, server } = await startCapped(t);
  const { id } = await callTool(server, 'save_claim', newClaim(), key);
  const stream = await openLegacyStream(t, server, key);
  await stream.until(/sessionId=.*\n/);
  let number = 0;
  async function send(method, params) {
    const body = JSON.stringify({ jsonrpc: '2.0', id: number++, method, params });
    const request = { method: 'POST', headers: { 'x-api-key': key }, body };
    const reply = await fetch(server.url + stream.received.match(/\/mcp\/messages\S+/)[0], request);
    await reply.text();
    return reply.status;
  }
  const clientInfo = { name: 'e2e', version: '1' };
  await send('initialize', { protocolVersion: '2024-11-05', capabilities: {}, clientInfo });
  // Its input never ends, so the shell holds the lock until it is stopped.
  const lock = ['.timeout 10000', 'BEGIN IMMEDIATE', '.shell echo held'].flatMap((line) => ['-cmd', line]);
  const writer = launch(t, ['sqlite3', ...lock, database.path]);
  await writer.until(() => assert.match(writer.stdout, /held/));

  const base64 = Buffer.concat([Buffer.from('%PDF-1.7\n'), Buffer.alloc(4 << 20)]).toString('base64');
  const attach = () => send('tools/call', { name: 'attach_receipt', arguments: { id, upload: { name: 'a', base64 } } });
  const statuses = [];
  while (statuses.length < 60 && !statuses.includes(503)) statuses.push(await attach());
  assert.deepEqual([...new Set(statuses)], [202, 503]);
  await assertWithinCap(server);
  await writer.stop();
  await eventually(async () => assert.equal(await attach(), 202), 60_000);
});
