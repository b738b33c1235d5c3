import { afterAll, afterEach, describe, expect, it } from 'vitest';
import { discover } from '@/lib/catalog/graph/discover';
import { graphOf } from '@/lib/catalog/graph/document-graph';
import { candidatesFor } from '@/lib/catalog/rules/candidates';
import { findProject } from '@/lib/db/projects';
import { buildBlueprint } from '@/lib/edit/blueprints';
import { settlePlace } from '@/lib/edit/place';
import { newResource } from '@/lib/edit/site';
import { startEmulator } from '@/lib/emulator/server';
import { withoutResource, withResource } from '@/lib/model/document';
import { collectionOf, identityOf, linkOf } from '@/lib/model/resource';
import { validateDocument } from '@/lib/validation/validate';
import { inSandbox, refusalOf, setting, useConsole } from '@/test/console';
import { describeCorpus, readCorpus } from '@/test/corpus';
import { sampled } from '@/test/depth';
import { computeApi } from '@/test/emulator';
import { administrator } from '@/test/people';
import { freshSurroundings } from '../changes/fresh-surroundings';
import { changeAsMarkdown } from '../changes/markdown';
import { proposeDeletion, proposeDocument, proposeRevert } from '../changes/propose';
import { getChange } from '../changes/queries';
import { proposeUndo } from '../changes/reverse';
import { applyChange } from '../changes/start';
import { scanNow } from '../drift/scan';
import { adoptAll } from '../load-balancers/adopt';
import { discoverProject } from '../load-balancers/discovery';
import { getRevision, listLoadBalancers } from '../load-balancers/queries';
import { at, EUROPE_ZONE, network, US_ZONE } from '../sandbox/estate';
import { addProject } from './connect';
import { getProjectContext } from './projects';

const fleet = process.env.PLUMBLINE_CORPUS ? readCorpus('fleet/estate.json').resources : [];
const google = await startEmulator({ resources: fleet });
const api = computeApi(google.url);
const app = useConsole(() => ({ PLUMBLINE_COMPUTE_ENDPOINT: google.url }));
afterEach(() => google.clearFaults());
afterAll(() => google.close());

const WEB = inSandbox('backendServices', 'shop-web');
const zoneDown = (scope = EUROPE_ZONE) => app.emulator.injectFault({ kind: 'unreachable', scope });
const forbid = (permission) => app.emulator.injectFault({ kind: 'missing-permission', permission });
const add = async (name) =>
  addProject(await administrator(), { name, connection: 'endpoint', approvalsNeeded: 0, watch: false });

const withBackends = (edit) => (document) => {
  const service = document.resources.find((one) => linkOf(one) === WEB);
  return withResource(document, { ...service, backends: edit(service.backends) });
};

/** It owns a group in each of two zones. */
async function hybridSite(name) {
  const service = inSandbox('backendServices', name);
  const groups = [EUROPE_ZONE, US_ZONE].map((zone) => at(zone, 'networkEndpointGroups', name));
  const backends = groups.map((group) => ({ group, balancingMode: 'RATE', maxRatePerEndpoint: 10 }));
  const document = groups
    .map((link) => newResource(link, { network, networkEndpointType: 'NON_GCP_PRIVATE_IP_PORT' }))
    .reduce(withResource, setting(service, 'backends', backends)(await app.site(name)));
  return { service, group: groups[0], backends, document };
}

describe('with a zone down and a list forbidden', () => {
  it('a backend there is drained, the drain undone and a hand edit reverted, and the review names the gaps', async () => {
    zoneDown();
    forbid('compute.targetPools.list');
    const drain = withBackends((backends) =>
      backends.map((one) => (one.group.includes(EUROPE_ZONE) ? { ...one, capacityScaler: 0 } : one)),
    );
    const drained = await app.land(await app.proposeEdit('shop', drain));
    expect((await app.emulator.get(WEB)).backends.map((one) => one.capacityScaler)).toContain(0);
    for (const words of [
      /instance groups.* in zone europe-west1-b/,
      /target pools.*compute.targetPools.list/,
    ]) {
      expect(drained.unread).toContainEqual(expect.stringMatching(words));
      expect(changeAsMarkdown(drained)).toMatch(words);
    }
    await app.land((await proposeUndo(app.author, drained.id)).id);

    await app.emulator.patch(WEB, { timeoutSec: 77 });
    await scanNow(app.author, app.projectId);
    await app.land((await proposeRevert(app.author, (await app.loadBalancer('shop')).id)).id);
    expect((await app.emulator.get(WEB)).timeoutSec).not.toBe(77);
  });

  it('a backend there cannot be added', async () => {
    zoneDown();
    const group = at(EUROPE_ZONE, 'instanceGroups', 'web-europe');
    const refusal = await refusalOf(
      app.proposeEdit(
        'shop',
        withBackends((all) => [...all, { ...all[0], group }]),
      ),
    );
    expect(refusal).toMatchObject({
      kind: 'unavailable',
      message: expect.stringMatching(/web-europe.*europe-west1-b/),
    });
  });

  it('an owned group there leaves undeleted, is never called live, and its load balancer can be deleted', async () => {
    const { service, group, backends, document } = await hybridSite('hybrid');
    await app.land(await app.proposeNew(document));

    zoneDown();
    expect((await refusalOf(app.proposeEdit('hybrid', (same) => same))).message).toMatch(
      /group hybrid could not be read/,
    );
    const left = await app.land(
      await app.proposeEdit('hybrid', (draft) =>
        withoutResource(setting(service, 'backends', backends.slice(1))(draft), group),
      ),
    );
    expect(left.plan.steps.map(({ resource }) => resource)).toEqual([service]);
    expect(left.plan.problems).toMatchObject([{ rule: 'not-deleted', resource: group }]);

    const deleted = await app.land(
      (await proposeDeletion(app.author, (await app.loadBalancer('hybrid')).id)).id,
    );
    expect(deleted.unread).toEqual([
      expect.stringMatching(/Not checked: whether one of them uses health check/),
    ]);
  });

  it('a change that failed there is rolled back, but for the step whose fate cannot be read', async () => {
    const id = await app.proposeNew((await hybridSite('doomed')).document);
    app.emulator.injectFault({ kind: 'error', status: 400, method: 'insert', path: EUROPE_ZONE });
    expect((await app.run(id)).status).toBe('failed');
    zoneDown();
    const rollback = await app.rollBack(id);
    expect(rollback.status).toBe('applied');
    expect(rollback.unread[0]).toMatch(/^The result of step \d+, on the network endpoint group doomed/);
    expect((await app.emulator.call('GET', inSandbox('healthChecks', 'doomed'))).status).toBe(404);
  });
});

