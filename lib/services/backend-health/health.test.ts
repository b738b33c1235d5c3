import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { db } from '@/lib/db/client';
import { findProject } from '@/lib/db/projects';
import { HEALTH_STATES, isGatewayDefault } from '@/lib/model/health';
import { inSandbox, refusalOf, setting, useUnscheduledConsole } from '@/test/console';
import { scanNow } from '../drift/scan';
import { forgetLoadBalancer } from '../load-balancers/custody';
import { getBackendHealth } from '../load-balancers/health';
import { listLoadBalancers, pageLoadBalancers } from '../load-balancers/queries';
import { getTimeline } from '../load-balancers/timeline';
import { describeEvent } from '../notifications/wording';
import { at, network, PARTNER_PROJECT, US_ZONE } from '../sandbox/estate';
import { getFailures } from '../traffic/failures';
import { getTraffic } from '../traffic/traffic';
import { collectHealth } from './collect';
import { readHealth } from './read';
import { recordHealth } from './stored';

const app = useUnscheduledConsole();
const [shopWeb, blog] = ['shop-web', 'blog'].map((name) => inSandbox('backendServices', name));
const ids = {};

beforeAll(async () => {
  for (const { id, name } of await listLoadBalancers(app.author)) ids[name] = id;
  vi.useFakeTimers({ toFake: ['Date'], shouldAdvanceTime: true });
});
afterAll(() => void vi.useRealTimers());

const pass = (seconds) => vi.setSystemTime(Date.now() + seconds * 1000);

/** The requests for one API method that some work makes. The console's own polls don't count. */
async function requestsOf(method, work) {
  const count = () => app.emulator.calls()[method] ?? 0;
  const before = count();
  await work();
  return count() - before;
}

async function minutes(count, budget = 60) {
  for (let minute = 0; minute < count; minute++) {
    pass(61);
    await collectHealth(budget);
  }
}

/** The database ranks health for the list's order and counts. That must agree with what each row says. */
async function states(user = app.author) {
  const { loadBalancers, counts } = await pageLoadBalancers(user, { sort: 'health' });
  const shown = loadBalancers.map(({ health }) => health.state);
  expect(shown).toEqual(HEALTH_STATES.flatMap((state) => Array(counts[state]).fill(state)));
  return Object.fromEntries(loadBalancers.map(({ name, health }) => [name, health.state]));
}

const announced = async () =>
  (await db().announcement.findMany({ orderBy: { id: 'asc' } }))
    .map(({ event }) => event)
    .filter(({ type }) => type === 'unhealthy' || type === 'recovered');

