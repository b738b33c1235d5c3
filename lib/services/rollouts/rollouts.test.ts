import path from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, it, vi } from 'vitest';
import { destinationInWords } from '@/lib/canary/route-split';
import { restoreBackup } from '@/lib/db/backup/restore';
import { backUp, db } from '@/lib/db/client';
import { newResource } from '@/lib/edit/site';
import { withResource } from '@/lib/model/document';
import { settings } from '@/lib/settings';
import { approveWhole } from '@/test/batches';
import { inSandbox, refusalOf, setting, useConsole } from '@/test/console';
import { inFull } from '@/test/depth.js';
import { onNextWrite } from '@/test/next-write';
import { person } from '@/test/people';
import { shiftClock } from '@/test/shifted-clock.js';
import { resumeBatch, withdrawBatch } from '../batches/decide';
import { getChange } from '../changes/queries';
import { withdrawChange } from '../changes/review';
import { acceptDrift } from '../drift/decisions';
import { scanNow } from '../drift/scan';
import { countWaiting } from '../open-work';
import { runtime } from '../runtime';
import { at, US_ZONE } from '../sandbox/estate';
import { addFreeze } from '../windows/manage';
import { advanceRollout } from './advance';
import {
  abortRollout,
  nextStage,
  pauseRollout,
  resumeRollout,
  startRollout,
  withdrawRollout,
} from './decide';
import { proposeMigrationRollout } from './propose-migration';
import { getRolloutChoices, proposeRollout } from './propose-route';
import { getRollout, listRollouts } from './queries';

let shift = 0;
afterAll(shiftClock(() => shift));
const app = useConsole(() => ({ PLUMBLINE_HEALTH_REQUESTS: '0' }));

const MAP = inSandbox('urlMaps', 'shop');
const ROUTE = 'pathMatchers[name=shop]';
const [OLD, NEW, BLOG] = ['shop-web', 'shop-next', 'blog'].map((name) => inSandbox('backendServices', name));
const BACK = 'sends 100% to shop-web';
let shopId;

const messageOf = async (call) => (await refusalOf(call)).message;
const live = async () => destinationInWords(await app.emulator.get(MAP), ROUTE);
const behave = (target, more = {}) =>
  app.emulator.setTraffic({ target, errorRate: 0.001, latencyMs: 50, ...more });
const propose = (stages, more = {}) =>
  proposeRollout(app.author, shopId, { route: ROUTE, service: 'shop-next', stages, ...more });

async function until(id, holds) {
  let rollout;
  await vi.waitFor(
    async () => {
      rollout = await getRollout(app.author, id);
      const { status, stage, reason, trouble, look } = rollout;
      if (!holds(rollout)) throw new Error(JSON.stringify({ status, stage, reason, trouble, look }));
    },
    { timeout: 30_000, interval: 200 },
  );
  return rollout;
}
const atStage = (id, stage) => until(id, (one) => one.stage === stage && one.look);
const inStatus = (id, status) => until(id, (one) => one.status === status);

/** Lets minutes pass, and looks once. */
async function after(minutes, id) {
  shift += minutes * 60_000;
  await advanceRollout(id);
  return getRollout(app.author, id);
}

async function begin({ id }) {
  await approveWhole(app.reviewer, id);
  await startRollout(app.author, id);
  return id;
}

async function running(stages = [{ percent: 20, minutes: 3 }, { percent: 100 }]) {
  const id = await begin(await propose(stages));
  await atStage(id, 1);
  return id;
}

async function editByHand(edit) {
  const [matcher] = (await app.emulator.get(MAP)).pathMatchers;
  await app.emulator.patch(MAP, { pathMatchers: [{ ...matcher, ...edit }] });
}
const splitting = (...pairs) => ({
  defaultRouteAction: {
    weightedBackendServices: pairs.map(([backendService, weight]) => ({ backendService, weight })),
  },
});

