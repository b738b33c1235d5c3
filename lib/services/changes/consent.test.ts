import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import { beforeAll, describe, expect, it, vi } from 'vitest';
import { ChangeOutcome } from '@/components/change/change-outcome';
import { db } from '@/lib/db/client';
import { findProject } from '@/lib/db/projects';
import { inSandbox, refusalOf, setting, useConsole } from '@/test/console';
import { consentTo } from '@/test/consent';
import { inFull } from '@/test/depth.js';
import { drifting } from '@/test/drifting';
import { administrator, person } from '@/test/people';
import { restoreFromBackup } from '@/test/restoring';
import { setDisabled, setProjectRole } from '../accounts/people';
import { listAudit } from '../audit';
import { discardDraft, draftFromLoadBalancer, getDraft, saveDraft } from '../drafts';
import { scanNow } from '../drift/scan';
import { setMode } from '../load-balancers/custody';
import { getLoadBalancer, listLoadBalancers } from '../load-balancers/queries';
import { jobs } from '../runtime';
import { at, PARTNER_PROJECT } from '../sandbox/estate';
import { hidingFor } from '../visibility';
import { checkChangeLive } from './live';
import { getMigration, proposeMigrationStage, wasClassic } from './migrate';
import { proposeDeletion, proposeDraft } from './propose';
import { getChange, listChanges } from './queries';
import { replanChange } from './replan';
import { previewRollback, proposeUndo } from './reverse';
import { approveChange, rejectChange, reopenChange, withdrawChange } from './review';
import { createShareLink, readSharedChange } from './share';
import { applyChange, applyInEmergency, resumeChange } from './start';

const app = useConsole();

const WEB = inSandbox('backendServices', 'shop-web');
const timeout = (seconds) => setting(WEB, 'timeoutSec', seconds);
const messageOf = async (call) => (await refusalOf(call)).message;
const member = (role) => person({ [app.projectId]: role });
const read = (id) => getChange(app.author, id);
const revise = async (id, notes?) => proposeDraft(app.author, (await reopenChange(app.author, id)).id, notes);

let root;
beforeAll(async () => {
  root = await administrator();
});

const { rewrite } = drifting(app);

describe('a decision', () => {
  it('on a revised change must name its version, also after it was applied', async () => {
    const id = await app.proposeEdit('shop', timeout(41));
    await revise(id);
    for (const call of [approveChange, rejectChange])
      expect(await messageOf(call(app.reviewer, id, 'Seen.'))).toMatch(/is at version 2/);
    expect(await messageOf(applyInEmergency(app.author, id, 'Outage'))).toMatch(/is at version 2/);
    await approveChange(app.reviewer, id, '', 2);
    expect(await messageOf(applyChange(app.author, id))).toMatch(/is at version 2/);
    await applyChange(app.author, id, { version: 2 });
    expect((await app.ended(id)).status).toBe('applied');
    expect(await messageOf(applyChange(app.author, id, { version: 1 }))).toMatch(/you read version 1/);
    await applyChange(app.author, id, { version: 2 });
  });

  it('stops counting when its giver is disabled or loses the role', async () => {
    const id = await app.proposeEdit('shop', timeout(42));
    const [gone, demoted, objector, late] = await Promise.all([1, 2, 3, 4].map(() => member('approver')));
    await approveChange(gone, id);
    await approveChange(demoted, id);
    await rejectChange(objector, id, 'No.');
    await setDisabled(root, gone.id, true);
    expect(await read(id)).toMatchObject({ status: 'rejected', approvals: 1 });
    await setDisabled(root, objector.id, true);
    expect((await read(id)).status).toBe('approved');
    await setProjectRole(root, app.projectId, demoted.id, 'editor');
    expect(await read(id)).toMatchObject({ status: 'proposed', approvals: 0 });
    expect(await listAudit(app.author, { search: 'change.lapse' })).toHaveLength(3);

    // The request was on its way when the account was disabled.
    await setDisabled(root, late.id, true);
    await approveChange(late, id);
    expect(await messageOf(applyChange(app.author, id))).toBe('It needs 1 more approval.');
    await withdrawChange(app.author, id);
  });

  it('does not let a failed change resume once its giver is disabled', async () => {
    const [id, gone] = [await app.proposeEdit('shop', timeout(39)), await member('approver')];
    await approveChange(gone, id);
    app.emulator.injectFault({ kind: 'failed-operation', count: 1 });
    await applyChange(app.author, id);
    expect((await app.ended(id)).status).toBe('failed');
    await setDisabled(root, gone.id, true);
    expect(await messageOf(resumeChange(app.author, id))).toMatch(/may no longer approve/);
    expect((await read(id)).may.resume.reason).toMatch(/may no longer approve/);
    await withdrawChange(app.author, id);
  });

  it('in an emergency is not called applied when nothing was written', async () => {
    const id = await app.proposeEdit('shop', timeout(43));
    await app.emulator.patch(WEB, { description: 'Meanwhile' });
    await applyInEmergency(app.author, id, 'Outage');
    const page = renderToStaticMarkup(createElement(ChangeOutcome, { change: await app.ended(id) }));
    expect(page).toMatch(/nothing was written[^]*asked to apply this in an emergency/);
    expect((await listAudit(app.author, { search: 'change.emergency' }))[0].summary).toMatch(
      /^Started to apply/,
    );
    await withdrawChange(app.author, id);
  });
});

