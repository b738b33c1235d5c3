import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, test } from '@playwright/test';
import { exportJWK, generateKeyPair, SignJWT } from 'jose';
import { freePort } from '../scripts/postgres.mjs';
import { startProvider } from './identity-provider';
import { startConsole } from './running-console';

const LIMITS = {
  PLUMBLINE_SIGN_IN_DOMAINS: 'example.com',
  PLUMBLINE_ADMINISTRATORS: 'lead@example.com',
  PLUMBLINE_NEW_MEMBER_ROLE: 'viewer',
};

let plumbline, provider;

test.beforeAll(async () => {
  const person = (email, more = {}) => ({ email, email_verified: true, groups: ['Network team'], ...more });
  const port = String(await freePort());
  provider = await startProvider(`http://127.0.0.1:${port}`, {
    lead: person('Lead@example.com', { name: 'Team lead' }),
    member: person('member@example.com'),
    'other-domain': person('guest@example.org'),
    'other-group': person('sales@example.com', { groups: ['Sales'] }),
    unverified: person('new@example.com', { email_verified: false }),
    'same-address': person('lead@example.com'),
  });
  const oidc = { ...provider.settings, PLUMBLINE_OIDC_NAME: 'Okta', PLUMBLINE_OIDC_GROUPS: 'Network team' };
  plumbline = await startConsole({ PORT: port, ...LIMITS, ...oidc });
});

test.afterAll(async () => {
  provider?.stop();
  await plumbline?.remove();
});

test('OpenID Connect admits the domain’s group, and nobody else', async ({ page, context }) => {
  const main = page.getByRole('main');
  const callbacks = [];
  page.on(
    'request',
    (request) => request.url().includes('/sign-in/callback?') && callbacks.push(request.url()),
  );
  async function signIn(login, address) {
    await context.clearCookies();
    await page.goto(plumbline.url + address);
    await page.getByRole('link', { name: /Okta/ }).click();
    await page.getByLabel('Login').fill(login);
    await page.getByRole('button', { name: 'Continue' }).click();
  }

  await signIn('member', '/account');
  await expect(page).toHaveURL(`${plumbline.url}/account`);
  await expect(page.getByRole('row', { name: /plumbline-sandbox-partner/ })).toContainText('Viewer');
  expect((await page.goto(`${plumbline.url}/operations`)).status()).toBe(404);

  await context.clearCookies();
  await page.goto(callbacks[0]);
  await expect(main).toContainText('began in another browser');

  await signIn('lead', '/operations');
  await expect(page.getByRole('heading', { name: 'System' })).toBeVisible();

  for (const login of ['other-domain', 'other-group', 'unverified', 'same-address']) {
    await signIn(login, '/account');
    await expect(main, login).toContainText('Your account may not use this console.');
  }
  await signIn('lead', '/audit');
  for (const words of ['with Okta', 'not in a domain', 'not in a group', 'no verified', 'another identity'])
    await expect(main).toContainText(words);

  provider.stop();
  await context.clearCookies();
  await page.goto(`${plumbline.url}/sign-in/start`);
  await expect(main).toContainText('could not be reached');
});

test('behind Identity-Aware Proxy, only the signed header signs in', async ({ page }) => {
  const audience = '/projects/123/locations/europe-west1/services/plumbline';
  const { publicKey, privateKey } = await generateKeyPair('ES256');
  const keys = JSON.stringify({ keys: [{ ...(await exportJWK(publicKey)), kid: 'one' }] });
  const keyServer = createServer((_request, response) => response.end(keys)).listen(0, '127.0.0.1');
  await once(keyServer.unref(), 'listening');
  await plumbline.stop();
  await plumbline.start({
    ...Object.fromEntries(Object.keys(provider.settings).map((name) => [name, ''])),
    PLUMBLINE_IAP_AUDIENCE: audience,
    PLUMBLINE_IAP_KEYS_URL: `http://127.0.0.1:${keyServer.address().port}`,
  });

  await page.setExtraHTTPHeaders({
    'x-goog-authenticated-user-email': 'accounts.google.com:lead@example.com',
  });
  await page.goto(`${plumbline.url}/operations`);
  await expect(page.getByRole('main')).toContainText('only through Identity-Aware Proxy');
  await expect(page.getByRole('main').getByRole('button')).toHaveCount(0);

  const assertion = await new SignJWT({ sub: '1', email: 'lead@example.com', hd: 'example.com' })
    .setProtectedHeader({ alg: 'ES256', kid: 'one' })
    .setIssuer('https://cloud.google.com/iap')
    .setAudience(audience)
    .setIssuedAt()
    .setExpirationTime('10 minutes')
    .sign(privateKey);
  await page.setExtraHTTPHeaders({ 'x-goog-iap-jwt-assertion': assertion });
  await page.reload();
  await expect(page.getByRole('heading', { name: 'System' })).toBeVisible();
});
