import { parse } from 'csv-parse/sync';
import { afterEach, beforeAll, describe, expect, it, vi } from 'vitest';
import { db } from '@/lib/db/client';
import { newResource } from '@/lib/edit/site';
import { withResource } from '@/lib/model/document';
import { approveWhole, batchEnded, proposeParts } from '@/test/batches';
import { inSandbox, refusalOf, setting, useConsole } from '@/test/console';
import { consentTo } from '@/test/consent';
import { inFull } from '@/test/depth.js';
import { administrator, person } from '@/test/people';
import { listAudit, PLUMBLINE } from '../audit';
import { exportAuditReport, getAuditReport } from '../audit-report';
import { applyBatch, resumeBatch, withdrawBatch } from '../batches/decide';
import { proposeWithFollowUps } from '../batches/propose';
import { getBatch, listBatches } from '../batches/queries';
import { getChange, listChanges } from '../changes/queries';
import { replanChange } from '../changes/replan';
import { withdrawChange } from '../changes/review';
import { createShareLink, readSharedChange } from '../changes/share';
import { applyChange, applyInEmergency, resumeChange } from '../changes/start';
import { transition } from '../changes/transition';
import { reachEditable } from '../load-balancers/editable';
import { startDrain } from '../on-call/drain';
import { startUndrain } from '../on-call/undrain';
import { setApprovalsNeeded } from '../projects/projects';
import { abortRollout, nextStage, startRollout } from '../rollouts/decide';
import { proposeRollout } from '../rollouts/propose-route';
import { getRollout } from '../rollouts/queries';
import { jobs } from '../runtime';
import { at } from '../sandbox/estate';
import { addGroup, editGroup, listGroups, removeGroup } from './groups';
import { addRule, editRule, listRules, removeRule } from './rules';
import { setBatchTicket, setChangeTicket } from './ticket';

const app = useConsole();

const WEB = inSandbox('backendServices', 'shop-web');
const unguard = setting(WEB, 'securityPolicy', undefined);
const unlog = setting(WEB, 'logConfig', { enable: false });
let seconds = 40;
const slower = () => setting(WEB, 'timeoutSec', ++seconds);

const messageOf = async (call) => (await refusalOf(call)).message;
const read = (id) => getChange(app.author, id);
const rule = (given) => addRule(app.author, app.projectId, given);
const ticketRule = (prefix = 'CHG-') => rule({ kind: 'ticket', prefix });
const securityRule = () => rule({ kind: 'approval', risks: ['protection-removed'], groupId: security.id });
const members = (...people) =>
  editGroup(app.author, security.id, { name: 'Security', members: people.map(({ email }) => email) });
const apply = async (id) => applyChange(app.author, id, consentTo(await read(id)));
const ended = (id) => batchEnded(app, id);
const isListed = async (id, query, user = app.author) =>
  (await listChanges(user, query)).some((change) => change.id === id);
const news = async (id) =>
  (await db().announcement.findMany({ where: { key: { contains: id } }, orderBy: { id: 'asc' } })).map(
    ({ event }) => event.type,
  );

/** The page, the list, its filter and the load balancer must all say the same. */
async function statusEverywhere(id) {
  const { status, waitsFor } = await read(id);
  const { openChanges } = await app.loadBalancer('shop');
  for (const changes of [await listChanges(app.author), openChanges])
    expect(changes.find((change) => change.id === id)).toMatchObject({ status, waitsFor });
  expect(await isListed(id, { status: 'approved' })).toBe(status === 'approved');
  expect(await isListed(id, { status: 'proposed' })).toBe(status === 'proposed');
  return waitsFor ? `${status}: ${waitsFor}` : status;
}

let security, outsider;

beforeAll(async () => {
  security = await addGroup(app.author, app.projectId, { name: 'Security', members: [] });
  outsider = await person({ [app.projectId]: 'approver' });
});

afterEach(async () => {
  for (const { id } of await listRules(app.author)) await removeRule(app.author, id);
  for (const { id } of await listChanges(app.author, { open: true })) await withdrawChange(app.author, id);
  await setApprovalsNeeded(app.author, app.projectId, 1);
  await members();
});

