// A policy's jobs and drift, while somebody else edits it by hand.
import { beforeAll, describe, expect, it } from 'vitest';
import { sharingInWords } from '@/lib/change/covered';
import { db } from '@/lib/db/client';
import { inSandbox, refusalOf, setting, useConsole } from '@/test/console';
import { inFull } from '@/test/depth';
import { administrator } from '@/test/people';
import { rule } from '@/test/policies';
import { advanceBatch } from './batches/advance';
import { proposeDraft } from './changes/propose';
import { getChange } from './changes/queries';
import { replanChange } from './changes/replan';
import { reopenChange, withdrawChange } from './changes/review';
import { discardDraft, getDraft, saveDraft } from './drafts';
import { scanNow } from './drift/scan';
import { adoptSubject } from './load-balancers/adopt';
import { getLoadBalancer } from './load-balancers/queries';
import { proposeRuleJob, tryRequest } from './policies';
import { armorPolicy } from './sandbox/estate';

const app = useConsole();
let id;

const fateOf = async (address) =>
  (await tryRequest(app.author, id, { url: 'a.com' }, { address })).rule.action;
const propose = async (job) => getChange(app.author, (await proposeRuleJob(app.author, id, job)).id);
const addedBy = ({ plan }) => plan.steps[0].request.body.priority;
const inADay = () => new Date(Date.now() + 86_400_000).toISOString();

/** No scan follows it. */
async function addByHand(added) {
  const url = `${app.emulator.url}/compute/v1/${armorPolicy}/addRule`;
  expect((await fetch(url, { method: 'POST', body: JSON.stringify(added) })).status).toBe(200);
}

beforeAll(async () => {
  ({ id } = await adoptSubject(app.author, app.projectId, armorPolicy));
});

