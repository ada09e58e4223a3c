import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import Provider from 'oidc-provider';
import { button } from './browser.js';

const GRANTS = ['authorization_code', 'refresh_token'];

/**
 * A real OpenID Connect provider with no dynamic registration. Start the portal with `env`, then `register` its
 * public URL, as an admin would. Any login is taken as a verified address, until it is added to `disabled`.
 */
export async function startProvider(t) {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const stop = () => server.close().closeAllConnections();
  t.after(stop);
  const issuer = `http://127.0.0.1:${server.address().port}`;
  const client = { client_id: 'employee-portal', client_secret: randomUUID() };

  const disabled = new Set();

  function register(publicUrl) {
    const key = generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ format: 'jwk' });
    const provider = new Provider(issuer, {
      clients: [{ ...client, grant_types: GRANTS, redirect_uris: [`${publicUrl}/oauth/callback`] }],
      rotateRefreshToken: true,
      claims: { email: ['email', 'email_verified'], profile: ['name'] },
      cookies: { keys: [randomUUID()] },
      jwks: { keys: [key] },
      ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, RefreshToken: 600, Session: 600 },
      findAccount: (_context, email) => (disabled.has(email) ? undefined : {
        accountId: email,
        claims: () => ({ sub: email, email, email_verified: true }),
      }),
    });
    // The login form asks for a web font, and tests stay on this machine.
    provider.use((context, next) => {
      const policy = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'";
      context.set('content-security-policy', policy);
      return next();
    });
    server.removeAllListeners('request').on('request', provider.callback());
  }

  const env = { OIDC_ISSUER: issuer, OIDC_CLIENT_ID: client.client_id, OIDC_CLIENT_SECRET: client.client_secret };
  return { issuer, env, register, stop, disabled };
}

/** Works the provider's login and consent forms in a page that is on its way there. */
export async function signInAtProvider(page, email) {
  await page.locator('[name=login]').fill(email);
  await page.locator('[name=password]').fill('any');
  await button(page, 'Sign-in').click();
  await button(page, 'Continue').click();
}
