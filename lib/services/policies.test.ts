import { beforeAll, describe, expect, it, vi } from 'vitest';
import { findDueBatchIds } from '@/lib/db/batches';
import { db } from '@/lib/db/client';
import { diffResources } from '@/lib/diff/diff';
import { inSandbox, refusalOf, setting, useConsole } from '@/test/console';
import { inFull } from '@/test/depth';
import { administrator } from '@/test/people';
import { fullPolicies, limit, policyDocument, rule } from '@/test/policies';
import { restoreFromBackup } from '@/test/restoring';
import { advanceBatch } from './batches/advance';
import { resumeBatch } from './batches/decide';
import { followUpsOf } from './batches/queries';
import { proposeDeletion, proposeDocument, proposeRevert } from './changes/propose';
import { getChange } from './changes/queries';
import { replanChange } from './changes/replan';
import { previewRollback, proposeUndo, rollBackChange } from './changes/reverse';
import { reopenChange, withdrawChange } from './changes/review';
import { applyChange, resumeChange } from './changes/start';
import { ignoreField, removeIgnoreRule } from './drift/ignore-rules';
import { scanNow } from './drift/scan';
import { adoptSubject } from './load-balancers/adopt';
import { forgetLoadBalancer } from './load-balancers/custody';
import { getLoadBalancer, listLoadBalancers } from './load-balancers/queries';
import { listSubjects } from './load-balancers/subjects';
import { liftingsIn, proposeRuleJob, tryRequest } from './policies';
import { armorPolicy, SANDBOX_PROJECT } from './sandbox/estate';

const app = useConsole();
let id;

const live = (link = armorPolicy) =>
  app.emulator.exportState().entries.find(({ body }) => body.selfLink.endsWith(link))?.body;
const priorities = () => live().rules.map(({ priority }) => priority);
const subject = (of = id) => getLoadBalancer(app.author, of);
const fateOf = async (address) =>
  (await tryRequest(app.author, id, { url: 'a.com' }, { address })).rule.action;
const edit = async (change, of = id) =>
  proposeDocument(app.author, { loadBalancerId: of }, change((await subject(of)).document));

async function byHand(method, query, body) {
  const reply = await fetch(`${app.emulator.url}/compute/v1/${armorPolicy}/${method}?${query}`, {
    method: 'POST',
    body: JSON.stringify(body ?? {}),
  });
  expect(reply.status).toBe(200);
  await scanNow(app.author, app.projectId);
}

async function blockForADay(address, more = {}) {
  const until = new Date(Date.now() + 86_400_000).toISOString();
  await app.land(
    (await proposeRuleJob(app.author, id, { job: 'block', addresses: [address], until, ...more })).id,
  );
  return (await followUpsOf(app.author, id)).find(({ title }) => title.includes(address));
}

async function liftings() {
  const found = liftingsIn((await subject()).live[0], await followUpsOf(app.author, id));
  return Object.fromEntries([...found].map(([priority, { isEdited }]) => [priority, isEdited]));
}

async function lapse({ batchId }) {
  await db().batchPart.updateMany({ where: { batchId }, data: { dueAt: new Date() } });
  await advanceBatch(batchId);
  await vi.waitUntil(
    async () => (await db().batch.findUnique({ where: { id: batchId } })).status !== 'applying',
    { timeout: 60_000, interval: 100 },
  );
  const { status, parts } = await db().batch.findUnique({ where: { id: batchId }, include: { parts: true } });
  return [status, parts[0].message].join(' ').trim();
}

beforeAll(async () => {
  ({ id } = await adoptSubject(app.author, app.projectId, armorPolicy));
});

