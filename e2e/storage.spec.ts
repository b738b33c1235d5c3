import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { gunzipSync } from 'node:zlib';
import { PGlite } from '@electric-sql/pglite';
import { expect, test } from '@playwright/test';
import pg from 'pg';
import { skipsPostgres, startPostgres } from '../scripts/postgres.mjs';
import { PAGES } from './access-table';
import { startConsole } from './running-console';
import { liveWithSecrets, PLANTED, SERVICE } from './secret-history';
import {
  addProject,
  colleague,
  firstAdministrator,
  PASSWORD,
  startEndpoint,
  startReceiver,
} from './team-steps';
import { apiOperations, Visitor } from './visitor';

/** The backups in test/backups were made by this file, with this key. */
const KEY = '0123456789abcdef'.repeat(4);
const TARGETS = ['plumbline', 'terraform', 'kcc', 'ansible', 'gcloud'];

test.describe.configure({ mode: 'serial' });

let endpoint, receiver, plumbline, root, author, projectId, made, backup;

test.beforeAll(async () => {
  [endpoint, receiver] = [await startEndpoint(), await startReceiver()];
  plumbline = await startConsole({
    DATABASE_URL: '',
    PLUMBLINE_SECRET_KEY: KEY,
    PLUMBLINE_LOG_LEVEL: 'debug',
    PLUMBLINE_COMPUTE_ENDPOINT: endpoint.url,
    PLUMBLINE_WEBHOOK_ALLOW: '127.0.0.1',
  });
  root = await firstAdministrator(plumbline);
  projectId = await addProject(root, 1);
  author = await colleague(root, 'author', { [projectId]: 'editor' });
  made = await liveWithSecrets({ author, reviewer: root, endpoint, receiver, projectId });
  backup = test.info().outputPath('backup.jsonl.gz');
});

test.afterAll(async () => {
  await Promise.all([plumbline?.remove(), endpoint?.stop()]);
  receiver?.stop();
});

async function succeed(args, settings?) {
  const { code, output } = await plumbline.command(args, settings);
  expect(code, output).toBe(0);
  return output;
}

/** Each table's rows as sorted JSON, read with none of the backup's code. */
async function rowsIn(database, schema) {
  const { rows } = await database.query('SELECT tablename FROM pg_tables WHERE schemaname = $1', [schema]);
  const tables = {};
  for (const { tablename } of rows) {
    const found = await database.query(
      `SELECT to_jsonb(row)::text AS json FROM ${schema}."${tablename}" AS row`,
    );
    tables[tablename] = found.rows.map(({ json }) => json).sort();
  }
  return tables;
}

async function embeddedRows(...schemas) {
  const database = await PGlite.create(path.join(plumbline.dataDir, 'database'));
  const found = [];
  for (const schema of schemas) found.push(await rowsIn(database, schema));
  await database.close();
  return found;
}

async function readEverything() {
  const { loadBalancerId, draftId, shareUrl } = made;
  const idsOf = async (list) => (await root.api(`GET /${list}`)).items.map(({ id }) => id);
  const ids = {
    projects: [projectId],
    'load-balancers': [loadBalancerId],
    drafts: [draftId],
    changes: await idsOf('changes'),
    drift: await idsOf('drift'),
    // This history has none of these. The certificates' own test looks for an uploaded key.
    batches: [],
    drains: [],
    rollouts: [],
    policies: [],
    'certificate-maps': [],
  };
  const operations = (await apiOperations(plumbline.url)).filter(({ method }) => method === 'GET');
  const patterns = [...Object.keys(PAGES), ...operations.map((operation) => `/api/v1${operation.path}`)];
  const addresses = patterns.flatMap((pattern) => {
    const [, kind] = /([\w-]+)\/[[{]id[\]}]/.exec(pattern) ?? [];
    return kind
      ? ids[kind].map((id) => pattern.replace(/[[{]id[\]}]/, id).replace('{number}', '1'))
      : pattern;
  });
  const own = `/load-balancers/${loadBalancerId}`;
  const exports = TARGETS.flatMap((target) =>
    ['desired', 'live'].map((source) => `/api/v1${own}/export?target=${target}&source=${source}`),
  );
  const tabs = new Set((await root.request(own)).text.match(new RegExp(`${own}\\?tab=\\w+`, 'g')));
  expect(tabs.size).toBeGreaterThan(1);
  for (const address of addresses) await root.request(address);
  for (const address of [...exports, ...tabs])
    expect((await root.request(address)).status, address).toBe(200);
  // A shared page holds its own address.
  const shared = await new Visitor(plumbline.url).request(new URL(shareUrl).pathname);
  root.heard.push({ path: 'the shared page', text: shared.text.replaceAll(shareUrl.split('/').at(-1), '') });
}