async function expectBack(id) {
  const rollout = await inStatus(id, 'aborted');
  expect([await live(), rollout.share]).toEqual([BACK, 0]);
  await scanNow(app.author, app.projectId);
  const { drift, openChanges } = await app.loadBalancer('shop');
  expect([drift.state, openChanges]).toEqual(['in-sync', []]);
  return rollout;
}

const toldOf = async (id) =>
  (await db().announcement.findMany({ where: { key: { contains: id } }, orderBy: { id: 'asc' } }))
    .filter(({ event }) => event.type.startsWith('rollout.'))
    .map(({ event }) => event.outcome ?? event.type.slice('rollout.'.length));

function withService(document, link) {
  const { selfLink, name, id, backends, ...like } = document.resources.find((one) =>
    one.selfLink.endsWith(OLD),
  );
  return withResource(
    document,
    newResource(link, {
      ...like,
      backends: [{ ...backends[0], group: at(US_ZONE, 'instanceGroups', 'web-us') }],
    }),
  );
}

beforeAll(async () => {
  const addNew = (document) => withService(document, NEW);
  shopId = (await app.land(await app.proposeEdit('shop', addNew))).loadBalancerId;
  app.emulator.setTraffic({ target: inSandbox('forwardingRules', 'shop-https'), requestsPerSecond: 300 });
  for (const target of [OLD, NEW]) behave(target);
});

afterEach(() => {
  behave(NEW);
  for (const target of [OLD, NEW]) app.emulator.setHealth({ target, state: 'HEALTHY' });
});