describe('a rule for a group', () => {
  it('holds a risky change until a member who is not its author approves', async () => {
    await members(app.author, app.reviewer);
    await securityRule();
    const id = await app.proposeEdit('shop', unguard);
    await app.approve(id, outsider);
    expect(await statusEverywhere(id)).toBe('proposed');
    expect((await read(id)).rules).toMatchObject([{ state: 'unmet', approvers: [{ id: app.reviewer.id }] }]);
    expect(await messageOf(apply(id))).toMatch(/^A team rule is not met.*group Security/);
    expect(await news(id)).toEqual(['review.requested']);
    const another = await person({ [app.projectId]: 'approver' });
    const query = { waiting: true, projectId: app.projectId };
    expect([await isListed(id, query, app.reviewer), await isListed(id, query, another)]).toEqual([
      true,
      false,
    ]);
    const { token } = await createShareLink(app.author, id, { label: 'Link', days: 1 });
    expect((await readSharedChange(token, 'test')).rules).toMatchObject([{ state: 'unmet', approvers: [] }]);

    await app.approve(id);
    expect(await statusEverywhere(id)).toBe('approved');
    expect(await news(id)).toEqual(['review.requested', 'approved']);

    await members(app.author);
    expect(await statusEverywhere(id)).toBe('proposed');
    expect(await messageOf(apply(id))).toMatch(/Nobody in Security can approve it/);
    expect(await messageOf(removeGroup(app.author, security.id))).toMatch(/used by 1 team rule/);
  });

  inFull(it)('asks for a review in a project that needs no approvals, and only for that risk', async () => {
    await setApprovalsNeeded(app.author, app.projectId, 0);
    await members(app.reviewer);
    await securityRule();
    const [risky, harmless] = [
      await app.proposeEdit('shop', unguard),
      await app.proposeEdit('shop', slower()),
    ];
    expect([await statusEverywhere(risky), await statusEverywhere(harmless)]).toEqual([
      'proposed',
      'approved',
    ]);
    expect([await news(risky), await news(harmless)]).toEqual([['review.requested'], []]);
  });

  inFull(it)(
    'takes back a change that is approved or queued, and lets it go when the rule does',
    async () => {
      const id = await app.proposeEdit('shop', unguard);
      await app.approve(id, outsider);
      const added = await securityRule();
      expect(await statusEverywhere(id)).toBe('proposed');
      const laxer = { kind: 'approval', risks: ['capacity-drops'], groupId: security.id };
      await editRule(app.author, added.id, laxer);
      expect(await statusEverywhere(id)).toBe('approved');

      // The lease keeps the job away, as a change ahead of it would.
      await db().change.update({
        where: { id },
        data: { status: 'queued', leaseUntil: new Date('2099-01-01') },
      });
      await editRule(app.author, added.id, { ...laxer, risks: ['protection-removed'] });
      expect(await statusEverywhere(id)).toBe('proposed');
    },
  );

  inFull(it)('stops an apply whose check of what is live finds the risk', async () => {
    await rule({ kind: 'approval', risks: ['traffic-stops'], groupId: security.id });
    const id = await app.proposeEdit('shop', setting(WEB, 'backends[1].capacityScaler', 0));
    await app.approve(id, outsider);
    expect(await statusEverywhere(id)).toBe('approved');
    const target = at('zones/us-central1-a', 'instanceGroups', 'shop-us');
    app.emulator.setHealth({ target, state: 'UNHEALTHY' });
    expect(await messageOf(apply(id))).toMatch(/It has the risk “Traffic stops”/);
    expect(await statusEverywhere(id)).toBe('proposed');
    app.emulator.setHealth({ target, state: 'HEALTHY' });
  });

  inFull(it)('judges what follows a change with that change', async () => {
    await securityRule();
    const { loadBalancer, project, desired } = await reachEditable(
      app.author,
      (await app.loadBalancer('shop')).id,
    );
    const document = slower()(desired);
    const { id } = await proposeWithFollowUps(
      app.author,
      { kind: 'edit', project, loadBalancerId: loadBalancer.id, name: 'shop', base: desired, document },
      { title: 'For now' },
      [{ title: 'Later', document: unguard(document), dueAt: new Date('2099-01-01') }],
    );
    await app.approve(id, outsider);
    expect(await statusEverywhere(id)).toBe('proposed');
    await withdrawBatch(app.author, (await read(id)).followUps.batchId);
    expect(await statusEverywhere(id)).toBe('approved');
  });
});