describe('health in the background', () => {
  it('is unknown until it is checked, and takes one request for each probed group', async () => {
    expect(await states()).toEqual({ api: 'unknown', billing: 'unknown', blog: 'unknown', shop: 'unknown' });
    expect(await requestsOf('getHealth', () => collectHealth(60))).toBe(4);
    expect(await states()).toEqual({ api: 'unprobed', billing: 'healthy', blog: 'healthy', shop: 'healthy' });
    expect(await requestsOf('getHealth', () => collectHealth(60))).toBe(0);
  });

  it('shares its budget between consoles, and takes the services in turn', async () => {
    const spent = [];
    for (let round = 0; round < 9; round++) {
      pass(round === 0 ? 61 : 20.5);
      spent.push(await requestsOf('getHealth', () => Promise.all([collectHealth(2), collectHealth(2)])));
    }
    for (let first = 0; first < 7; first++)
      expect(spent[first] + spent[first + 1] + spent[first + 2]).toBeLessThanOrEqual(2);
    for (const { health } of await listLoadBalancers(app.author))
      if (health.checkedAt) expect(Date.now() - Date.parse(health.checkedAt)).toBeLessThan(180_000);
  });

  it('still checks a service that costs more than the budget, and pays for it afterwards', async () => {
    const spent = await requestsOf('getHealth', () => minutes(8, 1));
    expect(spent).toBeGreaterThanOrEqual(7);
    expect(spent).toBeLessThanOrEqual(9);
    pass(120);
  });

  it('tells of an outage once, and of its end', async () => {
    app.emulator.setHealth({ target: shopWeb, state: 'UNHEALTHY' });
    await minutes(1);
    expect((await states()).shop).toBe('down');
    const namesBy = async (asked) =>
      (await pageLoadBalancers(app.author, asked)).loadBalancers.map(({ name }) => name);
    expect(await namesBy({ sort: 'health', byProject: true })).toEqual(['shop', 'billing', 'blog', 'api']);
    expect(await namesBy({ sort: '-name', health: 'healthy' })).toEqual(['blog', 'billing']);
    expect(await announced()).toEqual([]);
    for (const state of ['UNHEALTHY', 'HEALTHY', 'UNHEALTHY', 'HEALTHY']) {
      app.emulator.setHealth({ target: shopWeb, state });
      await minutes(1);
    }
    await minutes(5);
    const about = { loadBalancer: { id: ids.shop, name: 'shop' }, resource: shopWeb, total: 6 };
    expect(await announced()).toEqual([
      { type: 'unhealthy', ...about, healthy: 0 },
      { type: 'recovered', ...about, healthy: 6 },
    ]);
    const { entries } = await getTimeline(app.author, ids.shop);
    expect(entries.map(({ kind, health }) => health?.state ?? kind)).toEqual(['healthy', 'down', 'revision']);
  });

  it('calls nothing healthy that is old or unreadable, and does not retry a refusal', async () => {
    pass(11 * 60);
    expect((await states()).shop).toBe('unknown');
    app.emulator.injectFault({ kind: 'rate-limit', method: 'getHealth' });
    expect(await requestsOf('getHealth', () => minutes(1))).toBeLessThanOrEqual(4);
    const [worst] = await getBackendHealth(app.author, ids.shop, 'stored');
    expect(worst).toMatchObject({ state: 'unknown', detail: expect.stringContaining('rate limit') });
  });

  it('is asked for by an open page only where it is not recent', async () => {
    const view = () => getBackendHealth(app.author, ids.shop, 'recent');
    pass(100);
    expect([await requestsOf('getHealth', view), await requestsOf('getHealth', view)]).toEqual([2, 0]);
    expect((await states()).shop).toBe('healthy');
  });

  it('ends the alert of a service that it no longer checks', async () => {
    app.emulator.setHealth({ target: blog, state: 'UNHEALTHY' });
    await minutes(2);
    await forgetLoadBalancer(app.author, ids.blog);
    expect(await requestsOf('getHealth', () => minutes(1))).toBe(3);
    expect((await announced()).slice(-2)).toMatchObject([
      { type: 'unhealthy', resource: blog },
      { type: 'recovered', resource: blog, gone: true },
    ]);
  });
});