test('no planted secret is in a page, a reply, an export, the log, a backup or a row', async () => {
  const sha256 = (text) => createHash('sha256').update(text).digest('hex');
  expect((await endpoint.get(SERVICE)).iap.oauth2ClientSecretSha256).toBe(sha256(PLANTED.laterIapSecret));
  expect(receiver.received[0].path).toBe(`/${PLANTED.webhookPath}`);

  const whileLiving = [...root.heard.splice(0), ...author.heard];
  await readEverything();
  await succeed(['backup', backup], { PLUMBLINE_TOKEN: root.token });
  await plumbline.stop();
  const places = {
    replies: JSON.stringify(root.heard),
    webhooks: JSON.stringify(receiver.received.map(({ body }) => body)),
    log: plumbline.output(),
    backup: gunzipSync(fs.readFileSync(backup)).toString(),
    rows: JSON.stringify(await embeddedRows('public', 'pgboss')),
  };
  // Each of these is shown once, when it is made.
  const issued = {
    token: author.token,
    signingSecret: made.signingSecret.replace('whsec_', ''),
    shareLink: made.shareUrl.split('/').at(-1),
    invitation: /invitation\/([\w-]{20,})/.exec(JSON.stringify(whileLiving))[1],
  };
  const given = { ...PLANTED, password: PASSWORD, key: KEY };
  const found = (text, secrets) =>
    Object.keys(secrets).filter((name) =>
      ['utf8', 'hex', 'base64url'].some((form) => text.includes(Buffer.from(secrets[name]).toString(form))),
    );
  for (const [place, text] of Object.entries(places)) {
    expect(text, place).toContain(place === 'log' ? 'Answered a request.' : 'Open the vault');
    expect.soft(found(text, { ...given, ...issued }), place).toEqual([]);
  }
  expect(found(JSON.stringify(whileLiving), given)).toEqual([]);
});

test('a backup of the embedded database restores into PostgreSQL with every row equal', async () => {
  test.skip(skipsPostgres, 'PostgreSQL is not installed.');
  const postgres = await startPostgres();
  const server = new pg.Client({ connectionString: postgres.url });
  try {
    const file = test.info().outputPath('stopped.jsonl.gz');
    const onServer = { DATABASE_URL: postgres.url };
    await succeed(['backup', file]);
    await succeed(['restore', '--keep-access', file], onServer);
    await server.connect();
    const [embedded] = await embeddedRows('public');
    // These two describe running processes, and are left out.
    expect(await rowsIn(server, 'public')).toEqual({ ...embedded, Replica: [], RateLimit: [] });
    for (const table of ['Revision', 'Change', 'DriftEvent', 'AuditEntry', 'Secret', 'Delivery'])
      expect(embedded[table].length, table).toBeGreaterThan(1);

    await plumbline.start(onServer);
    const { id } = await author.api(`POST /load-balancers/${made.loadBalancerId}/deletion`);
    expect(await root.api(`POST /changes/${id}/approve`)).toMatchObject({ status: 'approved' });
    expect(await plumbline.command(['restore', '--replace', file], onServer)).toMatchObject({
      code: 2,
      output: expect.stringContaining('Stop every console'),
    });
  } finally {
    await Promise.all([plumbline.stop(), server.end()]);
    postgres.remove();
  }
});

test('the key is rotated, and a locked-out administrator gets back in', { tag: '@full' }, async () => {
  const newKey = 'fedcba9876543210'.repeat(4);
  const onlyNew = { PLUMBLINE_SECRET_KEY: newKey };
  expect(await succeed(['doctor'], onlyNew)).toContain('a key that this console does not have');
  await succeed(['key', 'rotate'], { PLUMBLINE_SECRET_KEY: `${newKey},${KEY}` });
  const { password } = JSON.parse(
    await succeed(['admin', 'create', '--email', 'root@example.com', '--json'], onlyNew),
  );

  await plumbline.start(onlyNew);
  const back = new Visitor(plumbline.url, { token: root.token });
  await back.act('signInAction', '', { email: 'root@example.com', password });
  expect((await back.request('/operations')).text).toContain('every secret can be read');
  const [channel] = (await back.api('GET /channels')).items;
  expect(await back.api(`POST /channels/${channel.id}/test`)).toMatchObject({ status: 'delivered' });
});
