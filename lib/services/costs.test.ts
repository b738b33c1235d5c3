import { AsyncLocalStorage } from 'node:async_hooks';
import { beforeAll, expect, test, vi } from 'vitest';
import { db, executeSql } from '@/lib/db/client';
import { findProject, insertProject } from '@/lib/db/projects';
import { findLastScan } from '@/lib/db/scans';
import { inSandbox, setting, useUnscheduledConsole } from '@/test/console';
import { proposeDocument } from './changes/propose';
import { pollProject } from './drift/poll';
import { getDriftDashboard } from './drift/queries';
import { scanNow } from './drift/scan';
import { pollProjects, projectsDueForScan } from './drift/schedule';
import { countFindingsFor, listFindings } from './findings/queries';
import { adoptAll } from './load-balancers/adopt';
import { listLoadBalancers, pageLoadBalancers } from './load-balancers/queries';
import { getTimeline } from './load-balancers/timeline';
import { search } from './search';

const counting = new AsyncLocalStorage<{ queries: number; rows?: number }>();

/** Adds up the rows that its queries return. */
function countingRows(client, count) {
  const counted = (result) => {
    if (Array.isArray(result)) count.rows += result.length;
    return result;
  };
  return new Proxy(client, {
    get: (target, key) =>
      typeof target[key] === 'function'
        ? (...args) => target[key](...args).then(counted)
        : countingRows(target[key], count),
  });
}

// Every query starts at db(). Jobs that run meanwhile are not counted.
vi.mock('@/lib/db/client', async (original) => {
  const client = await original<typeof import('@/lib/db/client')>();
  const db = () => {
    const count = counting.getStore();
    if (count) count.queries++;
    return count?.rows === undefined ? client.db() : countingRows(client.db(), count);
  };
  return { ...client, db };
});

const app = useUnscheduledConsole();
const blog = inSandbox('backendServices', 'blog');
let [timeoutSec, loadBalancer, small, large] = [40, undefined, undefined, undefined];
const [adoptions, rowsOfPlans] = [[], []];

const WORK = {
  'a scan that finds one edit': () => scanNow(app.author, app.projectId),
  'a scan that finds nothing': () => scanNow(app.author, app.projectId),
  'a poll': async () => pollProject(await findProject(app.projectId)),
  'a plan': () =>
    proposeDocument(
      app.author,
      { loadBalancerId: loadBalancer.id },
      setting(blog, 'description', 'The blog')(loadBalancer.document),
    ),
  'the dashboard': () => getDriftDashboard(app.author),
  'the list': () => pageLoadBalancers(app.author),
  'the findings': () => Promise.all([listFindings(app.author), countFindingsFor(app.author)]),
  'a search': () => search(app.author, 'blog'),
  'a timeline': () => getTimeline(app.author, loadBalancer.id),
};

async function costs() {
  app.forgetOperations();
  await executeSql('DELETE FROM "Operation"');
  await app.emulator.patch(blog, { timeoutSec: timeoutSec++ });
  const all = {};
  for (const [name, work] of Object.entries(WORK)) {
    const [count, before] = [{ queries: 0 }, app.emulator.stats().requests];
    await counting.run(count, work);
    all[name] = { ...count, requests: app.emulator.stats().requests - before };
  }
  const loaded = { queries: 0, rows: 0 };
  await counting.run(loaded, WORK['a plan']);
  rowsOfPlans.push(loaded.rows);
  return all;
}

/** Returns the queries that their adoption takes. */
async function addLoadBalancers(from, count) {
  const loadBalancingScheme = 'EXTERNAL_MANAGED';
  for (let index = from; index < from + count; index++) {
    const [service, map, proxy, rule] = [
      'backendServices',
      'urlMaps',
      'targetHttpProxies',
      'forwardingRules',
    ].map((collection) => inSandbox(collection, `site-${index}`));
    await app.emulator.insert(service, { loadBalancingScheme });
    await app.emulator.insert(map, { defaultService: service });
    await app.emulator.insert(proxy, { urlMap: map });
    await app.emulator.insert(rule, { loadBalancingScheme, target: proxy, portRange: '80' });
  }
  await scanNow(app.author, app.projectId);
  const cost = { queries: 0 };
  const { ids } = await counting.run(cost, () => adoptAll(app.author, app.projectId, 'managed'));
  expect(ids).toHaveLength(count);
  return cost.queries;
}

beforeAll(async () => {
  loadBalancer = await app.loadBalancer('blog');
  await costs();
  small = await costs();
  adoptions.push(await addLoadBalancers(0, 1), await addLoadBalancers(1, 18), await addLoadBalancers(19, 1));
  large = await costs();
});

test('six times the load balancers cost no more requests and no more queries', () => {
  expect(large).toEqual(small);
});

test('six times the load balancers make a plan load no more rows', () => {
  const [, few, many] = rowsOfPlans;
  expect(few).toBeGreaterThan(0);
  expect(many).toBe(few);
});

test('adopting eighteen costs the queries of adopting one, however many the project has', () => {
  const [first, eighteen, last] = adoptions;
  expect(last).toBe(first);
  expect(eighteen).toBe(first);
});