describe('a risk that removes protection', () => {
  const guarded = (policy) => setting(WEB, 'securityPolicy', policy);
  const auditOf = async (id) =>
    (await listAudit(app.author, { search: 'change.acknowledge' })).filter(
      ({ subjectId }) => subjectId === id,
    );
  let policy;
  const putBack = async () => app.land(await app.proposeEdit('shop', guarded(policy)));
  beforeAll(async () => {
    policy = (await app.emulator.get(WEB)).securityPolicy;
  });

  it('is acknowledged by its approver, for the version that was read, and is listed by its kind', async () => {
    const id = await app.proposeEdit('shop', guarded(undefined));
    const first = consentTo(await read(id), 'approve');
    expect(await refusalOf(approveChange(app.reviewer, id))).toMatchObject({
      code: 'unacknowledged',
      message: expect.stringContaining('Cloud Armor'),
    });
    await revise(id, { title: 'Open the 100% shop' });
    expect((await refusalOf(approveChange(app.reviewer, id, '', 2, first.acknowledge))).code).toBe(
      'unacknowledged',
    );
    const found = async (query) => (await listChanges(app.author, query)).map((one) => one.id);
    expect(await found({ risk: 'protection-removed', status: 'proposed', search: 'SHOP 100%' })).toEqual([
      id,
    ]);
    for (const query of [
      { risk: 'none' },
      { risk: 'traffic-stops' },
      { status: 'approved' },
      { kind: 'delete' },
    ])
      expect(await found(query)).not.toContain(id);

    await app.approve(id);
    expect(await found({ risk: 'any', status: 'approved' })).toEqual([id]);
    const { history, toAcknowledge } = await read(id);
    expect(history.at(-1)).toMatchObject({
      kind: 'approved',
      acknowledged: [{ kind: 'protection-removed' }],
    });
    expect(await auditOf(id)).toMatchObject([
      {
        userName: app.reviewer.name,
        summary: expect.stringMatching(/version 2: protection-removed .*shop-web/),
      },
    ]);
    expect(toAcknowledge.apply).toEqual([]);
    await withdrawChange(app.author, id);
  });

  it.each([
    ['in an emergency', 1, (id, consent) => applyInEmergency(app.author, id, 'Outage', consent)],
    ['where no approval is needed', 0, (id, consent) => applyChange(app.author, id, consent)],
  ])('is acknowledged by whoever applies it %s', async (_case, approvalsNeeded, start) => {
    await db().project.update({ where: { id: app.projectId }, data: { approvalsNeeded } });
    const id = await app.proposeEdit('shop', guarded(undefined));
    expect((await refusalOf(start(id, { confirmation: 'shop' }))).code).toBe('unacknowledged');
    await start(id, consentTo(await read(id)));
    expect((await app.ended(id)).history.at(-1).acknowledged).toMatchObject([{ kind: 'protection-removed' }]);
    expect(await auditOf(id)).toMatchObject([{ userName: app.author.name }]);
    await db().project.update({ where: { id: app.projectId }, data: { approvalsNeeded: 1 } });
    await putBack();
  });
});

