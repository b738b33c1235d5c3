import { describe, expect, it } from 'vitest';
import { executeSql } from '@/lib/db/client';
import { inSandbox, refusalOf, setting, useConsole } from '@/test/console';
import { drifting } from '@/test/drifting';
import { proposeRevert } from '../changes/propose';
import { exportLoadBalancer } from '../exchange/export';
import { adoptAll } from '../load-balancers/adopt';
import { forgetLoadBalancer, setMode } from '../load-balancers/custody';
import { discoverProject } from '../load-balancers/discovery';
import { compareMoments, getMoment, proposeRestore } from '../load-balancers/moments';
import { pushDesiredState } from '../load-balancers/push';
import { acceptDrift, snoozeDrift } from './decisions';
import { ignoreField } from './ignore-rules';
import { getDriftDashboard, listDriftHistory } from './queries';
import { actOnExpiries, deleteOldHistory } from './upkeep';

const app = useConsole();
const { scanned } = drifting(app);
const blog = inSandbox('backendServices', 'blog');
const tomorrow = () => new Date(Date.now() + 86_400_000).toISOString();
const timeoutIn = ({ resources }) => resources.find(({ selfLink }) => selfLink.endsWith(blog)).timeoutSec;

async function drifted(fields) {
  await app.emulator.patch(blog, fields, 'eve@example.com');
  return scanned('blog');
}

describe('accepting', () => {
  it('takes only the chosen field into the desired state, and writes nothing', async () => {
    const { id, openDrift } = await drifted({ timeoutSec: 41, description: 'By hand' });
    const { writes } = app.emulator.stats();
    await acceptDrift(app.author, id, [openDrift.find(({ path }) => path === 'timeoutSec').id]);
    const after = await scanned('blog');
    expect([timeoutIn(after.document), after.revisions[0].cause]).toEqual([41, 'accepted']);
    expect(after.openDrift).toMatchObject([{ path: 'description' }]);
    expect(app.emulator.stats().writes).toBe(writes);
  });

  it('refuses a value that appeared after the page was read', async () => {
    const { id, openDrift } = await app.loadBalancer('blog');
    await drifted({ description: 'By hand, again' });
    const refusal = await refusalOf(
      acceptDrift(app.author, id, undefined, { seenAt: openDrift[0].changedAt }),
    );
    expect(refusal.kind).toBe('conflict');
    await acceptDrift(app.author, id);
  });
});

describe('an acceptance between a proposal and its apply', () => {
  it('stays in the desired state', async () => {
    const { id } = await drifted({ compressionMode: 'AUTOMATIC' });
    const change = await app.proposeEdit('blog', setting(blog, 'description', 'Proposed first'));
    await acceptDrift(app.author, id);
    await app.land(change);
    const { document, notKept, openDrift } = await scanned('blog');
    expect(document.resources).toContainEqual(
      expect.objectContaining({ compressionMode: 'AUTOMATIC', description: 'Proposed first' }),
    );
    expect([notKept, openDrift]).toEqual([[], []]);
  });
});

describe('a snooze', () => {
  const totals = async () => (await getDriftDashboard(app.author)).totals;

  it.each([
    ['the value changes', 42, () => drifted({ timeoutSec: 43 })],
    [
      'its time is up',
      44,
      () =>
        executeSql(`UPDATE "Drift" SET "snoozedUntil" = '2020-01-01' WHERE "snoozedUntil" IS NOT NULL`).then(
          () => actOnExpiries(app.projectId),
        ),
    ],
  ])('ends when %s', async (_when, timeoutSec, happen) => {
    const { openDrift } = await drifted({ timeoutSec });
    await snoozeDrift(app.author, openDrift[0].id, { until: tomorrow() });
    expect(await totals()).toEqual({ alerting: 0, snoozed: 1 });
    await happen();
    expect(await totals()).toEqual({ alerting: 1, snoozed: 0 });
  });
});

describe('an ignored field', () => {
  it('is no drift, makes no plan stale, and is left alone by an apply', async () => {
    const { id } = await app.loadBalancer('blog');
    await ignoreField(app.author, id, {
      resource: blog,
      path: 'timeoutSec',
      reason: 'Tuned by a robot.',
      expiresAt: tomorrow(),
    });
    const change = await app.proposeEdit('blog', setting(blog, 'description', 'The blog'));
    expect((await drifted({ timeoutSec: 45 })).openDrift).toEqual([]);
    await app.land(change);
    expect(await app.emulator.get(blog)).toMatchObject({ timeoutSec: 45, description: 'The blog' });
  });

  it('is drift again when its rule expires', async () => {
    await executeSql(`UPDATE "IgnoreRule" SET "expiresAt" = '2020-01-01'`);
    await actOnExpiries(app.projectId);
    const { id, openDrift } = await scanned('blog');
    expect(openDrift).toMatchObject([{ path: 'timeoutSec', before: 41, after: 45 }]);
    await app.land((await proposeRevert(app.author, id)).id);
  });
});

describe('a moment', () => {
  it('can be read, compared and restored, across applies and drift', async () => {
    const then = new Date().toISOString();
    await app.land(await app.proposeEdit('blog', setting(blog, 'timeoutSec', 50)));
    const { id } = await drifted({ description: 'Later' });
    expect(timeoutIn((await getMoment(app.author, id, then)).document)).toBe(41);
    expect((await compareMoments(app.author, id, then, new Date().toISOString())).changes).toMatchObject([
      { resource: blog, path: 'description', before: 'The blog', after: 'Later' },
      { resource: blog, path: 'timeoutSec', before: 41, after: 50 },
    ]);
    await app.land((await proposeRestore(app.author, id, then)).id);
    expect(await app.emulator.get(blog)).toMatchObject({ timeoutSec: 41, description: 'The blog' });
    expect((await scanned('blog')).openDrift).toEqual([]);
  });
});