describe('health beside other history', () => {
  it('has each entry once across the pages of the timeline, also within one millisecond', async () => {
    const event = {
      projectId: app.projectId,
      link: blog,
      loadBalancerIds: [ids.billing],
      state: 'down',
      detail: '',
    };
    await db().healthEvent.createMany({ data: Array(45).fill({ ...event, at: new Date() }) });
    const first = await getTimeline(app.author, ids.billing);
    const entries = [...first.entries, ...(await getTimeline(app.author, ids.billing, first.next)).entries];
    expect([entries.length, new Set(entries.map(({ health }) => health?.id)).size]).toEqual([46, 46]);
  });

  it('counts and names a service in another project only to those with a role there', async () => {
    const abroad = `projects/${PARTNER_PROJECT}/global/backendServices/abroad`;
    await app.emulator.insert(abroad, { loadBalancingScheme: 'EXTERNAL_MANAGED' });
    await app.emulator.patch(inSandbox('urlMaps', 'api'), { defaultService: abroad });
    await scanNow(app.author, app.projectId);
    await scanNow(app.author);
    await minutes(1);
    const outsider = { ...app.author, token: { role: 'viewer', projectIds: [app.projectId] } };
    const healthFor = async (user) =>
      (await listLoadBalancers(user)).find(({ name }) => name === 'api').health;
    expect(await healthFor(app.author)).toMatchObject({ state: 'empty', services: 2 });
    expect(await healthFor(outsider)).toEqual({
      state: 'unknown',
      detail: expect.not.stringContaining('abroad'),
      affected: 0,
      services: 1,
      hasHidden: true,
    });
    expect([(await states()).api, (await states(outsider)).api]).toEqual(['empty', 'unknown']);
    const servicesFor = async (user) => (await getBackendHealth(user, ids.api)).map(({ service }) => service);
    expect(await servicesFor(app.author)).toContain(abroad);
    expect(await servicesFor(outsider)).toEqual([inSandbox('backendServices', 'api')]);
  });

  it('alerts both projects of such a service, and gives the count only to its own', async () => {
    const { projectId, link } = await db().serviceHealth.findFirst({
      where: { link: { endsWith: '/abroad' } },
    });
    const down = { service: link, state: 'down', detail: '', healthy: 0, total: 7, members: [] };
    for (const seconds of [1, 60]) {
      pass(seconds);
      await recordHealth(projectId, [{ ...down, checkedAt: new Date().toISOString() }]);
    }
    const rows = await db().announcement.findMany({
      where: { key: { contains: link, startsWith: 'unhealthy' } },
    });
    const toldTo = (id) => rows.filter((row) => row.projectId === id).map(({ event }) => event);
    expect(toldTo(projectId)).toMatchObject([{ loadBalancer: { id: ids.api }, healthy: 0, total: 7 }]);
    expect(toldTo(app.projectId)).toEqual([
      { type: 'unhealthy', loadBalancer: { id: ids.api, name: 'api' }, resource: link, isAbroad: true },
    ]);
    expect(describeEvent(toldTo(app.projectId)[0], new Date()).summary).toBe(
      `api: abroad, which it uses in the project ${PARTNER_PROJECT}, is unhealthy.`,
    );
  });
});

describe('a service for which Google reports no endpoints', () => {
  it('is an outage only while a route leads to it', async () => {
    const [group, spare] = [at(US_ZONE, 'instanceGroups', 'nobody'), inSandbox('backendServices', 'spare')];
    const [map, check] = [inSandbox('urlMaps', 'api'), inSandbox('healthChecks', 'blog')];
    await app.emulator.insert(group, { network, namedPorts: [{ name: 'http', port: 80 }] });
    await app.emulator.insert(spare, {
      loadBalancingScheme: 'EXTERNAL_MANAGED',
      healthChecks: [check],
      backends: [{ group }],
    });
    const healthAfterRouting = async (defaultService) => {
      await app.emulator.patch(map, { defaultService });
      await scanNow(app.author, app.projectId);
      const [health] = await readHealth(await findProject(app.projectId), [await app.emulator.get(spare)]);
      return health.state;
    };
    expect(await healthAfterRouting(spare)).toBe('empty');
    expect(await healthAfterRouting(inSandbox('backendServices', 'api'))).toBe('unprobed');
  });
});