describe('what is live', () => {
  const US = at('zones/us-central1-a', 'instanceGroups', 'shop-us');
  const setHealth = (state, target = US, member?) => app.emulator.setHealth({ target, member, state });
  const scale = (value) => setting(WEB, 'backends[1].capacityScaler', value);

  /** As if the change had waited for an hour since its last check. */
  async function age(id, data = {}) {
    const live = { ...(await read(id)).live, checkedAt: new Date(Date.now() - 3_600_000).toISOString() };
    await db().change.update({ where: { id }, data: { live, ...data } });
  }
  const scaler = async () => (await app.emulator.get(WEB)).backends[1].capacityScaler;

  inFull(it)('is checked again for a change that has waited in the queue', async () => {
    const id = await app.proposeEdit('shop', scale(0));
    await app.approve(id);
    setHealth('UNHEALTHY');
    await age(id, { status: 'queued' });
    await jobs().queue('apply', id);
    expect(await app.ended(id)).toMatchObject({
      status: 'failed',
      outcome: { message: expect.stringMatching(/new or worse risk for .*shop-web/) },
    });
    expect([(await refusalOf(resumeChange(app.author, id))).code, await scaler()]).toEqual([
      'unacknowledged',
      1,
    ]);
    setHealth('HEALTHY');
    await resumeChange(app.author, id);
    expect([(await app.ended(id)).status, await scaler()]).toEqual(['applied', 0]);
    await app.land(await app.proposeEdit('shop', scale(1)));
  });

  inFull(it)('is checked again for a resume, which can accept the risk', async () => {
    const id = await app.proposeEdit('shop', scale(0));
    app.emulator.injectFault({ kind: 'failed-operation', count: 1 });
    expect((await app.run(id)).status).toBe('failed');
    setHealth('UNHEALTHY');
    await age(id);
    await resumeChange(app.author, id);
    const { status, toAcknowledge } = await app.ended(id);
    expect([status, await scaler()]).toEqual(['failed', 1]);
    await resumeChange(app.author, id, { acknowledge: toAcknowledge.resume.map((risk) => risk.id) });
    const { history } = await app.ended(id);
    expect(history.at(-1)).toMatchObject({ kind: 'resumed', acknowledged: [{ kind: 'traffic-stops' }] });
    expect(await scaler()).toBe(0);
    setHealth('HEALTHY');
    await app.land(await app.proposeEdit('shop', scale(1)));
  });

  it('is on the review, and stops an apply for a risk that is new or worse than was acknowledged', async () => {
    const id = await app.proposeEdit('shop', scale(0));
    expect((await read(id)).live.facts).toMatchObject([
      { message: expect.stringMatching(/^3 of 3 remaining/) },
    ]);
    for (const member of ['shop-us-1', 'shop-us-2']) setHealth('UNHEALTHY', US, member);
    await checkChangeLive(app.reviewer, id);
    expect((await refusalOf(approveChange(app.reviewer, id))).code).toBe('unacknowledged');
    const approved = await app.approve(id);

    setHealth('UNHEALTHY');
    expect(await messageOf(applyChange(app.author, id, approved))).toContain(
      '0 of 3 remaining instances are healthy',
    );
    const stopped = await read(id);
    expect(stopped).toMatchObject({ status: 'approved', risks: ['traffic-stops', 'capacity-drops'] });
    expect(stopped.toAcknowledge.apply).toMatchObject([{ kind: 'traffic-stops', isLive: true }]);

    // Back at what the approver accepted.
    setHealth('HEALTHY');
    await applyChange(app.author, id);
    expect((await app.ended(id)).status).toBe('applied');
    for (const member of ['shop-us-1', 'shop-us-2']) setHealth('HEALTHY', US, member);
    await app.land(await app.proposeEdit('shop', scale(1)));
  });

  it('holds requests back from a new service until it is healthy', async () => {
    const [map, next] = [inSandbox('urlMaps', 'shop'), inSandbox('backendServices', 'shop-next')];
    const group = at('zones/us-central1-b', 'instanceGroups', 'workers-us');
    const id = await app.proposeEdit('shop', (document) => {
      const web = document.resources.find(({ selfLink }) => selfLink.endsWith(WEB));
      const service = {
        ...web,
        name: 'shop-next',
        selfLink: next,
        backends: [{ ...web.backends[0], group }],
      };
      return setting(
        map,
        'defaultService',
        next,
      )({ ...document, resources: [...document.resources, service] });
    });
    setHealth('UNHEALTHY', group);
    await app.start(id);
    const held = await app.until(id, ({ progress }) => progress.some(({ wait }) => wait?.trouble));
    expect(held.live.unchecked).toMatchObject([{ resource: next }]);
    expect(held.progress.find(({ wait }) => wait?.trouble).wait.trouble.title).toMatch(/^0 of 3 endpoints/);
    expect((await app.emulator.get(map)).defaultService).toContain(WEB);
    setHealth('HEALTHY', group);
    expect((await app.ended(id)).status).toBe('applied');
    expect((await app.emulator.get(map)).defaultService).toContain(next);
  });
});