describe('a required ticket', () => {
  it('can be given after the approval, stays once applied, and is in the auditor’s report', async () => {
    await ticketRule();
    const id = await app.proposeEdit('shop', slower());
    await app.approve(id);
    await setChangeTicket(app.author, id, 'OPS-1');
    expect(await statusEverywhere(id)).toBe('proposed: ticket');
    expect(await isListed(id, { waiting: true })).toBe(true);
    expect(await messageOf(setChangeTicket(app.author, id, 'CHG-1\nCHG-2'))).toMatch(/one line/);
    await setChangeTicket(app.author, id, ' CHG-7 ');
    expect(await news(id)).toEqual(['review.requested', 'approved']);
    await apply(id);
    expect(await app.ended(id)).toMatchObject({
      status: 'applied',
      ticket: 'CHG-7',
      rules: [{ state: 'met' }],
    });
    expect(await messageOf(setChangeTicket(app.author, id, 'CHG-8'))).toMatch(/no longer be changed/);
    const csv = await (await exportAuditReport(app.author, { from: '2020-01-01', to: '2099-01-01' })).text();
    expect(parse(csv, { columns: true, bom: true }).find((row) => row.id === id).ticket).toBe('CHG-7');
  });

  inFull(it)('is judged at the start itself, whatever was stored', async () => {
    const id = await app.proposeEdit('shop', slower());
    await app.approve(id);
    await db().teamRule.create({ data: { projectId: app.projectId, kind: 'ticket' } });
    for (const event of ['apply', 'cover'])
      expect(await messageOf(transition(PLUMBLINE, { id, projectId: app.projectId }, event))).toMatch(
        /no ticket/,
      );
  });

  inFull(it)('holds a resume, and not a rollback', async () => {
    const failed = async () => {
      const id = await app.proposeEdit('shop', slower());
      app.emulator.injectFault({ kind: 'failed-operation', count: 1 });
      expect((await app.run(id)).status).toBe('failed');
      return id;
    };
    const id = await failed();
    const added = await ticketRule();
    expect(await messageOf(resumeChange(app.author, id))).toMatch(/no ticket/);
    await setChangeTicket(app.author, id, 'CHG-2');
    await resumeChange(app.author, id);
    expect((await app.ended(id)).status).toBe('applied');

    await removeRule(app.author, added.id);
    const another = await failed();
    await ticketRule();
    const rollback = await app.rollBack(another);
    expect(rollback.status).toBe('applied');
    expect(rollback.history.at(-1)).toMatchObject({ kind: 'passed-rules', text: added.summary });
  });

  inFull(it)('is passed by an emergency, its resume and a way back, on the record', async () => {
    const { summary } = await ticketRule();
    const id = await app.proposeEdit('shop', slower());
    app.emulator.injectFault({ kind: 'failed-operation', count: 1 });
    await applyInEmergency(app.author, id, 'The site is down.');
    expect((await app.ended(id)).status).toBe('failed');
    await resumeChange(app.author, id);
    expect(await app.ended(id)).toMatchObject({ status: 'applied', rules: [{ state: 'unmet' }] });
    await setChangeTicket(app.author, id, 'CHG-9');

    const back = await app.proposeEdit('shop', slower());
    await transition(PLUMBLINE, { id: back, projectId: app.projectId }, 'goBack');
    await jobs().queue('apply', back);
    expect((await app.ended(back)).status).toBe('applied');

    const { rows } = await getAuditReport(app.author, { from: '2020-01-01', to: '2099-01-01' });
    const [emergency, wayBack] = [id, back].map((one) => rows.find((row) => row.id === one));
    expect(emergency.exceptions).toEqual(['emergency', 'rule']);
    expect(emergency.notes).toContain('Sandbox author set its ticket after it started.');
    expect(wayBack.notes).toContain(`Plumbline started it with team rules not met: ${summary}`);
    expect(await listAudit(app.author, { search: 'change.pass-rules' })).not.toEqual([]);
  });
});