describe('a policy that is edited by hand', () => {
  it('has a stale block, and its end, placed anew', async () => {
    const first = await propose({ job: 'block', addresses: ['198.51.100.77/24'], until: inADay() });
    expect([first.title, first.description]).toEqual([
      expect.stringContaining('Block 198.51.100.0/24 until'),
      '198.51.100.77/24 means 198.51.100.0/24: 256 addresses.',
    ]);
    expect((await refusalOf(replanChange(app.author, first.id))).message).toMatch(/needs no new plan/);
    await addByHand(rule(500, 'allow', ['198.51.0.0/16']));
    await addByHand(rule(addedBy(first), 'deny(404)', ['192.0.2.200']));
    expect(await app.run(first.id)).toMatchObject({ status: 'stale', nextPlan: { overwrites: [] } });

    await replanChange(app.author, first.id);
    const change = await app.land(first.id);
    expect([change.plan.risks, await fateOf('198.51.100.77')]).toEqual([[], 'deny(403)']);
    const { batchId, parts } = change.followUps;
    expect(parts[0].preview).toMatchObject({
      changes: [{ path: `rules[priority=${addedBy(change)}]` }],
      risks: [{ kind: 'protection-removed', isExpected: true, message: expect.not.stringContaining('Keep') }],
    });

    await db().batchPart.updateMany({ where: { batchId }, data: { dueAt: new Date() } });
    await advanceBatch(batchId);
    const lift = await app.ended((await getChange(app.author, first.id)).followUps.parts[0].changeId);
    expect(lift).toMatchObject({ status: 'applied', plan: { risks: [{ isExpected: true }] } });
    expect([await fateOf('198.51.100.77'), await fateOf('192.0.2.200')]).toEqual(['allow', 'deny(404)']);
  });

  it('has a block placed ahead of an allow that no scan has seen', async () => {
    await addByHand(rule(100, 'allow', ['192.0.2.0/24']));
    const change = await app.land((await propose({ job: 'block', addresses: ['192.0.2.9'] })).id);
    expect(await fateOf('192.0.2.9')).toBe('deny(403)');

    // To remove it by a job is no expected end.
    const removal = await propose({ job: 'remove', priorities: [addedBy(change)] });
    expect(removal.toAcknowledge.approve).toHaveLength(1);
    expect(removal.plan.risks[0].isExpected).toBeUndefined();
    expect(removal.plan.risks[0].message).toContain(
      `Rule 100 (192.0.2.0/24) of edge-protection now allows requests that rule ${addedBy(change)} (192.0.2.9/32) blocked.`,
    );
    await withdrawChange(app.author, removal.id);
  });

  inFull(it)('says that a rule which is enforced in its place will never match', async () => {
    const tried = await app.land(
      (await propose({ job: 'block', addresses: ['198.18.0.1'], preview: true })).id,
    );
    const change = await propose({ job: 'enforce', priorities: [addedBy(tried)] });
    await addByHand(rule(30, 'allow', ['198.18.0.0/24']));
    await replanChange(app.author, change.id);
    expect(await getChange(app.author, change.id)).toMatchObject({
      plan: { risks: [{ kind: 'rule-shadowed' }] },
    });
    await withdrawChange(app.author, change.id);
  });

  inFull(it)('refuses a revision that parts a timed block from its end', async () => {
    const change = await propose({ job: 'block', addresses: ['198.18.1.1'], until: inADay() });
    async function revise(path, value) {
      const draft = await reopenChange(app.author, change.id);
      const { document, version } = await getDraft(app.author, draft.id);
      const at = document.resources[0].rules.findIndex(({ priority }) => priority === addedBy(change));
      const edited = setting(armorPolicy, path.replace('[]', `[${at}]`), value)(document);
      await saveDraft(app.author, draft.id, { document: edited, version });
      const outcome = await proposeDraft(app.author, draft.id).catch((error) => error);
      if (outcome.message) await discardDraft(app.author, draft.id);
      return outcome.message ?? outcome.id;
    }
    expect(await revise('rules[].priority', 7)).toMatch(/Keep those rules/);
    expect(await revise('rules[].match.config.srcIpRanges', ['198.18.1.2'])).toMatch(/Keep those rules/);
    expect((await refusalOf(reopenChange(await administrator(), change.id))).message).toMatch(/cannot pass/);
    expect(await revise('description', 'Mine')).toBe(change.id);
  });

  it('has its drift told for every load balancer that uses it', async () => {
    const url = `${app.emulator.url}/compute/v1/${inSandbox('backendServices', 'blog')}/setSecurityPolicy`;
    await fetch(url, { method: 'POST', body: JSON.stringify({ securityPolicy: armorPolicy }) });
    await scanNow(app.author, app.projectId);
    await addByHand(rule(3, 'allow', ['203.0.113.0/24']));
    await scanNow(app.author, app.projectId);
    const { openDrift } = await getLoadBalancer(app.author, id);
    const { consequence } = openDrift.find(({ path }) => path === 'rules[priority=3]');
    expect(consequence).toMatch(/This affects.*blog/);
    expect(consequence).toMatch(/This affects.*shop/);
    expect(consequence).toContain('is used by 2 load balancers.');
  });

  inFull(it)('has its drift told for a frontend that nobody watches', async () => {
    const [map, proxy, frontend] = ['urlMaps', 'targetHttpProxies', 'forwardingRules'].map((kind) =>
      inSandbox(kind, 'stray'),
    );
    await app.emulator.insert(map, { defaultService: inSandbox('backendServices', 'shop-web') });
    await app.emulator.insert(proxy, { urlMap: map });
    await app.emulator.insert(frontend, {
      loadBalancingScheme: 'EXTERNAL_MANAGED',
      target: proxy,
      portRange: '80',
    });
    await addByHand(rule(2, 'deny(403)', ['*']));
    await scanNow(app.author, app.projectId);
    const { openDrift } = await getLoadBalancer(app.author, id);
    expect(openDrift.find(({ path }) => path === 'rules[priority=2]').consequence).toContain(
      'is used by 2 load balancers and 1 forwarding rule that Plumbline does not watch.',
    );
  });
});

it('names the other users of a resource as their pages do', () =>
  expect(
    sharingInWords({
      resource: armorPolicy,
      users: [{ name: 'gkegw1-a024', title: 'Gateway shop/external' }],
    }),
  ).toMatch(/edge-protection serves Gateway shop\/external\.$/));