describe('a proposal', () => {
  it('keeps its note in a revision, unless that clears it', async () => {
    const draft = await app.draftEdit('shop', timeout(44));
    const { id } = await proposeDraft(app.author, draft, { description: 'Why.' });
    expect((await read((await revise(id)).id)).description).toBe('Why.');
    expect((await read((await revise(id, { description: '' })).id)).description).toBe('');
    await withdrawChange(app.author, id);
  });

  it('needs an override for each error, and again for each plan', async () => {
    const draft = await app.draftEdit('shop', (document) =>
      setting(WEB, 'connectionDraining.drainingTimeoutSec', -1)(timeout(-1)(document)),
    );
    const { problems } = await refusalOf(proposeDraft(app.author, draft));
    expect(problems.map(({ rule }) => rule)).toEqual(['field-range', 'field-range']);
    const overrides = problems.map(({ rule, resource, path }) => ({
      rule,
      resource,
      path,
      reason: path,
    }));
    const forTheRule = [{ rule: problems[0].rule, reason: 'Once.' }];
    expect(
      (await refusalOf(proposeDraft(app.author, draft, { overrides: forTheRule }))).problems,
    ).toHaveLength(1);
    const { id } = await proposeDraft(app.author, draft, { overrides });
    expect((await read(id)).overrides).toMatchObject(
      problems.map(({ path }) => ({ reason: path, problems: [{ path }] })),
    );

    await app.emulator.patch(WEB, { description: 'Again' });
    const editor = await member('editor');
    expect(await messageOf(replanChange(editor, id))).toMatch(/override applies to one plan/);
    expect(await messageOf(replanChange(editor, id, overrides))).toMatch(/Only an administrator/);
    await replanChange(app.author, id, overrides);
    expect((await read(id)).overrides).toHaveLength(2);
    await withdrawChange(app.author, id);
  });

  it('is refused if its load balancer is set to watched while it is planned', async () => {
    const { id } = await app.loadBalancer('api');
    const draft = await app.draftEdit(
      'api',
      setting(inSandbox('backendServices', 'api'), 'description', 'Late'),
    );
    const { requests } = app.emulator.stats();
    app.emulator.setTiming({ latencyMs: 300 });
    const refused = messageOf(proposeDraft(app.author, draft));
    await vi.waitUntil(() => app.emulator.stats().requests > requests, { timeout: 30_000, interval: 5 });
    await setMode(app.author, id, 'watched');
    app.emulator.setTiming({ latencyMs: 0 });
    expect(await refused).toMatch(/only watches api/);
  });
});

describe('an apply', () => {
  it('gives a name to one of two that start at once, and the other is queued behind it by name', async () => {
    const ids = [];
    for (const name of ['left', 'right'])
      ids.push(await app.proposeNew({ ...(await app.site(name)), name: 'twin' }));
    const leaver = await member('approver');
    for (const id of ids) await approveChange(leaver, id);
    app.emulator.setTiming({ operationTimeMs: 3_000 });
    await applyChange(app.author, ids[0]);
    await app.until(ids[0], ({ status }) => status === 'applying');
    await applyChange(app.author, ids[1]);
    expect(await read(ids[1])).toMatchObject({ status: 'queued', heldUpBy: [{ id: ids[0] }] });
    // What has not started needs its approval still.
    await setDisabled(root, leaver.id, true);
    expect([(await read(ids[0])).approvals, (await read(ids[1])).status]).toEqual([1, 'proposed']);
    await app.start(ids[1]);
    app.emulator.setTiming({ operationTimeMs: 0 });
    expect((await app.ended(ids[0])).status).toBe('applied');
    expect(await app.ended(ids[1])).toMatchObject({
      status: 'stale',
      outcome: { message: expect.stringMatching(/named twin/) },
    });
    expect(await listLoadBalancers(app.author, { search: 'twin' })).toHaveLength(1);
  });
});

