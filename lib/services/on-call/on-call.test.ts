import { afterEach, beforeAll, describe, expect, it, vi } from 'vitest';
import { db } from '@/lib/db/client';
import { insertDrain } from '@/lib/db/drains';
import { findProjects, insertProject } from '@/lib/db/projects';
import { storeScan } from '@/lib/db/scans';
import { findLive, findLiveDigests, storeSightings } from '@/lib/db/snapshots';
import { findEnabledUser } from '@/lib/db/users';
import { toUrl } from '@/lib/model/link';
import { inSandbox, refusalOf, setting, useConsole } from '@/test/console';
import { consentTo } from '@/test/consent';
import { inFull } from '@/test/depth.js';
import { onNextWrite } from '@/test/next-write';
import { administrator, person } from '@/test/people';
import { mayOnCall } from '../access';
import { setProjectRole, setStanding } from '../accounts/people';
import { getAuditReport } from '../audit-report';
import { advanceBatch } from '../batches/advance';
import { applyBatch, approveBatch, resumeBatch, withdrawBatch } from '../batches/decide';
import { getBatch } from '../batches/queries';
import { proposeDraft, proposeRevert } from '../changes/propose';
import { getChange, listChanges } from '../changes/queries';
import { replanChange } from '../changes/replan';
import { proposeUndo } from '../changes/reverse';
import { reopenChange, withdrawChange } from '../changes/review';
import { applyInEmergency } from '../changes/start';
import { getDraft, saveDraft } from '../drafts';
import { scanNow } from '../drift/scan';
import { setMode } from '../load-balancers/custody';
import { adoptSubject } from '../load-balancers/adopt';
import { proposeRuleJob } from '../policies';
import { runningSandbox } from '../sandbox/emulator';
import { armorPolicy, at, EUROPE_ZONE, SANDBOX_PROJECT, US_ZONE } from '../sandbox/estate';
import { createToken, userForToken } from '../tokens';
import { addFreeze, removeWindow } from '../windows/manage';
import { previewDrain, startDrain } from './drain';
import { getDrain, listDrains } from './queries';
import { countReviewsDue, listEmergencies, reviewEmergency } from './reviews';
import { previewUndrain, reachDrain, rightsToUndrain, startUndrain } from './undrain';

const app = useConsole();

const [WEB, DOCS] = ['shop-web', 'docs'].map((name) => inSandbox('backendServices', name));
const SHOP_EUROPE = at(EUROPE_ZONE, 'instanceGroups', 'shop-europe');
const [ZONE, REGION] = ['europe-west1-b', 'europe-west1'];
const NOW = { atOnce: true, reason: 'Belgium is failing.' };

let root, onCall, editor;

const messageOf = async (call) => (await refusalOf(call)).message;
const scalers = async (service) =>
  (await app.emulator.get(service)).backends.map(({ capacityScaler }) => capacityScaler);

async function byHand(service, index, capacityScaler) {
  const { backends } = await app.emulator.get(service);
  await app.emulator.patch(service, {
    backends: backends.with(index, { ...backends[index], capacityScaler }),
  });
}

async function settled({ id }) {
  const running = () => db().batch.count({ where: { status: { in: ['queued', 'applying'] } } });
  await vi.waitUntil(async () => (await running()) === 0, { timeout: 90_000, interval: 100 });
  return getDrain(app.author, id);
}

const drain = async (place, more = {}) => settled(await startDrain(onCall, { place, ...NOW, ...more }));
const undrain = async ({ id }) => settled(await startUndrain(onCall, id, NOW));

async function approveAndApply(id) {
  const { toAcknowledge } = await getBatch(app.reviewer, id);
  await approveBatch(
    app.reviewer,
    id,
    '',
    toAcknowledge.map((risk) => risk.id),
  );
  await applyBatch(editor, id);
}

beforeAll(async () => {
  [root, editor] = [await administrator(), await person({ [app.projectId]: 'editor' })];
  const { id } = await person();
  await setProjectRole(root, app.projectId, id, 'editor', true);
  onCall = await findEnabledUser(id);
});