describe('a rule for every backend', () => {
  const service = inSandbox('backendServices', 'shop-web');
  const backendsNow = async () => (await app.emulator.get(service)).backends;
  const ignore = async (path) =>
    ignoreField(app.author, (await app.loadBalancer('shop')).id, {
      resource: service,
      path,
      reason: 'The autoscaler.',
    });
  let then;

  it('is offered in place of a path that can match nothing', async () => {
    expect((await refusalOf(ignore('backends[0].capacityScaler'))).message).toContain(
      'write backends[*].capacityScaler',
    );
    await ignore('backends[*].capacityScaler');
    then = new Date().toISOString();
    const backends = (await backendsNow()).map((backend) => ({ ...backend, capacityScaler: 0.5 }));
    await app.emulator.patch(service, { backends });
    expect([backends.length, (await scanned('shop')).openDrift]).toEqual([2, []]);
  });

  it('puts the live value into the desired export, and ignore_changes into Terraform', async () => {
    const { id } = await app.loadBalancer('shop');
    const { text } = await exportLoadBalancer(app.author, id, { target: 'terraform' });
    expect(text.match(/capacity_scaler += 0.5/g)).toHaveLength(2);
    expect(text).toContain('ignore_changes = [backend]');
  });

  it('is named by a restore, which never says that live matches', async () => {
    const { id } = await app.loadBalancer('shop');
    expect((await refusalOf(proposeRestore(app.author, id, then))).message).toMatch(
      /shop-web, Backends.*An ignore rule covers it/,
    );
    await app.emulator.patch(service, { description: 'Later' });
    await scanned('shop');
    const change = await app.land((await proposeRestore(app.author, id, then)).id);
    expect(change.description).toMatch(/does not restore:\n.*shop-web, Backends/);
    expect(await backendsNow()).toMatchObject([{ capacityScaler: 0.5 }, { capacityScaler: 0.5 }]);
  });

  it('does not keep a change from removing a backend', async () => {
    await app.land(await app.proposeEdit('shop', setting(service, 'backends[1]', undefined)));
    expect(await backendsNow()).toMatchObject([{ capacityScaler: 0.5 }]);
  });
});

describe('a forwarding rule that was added by hand', () => {
  it('stays when a moment that had it is restored', async () => {
    const rule = inSandbox('forwardingRules', 'side-door');
    const target = inSandbox('targetHttpsProxies', 'blog');
    await app.emulator.insert(rule, { loadBalancingScheme: 'EXTERNAL', portRange: '443', target });
    await scanned('blog');
    const then = new Date().toISOString();
    const { id } = await drifted({ description: 'Later still' });
    await app.land((await proposeRestore(app.author, id, then)).id);
    expect((await scanned('blog')).openDrift).toMatchObject([{ kind: 'attached' }]);

    await ignoreField(app.author, id, { resource: rule, path: '', reason: 'For a test.' });
    expect((await compareMoments(app.author, id, then, new Date().toISOString())).changes).toEqual([]);
    await app.emulator.remove(rule);
  });
});

describe('custody', () => {
  it('passes from managed to watched, forgotten and back, with read permissions alone', async () => {
    for (const method of ['insert', 'update', 'patch', 'delete'])
      app.emulator.injectFault({ kind: 'missing-permission', method });
    const { writes } = app.emulator.stats();
    const { id } = await app.loadBalancer('blog');
    await setMode(app.author, id, 'watched');
    expect((await refusalOf(app.draftEdit('blog', (document) => document))).message).toMatch(/watch/);
    await forgetLoadBalancer(app.author, id);
    const { loadBalancers } = await discoverProject(app.author, app.projectId);
    expect(loadBalancers.filter(({ mode }) => !mode)).toMatchObject([{ name: 'blog', type: 'CA' }]);
    expect(await adoptAll(app.author, app.projectId, 'watched')).toEqual({
      ids: [expect.any(String)],
      refused: [],
    });
    expect(await scanned('blog')).toMatchObject({ mode: 'watched', drift: { state: 'in-sync' } });
    expect(app.emulator.stats().writes).toBe(writes);
  });

  it('lets code say what a watched load balancer should be', async () => {
    const { document } = await app.loadBalancer('blog');
    const push = (code) => pushDesiredState(app.author, { projectId: app.projectId }, code);
    const pushed = async () =>
      (await discoverProject(app.author, app.projectId)).loadBalancers.filter(({ isPushed }) => isPushed);
    expect(await pushed()).toEqual([]);
    await push(setting(blog, 'timeoutSec', 60)(document));
    expect(await pushed()).toMatchObject([{ name: 'blog', signs: [] }]);
    expect((await scanned('blog')).openDrift).toMatchObject([{ path: 'timeoutSec', before: 60, after: 41 }]);
    await push(document);
    expect((await scanned('blog')).openDrift).toEqual([]);
  });
});

describe('retention', () => {
  it('keeps everything unless it is set, and never deletes what is open', async () => {
    await drifted({ timeoutSec: 61 });
    await executeSql(
      `UPDATE "Drift" SET "openedAt" = '2020-01-01', "closedAt" = CASE WHEN "closedAt" IS NOT NULL THEN timestamp '2020-01-02' END`,
    );
    await deleteOldHistory();
    expect((await listDriftHistory(app.author)).length).toBeGreaterThan(5);
    await expect(executeSql('DELETE FROM "DriftEvent"')).rejects.toThrow('append-only');
    await app.restart({ PLUMBLINE_RETENTION_DAYS: '30' });
    await deleteOldHistory();
    expect(await listDriftHistory(app.author)).toMatchObject([{ after: 61, closedAt: undefined }]);
  });
});