describe('the migration of a load balancer with a redirect', () => {
  const SERVICE = inSandbox('backendServices', 'blog');
  const stage = async (to) =>
    (await proposeMigrationStage(app.author, (await app.loadBalancer('blog')).id, { stage: to })).id;
  const standing = async () => getMigration(app.author, (await app.loadBalancer('blog')).id);
  const callsOf = ({ plan }) =>
    plan.steps
      .filter(({ wait }) => !wait)
      .map(({ method, resource }) => `${method} ${resource.split('/').at(-2)}`);

  it('starts from a stage that was set by hand, and says which requests move', async () => {
    for (const state of ['PREPARE', 'TEST_ALL_TRAFFIC'])
      await app.emulator.patch(SERVICE, { externalManagedMigrationState: state });
    expect(await messageOf(stage('classic'))).toMatch(/live is “Test the services with all requests”/);
    await scanNow(app.author);
    const movesAll =
      'The new infrastructure serves 0% of requests for backend service blog, where it served 100%.';
    expect(await standing()).toMatchObject({
      current: 'services-all',
      setByHand: [SERVICE],
      effects: { 'services-prepared': [movesAll] },
    });
    const { plan, description } = await app.land(await stage('services-prepared'));
    expect(plan.summary).toContain(movesAll);
    expect([...plan.summary, description].join()).not.toMatch(/No request moves/);

    // Back to the stage that the desired state has already.
    await app.emulator.patch(SERVICE, { externalManagedMigrationState: 'TEST_ALL_TRAFFIC' });
    await app.land(await stage('services-prepared'));
    expect((await app.emulator.get(SERVICE)).externalManagedMigrationState).toBe('PREPARE');
    expect((await app.loadBalancer('blog')).openDrift).toEqual([]);
  });

  it('moves both rules in place: forward, back, and in an undo', async () => {
    const inPlace = ['patch forwardingRules', 'patch forwardingRules'];
    for (const to of ['services-all', 'services-moved']) await app.land(await stage(to));
    const last = await app.land(await stage('global'));
    expect([callsOf(last), last.confirmation]).toEqual([inPlace, undefined]);
    expect(await wasClassic(app.author, last.loadBalancerId)).toBe(true);
    expect(await wasClassic(app.author, (await app.loadBalancer('shop')).id)).toBe(false);

    const undo = await proposeUndo(app.author, last.id);
    expect(callsOf(await read(undo.id))).toEqual(inPlace);
    await withdrawChange(app.author, undo.id);
    expect(callsOf(await app.land(await stage('services-moved')))).toEqual(inPlace);
    expect((await standing()).current).toBe('services-moved');
  });
});