describe('a rollout', () => {
  it('aborts by itself when the new service fails more, and restores only its route', async () => {
    const id = await running();
    expect(await live()).toBe('sends 80% to shop-web and 20% to shop-next');
    await app.land(await app.proposeEdit('shop', setting(MAP, 'description', 'A colleague’s')));
    behave(NEW, { errorRate: 0.05 });
    await after(6, id);
    const { reason, backChangeIds, stages } = await expectBack(id);
    expect(reason).toMatch(/the new service failed/);
    expect(stages.map(({ status }) => status)).toEqual(['applied', 'waiting']);
    expect((await getChange(app.author, backChangeIds[0])).status).toBe('applied');
    expect((await app.emulator.get(MAP)).description).toBe('A colleague’s');
    expect(await toldOf(id)).toEqual(['aborting', 'back']);
  });

  inFull(it)('is refused with the reason, and takes a route once', async () => {
    const whole = [{ percent: 100 }];
    const on = async (name) =>
      proposeRollout(app.author, (await app.loadBalancer(name)).id, {
        route: '',
        service: 'api',
        stages: whole,
      });
    expect(await messageOf(on('blog'))).toMatch(/classic.*cannot split/);
    expect(await messageOf(propose([{ percent: 50 }]))).toBe('The last stage must be 100%.');
    expect(await messageOf(propose([{ percent: 50 }, { percent: 5 }, ...whole]))).toMatch(/larger share/);
    expect(await messageOf(propose([{ percent: 0.05, minutes: 0 }, ...whole]))).toMatch(
      /steps of 0.1.*whole number/,
    );
    expect(await messageOf(propose(whole, { route: 'pathMatchers[name=none]' }))).toMatch(/no such route/);
    for (const service of ['shop-web', 'blog', 'none'])
      expect(await messageOf(propose(whole, { service }))).toMatch(/must be another backend service/);

    const outcomes = await Promise.allSettled([propose(whole), propose(whole)]);
    expect(outcomes.flatMap(({ reason }) => reason?.message ?? [])).toEqual([
      expect.stringMatching(/open rollout already/),
    ]);
    const [{ id }] = await listRollouts(app.author, { open: true });
    expect(await countWaiting(app.reviewer), 'once, though it is a batch too').toBe(1);
    expect(await messageOf(startRollout(app.author, id))).toBe('It needs 1 more approval.');
    expect(await messageOf(getRollout(await person(), id))).toBe('There is no such rollout.');
    await withdrawBatch(app.author, id);
    expect(await listRollouts(app.author, { open: true })).toEqual([]);
    await withdrawRollout(app.author, (await propose(whole)).id);
    expect(await live()).toBe(BACK);
  });

  inFull(it)('never passes without data, and records who went on all the same', async () => {
    const id = await running([{ percent: 20, minutes: 1 }, { percent: 50 }, { percent: 100 }]);
    app.emulator.injectFault({ kind: 'missing-permission', path: 'timeSeries' });
    expect(await after(30, id)).toMatchObject({
      stage: 1,
      isMoving: false,
      look: { verdict: 'unknown', detail: expect.stringContaining('roles/monitoring.viewer') },
    });
    await after(1, id);
    expect(await toldOf(id)).toEqual(['waiting']);
    const [editor, viewer] = await Promise.all(
      ['editor', 'viewer'].map((role) => person({ [app.projectId]: role })),
    );
    expect(await messageOf(nextStage(viewer, id, { stage: 1, reason: 'Go' }))).toMatch(/editor role/);
    expect(await messageOf(nextStage(editor, id, { stage: 1 }))).toMatch(/give a reason/);
    await nextStage(editor, id, { stage: 1, reason: 'Our own graphs are good.' });
    const { events } = await atStage(id, 2);
    expect(events.at(-1)).toMatchObject({
      userName: editor.name,
      text: expect.stringMatching(/had not passed its checks.*own graphs/),
    });
    expect(await messageOf(nextStage(editor, id, { stage: 1, reason: 'Twice' }))).toMatch(/Stage 2 is live/);
    expect(await messageOf(withdrawRollout(editor, id))).toMatch(/Only an administrator or/);
    await abortRollout(editor, id);
    await abortRollout(editor, id);
    await expectBack(id);
  });

  inFull(it)(
    'starts no stage while it is paused, and still aborts once the new service is down',
    async () => {
      const id = await running();
      const waiting = () => Promise.all([app.author, app.reviewer].map(countWaiting));
      const [author, reviewer] = await waiting();
      await pauseRollout(app.author, id);
      expect(await waiting()).toEqual([author + 1, reviewer]);
      expect(await after(10, id)).toMatchObject({
        status: 'paused',
        isMoving: false,
        look: { verdict: 'fine' },
      });
      app.emulator.setHealth({ target: NEW, state: 'UNHEALTHY' });
      expect((await after(0, id)).status).toBe('paused');
      await after(1, id);
      expect((await expectBack(id)).reason).toMatch(/unhealthy/);
    },
  );

  inFull(it)('does not go back to a service that is down', async () => {
    const id = await running();
    behave(NEW, { errorRate: 0.2 });
    shift += 6 * 60_000;
    app.emulator.setHealth({ target: OLD, state: 'UNHEALTHY' });
    expect(await after(0, id)).toMatchObject({ status: 'paused', pausedFor: 'no-way-back' });
    app.emulator.setHealth({ target: OLD, state: 'HEALTHY' });
    await after(0, id);
    await expectBack(id);
  });

  inFull(it)(
    'pauses at a hand edit of its route, and an abort undoes only a split of its two services',
    async () => {
      const id = await running();
      await editByHand({ headerAction: { requestHeadersToRemove: ['x-debug'] } });
      expect(await after(0, id)).toMatchObject({ status: 'paused', pausedFor: 'edited' });
      await resumeRollout(app.author, id);
      expect((await after(0, id)).status).toBe('running');

      await editByHand({
        headerAction: undefined,
        ...splitting([OLD, 1], [inSandbox('backendServices', 'api'), 1]),
      });
      expect(await after(10, id)).toMatchObject({
        status: 'paused',
        stage: 1,
        reason: expect.stringContaining('50% to api'),
      });
      expect(await messageOf(abortRollout(app.author, id))).toMatch(/does not cover that/);
      await editByHand(splitting([OLD, 40], [NEW, 60]));
      expect(await messageOf(resumeRollout(app.author, id))).toMatch(/60% to shop-next.*Revert that/);
      await abortRollout(app.author, id);
      await expectBack(id);
    },
  );

  inFull(it)('says that the desired state is behind where somebody has gone back by hand', async () => {
    const id = await running();
    await editByHand({ defaultRouteAction: undefined, defaultService: OLD });
    await abortRollout(app.author, id);
    expect(await inStatus(id, 'aborted')).toMatchObject({
      backChangeIds: [],
      reason: expect.stringContaining('Accept that drift'),
    });
    await scanNow(app.author, app.projectId);
    await acceptDrift(app.author, shopId, undefined, { note: 'Gone back by hand.' });
    await expectBack(id);
  });

  inFull(it)('keeps hand edits in and beside a path rule when it goes back', async () => {
    const { routes } = await getRolloutChoices(app.author, shopId);
    const { route } = routes.find((one) => one.route.includes('pathRules') && !one.obstacle);
    const [{ pathRules }] = (await app.emulator.get(MAP)).pathMatchers;
    const id = await begin(await propose([{ percent: 20 }, { percent: 100 }], { route }));
    await atStage(id, 1);
    const edited = (rules) => [
      ...rules.map((rule) =>
        rule.service?.includes('/backendBuckets/')
          ? rule
          : { ...rule, routeAction: { ...rule.routeAction, timeout: { seconds: '7' } } },
      ),
      { paths: ['/by-hand'], service: pathRules[0].service },
    ];
    await editByHand({ pathRules: edited((await app.emulator.get(MAP)).pathMatchers[0].pathRules) });
    await abortRollout(app.author, id);
    await inStatus(id, 'aborted');
    expect((await app.emulator.get(MAP)).pathMatchers[0].pathRules).toMatchObject(edited(pathRules));
    await editByHand({ pathRules });
    await expectBack(id);
  });

  inFull(it)('goes back from a stage that is being applied', async () => {
    const id = await running();
    app.emulator.setTiming({ operationTimeMs: 1_000 });
    await after(10, id);
    await until(id, ({ stages }) => stages[1].status === 'applying');
    await abortRollout(app.author, id);
    await expectBack(id);
  });

  inFull(it)('pauses at a stage that goes stale behind an edit', async () => {
    const id = await running();
    const ahead = await app.proposeEdit('shop', setting(MAP, 'description', 'Ahead of the stage'));
    let release;
    onNextWrite((call) => new Promise((resolve) => (release = () => resolve(call))));
    await app.start(ahead);
    await vi.waitUntil(() => release, 30_000);
    await after(10, id);
    await until(id, ({ stages }) => stages[1].status === 'queued');
    release();
    expect(await inStatus(id, 'paused')).toMatchObject({ pausedFor: 'stopped', share: 20 });
    await abortRollout(app.author, id);
    await expectBack(id);
  });

  inFull(it)('pauses at a stage that fails, and says "back" only once it is', async () => {
    const id = await running();
    app.emulator.injectFault({ kind: 'failed-operation', path: 'urlMaps' });
    await after(10, id);
    expect(await inStatus(id, 'paused')).toMatchObject({ pausedFor: 'stopped' });
    expect(await messageOf(resumeBatch(app.author, id, { skip: true }))).toMatch(/rollout cannot skip/);
    await abortRollout(app.author, id);
    const stuck = await until(id, ({ isStuck }) => isStuck);
    expect([stuck.status, stuck.backChangeIds.length, await live()]).toEqual([
      'aborting',
      3,
      expect.stringContaining('20%'),
    ]);
    expect(await toldOf(id)).toEqual(['paused', 'aborting', 'stuck']);
    app.emulator.clearFaults();
    await abortRollout(app.author, id);
    await expectBack(id);
  });

  inFull(it)('waits for a freeze, which its way back passes', async () => {
    const id = await running();
    await addFreeze(app.author, app.projectId, {
      reason: 'The sale',
      endsAt: new Date(Date.now() + 3_000_000).toISOString(),
    });
    await after(10, id);
    await until(id, ({ stages }) => stages[1].message?.includes('The sale'));
    await abortRollout(app.author, id);
    await expectBack(id);
    shift += 3_600_000;
  });

  inFull(it)('takes its pass back if the stage is in doubt before a freeze ends', async () => {
    const id = await running();
    await addFreeze(app.author, app.projectId, {
      reason: 'The weekend',
      endsAt: new Date(Date.now() + 3_000_000).toISOString(),
    });
    await after(10, id);
    const { events } = await until(id, ({ stages }) => stages[1].message?.includes('The weekend'));
    expect(events.at(-1).text).toMatch(/^Stage 2 is next, and waits.*The weekend/);
    app.emulator.injectFault({ kind: 'missing-permission', path: 'timeSeries' });
    expect((await after(2, id)).events.at(-1).text).toMatch(/^Held stage 2/);
    expect(await after(60, id)).toMatchObject({ status: 'running', stage: 1, isMoving: false });
    app.emulator.clearFaults();
    await after(2, id);
    await atStage(id, 2);
    await abortRollout(app.author, id);
    await expectBack(id);
  });

  inFull(it)('judges the requests that a stage has moved, though its change never finished', async () => {
    app.emulator.setTiming({ operationTimeMs: 4_000 });
    const id = await begin(
      await propose([{ percent: 20, minutes: 3 }, { percent: 100 }], { ticket: 'NET-7' }),
    );
    const { stages } = await until(id, (one) => one.stages[0].changeId);
    const { changeId } = stages[0];
    await app.until(changeId, ({ progress }) => progress[0].status === 'done');
    app.emulator.setHealth({ target: NEW, state: 'UNHEALTHY' });
    await app.until(changeId, ({ progress }) => progress[2].status === 'waiting');
    app.emulator.setTiming({ operationTimeMs: 0 });
    await vi.waitFor(() => withdrawChange(app.author, changeId), { timeout: 10_000 });
    app.emulator.setHealth({ target: NEW, state: 'HEALTHY' });
    await inStatus(id, 'paused');
    expect(await after(10, id)).toMatchObject({
      share: 20,
      look: { verdict: 'unknown', detail: expect.stringContaining('cannot pass until its change') },
    });
    expect(await messageOf(resumeRollout(app.author, id))).toMatch(/withdrawn before it finished/);
    behave(NEW, { errorRate: 0.2 });
    await after(7, id);
    const { reason, backChangeIds } = await expectBack(id);
    expect(reason).toMatch(/the new service failed/);
    expect((await getChange(app.author, backChangeIds[0])).ticket).toBe('NET-7');
  });

  inFull(it)('is not withdrawn while a call is moving requests, or as a batch', async () => {
    const id = await running();
    expect(await messageOf(withdrawBatch(app.author, id))).toMatch(/rollout that has started/);
    expect(await messageOf(propose([{ percent: 100 }]))).toMatch(/open rollout already/);
    app.emulator.setTiming({ operationTimeMs: 4_000 });
    await after(10, id);
    await until(id, ({ stages }) => stages[1].status === 'applying');
    expect(await messageOf(withdrawRollout(app.author, id))).toMatch(/moving requests right now/);
    app.emulator.setTiming({ operationTimeMs: 0 });
    await atStage(id, 2);
    await abortRollout(app.author, id);
    await expectBack(id);
  });

  inFull(it)('says so when a change that waits keeps its way back from the map', async () => {
    const id = await running();
    const late = inSandbox('backendServices', 'shop-late');
    await app.land(await app.proposeEdit('shop', (document) => withService(document, late)));
    app.emulator.setHealth({ target: late, state: 'UNHEALTHY' });
    const otherId = await app.proposeEdit('shop', setting(MAP, 'defaultService', late));
    await app.start(otherId);
    await app.until(otherId, ({ progress }) => progress.some(({ status }) => status === 'waiting'));
    await abortRollout(app.author, id);
    await vi.waitFor(async () => expect((await after(0, id)).trouble).toMatch(/is queued behind/), {
      timeout: 10_000,
      interval: 200,
    });
    expect(await toldOf(id)).toEqual(['aborting', 'stuck']);
    await vi.waitFor(() => withdrawChange(app.author, otherId), { timeout: 10_000 });
    await expectBack(id);
  });

  inFull(it)('does nothing by itself after a restore', async () => {
    const id = await running();
    const file = path.join(runtime().settings.dataDir, 'mid-rollout.backup');
    await backUp(file);
    await app.restart({}, (environment) =>
      restoreBackup(settings(environment), file, { replace: true, keepAccess: true }),
    );
    expect(await after(10, id)).toMatchObject({ status: 'paused', pausedFor: 'restored', isMoving: false });
    await resumeRollout(app.author, id);
    await atStage(id, 2);
    await abortRollout(app.author, id);
    await expectBack(id);
  });

  inFull(it)(
    'goes through its stages under one approval, each once Monitoring has shown its minutes',
    async () => {
      const id = await running([
        { percent: 12.5, minutes: 3 },
        { percent: 50 },
        { percent: 100, minutes: 2 },
      ]);
      expect(await after(3, id)).toMatchObject({ stage: 1, isMoving: false, look: { verdict: 'unknown' } });
      await after(5, id);
      await atStage(id, 2);
      expect(await after(60, id)).toMatchObject({ stage: 2, isMoving: false, look: { verdict: 'fine' } });
      await nextStage(app.author, id, { stage: 2 });
      await atStage(id, 3);
      const { status, look, stages } = await after(7, id);
      expect([status, look.compared.isEarlier, await live()]).toEqual([
        'finished',
        true,
        'sends 100% to shop-next',
      ]);
      for (const { changeId } of stages)
        expect(
          (await getChange(app.author, changeId)).history.filter(({ kind }) => kind === 'approved'),
        ).toMatchObject([{ userEmail: app.reviewer.email }]);
      expect(await toldOf(id)).toEqual(['waiting', 'finished']);
      expect(await messageOf(abortRollout(app.author, id))).toBe('It has finished.');
    },
  );
});