describe('traffic and failures', () => {
  it('marks an apply and a drift, and shows the errors that began after them', async () => {
    const change = await app.land(await app.proposeEdit('shop', setting(shopWeb, 'timeoutSec', 1)));
    app.emulator.setTraffic({ target: shopWeb, latencyMs: 1000 });
    pass(120);
    await app.emulator.patch(shopWeb, { description: 'By hand' });
    await scanNow(app.author, app.projectId);
    pass(360);
    const { marks, services, simulated, links } = await getTraffic(app.author, ids.shop);
    expect(marks).toMatchObject([
      { kind: 'apply', title: change.title, page: `/changes/${change.id}` },
      { kind: 'drift' },
    ]);
    const { errors, requests } = services.find(({ name }) => name === 'shop-web').samples.at(-1);
    expect(errors / requests).toBeCloseTo(0.5, 1);
    expect({ simulated, links }).toEqual({ simulated: true, links: {} });

    const { groups, partlyLogged, isPartial } = await getFailures(app.author, ids.shop);
    expect(groups[0]).toMatchObject({
      detail: 'backend_timeout',
      statuses: [504],
      settings: [{ resource: shopWeb, path: 'timeoutSec', value: '1' }],
      // The description is no suspect.
      handEdits: [],
    });
    await app.emulator.patch(shopWeb, { timeoutSec: 2 });
    await scanNow(app.author, app.projectId);
    expect((await getFailures(app.author, ids.shop)).groups[0].handEdits).toMatchObject([
      { resource: shopWeb, path: 'timeoutSec' },
    ]);
    expect(isPartial).toBe(true);
    expect(partlyLogged).toContainEqual({ service: 'shop-checkout', share: 0 });
    const refused = await getFailures(app.author, ids.shop, { kind: 'refusals' });
    expect([...new Set(refused.groups.flatMap(({ statuses }) => statuses))]).toEqual([404]);
  });

  it('asks Monitoring twice and Logging once a minute, however many people look', async () => {
    // Monitoring's delay ends half-way through a minute.
    vi.setSystemTime(Math.ceil(Date.now() / 60_000) * 60_000 + 95_000);
    for (const [method, look, requests] of [
      ['listTimeSeries', getTraffic, 2],
      ['listLogEntries', getFailures, 1],
    ]) {
      const crowd = () =>
        Promise.all([app.author, app.reviewer, app.author].map((user) => look(user, ids.shop)));
      expect([await requestsOf(method, crowd), await requestsOf(method, crowd)]).toEqual([requests, 0]);
    }
    pass(61);
    expect(await requestsOf('listTimeSeries', () => getTraffic(app.author, ids.shop))).toBe(2);
    expect(await requestsOf('listTimeSeries', () => minutes(1).then(states))).toBe(0);
  });

  it('has health with only roles/compute.viewer, and names the roles that charts and logs need', async () => {
    pass(61);
    for (const permission of ['monitoring.timeSeries.list', 'logging.logEntries.list'])
      app.emulator.injectFault({ kind: 'missing-permission', permission });
    expect((await getBackendHealth(app.author, ids.billing))[0].state).toBe('healthy');
    for (const [look, role] of [
      [getTraffic, 'roles/monitoring.viewer'],
      [getFailures, 'roles/logging.viewer'],
    ])
      expect(await look(app.author, ids.billing)).toMatchObject({
        role,
        unavailable: expect.stringContaining(role),
      });
  });

  it('refuses a period that it cannot read, and says when Monitoring no longer has one', async () => {
    expect((await refusalOf(getTraffic(app.author, ids.api, { range: 'constructor' }))).message).toContain(
      '1h, 6h',
    );
    expect((await getTraffic(app.author, ids.api, { until: '2001-01-01T00:00:00Z' })).unavailable).toContain(
      'six weeks',
    );
  });
});

it('leaves a Gateway’s default service out of the list’s order, as it does out of the row', async () => {
  const footprint = [inSandbox('backendServices', 'gkegw1-abcd-shop-gw-serve404-80-abcdef')];
  await db().loadBalancer.update({ where: { id: ids.billing }, data: { footprint } });
  expect((await states()).billing).toBe('unprobed');
});

it('knows a Gateway’s default service by the same pattern in the database as in the code', async () => {
  const [{ source }] = await db()
    .$queryRaw`SELECT pg_get_functiondef('fill_list_columns'::regproc) AS source`;
  const inDatabase = /link !~ '(.*)'/.exec(source)[1].replaceAll('(?:', '(');
  expect(String(isGatewayDefault)).toContain(`${new RegExp(inDatabase)}.test(link)`);
});