describe('a policy', () => {
  it('is a subject of its own, which lists of load balancers leave out', async () => {
    const [listing] = await listSubjects(app.author, 'security-policy');
    expect(listing).toMatchObject({
      link: armorPolicy,
      subject: { id, kind: 'security-policy', drift: { state: 'in-sync' } },
    });
    expect(listing.users.map(({ title }) => title)).toContain('shop');
    expect((await listLoadBalancers(app.author)).map((one) => one.id)).not.toContain(id);
    expect((await refusalOf(adoptSubject(app.author, app.projectId, armorPolicy))).kind).toBe('conflict');
    const shop = await app.loadBalancer('shop');
    const mistake = proposeDocument(app.author, { loadBalancerId: shop.id }, (await subject()).document);
    expect((await refusalOf(mistake)).message).toContain('this document describes a Cloud Armor policy');
    expect((await refusalOf(proposeDeletion(app.author, id))).problems[0].rule).toBe('subject-in-use');
  });

  it('has its drift stored once, shown on its users, and reverted', async () => {
    await byHand('patchRule', 'priority=1000', { preview: true });
    const [own, shop] = [await subject(), await app.loadBalancer('shop')];
    expect(own.openDrift.map(({ path }) => path)).toEqual(['rules[priority=1000].preview']);
    expect(shop.openDrift.map((one) => one.id)).toEqual([own.openDrift[0].id]);
    const change = await app.land((await proposeRevert(app.author, shop.id)).id);
    expect([change.loadBalancerId, change.plan.steps.map(({ method }) => method)]).toEqual([
      id,
      ['patchRule'],
    ]);
    expect([await fateOf('203.0.113.5'), (await app.loadBalancer('shop')).drift.state]).toEqual([
      'deny(403)',
      'in-sync',
    ]);
  });

  it('is reviewed by the traffic of its users, and by Google', async () => {
    const { plan, shared, checks } = await getChange(
      app.author,
      (await edit(setting(armorPolicy, 'rules[0].action', 'allow'))).id,
    );
    expect(plan.risks).toMatchObject([
      { kind: 'protection-removed', example: expect.stringContaining('example.com') },
    ]);
    expect(shared[0].users.map(({ name }) => name)).toContain('shop');
    expect(checks.map(({ result, detail }) => `${result} ${detail}`).join()).toMatch(
      /compute.securityPolicies.update.*passed Google accepts each/,
    );
    expect(await fateOf('203.0.113.5')).toBe('deny(403)');
    const refusal = await refusalOf(
      edit(setting(armorPolicy, 'rules[0].match', { expr: { expression: "request.pth == '/'" } })),
    );
    expect(refusal.problems).toMatchObject([
      { rule: 'google-refuses-policy', message: expect.stringContaining('rule 1000') },
    ]);
  });

  it('lifts a block at its time, and leaves a rule that came later', async () => {
    const followUp = await blockForADay('198.51.100.0/24');
    expect(await fateOf('198.51.100.7')).toBe('deny(403)');
    expect(Object.values(await liftings())).toEqual([false]);
    await app.land((await proposeRuleJob(app.author, id, { job: 'block', addresses: ['192.0.2.9'] })).id);
    expect(await lapse(followUp)).toBe('applied');
    expect([await fateOf('198.51.100.7'), await fateOf('192.0.2.9')]).toEqual(['allow', 'deny(403)']);
  });

  inFull(it)('lifts a block that extended another, although that risk was not in its preview', async () => {
    await blockForADay('192.0.2.30');
    await blockForADay('192.0.2.30');
    const [second, first] = await followUpsOf(app.author, id);
    expect(second.preview.risks).toEqual([]);
    expect([await lapse(first), await fateOf('192.0.2.30')]).toEqual(['applied', 'deny(403)']);
    expect([await lapse(second), await fateOf('192.0.2.30')]).toEqual(['applied', 'allow']);
  });

  inFull(it)('gives no later rule the priority of a block that was removed before its time', async () => {
    const followUp = await blockForADay('192.0.2.40');
    const job = async (given) => app.land((await proposeRuleJob(app.author, id, given)).id);
    await job({ job: 'remove', priorities: Object.keys(await liftings()).map(Number) });
    await job({ job: 'block', addresses: ['192.0.2.41'] });
    expect(await liftings()).toEqual({});
    expect(await lapse(followUp)).toMatch(/^applied There is nothing to change/);
  });

  inFull(it)('keeps the end of a block that began in preview', async () => {
    const tried = await blockForADay('192.0.2.50', { preview: true });
    const priorities = Object.keys(await liftings()).map(Number);
    await app.land((await proposeRuleJob(app.author, id, { job: 'enforce', priorities })).id);
    const [enforced] = await followUpsOf(app.author, id);
    expect([enforced.title, enforced.dueAt]).toEqual([tried.title, tried.dueAt]);
    expect(await lapse(tried)).toMatch(/^applied There is nothing to change/);
    expect(await fateOf('192.0.2.50')).toBe('deny(403)');
    expect([await lapse(enforced), await fateOf('192.0.2.50')]).toEqual(['applied', 'allow']);
  });

  for (const how of ['by hand', 'in a change'])
    inFull(it)(`leaves a block that was edited ${how} to a person`, async () => {
      const [before, address] = [priorities(), how === 'by hand' ? '192.0.2.20' : '192.0.2.21'];
      const followUp = await blockForADay(address);
      const index = priorities().findIndex((priority) => !before.includes(priority));
      const srcIpRanges = [address, '192.0.2.99'];
      if (how === 'by hand')
        await byHand('patchRule', `priority=${priorities()[index]}`, { match: { config: { srcIpRanges } } });
      else
        await app.land(
          (await edit(setting(armorPolicy, `rules[${index}].match.config.srcIpRanges`, srcIpRanges))).id,
        );
      expect((await liftings())[priorities()[index]]).toBe(true);
      expect(await lapse(followUp)).toMatch(/^failed .*(not reviewed|conflict)/);
      expect(live().rules[index].match.config.srcIpRanges).toEqual(srcIpRanges);
    });

  const inADay = () => new Date(Date.now() + 86_400_000).toISOString();

  /** A timed block of two rules, of which Google adds only some. */
  async function failedBlock(rulesAdded) {
    const addresses = Array.from({ length: 11 }, (_, index) => `198.18.0.${2 * index}`);
    const change = await proposeRuleJob(app.author, id, { job: 'block', addresses, until: inADay() });
    app.emulator.injectFault({ kind: 'error', status: 400, method: 'addRule', skip: rulesAdded });
    const failed = await app.run(change.id);
    app.emulator.clearFaults();
    expect(failed.status).toBe('failed');
    return failed;
  }

  for (const left of ['withdrawn', 'left failed']) {
    async function expectLifted(change, before) {
      if (left === 'withdrawn') await withdrawChange(app.author, change.id);
      const [priority] = priorities().filter((one) => !before.includes(one));
      const shown = (await liftings())[priority];
      expect([await lapse(change.followUps), priorities(), shown]).toEqual(['applied', before, false]);
      // To resume it now would block for good.
      expect((await getChange(app.author, change.id)).status).toBe('withdrawn');
    }

    inFull(it)(`lifts what a block had added when it failed and was ${left}`, async () => {
      const before = priorities();
      await expectLifted(await failedBlock(1), before);
    });

    inFull(it)(`lifts a rule that went live although its call failed, when it was ${left}`, async () => {
      const [before, change] = [priorities(), await failedBlock(0)];
      await byHand('addRule', '', change.plan.steps[0].request.body);
      await expectLifted(change, before);
    });
  }

  const AFTER_A_RESTORE = {
    'left approved': [false, async () => {}],
    withdrawn: [true, (changeId) => withdrawChange(app.author, changeId)],
    'rolled back': [true, (changeId) => app.rollBack(changeId)],
    'resumed and planned again': [
      true,
      async (changeId) => {
        expect((await refusalOf(reopenChange(app.author, changeId))).message).toMatch(/cannot pass/);
        await resumeChange(app.author, changeId);
        expect((await app.ended(changeId)).status).toBe('stale');
        expect((await refusalOf(replanChange(app.author, changeId))).message).toMatch(/end of this block/);
      },
    ],
  };

  for (const [fate, [wasRunning, act]] of Object.entries(AFTER_A_RESTORE))
    inFull(it)(`lifts a block that went live after a backup, and was ${fate} after its restore`, async () => {
      const job = { job: 'block', addresses: ['192.0.2.80'], until: inADay() };
      const before = priorities();
      const change = await getChange(app.author, (await proposeRuleJob(app.author, id, job)).id);
      await app.approve(change.id);
      await byHand('addRule', '', change.plan.steps[0].request.body);
      await restoreFromBackup(app, wasRunning ? change.id : undefined);
      await app.ended(change.id);
      await act(change.id);
      await advanceBatch(change.followUps.batchId);
      expect(priorities()).not.toEqual(before);
      expect([await lapse(change.followUps), priorities()]).toEqual(['applied', before]);
    });

  inFull(it)('lifts a failed block whose rollback has failed too', async () => {
    const [before, change] = [priorities(), await failedBlock(1)];
    const { checksum } = await previewRollback(app.author, change.id);
    app.emulator.injectFault({ kind: 'error', status: 400, method: 'removeRule' });
    const rollback = await app.ended(
      (await rollBackChange(app.author, change.id, { checksum, confirmation: 'edge-protection' })).id,
    );
    app.emulator.clearFaults();
    expect([rollback.status, await lapse(change.followUps), priorities()]).toEqual([
      'failed',
      'applied',
      before,
    ]);
  });

  inFull(it)('withdraws a block whose end has come before it was applied', async () => {
    const job = { job: 'block', addresses: ['192.0.2.60'], until: inADay() };
    const change = await getChange(app.author, (await proposeRuleJob(app.author, id, job)).id);
    const { batchId } = change.followUps;
    await advanceBatch(batchId);
    expect((await getChange(app.author, change.id)).status).toBe('proposed');
    await db().batchPart.updateMany({ where: { batchId }, data: { dueAt: new Date() } });
    // The schedule has to find it, and may have done so already.
    const isDue = (await findDueBatchIds()).includes(batchId);
    expect(isDue || (await getChange(app.author, change.id)).status === 'withdrawn').toBe(true);
    await advanceBatch(batchId);
    const { status, history } = await getChange(app.author, change.id);
    expect([status, history.at(-1).text]).toEqual(['withdrawn', expect.stringMatching(/end has come/)]);
    expect(await findDueBatchIds()).not.toContain(batchId);
  });

  inFull(it)('says so, and alerts, when an ignore rule keeps it from lifting a block', async () => {
    const followUp = await blockForADay('192.0.2.70');
    const [{ resource, path }] = followUp.preview.changes;
    const admin = await administrator();
    const ignoring = await ignoreField(admin, id, { resource, path, reason: 'A script writes it.' });
    const ended = await lapse(followUp);
    await removeIgnoreRule(admin, ignoring.id);
    expect([ended, await fateOf('192.0.2.70')]).toEqual([
      expect.stringMatching(/^failed .*ignore rule/),
      'deny(403)',
    ]);
    expect(await db().announcement.count({ where: { key: { contains: followUp.batchId } } })).toBe(1);
    await resumeBatch(app.author, followUp.batchId);
    expect([await lapse(followUp), await fateOf('192.0.2.70')]).toEqual(['applied', 'allow']);
  });

  inFull(it)(
    'makes stale the approval of a change that attaches it, and not of one that leaves it on',
    async () => {
      const service = (name) => inSandbox('backendServices', name);
      const attaching = await app.proposeEdit(
        'blog',
        setting(service('blog'), 'securityPolicy', armorPolicy),
      );
      const unrelated = await app.proposeEdit('shop', setting(service('shop-web'), 'timeoutSec', 41));
      const consent = await app.approve(attaching);
      await app.land((await proposeRuleJob(app.author, id, { job: 'block', addresses: ['192.0.2.77'] })).id);
      await applyChange(app.author, attaching, consent);
      expect(await app.ended(attaching)).toMatchObject({
        status: 'stale',
        outcome: { moved: [{ resource: armorPolicy }] },
      });
      await app.land(unrelated);
    },
  );

  inFull(it)('learns from a read that a call with a lost reply went through', async () => {
    const addresses = Array.from({ length: 11 }, (_, index) => `192.0.2.${100 + index}`);
    const [change, before] = [
      await proposeRuleJob(app.author, id, { job: 'block', addresses }),
      priorities(),
    ];
    const added = () =>
      app.emulator.exportState().operations.filter(({ body }) => body.operationType === 'AddRule').length;
    const earlier = added();
    app.emulator.injectFault({ kind: 'lost-reply', method: 'addRule', count: 1 });
    await app.land(change.id);
    expect(priorities()).toHaveLength(before.length + 2);
    expect(added() - earlier).toBe(2);
  });

  inFull(it)('of each kind is created, edited in every way, undone and deleted', async () => {
    for (const document of fullPolicies(SANDBOX_PROJECT)) {
      const link = document.resources[0].selfLink;
      const { loadBalancerId: own } = await app.land(await app.proposeNew(document));
      const isEdge = document.name === 'edge';
      const next = policyDocument(
        [
          rule(0, 'deny(403)', "origin.region_code == 'AQ'"),
          rule(10, 'deny(404)', ['192.0.2.0/24']),
          ...(isEdge ? [] : [limit(30, ['10.0.0.0/8']), rule(40, 'allow', ['10.0.0.1'])]),
        ],
        { selfLink: link, type: document.resources[0].type, labels: { team: 'web' } },
      );
      const change = await app.land((await edit(() => next, own)).id);
      expect(diffResources(next.resources, [live(link)])).toEqual([]);
      await app.land((await proposeUndo(app.author, change.id)).id);
      expect(diffResources(document.resources, [live(link)])).toEqual([]);
      expect(await subject(own)).toMatchObject({
        kind: 'security-policy',
        notKept: [],
        drift: { state: 'in-sync' },
      });
      await app.land((await proposeDeletion(app.author, own)).id);
      expect(live(link)).toBeUndefined();
    }
  });

  it('passes to no load balancer when it is forgotten', async () => {
    await db().change.updateMany({
      where: { loadBalancerId: id, status: { in: ['proposed', 'stale'] } },
      data: { status: 'withdrawn' },
    });
    await forgetLoadBalancer(app.author, id);
    expect(await db().loadBalancer.count({ where: { links: { has: armorPolicy } } })).toBe(0);
  });
});
