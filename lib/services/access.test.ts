import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { startEmulator } from '@/lib/emulator/server';
import { linkOf } from '@/lib/model/resource';
import { inSandbox, refusalOf, setting, useUnscheduledConsole } from '@/test/console';
import { computeApi } from '@/test/emulator';
import { administrator, person } from '@/test/people';
import { listPeople } from './accounts/people';
import { listAudit } from './audit';
import { proposeDeletion, proposeDocument, proposeDraft, proposeRevert } from './changes/propose';
import { getChange, listChanges } from './changes/queries';
import { approveChange, rejectChange, reopenChange, withdrawChange } from './changes/review';
import { applyChange, resumeChange } from './changes/start';
import { createDraft, discardDraft, draftFromLoadBalancer, getDraft, listDrafts, saveDraft } from './drafts';
import { getDriftDashboard, listDriftHistory } from './drift/queries';
import { scanNow } from './drift/scan';
import { adoptLoadBalancer } from './load-balancers/adopt';
import { discoverProject } from './load-balancers/discovery';
import { getBackendHealth } from './load-balancers/health';
import { getLoadBalancer, getRevision, listLoadBalancers } from './load-balancers/queries';
import { addProject } from './projects/connect';
import { getProject, getProjectContext, listProjects, setApprovalsNeeded } from './projects/projects';
import { PARTNER_PROJECT, SANDBOX_PROJECT } from './sandbox/estate';
import { simulateHandEdit } from './sandbox/hand-edit';
import { getFailures } from './traffic/failures';
import { getTraffic } from './traffic/traffic';

const real = (collection, name) => `projects/real-project/global/${collection}/real-${name}`;

let google, api, ana, ben;
const app = useUnscheduledConsole(async () => {
  google ??= await startEmulator();
  api = computeApi(google.url);
  return { PLUMBLINE_COMPUTE_ENDPOINT: google.url };
});
afterAll(() => google.close());

describe('a real project', () => {
  const wanted = { name: 'real-project', connection: 'endpoint' };
  const service = real('backendServices', 'site');
  let projectId, loadBalancerId;

  beforeAll(async () => {
    [ana, ben] = [await administrator(), await person()];
    const check = real('healthChecks', 'site');
    await api.insert(check, { type: 'HTTP', httpHealthCheck: { port: 80 } });
    await api.insert(service, {
      loadBalancingScheme: 'EXTERNAL_MANAGED',
      protocol: 'HTTP',
      healthChecks: [check],
    });
    await api.insert(real('urlMaps', 'site'), { defaultService: service });
    await api.insert(real('targetHttpProxies', 'site'), { urlMap: real('urlMaps', 'site') });
    const rule = {
      loadBalancingScheme: 'EXTERNAL_MANAGED',
      portRange: '80',
      target: real('targetHttpProxies', 'site'),
    };
    await api.insert(real('forwardingRules', 'site'), rule);
  });

  it('is added by an administrator, after a connection test that names what is missing', async () => {
    const { requests } = google.stats();
    for (const user of [app.author, ben])
      expect((await refusalOf(addProject(user, wanted))).kind).toBe('forbidden');
    expect(google.stats().requests).toBe(requests);
    google.injectFault({ kind: 'missing-permission' });
    expect((await refusalOf(addProject(ana, wanted))).message).toMatch(/compute.addresses.list/);
    google.clearFaults();
    projectId = (await addProject(ana, wanted)).id;
    expect((await refusalOf(getProject(ben, projectId))).kind).toBe('not-found');
    ben = await person({ [projectId]: 'editor' });
    expect(await getProject(ben, projectId)).toMatchObject({
      approvalsNeeded: 1,
      lastScan: { status: 'complete' },
    });
    expect((await refusalOf(addProject(ana, wanted))).kind).toBe('conflict');
    expect((await refusalOf(setApprovalsNeeded(ben, projectId, 0))).kind).toBe('forbidden');
  });

  it('has its load balancers found and adopted with no write, and changed by two people', async () => {
    const { writes } = google.stats();
    const [{ key }] = (await discoverProject(ben, projectId)).loadBalancers;
    loadBalancerId = (await adoptLoadBalancer(ben, projectId, key)).id;
    expect((await refusalOf(adoptLoadBalancer(ben, projectId, key))).kind).toBe('conflict');
    const draft = await getDraft(ben, (await draftFromLoadBalancer(ben, loadBalancerId)).id);
    expect((await refusalOf(proposeDraft(ben, draft.id))).message).toMatch(/nothing to change/);
    expect(google.stats().writes).toBe(writes);

    await saveDraft(ben, draft.id, {
      ...draft,
      document: setting(service, 'timeoutSec', 15)(draft.document),
    });
    const { id } = await proposeDraft(ben, draft.id);
    await approveChange(ana, id);
    await applyChange(ben, id);
    await expect.poll(async () => (await getChange(ben, id)).status, { timeout: 60_000 }).toBe('applied');
    expect((await api.get(service)).timeoutSec).toBe(15);
    expect((await refusalOf(simulateHandEdit(ana, loadBalancerId))).kind).toBe('forbidden');
  });

  it('is out of a sandbox account’s reach and sight', async () => {
    await api.patch(service, { timeoutSec: 16 });
    const draftId = (await draftFromLoadBalancer(ana, loadBalancerId)).id;
    const changeId = (await proposeDeletion(ana, loadBalancerId)).id;
    const { requests } = google.stats();
    const byId = [
      [
        projectId,
        [
          getProject,
          getProjectContext,
          setApprovalsNeeded,
          discoverProject,
          adoptLoadBalancer,
          createDraft,
          scanNow,
        ],
      ],
      [
        loadBalancerId,
        [
          getLoadBalancer,
          getRevision,
          getBackendHealth,
          getTraffic,
          getFailures,
          draftFromLoadBalancer,
          proposeDeletion,
          proposeRevert,
          simulateHandEdit,
        ],
      ],
      [draftId, [getDraft, saveDraft, discardDraft, proposeDraft]],
      [
        changeId,
        [getChange, approveChange, rejectChange, withdrawChange, reopenChange, applyChange, resumeChange],
      ],
    ];
    for (const [id, calls] of byId)
      for (const call of calls)
        expect((await refusalOf(call(app.author, id))).kind, call.name).toBe('not-found');

    await scanNow(app.author);
    expect(google.stats().requests).toBe(requests);
    const lists = [
      listProjects,
      listLoadBalancers,
      listDrafts,
      listChanges,
      listDriftHistory,
      getDriftDashboard,
      listAudit,
      listPeople,
    ];
    for (const list of lists) {
      expect(JSON.stringify(await list(ana)), list.name).toMatch(/real-|person-/);
      expect(JSON.stringify(await list(app.author)), list.name).not.toMatch(/real-|person-/);
    }
    expect(JSON.stringify(await getProjectContext(app.author, app.projectId))).not.toMatch(/real-/);
  });
});