describe('the on-call right', () => {
  it('goes with the editor role, and into a token only where that is asked for', async () => {
    const project = { id: app.projectId, name: 'it', connection: 'sandbox' };
    const has = (user) => mayOnCall(user, project).allowed;
    const asToken = async (user, scope) =>
      userForToken((await createToken(user, { name: 'Pager', role: 'editor', ...scope })).secret);
    expect([onCall, root, editor].map(has)).toEqual([true, true, false]);
    for (const owner of [onCall, root])
      expect([await asToken(owner, {}), await asToken(owner, { onCall: true })].map(has)).toEqual([
        false,
        true,
      ]);
    expect(has(await asToken(editor, { onCall: true }))).toBe(false);

    const { id } = await person({ [app.projectId]: 'viewer' });
    expect(await messageOf(setProjectRole(root, app.projectId, id, 'viewer', true))).toMatch(
      /needs the editor role or a higher/,
    );
    expect(await messageOf(setProjectRole(onCall, app.projectId, id, 'editor', true))).toMatch(
      /administrator role/,
    );
    await setStanding(root, id, { role: 'member', onCallEverywhere: true });
    expect(has(await findEnabledUser(id))).toBe(false);
    await setProjectRole(root, app.projectId, id, 'editor');
    expect(has(await findEnabledUser(id))).toBe(true);
  });

  const atOnce = async (id) =>
    applyInEmergency(onCall, id, 'An attack.', consentTo(await getChange(onCall, id), 'emergency'));

  inFull(it)('applies a block, but no wide one, no other job and no revision of it', async () => {
    const { id: policy } = await adoptSubject(app.author, app.projectId, armorPolicy, 'managed');
    const propose = async (job) => (await proposeRuleJob(onCall, policy, job)).id;
    const block = (address) => propose({ job: 'block', addresses: [address] });
    expect(await messageOf(atOnce(await block('10.0.0.0/8')))).toMatch(/at most a \/16/);
    expect(await messageOf(atOnce(await propose({ job: 'allow-only', addresses: ['192.0.2.1'] })))).toMatch(
      /covers only a block/,
    );

    const revised = await block('192.0.2.7');
    const { id: draftId } = await reopenChange(onCall, revised);
    const { document, version } = await getDraft(onCall, draftId);
    await saveDraft(onCall, draftId, {
      version,
      document: { ...document, resources: [{ ...document.resources[0], description: 'Smuggled' }] },
    });
    expect((await proposeDraft(onCall, draftId)).id).toBe(revised);
    expect(await messageOf(atOnce(revised))).toMatch(/covers only a block/);
    await withdrawChange(onCall, revised);

    const id = await block('192.0.2.9');
    expect(await messageOf(applyInEmergency(editor, id, 'Me too.'))).toMatch(/administrator role/);
    await atOnce(id);
    await atOnce(id);
    expect(await app.ended(id)).toMatchObject({ status: 'applied', isEmergency: true });
    expect((await listEmergencies(onCall)).filter(({ subjectId }) => subjectId === id)).toHaveLength(1);
  });

  inFull(it)('reverts drift and undoes a recent change, but applies no edit and no old undo', async () => {
    const edit = await app.proposeEdit('shop', setting(WEB, 'timeoutSec', 44));
    expect(await messageOf(atOnce(edit))).toMatch(/covers only a block/);
    await app.land(edit);
    const { id: undo } = await proposeUndo(onCall, edit);
    const endAt = (finishedAt) => db().change.update({ where: { id: edit }, data: { finishedAt } });
    await endAt(new Date(Date.now() - 25 * 3_600_000));
    expect(await messageOf(atOnce(undo))).toMatch(/last 24 hours/);
    await endAt(new Date());
    await atOnce(undo);
    expect((await app.ended(undo)).status).toBe('applied');

    await app.emulator.patch(WEB, { timeoutSec: 5 });
    await scanNow(app.author, app.projectId);
    const { id: revert } = await proposeRevert(onCall, (await app.loadBalancer('shop')).id);
    await atOnce(revert);
    await app.ended(revert);
    expect((await app.emulator.get(WEB)).timeoutSec).toBe(30);
  });
});

inFull(it)(
  'an emergency that went stale and is tried again is reviewed once, with both reasons',
  async () => {
    const id = await app.proposeEdit('shop', setting(WEB, 'timeoutSec', 45));
    await app.land(await app.proposeEdit('shop', setting(WEB, 'sessionAffinity', 'CLIENT_IP')));
    await applyInEmergency(root, id, 'An outage.');
    expect((await app.ended(id)).status).toBe('stale');
    await replanChange(root, id);
    await applyInEmergency(root, id, 'Still down.', { version: 2 });
    expect((await app.ended(id)).status).toBe('applied');
    expect((await listEmergencies(onCall)).filter(({ subjectId }) => subjectId === id)).toMatchObject([
      { reason: 'An outage.\nStill down.' },
    ]);
  },
);

