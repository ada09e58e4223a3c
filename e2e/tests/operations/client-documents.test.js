// A network that reaches the outside only through a proxy. The proxy and the chat host's site are both stand-ins.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer as createProxy } from 'node:http';
import { createServer } from 'node:https';
import { test } from 'node:test';
import { defer } from '../../support/programs.js';
import { startProvider } from '../../support/provider.js';
import { makeCertificate } from './support/certificate.js';
import { installPortal, openCompany } from './support/company.js';
import { newSqlite } from './support/databases.js';

const CLIENT_ID = 'https://claude.ai/oauth/mcp-oauth-client-metadata';
const CALLBACK = 'https://claude.ai/api/mcp/auth_callback';

/** Answers every tunnel itself, as the site, or refuses it while `isBlocking`. */
async function startProxy(t) {
  const { key, certificate } = await makeCertificate(t, undefined, 'DNS:claude.ai');
  const document = JSON.stringify({ client_id: CLIENT_ID, client_name: 'Claude', redirect_uris: [CALLBACK] });
  const tls = { key: await readFile(key), cert: await readFile(certificate) };
  const site = createServer(tls, (_, it) => it.end(document));
  const proxy = { isBlocking: false };
  const server = createProxy().on('connect', (_, socket) => {
    defer(t, () => socket.destroy());
    if (proxy.isBlocking) return socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    site.emit('connection', socket);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  defer(t, () => void server.close());
  const HTTPS_PROXY = `http://127.0.0.1:${server.address().port}`;
  return Object.assign(proxy, { env: { HTTPS_PROXY, SSL_CERT_FILE: certificate, OAUTH_REDIRECT_URIS: CALLBACK } });
}

test('an admitted host\'s document is fetched through the proxy, and `doctor` finds one that is blocked', async (t) => {
  const [proxy, provider, database] = [await startProxy(t), await startProvider(t), await newSqlite(t)];
  const settings = { ...proxy.env, ...provider.env };
  const company = await openCompany(t, database, settings);
  const server = await company.serve();
  provider.register(`http://localhost:${server.port}`);
  const pkce = { code_challenge: 'c'.repeat(43), code_challenge_method: 'S256' };
  const query = new URLSearchParams({ client_id: CLIENT_ID, response_type: 'code', ...pkce });
  assert.match(await (await fetch(`${server.url}/oauth/authorize?${query}`)).text(), /Claude \(claude\.ai\)/);

  async function doctor(more) {
    const addresses = { PORT: server.port, FRONTEND_URL: server.frontendUrl };
    const program = (await installPortal(t, database, { ...settings, ...addresses, ...more })).begin('doctor');
    await program.ended;
    return program.stdout;
  }
  assert.match(await doctor(), /ok +Metadata document at https:\/\/claude\.ai/);
  proxy.isBlocking = true;
  const report = await doctor({ PUBLIC_URL: 'https://portal.example' });
  assert.match(report, /FAIL +Metadata document .*\n.*OAUTH_CLIENT_DOCUMENTS=false/);

  const remedy = { OAUTH_CLIENT_DOCUMENTS: 'false' };
  assert.doesNotMatch(await doctor(remedy), /Metadata document/);
  const mended = await company.serve({ settings: remedy });
  const metadata = await (await fetch(`${mended.url}/.well-known/oauth-authorization-server`)).json();
  assert.equal(metadata.client_id_metadata_document_supported, false);
  assert.ok('registration_endpoint' in metadata);
});