describe('what a reader is shown', () => {
  it('by a share link has no hand edit and no earlier version', async () => {
    const id = await app.proposeEdit('shop', timeout(48));
    const { token } = await createShareLink(app.author, id);
    await app.emulator.patch(WEB, { customRequestHeaders: ['X-Token: hunter2'] });
    async function refuse() {
      for (const method of ['patch', 'update'])
        app.emulator.injectFault({ kind: 'error', status: 400, method, message: 'Bad X-Token: hunter2' });
      expect((await app.run(id)).outcome.message).toContain('hunter2');
    }
    for (const step of [() => app.run(id), () => replanChange(app.author, id), refuse]) {
      await step();
      expect(JSON.stringify(await read(id))).toContain('hunter2');
      expect(JSON.stringify(await readSharedChange(token, 'reader'))).not.toMatch(/hunter2|@sandbox/);
    }
    await withdrawChange(app.author, id);

    // A deletion lists every field of what it deletes.
    const deletion = await proposeDeletion(app.author, (await app.loadBalancer('shop')).id);
    const shared = await readSharedChange((await createShareLink(app.author, deletion.id)).token, 'reader');
    expect(JSON.stringify(shared)).not.toContain('hunter2');
    expect(shared.plan.changes.find(({ resource }) => resource === WEB).before).toMatchObject({
      name: 'shop-web',
      customRequestHeaders: ['(set outside Plumbline)'],
    });
    await withdrawChange(app.author, deletion.id);
  });

  it('of a project where they have no role is the reference, and not the content', async () => {
    const theirs = at('global', 'backendServices', 'payments', PARTNER_PROJECT);
    await app.emulator.patch(theirs, { description: 'Partners only' });
    await scanNow(app.author);
    const { id, loadBalancerId } = await app.land(
      await app.proposeEdit('shop', setting(inSandbox('urlMaps', 'shop'), 'defaultService', theirs)),
    );
    const seenBy = async (user) =>
      [await getChange(user, id), await getLoadBalancer(user, loadBalancerId)].map((view) =>
        JSON.stringify(view),
      );
    for (const view of await seenBy(app.author)) expect(view).toContain('Partners only');
    const shared = await readSharedChange((await createShareLink(app.author, id)).token, 'reader');
    for (const view of [...(await seenBy(await member('administrator'))), JSON.stringify(shared)]) {
      expect(view).toContain(theirs);
      expect(view).not.toContain('Partners only');
    }

    // Nor must an error in one's own draft.
    rewrite(theirs, { loadBalancingScheme: 'INTERNAL_MANAGED' });
    const warned = await app.proposeEdit('shop', timeout(57));
    expect(JSON.stringify(await getChange(app.author, warned))).toContain('INTERNAL_MANAGED');
    expect(JSON.stringify(await getChange(await member('viewer'), warned))).not.toContain('INTERNAL_MANAGED');
    await withdrawChange(app.author, warned);
    const refusedTo = async (user) => {
      const draft = await draftFromLoadBalancer(user, loadBalancerId);
      const { document, version } = await getDraft(user, draft.id);
      const edit = setting(inSandbox('urlMaps', 'shop'), 'pathMatchers[0].defaultService', theirs);
      await saveDraft(user, draft.id, { document: edit(document), version });
      const { message, problems } = await refusalOf(proposeDraft(user, draft.id));
      await discardDraft(user, draft.id);
      return JSON.stringify([message, problems]);
    };
    expect(await refusedTo(app.author)).toContain('INTERNAL_MANAGED');
    const refused = await refusedTo(await member('editor'));
    expect(refused).toContain(`needs a role in ${PARTNER_PROJECT}`);
    expect(refused).not.toMatch(/INTERNAL_MANAGED|internal/);
    rewrite(theirs, { loadBalancingScheme: 'EXTERNAL_MANAGED' });

    // A risk to one's own service must not tell what theirs has.
    await app.emulator.patch(theirs, { iap: { enabled: true } });
    const back = (await proposeUndo(app.author, id)).id;
    const wordsFor = async (user) => {
      const { summary, risks, unchecked } = (await getChange(user, back)).plan;
      return JSON.stringify([summary, risks, unchecked]);
    };
    expect(await wordsFor(app.author)).toContain('Identity-Aware Proxy, which payments has');
    const words = await wordsFor(await member('approver'));
    expect(words).toMatch(/protection-removed.*needs a role in/);
    expect(words).not.toMatch(/Identity-Aware|IAP/);
    await withdrawChange(app.author, back);

    const hide = await hidingFor(await member('viewer'), await findProject(app.projectId));
    const [unknown, subnet] = ['backendServices', 'networks'].map((kind) =>
      at('global', kind, 'x', 'never-added'),
    );
    const shown = hide({
      step: { resource: theirs, after: [0], expected: { selfLink: theirs, description: 'secret' } },
      moved: [
        { resource: theirs, path: 'backends[group=secret].description', before: 'secret', after: 'secret' },
      ],
      risks: [{ resource: unknown, message: 'secret' }],
      surroundings: [{ selfLink: unknown, description: 'secret' }, { selfLink: subnet }],
    });
    expect(JSON.stringify(shown)).not.toContain('secret');
    expect(shown).toMatchObject({
      step: { after: [0] },
      moved: [{ path: 'backends' }],
      surroundings: [{ selfLink: subnet }],
    });
  });
});

describe('a restored backup', () => {
  it('writes nothing for a change that was running in it, until a person resumes that', async () => {
    const id = await app.proposeEdit('shop', timeout(50));
    expect((await restoreFromBackup(app, id)).stopped).toEqual(['Edit shop']);
    expect(await app.ended(id)).toMatchObject({
      status: 'failed',
      outcome: { message: expect.stringMatching(/restored from a backup/) },
      progress: [{ status: 'pending' }],
    });
    expect((await previewRollback(app.author, id)).risks).toMatchObject([
      { kind: 'cannot-restore', message: expect.stringMatching(/after the backup/) },
    ]);
    await resumeChange(app.author, id);
    expect((await app.ended(id)).outcome.message ?? '').not.toMatch(/restored/);
  });
});
