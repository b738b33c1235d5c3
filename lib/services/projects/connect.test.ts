import fs from 'node:fs';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { db, inProject } from '@/lib/db/client';
import { findProject, updateProject } from '@/lib/db/projects';
import { countChanges, countLoadBalancers, countOpenDrift } from '@/lib/db/statistics';
import { startEmulator } from '@/lib/emulator/server';
import { DAY_MS } from '@/lib/model/time';
import { refusalOf, setting, useUnscheduledConsole, inSandbox } from '@/test/console';
import { inFull } from '@/test/depth.js';
import { computeApi } from '@/test/emulator';
import { administrator, person } from '@/test/people';
import { listAudit } from '../audit';
import { recordHealth } from '../backend-health/stored';
import { proposeDeletion } from '../changes/propose';
import { countChangesFor, getChange, listChanges } from '../changes/queries';
import { withdrawChange } from '../changes/review';
import { setWritersExpectedEverywhere } from '../drift/expected-writers';
import { pollProject } from '../drift/poll';
import { countAlerting, getDriftDashboard, listDriftHistory } from '../drift/queries';
import { scanNow } from '../drift/scan';
import { pollProjects, scanIfDue, watchIfAsked } from '../drift/schedule';
import { compare } from '../drift/track';
import { describeFailure } from '../failure';
import { exportHistory } from '../history/export';
import { adoptAll, adoptLoadBalancer } from '../load-balancers/adopt';
import { forgetLoadBalancer, setMode } from '../load-balancers/custody';
import { listLoadBalancers } from '../load-balancers/queries';
import { getTimeline } from '../load-balancers/timeline';
import { search } from '../search';
import { fitsChoice } from '../views/projects';
import { addFreeze, listWindows } from '../windows/manage';
import { listAvailableProjects } from './available';
import { addProject, addProjects, removeProject, setWatching } from './connect';
import { getProject, listProjects } from './projects';

let google, root, projectId, loadBalancerId;
const app = useUnscheduledConsole(async () => {
  google = await startEmulator();
  return { PLUMBLINE_COMPUTE_ENDPOINT: google.url };
});
afterAll(() => google.close());

const real = { name: 'real-project', connection: 'endpoint' };
const historyOf = async (filter) => (await exportHistory(root, { format: 'json', ...filter })).json();

beforeAll(async () => {
  const [api, loadBalancingScheme] = [computeApi(google.url), 'EXTERNAL_MANAGED'];
  const [service, map, proxy, rule] = [
    'backendServices',
    'urlMaps',
    'targetHttpProxies',
    'forwardingRules',
  ].map((collection) => `projects/real-project/global/${collection}/site`);
  await api.insert(service, { loadBalancingScheme });
  await api.insert(map, { defaultService: service });
  await api.insert(proxy, { urlMap: map });
  await api.insert(rule, { loadBalancingScheme, target: proxy, portRange: '80' });
  root = await administrator();
  projectId = (await addProject(root, { ...real, watch: false })).id;
  [loadBalancerId] = (await adoptAll(root, projectId, 'managed')).ids;
  await api.patch(service, { timeoutSec: 61 });
  await app.emulator.patch(inSandbox('backendServices', 'blog'), { timeoutSec: 62 });
  await app.proposeEdit('blog', setting(inSandbox('backendServices', 'blog'), 'description', 'The blog'));
  await scanNow(root);
});

it('a real account sees nothing of the sandbox until it asks for it', async () => {
  expect([await countAlerting(root), await countChangesFor(root, { waiting: true })]).toEqual([1, 0]);
  expect(await search(root, 'blog')).toEqual({
    routes: [],
    loadBalancers: [],
    resources: [],
    changes: [],
    more: [],
  });
  expect((await getDriftDashboard(root)).counts).toEqual({ 'in-sync': 0, drifted: 1, unknown: 0 });
  expect(await historyOf({})).toMatchObject([{ project: 'real-project' }]);
  expect(JSON.stringify(await listAudit(root))).not.toContain('plumbline-sandbox');

  expect([await countOpenDrift(), await countLoadBalancers(), await countChanges()]).toMatchObject([
    [{ count: 1 }],
    [{ count: 1 }],
    [],
  ]);

  expect(await historyOf({ projectId: app.projectId })).toMatchObject([{ after: 62 }]);
  expect(await listAudit(root, { project: app.projectId })).not.toEqual([]);
  expect(await countAlerting(await person({ [app.projectId]: 'viewer' }))).toBe(1);
});