describe('a drain', () => {
  afterEach(async () => expect(await listDrains(app.author)).toEqual([]));

  it('says what it leaves out, and refuses bad input and people without the right', async () => {
    const reasonsIn = async (place) =>
      Object.fromEntries(
        (await previewDrain(onCall, { place })).services.map(({ service, backends }) => [
          service.split('/').at(-1),
          backends[0].reason,
        ]),
      );
    expect(await reasonsIn('us-central1')).toMatchObject({
      'shop-web': undefined,
      blog: expect.stringMatching(/only backend/),
      api: expect.stringMatching(/^Serverless/),
    });
    const { id } = await app.loadBalancer('shop');
    await setMode(app.author, id, 'watched');
    expect((await reasonsIn(ZONE))['shop-web']).toMatch(/only watches shop/);
    expect((await previewDrain(onCall, { place: ZONE })).services).toMatchObject([{ isAdoptable: true }]);
    expect(await messageOf(drain(ZONE))).toMatch(/^Nothing was drained.*only watches/);
    await setMode(app.author, id, 'managed');

    expect(await messageOf(drain('Europe!'))).toMatch(/^The place must be a region/);
    expect(await messageOf(drain('shop-europe'))).toBe(
      `To drain one backend, give its group’s link: ${SHOP_EUROPE}`,
    );
    expect(await messageOf(drain(ZONE, { reason: ' ' }))).toMatch(/Give the reason/);
    expect(await messageOf(startDrain(editor, { place: ZONE, ...NOW }))).toMatch(/on-call right/);
    expect(await messageOf(previewDrain(await person(), { place: ZONE }))).toMatch(/^No backend service/);
  });

  it('works while its zone is down, is reviewed afterwards, and puts the earlier value back', async () => {
    await byHand(WEB, 1, 0.5);
    app.emulator.injectFault({ kind: 'unreachable', scope: EUROPE_ZONE });
    const made = await drain(ZONE);
    expect(made).toMatchObject({ state: 'drained', services: [{ health: { state: 'healthy' } }] });
    expect(await scalers(WEB)).toEqual([1, 0]);
    app.emulator.clearFaults();
    expect((await drain(ZONE)).id).toBe(made.id);
    expect((await previewDrain(onCall, { place: ZONE })).drainedBy).toEqual({
      id: made.id,
      title: made.title,
    });
    expect(await listDrains(editor, { loadBalancerId: (await app.loadBalancer('shop')).id })).toHaveLength(1);
    expect(await messageOf(getDrain(await person(), made.id))).toBe('There is no such drain.');
    expect((await listChanges(editor))[0]).toMatchObject({ title: `Drain ${ZONE}`, isEmergency: true });

    const [{ id }] = await listEmergencies(onCall);
    const due = await countReviewsDue(app.reviewer);
    const reported = async () => {
      const { rows } = await getAuditReport(app.reviewer, { from: '2020-01-01', to: '2099-01-01' });
      return rows
        .filter(({ title }) => title === made.title)
        .map(({ exceptions, notes }) => [exceptions[0], notes.at(-1)]);
    };
    expect(await reported()).toEqual([['emergency', 'Not reviewed afterwards yet.']]);
    expect(await messageOf(reviewEmergency(onCall, id, { verdict: 'justified' }))).toMatch(/Somebody else/);
    expect(await messageOf(reviewEmergency(editor, id, { verdict: 'justified' }))).toMatch(/approver role/);
    expect(await messageOf(reviewEmergency(app.reviewer, id, { verdict: 'questioned' }))).toMatch(/comment/);
    await reviewEmergency(app.reviewer, id, { verdict: 'justified' });
    expect(await countReviewsDue(app.reviewer)).toBe(due - 1);
    expect(await reported()).toEqual([['emergency', 'Reviewed afterwards by Sandbox reviewer: justified.']]);

    expect((await undrain(made)).state).toBe('ended');
    expect((await undrain(made)).state).toBe('ended');
    expect(await scalers(WEB)).toEqual([1, 0.5]);
  });

  inFull(it)('leaves out a service with nothing healthy left, unless it is named', async () => {
    const health = (state) =>
      app.emulator.setHealth({ target: at(US_ZONE, 'instanceGroups', 'shop-us'), state });
    health('UNHEALTHY');
    expect(await messageOf(drain(ZONE))).toMatch(/nobody confirmed/);
    // It recovers while its preview, which leaves it out, is being read.
    health('HEALTHY');
    expect(await messageOf(drain(ZONE, { shown: [] }))).toMatch(/preview did not say/);
    health('UNHEALTHY');
    const made = await drain(ZONE, { evenIfDown: [WEB], shown: [] });
    expect(made).toMatchObject({ state: 'drained', services: [{ health: { state: 'down' } }] });
    health('HEALTHY');
    await undrain(made);
  });

  inFull(it)(
    'needs one approval without the right, and stops if what remains has failed by then',
    async () => {
      const health = (state) =>
        app.emulator.setHealth({ target: at(US_ZONE, 'instanceGroups', 'shop-us'), state });
      const made = await startDrain(editor, { place: SHOP_EUROPE });
      expect((await startDrain(editor, { place: SHOP_EUROPE })).id).toBe(made.id);
      expect((await settled(made)).state).toBe('proposed');
      health('UNHEALTHY');
      await approveAndApply(made.id);
      expect(await settled(made)).toMatchObject({ state: 'serving', batch: { status: 'failed' } });
      health('HEALTHY');
      await resumeBatch(editor, made.id);
      expect((await settled(made)).state).toBe('drained');

      const { batch } = await settled(await startUndrain(editor, made.id, {}));
      expect(await scalers(WEB)).toEqual([1, 0]);
      expect((await previewDrain(onCall, { place: ZONE })).services[0].backends[0].reason).toMatch(
        /an undrain that has not finished may put it back/,
      );
      await approveAndApply(batch.id);
      expect((await settled(made)).state).toBe('ended');
      expect(await scalers(WEB)).toEqual([1, 0.5]);
    },
  );

  inFull(it)(
    'keeps a value that somebody has set since, and drains again what was undrained by hand',
    async () => {
      const first = await drain(ZONE);
      await byHand(WEB, 1, 0.3);
      expect((await getDrain(editor, first.id)).state).toBe('serving');
      expect((await previewUndrain(onCall, first.id)).services[0].backends[0].reason).toMatch(/30% since/);
      const second = await drain(ZONE);
      expect([second.state, (await getDrain(editor, first.id)).state]).toEqual(['drained', 'ended']);
      await byHand(WEB, 1, 0.7);
      app.emulator.injectFault({
        kind: 'missing-permission',
        method: 'aggregatedList',
        path: 'backendServices',
      });
      expect(await messageOf(undrain(second))).toMatch(/could not scan/);
      app.emulator.clearFaults();
      expect((await undrain(second)).state).toBe('ended');
      expect(await scalers(WEB)).toEqual([1, 0.7]);
      await scanNow(app.author, app.projectId);
      // A revert of that drift would drain it again.
      expect((await app.loadBalancer('shop')).openDrift).toEqual([]);
    },
  );

  inFull(it)('goes on where one load balancer fails, notifies once, and tries that one again', async () => {
    const site = await app.site('docs');
    const [backend] = site.resources.find(({ kind }) => kind === 'compute#backendService').backends;
    const second = {
      ...backend,
      group: at(EUROPE_ZONE, 'instanceGroups', 'web-europe'),
      capacityScaler: 0.8,
    };
    await app.land(await app.proposeNew(setting(DOCS, 'backends', [backend, second])(site)));
    const notices = () => db().announcement.count({ where: { key: { startsWith: 'emergency' } } });
    const before = await notices();

    app.emulator.injectFault({ kind: 'failed-operation', path: 'backendServices/docs' });
    const made = await drain(ZONE);
    expect(made).toMatchObject({ state: 'partly', drained: 1, total: 2, batch: { status: 'failed' } });
    expect(made.services[0].backends[0].reason).toMatch(/failed/);
    expect(await notices()).toBe(before + 1);
    app.emulator.clearFaults();
    expect(await messageOf(resumeBatch(editor, made.id))).toMatch(/on-call right/);
    await resumeBatch(onCall, made.id);
    expect((await settled(made)).state).toBe('drained');

    app.emulator.injectFault({ kind: 'failed-operation', path: 'backendServices/docs' });
    expect(await undrain(made)).toMatchObject({
      state: 'partly',
      batch: { status: 'failed', isUndrain: true },
    });
    app.emulator.clearFaults();
    expect((await undrain(made)).state).toBe('ended');
    expect([await scalers(WEB), await scalers(DOCS)]).toEqual([
      [1, 0.7],
      [1, 0.8],
    ]);
  });

  inFull(it)(
    'holds a backend until the last of two drains ends, also against an undrain that waited',
    async () => {
      const one = await drain(SHOP_EUROPE);
      const waiting = (await settled(await startUndrain(editor, one.id, {}))).batch.id;
      const region = await drain(REGION);
      // The serverless backend there still serves.
      expect(region.state).toBe('partly');
      await approveAndApply(waiting);
      expect((await settled(one)).services[0].backends[0].reason).toMatch(/“Drain europe-west1” now keeps/);
      expect((await undrain(one)).state).toBe('ended');
      expect(await scalers(WEB)).toEqual([1, 0]);
      await undrain(region);
      expect([await scalers(WEB), await scalers(DOCS)]).toEqual([
        [1, 0.7],
        [1, 0.8],
      ]);
    },
  );

  /** An approved drain that a freeze holds. */
  async function frozenDrain(place) {
    const freeze = await addFreeze(root, app.projectId, { reason: 'Sale' });
    const { id } = await startDrain(editor, { place });
    await approveAndApply(id);
    await advanceBatch(id);
    expect((await getDrain(editor, id)).state).toBe('frozen');
    return { id, lift: () => removeWindow(root, freeze.id) };
  }

  inFull(it)('runs at once in a freeze, in the place of a drain that waits for its end', async () => {
    const waiting = await frozenDrain(ZONE);
    const made = await startDrain(onCall, { place: ZONE, ...NOW });
    expect(made.id).not.toBe(waiting.id);
    expect((await settled(made)).state).toBe('drained');
    expect((await getBatch(editor, waiting.id)).status).toBe('withdrawn');
    await undrain(made);
    expect(await scalers(WEB)).toEqual([1, 0.7]);
    await waiting.lift();
  });

  inFull(it)('leaves nothing at 0 for the sake of a drain that has not started', async () => {
    const waiting = await frozenDrain(REGION);
    const { id } = await startDrain(onCall, { place: SHOP_EUROPE, ...NOW });
    const until = (state) =>
      vi.waitUntil(async () => (await getDrain(editor, id)).state === state, {
        timeout: 90_000,
        interval: 200,
      });
    await until('drained');
    await startUndrain(onCall, id, NOW);
    await until('ended');
    await withdrawBatch(editor, waiting.id);
    expect(await scalers(WEB)).toEqual([1, 0.7]);
    await waiting.lift();
  });

  inFull(it)(
    'is not stopped, while it runs in an emergency, by an editor who asks for an undrain',
    async () => {
      const made = await drain(SHOP_EUROPE);
      const running = {
        ...(await reachDrain(editor, made.id))[0],
        batch: { onCallId: onCall.id, status: 'applying' },
      };
      const projects = await findProjects();
      expect(rightsToUndrain(editor, running, projects, []).propose.reason).toMatch(/still running/);
      expect(rightsToUndrain(onCall, running, projects, []).propose.allowed).toBe(true);
      await undrain(made);
    },
  );

  inFull(it)('puts back the value that it replaced, if that moved while it waited for approval', async () => {
    const made = await startDrain(editor, { place: SHOP_EUROPE });
    await byHand(WEB, 1, 0.4);
    await approveAndApply(made.id);
    expect((await settled(made)).batch.status).toBe('failed');
    await app.land((await getBatch(editor, made.id)).parts[0].changeId);
    await advanceBatch(made.id);
    expect((await settled(made)).state).toBe('drained');
    await undrain(made);
    expect(await scalers(WEB)).toEqual([1, 0.4]);
  });

  inFull(it)('hands on the value that it replaced to an older drain that had failed', async () => {
    app.emulator.injectFault({ kind: 'failed-operation', path: 'backendServices/shop-web' });
    const failed = await drain(ZONE);
    app.emulator.clearFaults();
    await byHand(WEB, 1, 0.6);
    await undrain(await drain(SHOP_EUROPE));
    await undrain(failed);
    expect(await scalers(WEB)).toEqual([1, 0.6]);
  });

  inFull(it)(
    'is not drained while a target pool serves there, or while the pools cannot be listed',
    async () => {
      const made = await drain(ZONE);
      async function afterScan() {
        await scanNow(app.author, app.projectId);
        const [view, [listed]] = [await getDrain(editor, made.id), await listDrains(editor)];
        expect(listed.state).toBe(view.state);
        return view;
      }
      const { gateway } = runningSandbox.get();
      const link = at(`regions/${REGION}`, 'targetPools', 'legacy');
      const write = async (call) =>
        gateway.awaitOperation(await gateway.start({ link, ...call }, crypto.randomUUID()));
      await write({
        method: 'insert',
        body: { name: 'legacy', instances: [toUrl(at(EUROPE_ZONE, 'instances', 'old'))] },
      });
      const served = await afterScan();
      expect([served.state, served.total]).toEqual(['partly', made.total + 1]);
      expect(served.services.at(-1).backends[0].reason).toMatch(/^A target pool has no capacity scaler/);
      await write({ method: 'delete' });
      expect((await afterScan()).state).toBe('drained');
      app.emulator.injectFault({ kind: 'missing-permission', path: 'targetPools' });
      expect(await afterScan()).toMatchObject({
        state: 'unknown',
        detail: expect.stringMatching(/could not list/),
      });
      app.emulator.clearFaults();
      await scanNow(app.author, app.projectId);
      await undrain(made);
    },
  );

  inFull(it)('of a group does not claim to be whole while a target pool may hold its VMs', async () => {
    const { gateway } = runningSandbox.get();
    const link = at(`regions/${REGION}`, 'targetPools', 'legacy');
    async function write(call) {
      await gateway.awaitOperation(await gateway.start({ link, ...call }, crypto.randomUUID()));
      await scanNow(app.author, app.projectId);
    }
    await write({
      method: 'insert',
      body: { name: 'legacy', instances: [toUrl(at(EUROPE_ZONE, 'instances', 'shop-europe-1'))] },
    });
    const warning = expect.stringMatching(/^This does not drain target pool legacy/);
    const { limits } = await previewDrain(onCall, { place: SHOP_EUROPE });
    const made = await drain(SHOP_EUROPE);
    const [listed] = await listDrains(editor);
    await write({ method: 'delete' });
    const { state } = await getDrain(editor, made.id);
    await undrain(made);
    expect(limits).toEqual([warning]);
    expect(made).toMatchObject({ state: 'unknown', detail: warning, limits: [] });
    expect([listed.state, state]).toEqual(['unknown', 'drained']);
  });

  inFull(it)('stays in the list when Google ignores its undrain, which can be tried again', async () => {
    const [before, made] = [await scalers(WEB), await drain(SHOP_EUROPE)];
    const { backends } = await app.emulator.get(WEB);
    onNextWrite(async (call) => ({ ...call, body: { ...call.body, backends } }));
    const ignored = await undrain(made);
    expect(ignored).toMatchObject({
      state: 'drained',
      detail: expect.stringMatching(/left shop-europe at 0/),
    });
    expect(ignored.services[0].backends[0].reason).toMatch(/did not keep the value/);
    expect(await listDrains(editor)).toHaveLength(1);
    expect([(await undrain(made)).state, await scalers(WEB)]).toEqual(['ended', before]);
  });

  /** Starts a drain while an edit of its service is being written. */
  async function drainBehind(edit, meanwhile = async (_id) => {}) {
    const ahead = await app.proposeEdit('shop', edit);
    let release;
    onNextWrite((call) => new Promise((resolve) => (release = () => resolve(call))));
    await app.start(ahead);
    await vi.waitUntil(() => release, 90_000);
    const made = await startDrain(onCall, { place: SHOP_EUROPE, ...NOW });
    await expect
      .poll(async () => (await listDrains(editor))[0], { timeout: 90_000, interval: 300 })
      .toMatchObject({ state: 'queued', detail: expect.stringMatching(/^shop waits for “/) });
    await meanwhile(made.id);
    release();
    return settled(made);
  }

  inFull(it)('says which edit it is queued behind, and then goes through and keeps that edit', async () => {
    const made = await drainBehind(setting(WEB, 'timeoutSec', 47));
    expect(made).toMatchObject({ state: 'drained', batch: { status: 'applied' } });
    expect([await scalers(WEB), (await app.emulator.get(WEB)).timeoutSec]).toEqual([[1, 0], 47]);
    await undrain(made);
  });

  inFull(it)('behind an edit stops once it has been planned again too often', async () => {
    const made = await drainBehind(setting(WEB, 'timeoutSec', 48), async (batchId) => {
      await db().batchPart.updateMany({ where: { batchId }, data: { replans: 99 } });
    });
    expect(made).toMatchObject({ state: 'serving', batch: { status: 'failed' } });
    await resumeBatch(onCall, made.id);
    expect((await settled(made)).state).toBe('drained');
    await undrain(made);
  });

  inFull(it)('behind an edit of its own scaler stops, says why, and can be started again', async () => {
    const made = await drainBehind(setting(WEB, 'backends[1].capacityScaler', 0.9));
    expect(made).toMatchObject({ state: 'serving', batch: { status: 'failed' } });
    expect(made.services[0].backends[0].reason).toMatch(/to 90% since the drain was planned\. Drain again/);
    const again = await drain(SHOP_EUROPE);
    expect(again.state).toBe('drained');
    await undrain(again);
    expect(await scalers(WEB)).toEqual([1, 0.9]);
  });

  inFull(it)('undrains at once although what comes back is not healthy yet', async () => {
    const made = await drain(SHOP_EUROPE);
    app.emulator.setHealth({ target: SHOP_EUROPE, state: 'UNHEALTHY' });
    const ended = await undrain(made);
    app.emulator.setHealth({ target: SHOP_EUROPE, state: 'HEALTHY' });
    expect(ended.state).toBe('ended');
  });
});

