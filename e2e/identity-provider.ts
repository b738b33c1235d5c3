import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { exportJWK, generateKeyPair } from 'jose';
import Provider from 'oidc-provider';

const CLIENT = { client_id: 'plumbline', client_secret: 'a secret: with + and / in it' };

/** The library's own sign-in page loads a font from the web. */
const SIGN_IN_PAGE =
  '<form method="post"><label>Login <input name="login"></label><button>Continue</button></form>';

/** An OpenID provider on loopback. `people` are claims by login. */
export async function startProvider(consoleUrl, people) {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const issuer = `http://127.0.0.1:${server.address().port}`;
  const { privateKey } = await generateKeyPair('RS256', { extractable: true });
  const provider = new Provider(issuer, {
    clients: [{ ...CLIENT, redirect_uris: [`${consoleUrl}/sign-in/callback`] }],
    jwks: { keys: [await exportJWK(privateKey)] },
    claims: { email: ['email', 'email_verified'], profile: ['name'], groups: ['groups'] },
    features: { devInteractions: { enabled: false } },
    pkce: { required: () => true },
    ttl: { Interaction: 600, Session: 600, Grant: 600, AccessToken: 600, IdToken: 600 },
    findAccount: (_context, sub) => ({ accountId: sub, claims: () => ({ sub, ...people[sub] }) }),
  });

  async function interact(request, response) {
    if (request.method === 'GET') return response.setHeader('content-type', 'text/html').end(SIGN_IN_PAGE);
    const accountId = new URLSearchParams(await text(request)).get('login');
    const grant = new provider.Grant({ accountId, clientId: CLIENT.client_id });
    grant.addOIDCScope((await provider.interactionDetails(request, response)).params.scope);
    const result = { login: { accountId }, consent: { grantId: await grant.save() } };
    await provider.interactionFinished(request, response, result);
  }
  const serve = provider.callback();
  server.on('request', (request, response) =>
    (request.url.startsWith('/interaction/') ? interact : serve)(request, response),
  );

  return {
    settings: {
      PLUMBLINE_OIDC_ISSUER: issuer,
      PLUMBLINE_OIDC_CLIENT_ID: CLIENT.client_id,
      PLUMBLINE_OIDC_CLIENT_SECRET: CLIENT.client_secret,
    },
    stop() {
      server.close();
      server.closeAllConnections();
    },
  };
}