inFull(describe)('a rule against findings', () => {
  it('holds a change that introduces one, or whose findings are not known', async () => {
    await setApprovalsNeeded(app.author, app.projectId, 0);
    const earlier = await app.proposeEdit('shop', slower());
    await rule({ kind: 'findings', checks: ['no-logging'] });
    expect(await statusEverywhere(earlier)).toBe('proposed: findings');
    expect((await read(earlier)).rules).toMatchObject([{ state: 'unmet', isUnknown: true }]);
    // The checkout's service logs nothing already, and that holds nothing up.
    await replanChange(app.author, earlier);
    expect(await statusEverywhere(earlier)).toBe('approved');

    const id = await app.proposeEdit('shop', unlog);
    expect((await read(id)).rules).toMatchObject([{ state: 'unmet', findings: [{ resource: WEB }] }]);
    expect(await messageOf(apply(id))).toMatch(/It introduces “No logging”/);
  });

  it('finds in a new load balancer only what it has', async () => {
    await rule({ kind: 'findings', checks: ['old-tls'] });
    await rule({ kind: 'findings', checks: ['no-certificate', 'no-backend', 'unused-resource'] });
    const { rules } = await read(await app.proposeNew(await app.site('fresh')));
    expect(rules).toMatchObject([{ detail: 'It introduces “Old TLS or weak ciphers”.' }, { state: 'met' }]);
  });
});

inFull(describe)('a batch', () => {
  const batchOf = (...edits) => proposeParts(app, ...edits);

  it('stops at a part that a newer rule holds, also after a resume', async () => {
    const id = await batchOf(slower());
    await approveWhole(outsider, id);
    await db().batchPart.updateMany({ where: { batchId: id }, data: { dueAt: null } });
    await applyBatch(app.author, id);
    await ticketRule();
    await db().batchPart.updateMany({ where: { batchId: id }, data: { dueAt: new Date() } });
    await jobs().queue('batch', id);
    const stopped = {
      status: 'failed',
      parts: [{ status: 'proposed', message: expect.stringMatching(/no ticket/) }],
    };
    expect(await ended(id)).toMatchObject(stopped);
    await resumeBatch(app.author, id);
    expect(await ended(id)).toMatchObject(stopped);
    await setBatchTicket(app.author, id, 'CHG-3');
    await resumeBatch(app.author, id);
    expect((await ended(id)).status).toBe('applied');
  });

  it('waits for the group and the ticket, and hands both to its parts', async () => {
    await setApprovalsNeeded(app.author, app.projectId, 0);
    await members(app.reviewer);
    await securityRule();
    await ticketRule();
    const id = await batchOf(slower(), unguard);
    expect(await news(id)).toEqual(['review.requested']);
    await approveWhole(outsider, id);
    expect(await messageOf(applyBatch(app.author, id))).toMatch(/^2 team rules are not met/);
    expect(await getBatch(app.reviewer, id)).toMatchObject({ status: 'proposed', waitsForMe: true });
    await approveWhole(app.reviewer, id);
    expect(await news(id)).toEqual(['review.requested']);
    await setBatchTicket(app.author, id, 'CHG-4');
    expect(await news(id)).toEqual(['review.requested', 'approved']);
    await applyBatch(app.author, id);
    const { status, parts } = await ended(id);
    expect(status).toBe('applied');
    expect(await read(parts[1].changeId)).toMatchObject({
      ticket: 'CHG-4',
      rules: [{ state: 'met' }, { state: 'met' }],
    });
  });
});