it('a project is removed only by an administrator of the console, by name, with no change open', async () => {
  const refusals = [
    await refusalOf(removeProject(await person({ [projectId]: 'administrator' }), projectId, real.name)),
    await refusalOf(removeProject(root, projectId, 'another')),
    await refusalOf(removeProject(root, app.projectId, 'plumbline-sandbox')),
  ];
  const change = await proposeDeletion(root, loadBalancerId);
  refusals.push(await refusalOf(removeProject(root, projectId, real.name)));
  await withdrawChange(root, change.id);
  expect(await listChanges(root)).toMatchObject([{ writer: 'Plumbline' }]);
  await setMode(root, loadBalancerId, 'watched');
  expect((await getChange(root, change.id)).writer).toBe('Unknown');
  await setMode(root, loadBalancerId, 'managed');
  expect(refusals.map(({ kind }) => kind)).toEqual(['forbidden', 'invalid', 'conflict', 'conflict']);
});

it('a removed project gets no request, takes no change, and keeps its history', async () => {
  const { requests } = google.stats();
  await addFreeze(root, projectId, { reason: 'Before its removal' });
  await removeProject(root, projectId, real.name);
  await Promise.all([scanNow(root), scanIfDue(projectId), pollProjects()]);
  expect((await refusalOf(adoptAll(root, projectId, 'watched'))).message).toContain('has been removed');
  expect(google.stats().requests).toBe(requests);

  expect((await listProjects(root)).map(({ id }) => id)).not.toContain(projectId);
  expect(await listProjects(root, { removed: true })).toMatchObject([{ id: projectId }]);
  expect(await listLoadBalancers(root)).toEqual([]);
  expect(await listDriftHistory(root)).toMatchObject([{ after: 61, closeReason: 'released' }]);
  expect((await getTimeline(root, loadBalancerId)).entries).toHaveLength(5);
  expect(await historyOf({})).toMatchObject([
    { event: 'opened' },
    { event: 'closed: released', byEmail: [root.email] },
  ]);
  expect((await listAudit(root))[0]).toMatchObject({ action: 'project.remove', project: real.name });
});

it('it can be added again, with its history', async () => {
  expect((await addProject(root, real)).id).toBe(projectId);
  expect((await listWindows(root)).freezes).toEqual([]);
  await adoptAll(root, projectId, 'watched');
  expect(await listLoadBalancers(root)).toMatchObject([{ name: 'site', drift: { state: 'in-sync' } }]);
  expect(await historyOf({})).toHaveLength(2);
});

it('a job says that the database was away, and not that the error was unexpected', () => {
  expect(describeFailure(new Error('Connection terminated unexpectedly')).message).toBe(
    'The database does not answer.',
  );
});