test.each([
  ['a scan that finds one edit', 28, 47],
  ['a scan that finds nothing', 28, 20],
  ['a poll', 1, 10],
  ['a plan', 17, 23],
  ['the dashboard', 0, 11],
  ['the list', 0, 8],
  ['the findings', 0, 9],
  ['a search', 0, 9],
  ['a timeline', 0, 7],
])('%s takes at most %i requests and %i queries', (name, requests, queries) => {
  expect(large[name].requests).toBeLessThanOrEqual(requests);
  expect(large[name].queries).toBeGreaterThan(0);
  expect(large[name].queries).toBeLessThanOrEqual(queries);
});

test.each([
  ['drifted', 31, 20],
  ['drifted further', 32, 0],
  ['been restored', 30, -20],
])(
  'a scan in which fourteen have %s costs the queries of one in which six have',
  async (_, timeoutSec, more) => {
    async function drift(from, count) {
      app.forgetOperations();
      for (let index = from; index < from + count; index++)
        await app.emulator.patch(inSandbox('backendServices', `site-${index}`), { timeoutSec });
      const cost = { queries: 0 };
      await counting.run(cost, () => scanNow(app.author, app.projectId));
      return cost.queries;
    }
    const { alerting } = (await getDriftDashboard(app.author)).totals;
    const queries = await drift(6, 14);
    expect(queries).toBe(await drift(0, 6));
    expect(queries).toBeLessThanOrEqual(large['a scan that finds one edit'].queries + 5);
    expect((await getDriftDashboard(app.author)).totals.alerting).toBe(alerting + more);
  },
);

test('the dashboard and the lists cost no more queries with more projects', async () => {
  for (const name of ['one-more', 'two-more']) await insertProject({ connection: 'sandbox', name });
  for (const name of ['the dashboard', 'the list', 'the findings', 'a search']) {
    const count = { queries: 0 };
    await counting.run(count, WORK[name]);
    expect(count.queries, name).toBe(large[name].queries);
  }
});

test('a quiet scan takes few queries, and misses nothing that came without an operation', async () => {
  async function scan() {
    app.forgetOperations();
    const [cost, began] = [{ queries: 0 }, new Date()];
    await counting.run(cost, () => scanNow(app.author, app.projectId));
    expect((await findLastScan(app.projectId)).startedAt >= began).toBe(true);
    return cost.queries;
  }
  const stateOf = async (name) => (await app.loadBalancer(name)).drift.state;
  await scan();
  expect(await scan()).toBeLessThanOrEqual(8);

  await app.emulator.patch(inSandbox('backendServices', 'site-0'), { timeoutSec: 30 });
  await scan();
  expect(await stateOf('site-0')).toBe('in-sync');
  await app.emulator.remove(inSandbox('forwardingRules', 'site-0'));
  await scan();
  expect(await stateOf('site-0')).toBe('drifted');
  for (const column of ['unknownSince', 'uncomparedSince']) {
    await db().loadBalancer.updateMany({ where: { name: 'shop' }, data: { [column]: new Date() } });
    await scan();
    expect(await stateOf('shop')).toBe('in-sync');
  }
  app.emulator.injectFault({ kind: 'missing-permission', path: 'targetSslProxies' });
  await scan();
  expect((await findLastScan(app.projectId)).status).toBe('partial');
  app.emulator.clearFaults();
  await scan();
  expect((await findLastScan(app.projectId)).status).toBe('complete');
});

test('finding the scans that are due takes one query, and a round of polls one request for each project', async () => {
  const count = { queries: 0 };
  await counting.run(count, projectsDueForScan);
  expect(count.queries).toBe(1);
  await scanNow(app.author);
  expect(await projectsDueForScan()).toEqual([]);
  app.forgetOperations();
  const before = app.emulator.stats().requests;
  await pollProjects();
  expect(app.emulator.stats().requests - before).toBe(await db().project.count());
});

test('the list puts site-2 before site-10 on every page', async () => {
  const { loadBalancers, total } = await pageLoadBalancers(app.author, { sort: '-name', search: 'site-' });
  expect(loadBalancers.map(({ name }) => name)).toEqual(
    Array.from({ length: total }, (_, index) => `site-${19 - index}`),
  );
  const page = await listLoadBalancers(app.author, { sort: 'name', search: 'site-' }, { skip: 9, take: 2 });
  expect(page.map(({ name }) => name)).toEqual(['site-9', 'site-10']);
});

test('a search gives a few of each kind, and says when there are more', async () => {
  expect(await search(app.author, 'site-')).toMatchObject({
    loadBalancers: { length: 8 },
    resources: { length: 8 },
    more: ['loadBalancers', 'resources'],
  });
  for (const [sites, more] of [
    [5, []],
    [6, ['routes']],
  ]) {
    const name = { in: Array.from({ length: sites }, (_, index) => `site-${index}`) };
    await db().loadBalancer.updateMany({ where: { name }, data: { searchText: 'shared.example.com' } });
    expect(await search(app.author, 'http://shared.example.com/')).toMatchObject({
      routes: { length: 5 },
      more,
    });
  }
});

test('a title that PostgreSQL cannot unpack stops neither the list nor a search', async () => {
  await db().$executeRaw`
    UPDATE "LoadBalancer" SET facts = ${JSON.stringify({ title: 'Odd \0 \ud800', addresses: [], hosts: [] })}::text::json
    WHERE name = 'site-19'`;
  expect((await search(app.author, 'site-19')).loadBalancers).toMatchObject([{ name: 'site-19' }]);
  expect((await pageLoadBalancers(app.author, { search: 'site-' })).loadBalancers[0].name).toBe('site-19');
});
