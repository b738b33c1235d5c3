import { expect, it } from 'vitest';
import { inSandbox, setting, useConsole } from '@/test/console';
import { drifting } from '@/test/drifting';
import { withdrawChange } from '../changes/review';
import { resumeChange } from '../changes/start';
import { armorPolicy } from '../sandbox/estate';

const app = useConsole();
const { scanned } = drifting(app);
const ignoring = (field) => app.emulator.injectFault({ kind: 'ignored-field', field });

it('routes nothing to a new service whose Cloud Armor policy Google accepted and ignored', async () => {
  const site = setting(
    inSandbox('backendServices', 'till'),
    'securityPolicy',
    armorPolicy,
  )(await app.site('till'));
  const id = await app.proposeNew(site);
  ignoring('securityPolicy');
  const failed = await app.run(id);
  expect(failed.status).toBe('failed');
  expect(failed.progress.flatMap(({ error }) => error ?? [])).toMatchObject([{ field: 'securityPolicy' }]);
  expect((await app.emulator.call('GET', inSandbox('urlMaps', 'till'))).status).toBe(404);

  app.emulator.clearFaults();
  await resumeChange(app.author, id);
  expect((await app.ended(id)).status).toBe('applied');
  expect((await app.emulator.get(inSandbox('backendServices', 'till'))).securityPolicy).toContain(
    armorPolicy,
  );
});

it.each([
  ['another policy', 'securityPolicy', inSandbox('securityPolicies', 'stricter')],
  ['Identity-Aware Proxy', 'iap', { enabled: true }],
])('fails where Google accepts %s and leaves things as they were', async (_what, field, value) => {
  if (typeof value === 'string') await app.emulator.insert(value, { type: 'CLOUD_ARMOR' });
  const id = await app.proposeEdit('shop', setting(inSandbox('backendServices', 'shop-web'), field, value));
  ignoring(field);
  const { status, progress } = await app.run(id);
  expect([status, progress[0].error.field]).toEqual(['failed', expect.stringContaining(field)]);
  await withdrawChange(app.author, id);
});

it('reports any other ignored value as not kept, which is no drift and is not planned again', async () => {
  const blog = inSandbox('backendServices', 'blog');
  const notKept = [{ resource: blog, path: 'compressionMode', before: 'AUTOMATIC' }];
  ignoring('compressionMode');
  const applied = await app.run(await app.proposeEdit('blog', setting(blog, 'compressionMode', 'AUTOMATIC')));
  expect(applied.outcome.notKept).toMatchObject(notKept);
  expect(await scanned('blog')).toMatchObject({ notKept, openDrift: [] });
  const next = await app.land(await app.proposeEdit('blog', setting(blog, 'description', 'The blog')));
  expect(next.plan.changes.map(({ path }) => path)).toEqual(['description']);
});