inFull(describe)('a drain', () => {
  const SHOP_US = at('zones/us-central1-a', 'instanceGroups', 'shop-us');
  const place = at('zones/europe-west1-b', 'instanceGroups', 'shop-europe');
  const scaler = async () =>
    (await app.emulator.get(WEB)).backends.find(({ group }) => group.endsWith(place)).capacityScaler;
  const undrainOf = async () => (await listBatches(app.author, { limit: 1 }))[0].id;

  it('waits for the group and the ticket, and its undrain for a ticket of its own', async () => {
    await setApprovalsNeeded(app.author, app.projectId, 0);
    await members(app.reviewer);
    await rule({ kind: 'approval', risks: ['traffic-stops'], groupId: security.id });
    await ticketRule();
    app.emulator.setHealth({ target: SHOP_US, state: 'UNHEALTHY' });
    const { id } = await startDrain(app.author, { place, atOnce: false, evenIfDown: [WEB] });
    expect(await messageOf(applyBatch(app.author, id))).toMatch(/^2 team rules.*“Traffic stops”/);
    await approveWhole(app.reviewer, id);
    await setBatchTicket(app.author, id, 'CHG-6');
    await applyBatch(app.author, id);
    expect([(await ended(id)).status, await scaler()]).toEqual(['applied', 0]);
    app.emulator.setHealth({ target: SHOP_US, state: 'HEALTHY' });

    await startUndrain(app.author, id, { atOnce: false });
    expect(await messageOf(applyBatch(app.author, await undrainOf()))).toMatch(/no ticket/);
    await startUndrain(app.author, id, { atOnce: true, reason: 'It cannot wait.' });
    const { status, parts } = await ended(await undrainOf());
    expect([status, await scaler()]).toEqual(['applied', 1]);
    expect((await read(parts[0].changeId)).history.map(({ kind }) => kind)).toContain('passed-rules');
  });

  it('says so when a newer rule stops it in a project that has no reviewers to ask', async () => {
    await setApprovalsNeeded(app.author, app.projectId, 0);
    const { id } = await startDrain(app.author, { place, atOnce: false });
    await db().batchPart.updateMany({ where: { batchId: id }, data: { dueAt: null } });
    await applyBatch(
      app.author,
      id,
      (await getBatch(app.author, id)).toAcknowledge.map((risk) => risk.id),
    );
    await ticketRule();
    await db().batchPart.updateMany({ where: { batchId: id }, data: { dueAt: new Date() } });
    await jobs().queue('batch', id);
    expect(await ended(id)).toMatchObject({ status: 'failed', parts: [{ waitsFor: 'ticket' }] });
    expect([await news(id), await scaler()]).toEqual([['apply.failed'], 1]);
    await withdrawBatch(app.author, id);
  });
});

inFull(describe)('a rollout', () => {
  const propose = async (service) => {
    const { id } = await app.loadBalancer('shop');
    const stages = [{ percent: 10 }, { percent: 100 }];
    return (await proposeRollout(app.author, id, { route: '', service, stages })).id;
  };
  const show = (id, user = app.author) => getRollout(user, id);
  const until = (id, expected) =>
    vi.waitFor(async () => expect(await show(id)).toMatchObject(expected), {
      timeout: 60_000,
      interval: 300,
    });

  it('waits for the group where health is unknown, and for a ticket, and is aborted past any rule', async () => {
    await members(app.reviewer);
    await rule({ kind: 'approval', risks: ['health-at-risk'], groupId: security.id });
    await ticketRule();
    // It is serverless, so Google reports no health for it, at the review or at a stage's turn.
    const id = await propose('api');
    const { event } = await db().announcement.findFirst({ where: { key: { contains: id } } });
    expect(event).toMatchObject({ type: 'review.requested', loadBalancerName: 'shop' });
    await approveWhole(outsider, id);
    expect(await messageOf(startRollout(app.author, id))).toMatch(/^2 team rules are not met/);
    const another = await person({ [app.projectId]: 'approver' });
    expect([(await show(id, app.reviewer)).waitsForMe, (await show(id, another)).waitsForMe]).toEqual([
      true,
      false,
    ]);
    await approveWhole(app.reviewer, id);
    expect(await show(id)).toMatchObject({ status: 'proposed', waitsFor: 'ticket', waitsForMe: true });
    await setBatchTicket(app.author, id, 'CHG-5');
    await startRollout(app.author, id);
    await until(id, { stage: 1, isMoving: false });

    const { summary } = await ticketRule('OPS-');
    await nextStage(app.author, id, { stage: 1, reason: 'Our own graphs are good.' });
    await until(id, { status: 'paused', stage: 1, reason: expect.stringContaining(summary) });
    await abortRollout(app.author, id);
    await until(id, { status: 'aborted' });
    const back = await read((await show(id)).backChangeIds[0]);
    expect(back.history.find(({ kind }) => kind === 'passed-rules').text).toContain(summary);
  });

  it('is held at its review by a finding that a stage would introduce', async () => {
    const unlogged = (document) => {
      const { selfLink, name, id, logConfig, ...like } = document.resources.find((one) =>
        one.selfLink.endsWith(WEB),
      );
      return withResource(document, newResource(inSandbox('backendServices', 'shop-unlogged'), like));
    };
    await app.land(await app.proposeEdit('shop', unlogged));
    await rule({ kind: 'findings', checks: ['no-logging'] });
    const id = await propose('shop-unlogged');
    await approveWhole(app.reviewer, id);
    expect(await show(id)).toMatchObject({ status: 'proposed', waitsFor: 'findings' });
    expect(await messageOf(startRollout(app.author, id))).toMatch(/It introduces “No logging”/);
    await withdrawBatch(app.author, id);
  });
});