describe('a project that is added with others', () => {
  const at = (collection, name, project = 'shop') => `projects/${project}/global/${collection}/${name}`;
  const loadBalancingScheme = 'EXTERNAL_MANAGED';
  const endpoint = { connection: 'endpoint' };
  const shared = at('backendServices', 'shared');
  let api, id;

  async function front(name, map, rule = {}, project = 'shop') {
    await api.insert(at('urlMaps', name, project), map);
    await api.insert(at('targetHttpProxies', name, project), { urlMap: at('urlMaps', name, project) });
    const target = at('targetHttpProxies', name, project);
    return api.insert(at('forwardingRules', name, project), {
      loadBalancingScheme,
      target,
      portRange: '80',
      ...rule,
    });
  }
  const serving = (host, matcher = {}) => ({
    defaultService: shared,
    hostRules: [{ hosts: [host], pathMatcher: 'main' }],
    pathMatchers: [{ name: 'main', defaultService: shared, ...matcher }],
  });
  const listed = () => listLoadBalancers(root, { projectId: id });
  const named = async (name) => (await listed()).find((one) => one.name === name);
  const scan = () => scanNow(root, id);
  const appeared = async () =>
    (await db().announcement.findMany({ where: { key: { startsWith: 'appeared' } } })).map(
      ({ event }) => event,
    );

  beforeAll(async () => {
    api = computeApi(google.url);
    for (const [name, IPAddress] of [
      ['a-longer', '34.120.10.50'],
      ['exact', '34.120.10.5'],
    ])
      await api.insert(at('addresses', name), { address: IPAddress });
    const description = JSON.stringify({ 'kubernetes.io/service-name': 'shop/carts' });
    await api.insert(shared, { loadBalancingScheme });
    await api.insert(at('backendServices', 'carts'), { loadBalancingScheme, description });
    const pathRules = [{ paths: ['/cart/*'], service: at('backendServices', 'carts') }];
    await front('a-longer', serving('*.shops.example.com', { pathRules }), {
      IPAddress: at('addresses', 'a-longer'),
    });
    await front('exact', serving('best.shops.example.com'), { IPAddress: at('addresses', 'exact') });
    await front(
      'k8s2-um-x',
      { defaultService: shared },
      { description: '{"kubernetes.io/ingress-name":"shop/frontend"}' },
    );
    google.setProject({ project: 'shop', folder: 'Retail/Production', labels: { env: 'prod' } });
    google.setProject({ project: 'closed', folder: 'Retail', labels: { env: 'dev' } });
    google.setProject({ project: 'deleted', folder: 'Retail', state: 'DELETE_REQUESTED' });
  });

  it('is picked by folder or label, and without the role its id is pasted', async () => {
    const { projects, notes } = await listAvailableProjects(root, endpoint);
    const fitting = (choice) => projects.filter((one) => fitsChoice(one, choice)).map(({ name }) => name);
    expect([fitting({ folder: 'retail' }), fitting({ labels: ['env=prod'] }), notes]).toEqual([
      ['closed', 'shop'],
      ['shop'],
      [],
    ]);
    expect(projects.filter(({ isAdded }) => isAdded)).toMatchObject([{ name: real.name }]);
    expect((await refusalOf(listAvailableProjects(app.author, endpoint))).kind).toBe('forbidden');

    google.injectFault({ kind: 'missing-permission', permission: 'resourcemanager.projects.get' });
    google.injectFault({ kind: 'missing-permission', path: 'projects/closed/' });
    expect((await listAvailableProjects(root, endpoint)).notes.join()).toContain('roles/compute.viewer');
    const outcome = await addProjects(root, { ...endpoint, names: [' Shop ', 'closed', 'No id', real.name] });
    google.clearFaults();
    expect(outcome).toMatchObject({
      added: [{ name: 'shop' }],
      known: [{ name: real.name }],
      refused: [
        { message: expect.stringContaining('cannot read closed') },
        { message: expect.stringContaining('project’s id') },
      ],
    });
    id = outcome.added[0].id;
  });

  it('has all its load balancers watched by a job, just as a comparison of each would leave them', async () => {
    await vi.waitUntil(async () => !(await getProject(root, id)).watching.isBusy, {
      timeout: 60_000,
      interval: 100,
    });
    expect(
      (await listed()).map(({ title, writer, mode, drift }) => [title, writer, mode, drift.state]).sort(),
    ).toEqual([
      ['Ingress shop/frontend', 'GKE', 'watched', 'in-sync'],
      ['a-longer', 'Unknown', 'watched', 'in-sync'],
      ['exact', 'Unknown', 'watched', 'in-sync'],
    ]);
    const stored = () => db().loadBalancer.findMany({ where: { projectId: id }, orderBy: { id: 'asc' } });
    const sorted = (rows) =>
      rows.map((row) => ({
        ...row,
        footprint: row.footprint.toSorted(),
        searchText: row.searchText.split('\n').sort(),
      }));
    const inBulk = await stored();
    for (const row of inBulk) await inProject(id, (tx) => compare(tx, row.id));
    expect(sorted(await stored())).toEqual(sorted(inBulk));
    expect(inBulk.filter(({ links }) => links.includes(shared))).toHaveLength(1);
    expect(await appeared()).toEqual([]);
  });

  it('is searched by URL, address and name, by those who have a role in it', async () => {
    const routesOf = async (text, user = root) =>
      (await search(user, text)).routes.map(({ loadBalancer, services }) => [
        loadBalancer.name,
        ...services.map(({ link }) => link),
      ]);
    expect(await routesOf('HTTP://Some.Shops.example.com/cart/1?x=1#top')).toEqual([
      ['a-longer', at('backendServices', 'carts')],
    ]);
    expect(await routesOf('best.shops.example.com/cart/1')).toEqual([['exact', shared]]);
    expect((await search(root, 'https://best.shops.example.com')).routes).toMatchObject([
      { services: [], ending: expect.stringContaining('443') },
    ]);
    expect(await routesOf('http://shops.example.com')).toEqual([]);
    expect(await routesOf('"ws://best.shops.example.com/live"')).toEqual([['exact', shared]]);

    const { id: exact, searchText } = await db().loadBalancer.findFirst({ where: { name: 'exact' } });
    const certified = { searchText: `${searchText}\ncertificate *.example.com` };
    await db().loadBalancer.update({ where: { id: exact }, data: certified });
    const doubtsOf = async (text) => (await search(root, text)).routes.map(({ doubt }) => doubt);
    expect(await doubtsOf('http://other.example.com')).toEqual([expect.stringContaining('a guess')]);
    expect(await doubtsOf('http://best.shops.example.com')).toEqual([undefined]);

    const found = async (text) => (await search(root, text)).loadBalancers.map(({ name }) => name);
    expect(await found('34.120.10.5')).toEqual(['exact', 'a-longer']);
    expect([await found('shop/frontend'), await found('shop/carts'), await found('%')]).toEqual([
      ['k8s2-um-x'],
      ['a-longer'],
      [],
    ]);
    const carts = at('backendServices', 'carts');
    for (const text of ['CARTS', carts, `https://www.googleapis.com/compute/v1/${carts}`])
      expect((await search(root, text)).resources).toMatchObject([
        { link: carts, usedBy: { name: 'a-longer' } },
      ]);

    const stranger = await person({ [projectId]: 'viewer' });
    for (const text of ['carts', '34.120.10.5', 'http://best.shops.example.com'])
      expect(Object.values(await search(stranger, text)).flat()).toEqual([]);
  });

  it('has a later one watched after a poll, with the drift that it shares, and announced once', async () => {
    await api.patch(shared, { timeoutSec: 70 }, 'eve@example.com');
    const { IPAddress } = await front('later', { defaultService: shared });
    await pollProject(await findProject(id));
    await watchIfAsked(id);
    expect(await named('later')).toMatchObject({ mode: 'watched', drift: { state: 'drifted' } });
    const [alert] = await db().announcement.findMany({
      where: { projectId: id, key: { startsWith: 'drift' } },
    });
    expect(alert.event.path).toBe('timeoutSec');
    expect(JSON.stringify(alert.event)).not.toContain('70s');
    await scan();
    expect(await appeared()).toMatchObject([
      { loadBalancer: { name: 'later' }, addresses: [IPAddress], suspects: ['emulator@example.com'] },
    ]);
  });

  it('is still scanned while its watching has not ended', async () => {
    const [watchAskedAt, startedAt] = [3, 2].map((days) => new Date(Date.now() - days * DAY_MS));
    await db().scan.updateMany({ where: { projectId: id }, data: { startedAt } });
    await updateProject(id, { watchAskedAt });
    await watchIfAsked(id);
    expect((await getProject(root, id)).lastScan.isOverdue).toBe(false);
  });

  it('has its alerts titled as its pages are', async () => {
    const down = { service: shared, state: 'down', detail: '', healthy: 0, total: 1, members: [] };
    for (const ago of [60_000, 0])
      await recordHealth(id, [{ ...down, checkedAt: new Date(Date.now() - ago).toISOString() }]);
    const alerts = await db().announcement.findMany({ where: { key: { startsWith: 'unhealthy' } } });
    expect(alerts.map(({ event }) => event.loadBalancer.name)).toContain('Ingress shop/frontend');
  });

  inFull(it)('keeps a new redirect with the load balancer that follows it', async () => {
    const { IPAddress } = await api
      .insert(at('addresses', 'pair'))
      .then(({ address }) =>
        front('redirect', { defaultUrlRedirect: { httpsRedirect: true } }, { IPAddress: address }),
      );
    await scan();
    await front('pair', { defaultService: shared }, { IPAddress, portRange: '8080' });
    await scan();
    expect([await named('redirect'), await named('pair')]).toMatchObject([
      undefined,
      { addresses: [IPAddress] },
    ]);
  });

  it('keeps out one that was forgotten, and one that a change is making', async () => {
    await forgetLoadBalancer(root, (await named('later')).id);
    // An upgrade finds the same from the revisions of what was forgotten.
    const migration = fs.readFileSync(
      'prisma/migrations/20261229200500_watch_everything/migration.sql',
      'utf8',
    );
    await db().$executeRawUnsafe(/UPDATE "Project"[^;]+/.exec(migration)[0]);
    expect((await findProject(id)).leftOut).toEqual([at('forwardingRules', 'later')]);
    await front('ours', { defaultService: shared });
    // As a change is when the answer to its call was lost.
    const { id: changeId } = await db().change.findFirst({ where: { projectId } });
    const setChange = (data) => db().change.update({ where: { id: changeId }, data });
    await setChange({ projectId: id, status: 'failed', links: [at('forwardingRules', 'ours')] });
    await scan();
    expect([await named('later'), await named('ours')]).toEqual([undefined, undefined]);

    await setChange({ projectId, status: 'withdrawn' });
    await adoptLoadBalancer(root, id, at('forwardingRules', 'later'), 'watched');
    await scan();
    expect([await named('later'), await named('ours')]).toMatchObject([
      { mode: 'watched' },
      { mode: 'watched' },
    ]);
    expect((await findProject(id)).leftOut).toEqual([]);
  });

  inFull(it)('says which it could not read, and watches them when it can', async () => {
    await api.insert(at('backendServices', 'unread'), { loadBalancingScheme });
    await front('unread', { defaultService: at('backendServices', 'unread') });
    google.injectFault({ kind: 'missing-permission', path: 'backendServices' });
    await scan();
    google.clearFaults();
    expect((await getProject(root, id)).watching.refused).toMatchObject([{ name: 'unread' }]);
    await scan();
    expect([(await getProject(root, id)).watching.refused, await named('unread')]).toMatchObject([
      [],
      { mode: 'watched' },
    ]);
  });

  inFull(it)('expects the writers of all projects', async () => {
    await setWritersExpectedEverywhere(root, ['*@robots.example.com']);
    await api.patch(at('backendServices', 'unread'), { timeoutSec: 71 }, 'one@robots.example.com');
    await scan();
    expect(await named('unread')).toMatchObject({ revision: 2, drift: { state: 'in-sync' } });
    expect((await refusalOf(setWritersExpectedEverywhere(app.author, []))).kind).toBe('forbidden');
  });

  it('has only the named ones adopted, and says why it left any of those', async () => {
    const keys = ['exact', 'k8s2-um-x', 'later', 'gone'].map((name) => at('forwardingRules', name));
    const { ids, refused } = await adoptAll(root, id, 'managed', keys);
    expect(refused.map(({ name, message }) => `${name}: ${message}`).sort()).toEqual([
      expect.stringMatching(/^gone: No load balancer/),
      expect.stringMatching(/^k8s2-um-x: GKE manages it/),
      expect.stringMatching(/^later: Somebody has made it watched/),
    ]);
    expect((await listed()).filter(({ mode }) => mode === 'managed')).toMatchObject([
      { id: ids[0], name: 'exact' },
    ]);
    for (const again of [[keys[0]], []])
      expect(await adoptAll(root, id, 'managed', again)).toEqual({ ids: [], refused: [] });
  });

  it('can still be adopted, but for GKE’s and what somebody chose to watch, and stops when it is told to', async () => {
    expect((await adoptAll(root, id, 'managed')).refused).toEqual([
      { name: 'k8s2-um-x', message: expect.stringContaining('GKE manages it') },
    ]);
    expect(
      (await listed())
        .filter(({ mode }) => mode === 'watched')
        .map(({ name }) => name)
        .sort(),
    ).toEqual(['k8s2-um-x', 'later']);
    await setWatching(root, id, false);
    await front('unwanted', { defaultService: shared });
    await scan();
    expect(await named('unwanted')).toBeUndefined();
  });
});