inFull(it)('a drain of one project names it, and the others that still serve there', async () => {
  const projects = [];
  for (const name of ['first-project', 'second-project']) {
    const project = await insertProject({ connection: 'endpoint', name });
    const resource = JSON.parse(
      JSON.stringify(await app.emulator.get(WEB)).replaceAll(SANDBOX_PROJECT, name),
    );
    await storeSightings(project.id, new Map([[WEB.replace(SANDBOX_PROJECT, name), resource]]), new Map());
    projects.push(project);
  }
  const { title, limits } = await previewDrain(root, { place: ZONE, projectId: projects[0].id });
  expect(title).toBe(`Drain ${ZONE} in first-project`);
  expect(limits[0]).toBe(`This does not cover second-project, where backends in ${ZONE} still serve.`);
  const own = await previewDrain(await person({ [projects[0].id]: 'editor' }), {
    place: ZONE,
    projectId: projects[0].id,
  });
  expect(JSON.stringify(own)).not.toContain('second-project');
});

inFull(it)(
  'a drain of all projects counts one in which it found nothing, and says what a reader cannot see',
  async () => {
    const [first, second] = (await findProjects()).filter(({ connection }) => connection === 'endpoint');
    const link = (project) => WEB.replace(SANDBOX_PROJECT, project.name);
    const [service] = await findLive([first.id], { links: [link(first)] });
    const drained = { ...service, backends: service.backends.map((one) => ({ ...one, capacityScaler: 0 })) };
    await storeSightings(
      first.id,
      new Map([[link(first), drained]]),
      await findLiveDigests(first.id, link(first)),
    );
    await storeScan({ projectId: first.id, status: 'complete', failures: [], startedAt: new Date() }, null);
    const { id } = await db().batch.create({
      data: { title: 'Drain', description: '', authorId: root.id, status: 'applied' },
    });
    const slot = { service: link(first), group: SHOP_EUROPE.replace(SANDBOX_PROJECT, first.name) };
    await insertDrain({ id, place: ZONE, onlyIn: null, leftOut: [] }, [
      { ...slot, projectId: first.id, loadBalancerId: 'shop', before: 1 },
    ]);
    const member = await person({ [first.id]: 'viewer' });
    const states = async () =>
      Promise.all(
        [root, member].map(async (user) => (await listDrains(user, { projectId: first.id }))[0].state),
      );
    const change = (data) => db().drain.update({ where: { id }, data });

    expect(await states()).toEqual(['partly', 'drained']);
    await change({ leftOut: [{ ...slot, projectId: second.id, reason: 'No role.' }] });
    expect(await states()).toEqual(['partly', 'drained-in-yours']);
    await change({ leftOut: [], onlyIn: first.id });
    expect(await states()).toEqual(['drained', 'drained']);
  },
);