it('a project is refused where the quota project lacks the API, which is named', async () => {
  google.injectFault({ kind: 'api-disabled', quotaProject: 'billed' });
  expect((await refusalOf(add('target'))).message).toMatch(/--project billed$/);
});

describe('an edit that makes and deletes nothing', () => {
  const edit = async (seconds) =>
    getChange(app.author, await app.proposeEdit('shop', setting(WEB, 'timeoutSec', seconds)));
  async function scanQuietly() {
    app.forgetOperations();
    await scanNow(app.author, app.projectId);
  }

  it('needs no list, and still sees a hand edit that left no operation, and records its drift', async () => {
    await app.emulator.patch(WEB, { description: 'No operation names this' });
    const edited = app.emulator.exportState();
    await app.emulator.patch(WEB, { description: 'As scanned' });
    await scanQuietly();
    app.emulator.importState({ ...edited, operations: [] });
    forbid('compute.backendServices.list');

    const { plan, unread } = await edit(39);
    expect(plan.steps).toMatchObject([{ expected: { description: 'No operation names this' } }]);
    expect(unread).toEqual([]);
    expect((await app.loadBalancer('shop')).openDrift).toContainEqual(
      expect.objectContaining({ after: 'No operation names this' }),
    );
  });

  it.each([
    ['', () => {}],
    [', also where operations cannot be listed', () => forbid('compute.globalOperations.list')],
  ])('sees a user that was made since the last scan%s', async (_words, arrange) => {
    const map = inSandbox('urlMaps', 'made-since');
    await scanQuietly();
    await app.emulator.insert(map, { defaultService: WEB });
    arrange();
    const project = await findProject(app.projectId);
    const { document } = await app.loadBalancer('shop');
    expect((await freshSurroundings(project, [document, document])).surroundings.map(linkOf)).toContain(map);
    await app.emulator.call('DELETE', map);
  });
});

describe('a list that the load balancer does use', () => {
  it('is replaced by single reads where it is partial, and refuses the change where they fail too', async () => {
    app.emulator.injectFault({ kind: 'partial-list', path: 'backendServices' });
    await scanNow(app.author, app.projectId);
    await app.emulator.patch(WEB, { description: 'Newer than the last scan' });
    const { plan, unread } = await getChange(
      app.author,
      await app.proposeEdit('shop', setting(WEB, 'timeoutSec', 41)),
    );
    expect(plan.steps).toMatchObject([
      { method: 'update', expected: { description: 'Newer than the last scan' } },
    ]);
    expect(unread).toEqual([expect.stringMatching(/^The backend services in project/)]);

    forbid('compute.backendServices.get');
    const refusal = await refusalOf(app.proposeEdit('shop', setting(WEB, 'timeoutSec', 42)));
    expect(refusal.problems).toMatchObject([{ rule: 'could-not-read', resource: WEB }]);
  });
});

