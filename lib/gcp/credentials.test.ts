import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { apiError, mockServer } from '@/test/mock-server';
import { googleCredentials } from './credentials';
import { createGateway } from './gateway';

const ACCOUNT = 'plumbline@example-project.iam.gserviceaccount.com';
let home;
let metadata;

beforeEach(async () => {
  home = fs.mkdtempSync(path.join(os.tmpdir(), 'plumbline-credentials-'));
  for (const name of ['HOME', 'APPDATA', 'CLOUDSDK_CONFIG']) vi.stubEnv(name, home);
  for (const name of ['GOOGLE_APPLICATION_CREDENTIALS', 'google_application_credentials'])
    vi.stubEnv(name, undefined);
  vi.stubEnv('METADATA_SERVER_DETECTION', 'none');
  metadata = await mockServer(() => [404, {}]);
  for (const name of ['GCE_METADATA_HOST', 'GCE_METADATA_IP']) vi.stubEnv(name, metadata.url);
  vi.stubEnv('NO_PROXY', '127.0.0.1');
});

afterEach(() => {
  vi.unstubAllEnvs();
  fs.rmSync(home, { recursive: true });
});

function writeCredentials(text) {
  fs.writeFileSync(path.join(home, 'credentials.json'), text);
  vi.stubEnv('GOOGLE_APPLICATION_CREDENTIALS', path.join(home, 'credentials.json'));
}

/** Federated credentials name their own token server, which lets it stand on loopback. */
async function signIn(reply = [200, { access_token: 'own-token', expires_in: 3600 }]) {
  const tokens = await mockServer(() => reply);
  fs.writeFileSync(path.join(home, 'subject'), 'subject');
  writeCredentials(
    JSON.stringify({
      type: 'external_account',
      audience: 'test',
      subject_token_type: 'urn:ietf:params:oauth:token-type:jwt',
      token_url: tokens.url,
      credential_source: { file: path.join(home, 'subject') },
    }),
  );
  return tokens;
}

test('missing credentials are named, and found once they are there', async () => {
  // As on Cloud Run, where the library would otherwise ask the metadata server.
  vi.stubEnv('K_SERVICE', 'plumbline');
  const authorise = googleCredentials();
  await expect(authorise()).rejects.toThrow('No Google credentials were found');
  expect(metadata.requests).toEqual([]);
  const tokens = await signIn();
  expect(await authorise()).toEqual({ authorization: 'Bearer own-token' });
  await authorise();
  expect(tokens.requests).toHaveLength(1);
});

test('a malformed file is named and not quoted', async () => {
  writeCredentials('{"type": "service_account", "note": "hunter2"}');
  await expect(googleCredentials()()).rejects.toThrow(
    /^GOOGLE_APPLICATION_CREDENTIALS names \S+credentials.json, which(?!.*hunter2)/,
  );
});

test('credentials that give no token say so', async () => {
  await signIn([400, { error: 'invalid_grant' }]);
  await expect(googleCredentials()()).rejects.toThrow(/gave no token.*invalid_grant/);
});

test("impersonation trades the own token for the service account's", async () => {
  await signIn();
  const iam = await mockServer(() => [200, { accessToken: 'borrowed', expireTime: '2999-01-01T00:00:00Z' }]);
  expect(await googleCredentials(ACCOUNT, iam.url)()).toEqual({ authorization: 'Bearer borrowed' });
  expect(iam.requests[0].path).toContain(`${ACCOUNT}:generateAccessToken`);
  expect(iam.requests[0].headers.authorization).toBe('Bearer own-token');
});

test('refused impersonation names the role', async () => {
  await signIn();
  const iam = await mockServer(() => apiError(403, 'forbidden'));
  await expect(googleCredentials(ACCOUNT, iam.url)()).rejects.toThrow('roles/iam.serviceAccountTokenCreator');
  await expect(googleCredentials('someone@example.com', iam.url)()).rejects.toThrow(
    'is not a service account',
  );
});

test('another endpoint gets no token, and none is fetched before Google is used', async () => {
  const tokens = await signIn();
  const endpoint = await mockServer(() => [200, {}]);
  createGateway({ google: true });
  await createGateway({ endpoint: endpoint.url }).readProject('p');
  expect(new Set(endpoint.requests.map(({ headers }) => headers.authorization))).toEqual(
    new Set([undefined]),
  );
  expect(tokens.requests).toEqual([]);
});