inFull(describe)('the migration as a rollout', () => {
  const start = async () =>
    begin(
      await proposeMigrationRollout(app.author, (await app.loadBalancer('blog')).id, {
        percentages: [10],
        minutes: 2,
      }),
    );
  async function through(id, stages) {
    for (let stage = 1; stage <= stages; stage++) await atStage(id, stage).then(() => after(7, id));
  }

  inFull(it)('goes back one stage at a time when errors rise', async () => {
    const id = await start();
    await through(id, 3);
    await atStage(id, 4);
    behave(BLOG, { errorRate: 0.3 });
    await after(7, id);
    const { backChangeIds, wayBack } = await inStatus(id, 'aborted');
    const changes = await Promise.all(backChangeIds.map((one) => getChange(app.author, one)));
    expect(changes.map(({ title }) => title)).toEqual(wayBack.slice(1).map(({ title }) => title));
    for (const { plan } of changes) expect(plan.steps[0].wait).toMatchObject({ holdSeconds: 360 });
    const { loadBalancingScheme, externalManagedMigrationState } = await app.emulator.get(BLOG);
    expect([loadBalancingScheme, externalManagedMigrationState]).toEqual(['EXTERNAL', undefined]);
    behave(BLOG);
    shift += 3_600_000;
  });

  inFull(it)('ends as a global external load balancer', async () => {
    const id = await start();
    await through(id, 5);
    const { stages } = await inStatus(id, 'finished');
    expect((await getChange(app.author, stages[0].changeId)).kind).toBe('migrate');
    expect((await app.loadBalancer('blog')).type).toBe('GA');
  });
});