describe('a Shared VPC', () => {
  const REGION = 'regions/us-central1';

  async function arrange(name, subnets?) {
    const host = `${name}-host`;
    const shared = at('global', 'networks', 'shared', host);
    const subnet = (own) => at(REGION, 'subnetworks', own, host);
    await api.insert(shared, { autoCreateSubnetworks: false });
    await api.insert(subnet('apps'), { network: shared, ipCidrRange: '10.1.0.0/20' });
    await api.insert(subnet('others'), { network: shared, ipCidrRange: '10.2.0.0/20' });
    const proxies = {
      network: shared,
      ipCidrRange: '10.3.0.0/23',
      purpose: 'REGIONAL_MANAGED_PROXY',
      role: 'ACTIVE',
    };
    await api.insert(subnet('proxies'), proxies);
    const run = at(REGION, 'networkEndpointGroups', 'run', name);
    await api.insert(run, { networkEndpointType: 'SERVERLESS', cloudRun: { service: 'run' } });
    google.setProject({ project: name, xpnHost: host });
    google.injectFault({ kind: 'only-network-user', project: host, subnets });

    const [user, { id: projectId }] = [await administrator(), await add(name)];
    async function fromTheForm(picked = {}) {
      const context = await getProjectContext(user, projectId);
      const start = { type: 'IA', project: name, name: 'inside', surroundings: context.surroundings };
      const { site, choices } = settlePlace(start, context.regions);
      const document = buildBlueprint('http', { ...site, ...picked, backends: [run] });
      return {
        context,
        choices,
        document,
        rules: validateDocument(document, context).map(({ rule }) => rule),
      };
    }
    async function apply(document) {
      const { id } = await proposeDocument(user, { projectId }, document);
      await applyChange(user, id, {});
      await expect.poll(async () => (await getChange(user, id)).status, { timeout: 60_000 }).toBe('applied');
      return getChange(user, id);
    }
    return { host, subnet, fromTheForm, apply };
  }

  it('with networkUser on the host, offers its subnets and sees its proxy-only subnet, added or not', async () => {
    const { host, subnet, fromTheForm, apply } = await arrange('whole');
    const alone = await fromTheForm();
    expect(alone.choices.subnetworks).toEqual([subnet('apps'), subnet('others')]);
    expect(alone.rules.join()).not.toMatch(/proxy-only|not-checked/);

    expect((await add(host)).findings).toMatch(/can read part of whole-host/);
    const { choices, rules, document } = await fromTheForm();
    expect([choices, rules]).toEqual([alone.choices, alone.rules]);
    expect((await apply(document)).unread).toEqual([]);
  });

  it('with networkUser on one subnet, offers that one, and says that the proxy-only subnet is not checked', async () => {
    const { subnet, fromTheForm, apply } = await arrange('single', ['apps']);
    const { context, choices, rules, document } = await fromTheForm();
    expect(choices.subnetworks).toEqual([subnet('apps')]);
    const rule = document.resources.find((one) => collectionOf(one) === 'forwardingRules');
    const graph = graphOf(document, context.surroundings);
    expect(candidatesFor(rule, ['subnetwork'], graph).map(linkOf)).toEqual([subnet('apps')]);
    expect(rules).toContain('not-checked');
    expect(rules).not.toContain('proxy-only-subnet');

    const notOurs = await fromTheForm({ subnetwork: subnet('others') });
    expect((await refusalOf(apply(notOurs.document))).problems[0].fix).toMatch(/networkUser/);
    const { warnings, unread } = await apply(document);
    expect(warnings).toContainEqual(expect.objectContaining({ rule: 'not-checked', path: 'network' }));
    expect(unread.join()).toMatch(/subnets in project single-host/);
  });
});

describeCorpus('the fleet, with a zone down and a list forbidden', () => {
  const projects = [...new Set(fleet.map((resource) => identityOf(resource).project))];

  it.each(sampled(projects, 4))('%s is discovered and adopted', async (name) => {
    const expected = discover(
      fleet.filter((resource) => identityOf(resource).project === name),
    ).loadBalancers;
    google.injectFault({ kind: 'unreachable', scope: 'zones/us-central1-a' });
    google.injectFault({ kind: 'missing-permission', permission: 'compute.sslPolicies.list' });
    const [user, { writes }] = [await administrator(), google.stats()];
    const { id } = await add(name);

    const { loadBalancers } = await discoverProject(user, id);
    expect(loadBalancers.map((one) => one.name).sort()).toEqual(expected.map((one) => one.name).sort());
    expect(loadBalancers.flatMap(({ missing }) => missing)).toEqual([]);

    const [adopted, watched] = [await adoptAll(user, id, 'managed'), await adoptAll(user, id, 'watched')];
    const ofGke = loadBalancers.filter(({ writer }) => writer === 'GKE').map((one) => one.name);
    expect(adopted.refused.map((one) => one.name).sort()).toEqual(ofGke.sort());
    expect(watched.ids).toHaveLength(ofGke.length);
    const ids = [...adopted.ids, ...watched.ids];
    expect([ids.length, watched.refused, google.stats().writes]).toEqual([expected.length, [], writes]);
    // What a scan can't vouch for is not in sync before that scan either.
    const states = async () =>
      (await listLoadBalancers(user, { projectId: id })).map(({ drift }) => drift.state);
    const onAdoption = await states();
    await scanNow(user, id);
    expect(onAdoption).toEqual(await states());
    const revisions = await Promise.all(ids.map((one) => getRevision(user, one, 1)));
    const notAGroup = (link) => !link.includes('/networkEndpointGroups/');
    expect(
      new Set(revisions.flatMap(({ document }) => document.resources.map(linkOf)).filter(notAGroup)),
    ).toEqual(new Set(expected.flatMap(({ resources }) => resources).filter(notAGroup)));
  });
});
