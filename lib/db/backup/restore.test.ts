import fs from 'node:fs';
import path from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { afterAll, expect, it, vi } from 'vitest';
import { startEmulator } from '@/lib/emulator/server';
import { checkPassword } from '@/lib/services/accounts/sign-in';
import { listAudit } from '@/lib/services/audit';
import { getChange, listChanges } from '@/lib/services/changes/queries';
import { listDriftHistory } from '@/lib/services/drift/queries';
import { getLoadBalancer, listLoadBalancers } from '@/lib/services/load-balancers/queries';
import { runtime } from '@/lib/services/runtime';
import { encryptAgain } from '@/lib/services/secrets/vault';
import { dailyBackupIsDue } from '@/lib/services/upkeep/backups';
import { settings } from '@/lib/settings';
import { useConsole } from '@/test/console';
import { sampled } from '@/test/depth.js';
import { temporaryFolder } from '@/test/storage';
import { db, executeSql, transaction } from '../client';
import { countSecretsNotUnder } from '../secrets';
import { storedBackups } from './folder';
import { restoreBackup } from './restore';

/** One from each release, made by e2e/storage.spec.ts. None is ever changed or removed. */
const BACKUPS = fs.readdirSync('test/backups').map((name) => path.join('test/backups', name));
const THEIR_KEY = '0123456789abcdef'.repeat(4);

const folder = temporaryFolder();
const endpoint = await startEmulator();
const app = useConsole(() => ({ PLUMBLINE_COMPUTE_ENDPOINT: endpoint.url }));
afterAll(async () => {
  await endpoint.close();
  fs.rmSync(folder, { recursive: true });
});

it.skipIf(process.env.PLUMBLINE_TEST_DATABASE_URL)('the embedded database backs itself up', async () => {
  await vi.waitUntil(() => !dailyBackupIsDue(), 60_000);
  expect(storedBackups(runtime().settings.dataDir)).toMatchObject([{ cause: 'daily' }]);
});

it('a backup that cannot be restored changes nothing', async () => {
  const whole = fs.readFileSync(BACKUPS[0]);
  const text = gunzipSync(whole).toString();
  const faults = [
    [whole, false, 'The database is not empty.'],
    ['Not a backup.', true, 'not a Plumbline backup'],
    [whole.subarray(0, whole.length / 2), true, 'incomplete'],
    [gzipSync(text.replace(/\{"end".*\n$/, '')), true, 'incomplete'],
    [gzipSync(text.replace('"version":1', '"version":2')), true, 'in a newer format'],
    [gzipSync(text.replace(/"name":"\d+_init"/, '"name":"9999_later"')), true, 'A newer release'],
  ];
  await app.restart({}, async (environment) => {
    const file = path.join(folder, 'faulty');
    for (const [content, replace, words] of sampled(faults, 1)) {
      fs.writeFileSync(file, content);
      await expect(restoreBackup(settings(environment), file, { replace })).rejects.toThrow(words);
    }
  });
  expect(await listLoadBalancers(app.author)).toHaveLength(4);
});

it.each(BACKUPS)('%s opens, with its accounts, history and secrets', async (file) => {
  await app.restart({ PLUMBLINE_SECRET_KEY: `${'ab'.repeat(32)},${THEIR_KEY}` }, async (environment) => {
    const { previous } = await restoreBackup(settings(environment), file, { replace: true });
    expect(fs.existsSync(previous)).toBe(true);
  });
  const credentials = { email: 'root@example.com', password: 'a password that is long enough' };

  // Any of them may have been ended since.
  await expect(checkPassword(credentials, 'here')).rejects.toThrow();
  const live = { where: { revokedAt: null } };
  const { apiToken, shareLink, session, invitation } = db();
  expect(await apiToken.count()).toBeGreaterThan(0);
  expect([
    await apiToken.count(live),
    await shareLink.count(live),
    await session.count(),
    await invitation.count(),
  ]).toEqual([0, 0, 0, 0]);
  await db().user.updateMany({ data: { disabledAt: null } });

  const root = await checkPassword(credentials, 'here');
  const [vault] = await listLoadBalancers(root, { search: 'vault' });
  expect(await getLoadBalancer(root, vault.id)).toMatchObject({ name: 'vault', mode: 'managed' });
  const changes = await Promise.all((await listChanges(root)).map(({ id }) => getChange(root, id)));
  expect(changes.map(({ status }) => status)).toEqual(['applied', 'applied', 'applied']);
  for (const { appliedByEmail } of changes) expect(appliedByEmail).toMatch(/@example.com$/);
  expect(JSON.stringify(await listDriftHistory(root, {}))).toContain('timeoutSec');
  expect(await listAudit(root, { search: 'change.approve' })).toHaveLength(3);
  await expect(executeSql('DELETE FROM "AuditEntry"')).rejects.toThrow('append-only');

  expect(await transaction(encryptAgain)).toBeGreaterThan(4);
  expect(await countSecretsNotUnder([runtime().keys.id])).toBe(0);
});
