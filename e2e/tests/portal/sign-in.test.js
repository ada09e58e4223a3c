// Company sign-in, with a real provider behind the portal.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { auth, Client, StreamableHTTPClientTransport, UnauthorizedError } from '@modelcontextprotocol/client';
import { button, openPage } from '../../support/browser.js';
import { PAY, startCompany } from '../../support/company.js';
import { assertShows } from '../../support/demo.js';
import { assertPagePresentable } from '../../support/looks.js';
import { startOAuthStore } from '../../support/oauth.js';
import { signInAtProvider, startProvider } from '../../support/provider.js';

async function startWithProvider(t) {
  const provider = await startProvider(t);
  const server = await startCompany(t, provider.env);
  provider.register(server.url);
  await server.load('pay', PAY, '--release');
  return { provider, server };
}

test('the official client goes from a bare 401 to its own payslip, then refreshes', async (t) => {
  const { provider, server } = await startWithProvider(t);
  const discovery = await (await fetch(`${provider.issuer}/.well-known/openid-configuration`)).json();
  assert.equal(discovery.registration_endpoint, undefined);
  const authProvider = await startOAuthStore(t);
  const { held } = authProvider;
  const newTransport = () => new StreamableHTTPClientTransport(new URL('/mcp', server.url), { authProvider });
  const newClient = () => new Client({ name: 'e2e', version: '1' });

  const refused = newTransport();
  await assert.rejects(newClient().connect(refused), UnauthorizedError);
  const page = await openPage(t);
  await page.goto(held.signInUrl);
  await assertShows(page, 'Connect Test chat?', '127.0.0.1');
  await assertPagePresentable(page, 'page-consent');
  await button(page, 'Continue').click();
  await signInAtProvider(page, 'Ada@example.com');
  await page.waitForURL(`${authProvider.redirectUrl}?*`);
  await refused.finishAuth(new URL(page.url()).searchParams);

  const client = newClient();
  await client.connect(newTransport());
  t.after(() => client.close());
  const net = async () => (await client.callTool({ name: 'get_payslip', arguments: {} })).structuredContent.net;
  assert.equal(await net(), '3094.00');

  // A refresh must not need the provider. To the client, an unknown token is answered as an expired one is.
  provider.stop();
  const first = held.tokens;
  held.tokens = { ...first, access_token: 'expired' };
  assert.equal(await net(), '3094.00');
  assert.notEqual(held.tokens.access_token, first.access_token);
  assert.notEqual(held.tokens.refresh_token, first.refresh_token);
});

test('a double click, a wrong account and then the right one connect, until the provider disables it', async (t) => {
  const [{ provider, server }, page] = [await startWithProvider(t), await openPage(t)];
  const authProvider = await startOAuthStore(t);
  const serverUrl = new URL('/mcp', server.url);
  await auth(authProvider, { serverUrl });
  await page.goto(authProvider.held.signInUrl);
  // The answer is slow, so that the second click is sent too.
  const delay = (route) => setTimeout(() => route.continue().catch(() => {}), 300);
  await page.route('**/oauth/consent', delay, { times: 2 });
  await button(page, 'Continue').dblclick({ delay: 50 });
  await signInAtProvider(page, 'ada@private.example');
  await assertShows(page, 'You came as ada@private.example', 'Please ask your HR team');
  await assertPagePresentable(page, 'page-wrong-account');
  await button(page, 'Use another account').click();
  await signInAtProvider(page, 'ada@example.com');
  await page.waitForURL(`${authProvider.redirectUrl}?*`);
  const { code, iss } = Object.fromEntries(new URL(page.url()).searchParams);
  await auth(authProvider, { serverUrl, authorizationCode: code, iss });
  assert.match(await server.run('audit', '--actor', '2'), /sign_in\.client/);

  const { client_id } = authProvider.held.client;
  const refresh = async ({ refresh_token }) => {
    const body = new URLSearchParams({ grant_type: 'refresh_token', client_id, refresh_token });
    return (await fetch(`${server.url}/oauth/token`, { method: 'POST', body })).json();
  };
  const tokens = await refresh(await refresh(authProvider.held.tokens));
  assert.ok(tokens.access_token);
  provider.disabled.add('ada@example.com');
  assert.equal((await refresh(tokens)).error, 'invalid_grant');
});

test('a browser at the root, or at /portal/, is led to the portal', async (t) => {
  const [server, page] = [await startCompany(t), await openPage(t)];
  for (const path of ['/', '/portal/']) {
    await page.goto(server.url + path);
    await page.getByRole('heading', { name: 'Sign in' }).waitFor();
  }
});

test('/portal signs in through the provider, returns to the page asked for, and signs out', async (t) => {
  const [{ server }, page] = [await startWithProvider(t), await openPage(t)];
  await page.goto(`${server.url}/portal/pay`);
  await button(page, 'Continue with your company account').click();
  await signInAtProvider(page, 'ada@example.com');
  await page.waitForURL(`${server.url}/portal/pay`);
  await assertShows(page, 'Ada Brandt', '$3,094.00');

  await button(page, 'Sign out').click();
  await page.getByRole('heading', { name: 'Sign in' }).waitFor();
  await page.goto(`${server.url}/portal/pay`);
  await assertShows(page, 'Continue with your company account');
});