describe('the settings', () => {
  it('refuse bad input and twins, and are audited', async () => {
    const { id, summary } = await ticketRule();
    const refused = [
      [() => ticketRule(), /such a rule .* already/],
      [() => ticketRule('CHG 1'), /prefix cannot contain a space/],
      [() => rule({ kind: 'approval', risks: [], groupId: security.id }), /at least one risk/],
      [() => rule({ kind: 'findings', checks: ['slow'] }), /A finding must be one of old-tls/],
      [() => editRule(app.author, id, { kind: 'findings', checks: ['old-tls'] }), /kind cannot be changed/],
      [
        () => addGroup(app.author, app.projectId, { name: 'security', members: [] }),
        /named Security already/,
      ],
      [() => members(outsider), /Only the sandbox’s two accounts/],
      [() => removeRule(outsider, id), /needs the administrator role/],
    ];
    for (const [call, message] of refused) expect(await messageOf(call())).toMatch(message);
    expect(await listRules(app.author)).toHaveLength(1);
    expect((await listAudit(app.author, { search: 'rule.add' }))[0].summary).toContain(summary);
    expect((await listGroups(outsider))[0]).toMatchObject({ name: 'Security', members: undefined });
  });

  it('refuse an edit that began before a colleague’s, unless it agrees with theirs', async () => {
    await members(app.reviewer);
    const [{ id, version }, [group]] = [await ticketRule(), await listGroups(app.author)];
    const setPrefix = (prefix) => editRule(app.author, id, { kind: 'ticket', prefix }, version);
    await setPrefix('INC-');
    await setPrefix('INC-');
    expect(await messageOf(setPrefix('OPS-'))).toMatch(/^Somebody changed this rule.*INC-.*not saved/);
    expect(await listRules(app.author)).toMatchObject([{ prefix: 'INC-' }]);

    const save = (name, emails) => editGroup(app.author, group.id, { name, members: emails }, group.version);
    const emails = group.members.map(({ email }) => email);
    await save('Security', []);
    await save('Security', []);
    expect(await messageOf(save('SecOps', emails))).toMatch(/It is now Security, with no members/);
    expect(await listGroups(app.author)).toMatchObject([{ name: 'Security', size: 0 }]);
  });

  inFull(it)('for all projects leave the sandbox out, and cannot lean on one project’s group', async () => {
    const root = await administrator();
    const group = await addGroup(root, null, { name: 'Network', members: [outsider.email] });
    const given = { kind: 'approval', risks: ['traffic-stops'], groupId: group.id };
    expect(await messageOf(rule(given))).toMatch(/no such group/);
    expect(await messageOf(addRule(root, null, { ...given, groupId: security.id }))).toMatch(/no such group/);
    const { id } = await addRule(root, null, { kind: 'ticket' });
    expect([await listRules(app.author), await listGroups(app.author)]).toMatchObject([
      [],
      [{ name: 'Security' }],
    ]);
    expect(await messageOf(removeRule(app.author, id))).toBe('There is no such team rule.');
    expect(
      (
        await read(
          await app.proposeEdit('blog', setting(inSandbox('backendServices', 'blog'), 'timeoutSec', 77)),
        )
      ).rules,
    ).toEqual([]);
    await removeRule(root, id);
  });
});