describe('another project’s backend service', () => {
  it('is seen only with a role there, and routed to only with rights in both', async () => {
    const root = await administrator();
    const ids = Object.fromEntries((await listProjects(root)).map(({ name, id }) => [name, id]));
    const holding = (here, there?) =>
      person({ [ids[SANDBOX_PROJECT]]: here, ...(there && { [ids[PARTNER_PROJECT]]: there }) });
    const seenBy = async (user) =>
      (await getProjectContext(user, app.projectId)).surroundings
        .map(linkOf)
        .filter((link) => link.startsWith(`projects/${PARTNER_PROJECT}/global/backendServices/`));
    const [theirs] = await seenBy(await holding('editor', 'viewer'));
    expect(theirs).toBeDefined();
    expect(await seenBy(await holding('administrator'))).toEqual([]);

    const { id: loadBalancerId } = await app.loadBalancer('shop');
    const { document } = await getRevision(root, loadBalancerId, 1);
    const routed = setting(inSandbox('urlMaps', 'shop'), 'defaultService', theirs)(document);
    const lacks = async (call, role) =>
      expect((await refusalOf(call)).message).toBe(`This needs the ${role} role in ${PARTNER_PROJECT}.`);
    await lacks(
      proposeDocument(await holding('administrator', 'viewer'), { loadBalancerId }, routed),
      'editor',
    );
    const author = await holding('editor', 'editor');
    const { id } = await proposeDocument(author, { loadBalancerId }, routed);
    const halfApprover = await holding('approver', 'editor');
    await lacks(approveChange(halfApprover, id), 'approver');
    expect((await getChange(halfApprover, id)).may).toMatchObject({
      approve: { allowed: false, reason: `This needs the approver role in ${PARTNER_PROJECT}.` },
      reject: { allowed: true },
    });
    await app.approve(id, await holding('approver', 'approver'));
    await lacks(applyChange(await holding('editor'), id), 'editor');
    await applyChange(author, id, { confirmation: 'shop' });
    expect((await app.ended(id)).status).toBe('applied');

    // Once the route is there, a change that leaves it alone touches one project.
    const slower = setting(inSandbox('backendServices', 'shop-web'), 'timeoutSec', 40)(routed);
    await proposeDocument(await holding('editor'), { loadBalancerId }, slower);
  });
});
