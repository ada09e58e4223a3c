import { once } from 'node:events';
import { createServer } from 'node:http';

/** What a host keeps for the official client's OAuth flow, and the loopback page that it returns to. */
export async function startOAuthStore(t) {
  const callback = createServer((_request, response) => response.end('Connected'));
  await once(callback.listen(0, '127.0.0.1'), 'listening');
  t.after(() => callback.close().closeAllConnections());
  const redirectUrl = `http://127.0.0.1:${callback.address().port}/callback`;
  const held = {};
  return {
    held,
    redirectUrl,
    clientMetadata: {
      client_name: 'Test chat',
      redirect_uris: [redirectUrl],
      grant_types: ['authorization_code', 'refresh_token'],
      token_endpoint_auth_method: 'none',
    },
    clientInformation: () => held.client,
    saveClientInformation: (client) => void (held.client = client),
    tokens: () => held.tokens,
    saveTokens: (tokens) => void (held.tokens = tokens),
    codeVerifier: () => held.verifier,
    saveCodeVerifier: (verifier) => void (held.verifier = verifier),
    discoveryState: () => held.discovery,
    saveDiscoveryState: (discovery) => void (held.discovery = discovery),
    redirectToAuthorization: (url) => void (held.signInUrl = url.href),
  };
}
