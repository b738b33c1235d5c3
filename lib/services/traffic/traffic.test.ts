import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { ResourceGraph } from '@/lib/catalog/graph/graph';
import { createGateway } from '@/lib/gcp/gateway';
import { newResource } from '@/lib/edit/site';
import { ALL_TYPES, TYPES, typeOfRule } from '@/lib/model/load-balancer-types';
import { percentileOf, sumOf, withRequests } from '@/lib/model/traffic';
import { testEmulator } from '@/test/emulator';
import { mockServer } from '@/test/mock-server';
import { behindProtos } from '@/test/protos';
import { groupFailures } from './failures';
import { readTraffic } from './metrics';
import { logFilter, logsUrl, metricFilter, metricsUrl, selectionsOf } from './sources';

const NOON = Date.parse('2026-03-02T12:00:00Z');
const at = (minutes) => new Date(NOON + minutes * 60_000);
const span = (from, to) => ({ from: at(from), to: at(to) });

beforeEach(() => void vi.useFakeTimers({ toFake: ['Date'], now: NOON }));
afterEach(() => void vi.useRealTimers());

const group = newResource('projects/p/zones/us-east1-b/instanceGroups/vms', { size: 2 });

/** The shortest load balancer of a type. All its resources have the same name. */
function chain(type, name = type.toLowerCase()) {
  const { family, scheme: loadBalancingScheme, scope } = TYPES[type];
  const link = (collection) =>
    `projects/p/${scope === 'global' ? scope : 'regions/us-east1'}/${collection}/${name}`;
  const service = link(type === 'TP' ? 'targetPools' : 'backendServices');
  const proxy = link(family === 'proxy' ? 'targetTcpProxies' : 'targetHttpProxies');
  const leadsTo =
    type === 'TP'
      ? { target: service }
      : family === 'passthrough'
        ? { backendService: service }
        : { target: proxy };
  return [
    newResource(link('forwardingRules'), { loadBalancingScheme, ...leadsTo }),
    newResource(proxy, family === 'proxy' ? { service } : { urlMap: link('urlMaps') }),
    newResource(link('urlMaps'), { defaultService: service }),
    newResource(service, {
      loadBalancingScheme,
      ...(type !== 'TP' && { backends: [{ group: group.selfLink }], healthChecks: [link('healthChecks')] }),
      logConfig: { enable: true, sampleRate: 1 },
    }),
  ];
}

const totalOf = ({ services }, name, from = 0, to = undefined) =>
  sumOf(services.find((one) => one.name === name)?.samples.slice(from, to) ?? []);

describe('the clients of Monitoring and Logging', () => {
  it('read every type, and they and the emulator speak as Google’s protos say', async () => {
    const types = ALL_TYPES.filter((type) => type !== 'SM');
    const emulator = await testEmulator({ resources: [group, ...types.flatMap((type) => chain(type))] });
    const api = await behindProtos(emulator.url, [
      'google/monitoring/v3/metric_service.proto',
      'google/logging/v2/logging.proto',
    ]);
    const gateway = createGateway({ endpoint: api.url });
    for (const type of types) {
      const resources = chain(type);
      expect(typeOfRule(resources[0])).toBe(type);
      const { family } = TYPES[type];
      const traffic = await readTraffic(gateway, resources, span(-10, 0));
      expect(api.methods.splice(0), type).toEqual(
        Array(family === 'application' ? 2 : 3).fill('ListTimeSeries'),
      );
      expect(
        traffic.services.map(({ name }) => name),
        type,
      ).toEqual([type.toLowerCase()]);
      const first = { application: 'requests', proxy: 'connections', passthrough: 'packets' }[family];
      expect(traffic.counts[0]).toBe(first);
      expect(totalOf(traffic, type.toLowerCase())[first], type).toBeGreaterThan(1000);

      const filter = logFilter(selectionsOf(resources));
      expect(filter === undefined, type).toBe(family === 'passthrough');
      if (!filter) continue;
      emulator.setTraffic({
        target: resources[3].selfLink,
        at: at(-5).toISOString(),
        errorRate: 1,
        statusDetails: 'backend_timeout',
      });
      const { entries, isWhole } = await gateway.listLogEntries('p', filter, 3);
      expect([api.methods.splice(0), isWhole]).toEqual([['ListLogEntries'], false]);
      expect(groupFailures(entries, new ResourceGraph(resources)), type).toMatchObject([
        {
          detail: 'backend_timeout',
          service: type.toLowerCase(),
          count: 3,
          settings: [{ path: 'timeoutSec' }],
        },
      ]);
    }
    expect(api.faults).toEqual([]);

    await fetch(`${api.url}/v3/projects/p/timeSeries?aggregation.perSeriesAligner=SUM&interval.end=now`);
    expect(api.faults).toHaveLength(2);
  });

  it('join the pages of a series, and read Google’s other buckets and labels', async () => {
    const point = (minute, value) => ({ interval: { endTime: at(minute).toISOString() }, value });
    const resource = { labels: { backend_target_name: 'NO_BACKEND_SELECTED' } };
    const { url } = await mockServer(({ query: { filter, pageToken } }) => {
      const distributionValue = {
        bucketOptions: { explicitBuckets: { bounds: [10, 20] } },
        bucketCounts: ['0', '4', '1'],
      };
      if (filter.includes('latencies'))
        return [200, { timeSeries: [{ resource, points: [point(-9, { distributionValue })] }] }];
      const points = [point(pageToken ? -9 : -8, { int64Value: pageToken ? '5' : '7' })];
      const metric = { labels: { response_code_class: '0' } };
      return [
        200,
        { timeSeries: [{ resource, metric, points }], nextPageToken: pageToken ? undefined : 'next' },
      ];
    });
    const { services } = await readTraffic(createGateway({ endpoint: url }), chain('GA'), span(-10, -7));
    const latency = [
      { from: 10, to: 20, count: 4 },
      { from: 20, to: 20, count: 1 },
    ];
    expect(services).toMatchObject([
      {
        name: '',
        samples: [{ requests: 5, unanswered: 5, errors: 0, latency }, { requests: 7 }, { requests: 0 }],
      },
    ]);
    expect([40, 99].map((percent) => percentileOf(latency, percent))).toEqual([15, 20]);
  });

  it('take no part of the data for the whole, and stop a long search of the logs', async () => {
    const { url, requests } = await mockServer(({ method }, count) => [
      200,
      method === 'GET' ? { executionErrors: [{ code: 14 }] } : { nextPageToken: `page-${count}` },
    ]);
    const gateway = createGateway({ endpoint: url });
    expect(await gateway.listLogEntries('p', '', 10)).toEqual({ entries: [], isWhole: false });
    expect(requests).toHaveLength(3);
    await expect(readTraffic(gateway, chain('GA'), span(-10, 0))).rejects.toThrow('only part');
  });

  it('keep a name as text in filters and links, and many names within Monitoring’s limit', async () => {
    const [selection] = selectionsOf(chain('GA'));
    const hostile = { ...selection, rules: ['x\\") OR resource.type=("https_lb_rule;a=b#&'] };
    const emulator = await testEmulator({ resources: [group, ...chain('GA')] });
    const gateway = createGateway({ endpoint: emulator.url });
    const query = {
      filter: metricFilter(hostile, 'request_count'),
      ...span(-10, -5),
      stepSeconds: 60,
      groupBy: [],
    };
    expect(await gateway.listTimeSeries('p', query)).toEqual([]);
    expect((await gateway.listLogEntries('p', logFilter([hostile]), 1)).entries).toEqual([]);

    const logs = new URL(logsUrl('p', logFilter([hostile]), span(-10, 0)));
    expect([logs.pathname.split(';').length, logs.search, logs.hash]).toEqual([4, '?project=p', '']);
    const state = JSON.parse(new URL(metricsUrl('p', [hostile], span(-10, 0))).searchParams.get('pageState'));
    expect(state.xyChart.dataSets[0].timeSeriesFilter.filter).toBe(query.filter);

    const many = selectionsOf(
      Array.from({ length: 60 }, (_, index) => chain('RA', `r${index}`.padEnd(63, 'x'))).flat(),
    );
    expect(many.flatMap(({ rules }) => rules)).toHaveLength(60);
    for (const one of many) expect(metricFilter(one, 'total_latencies').length).toBeLessThan(2048);
  });
});

describe('simulated traffic', () => {
  const resources = [group, ...chain('GA', 'old'), chain('GA', 'new')[3]];
  const [, rule, , map, old, canary] = resources.map(({ selfLink }) => selfLink);

  it('follows the weights, the controls and health from when they changed, after Monitoring’s delay', async () => {
    const emulator = await testEmulator({
      resources: [...resources, newResource('projects/p/global/healthChecks/old', {})],
    });
    const read = (from, to, step?) =>
      readTraffic(createGateway({ endpoint: emulator.url }), resources, span(from, to), step);
    emulator.setTraffic({ target: rule, requestsPerSecond: 100, at: at(-60).toISOString() });
    emulator.setTraffic({ target: old, latencyMs: 50, at: at(-60).toISOString() });
    const before = await read(-20, 0);
    expect(before.times.at(-1)).toBe(at(-4).toISOString());

    const weightedBackendServices = [
      { backendService: old, weight: 90 },
      { backendService: canary, weight: 10 },
    ];
    await emulator.patch(map, { defaultService: null, defaultRouteAction: { weightedBackendServices } });
    emulator.setTraffic({ target: canary, errorRate: 0.2, latencyMs: 100, at: at(2).toISOString() });
    vi.setSystemTime(at(10));
    emulator.setHealth({ target: canary, state: 'UNHEALTHY' });
    vi.setSystemTime(at(20));
    emulator.importState(JSON.parse(JSON.stringify(emulator.exportState())));

    expect((await read(-20, -4)).services).toEqual(before.services);
    const after = await read(0, 20);
    const share = (part, whole) => Number((part / whole).toFixed(1));
    const [early, late, down] = [[0, 2], [2, 10], [10]].map((steps) => totalOf(after, 'new', ...steps));
    expect(share(late.requests, 8 * 6000)).toBe(0.1);
    expect([early, late, down].map(({ errors, requests }) => share(errors, requests))).toEqual([0, 0.2, 1]);
    const [slow, quick] = [late, totalOf(after, 'old')].map(({ latency }) => percentileOf(latency, 50));
    expect([Math.round(slow / 10), Math.round(quick / 10)]).toEqual([10, 5]);
    expect(late.latency.reduce((sum, { count }) => sum + count, 0)).toBe(late.requests);
    expect(
      ['old', 'new', 'absent'].map((name) => withRequests({ state: 'unprobed' }, after, name).state),
    ).toEqual(['healthy', 'down', 'unprobed']);
    expect(totalOf(await read(0, 15, 300), 'new').requests).toBe(totalOf(after, 'new', 0, 15).requests);
  });

  it('is hidden for as long as Google hides it, and is refused for a filter that Google would refuse', async () => {
    const emulator = await testEmulator({ resources });
    const filter = metricFilter(selectionsOf(resources)[0], 'request_count');
    const list = (more = {}) =>
      createGateway({ endpoint: emulator.url }).listTimeSeries('p', {
        filter,
        ...span(-10, 0),
        stepSeconds: 60,
        groupBy: [],
        ...more,
      });
    expect((await list())[0].points).toHaveLength(6);
    emulator.setTiming({ metricsDelayMs: 0 });
    expect((await list())[0].points).toHaveLength(10);
    await expect(list({ filter: 'resource.type="https_lb_rule"' })).rejects.toThrow('one metric type');
    await expect(list({ filter: `${filter} AND (` })).rejects.toThrow('syntax error');
    await expect(list({ groupBy: ['resource.labels.service'] })).rejects.toThrow('does not exist');
    expect(() => emulator.setTraffic({ target: rule, errorRate: 1 })).toThrow('for a service');
  });
});

it.each([
  [{ statusDetails: 'denied_by_security_policy' }, 'denied_by_security_policy', /Cloud Armor/],
  [
    { proxyStatus: 'error="destination_unavailable"; details="failed_to_pick_backend"' },
    'failed_to_pick_backend',
    /no healthy/,
  ],
  [{ proxyStatus: 'error="connection_refused"' }, 'connection_refused', /could not connect/],
  [{ proxyStatus: 'connection_timeout' }, 'connection_timeout', /could not connect/],
  [{ statusDetails: 'constructor' }, 'constructor', /doesn’t know/],
  [{}, '', /no reason/],
])('a log entry with %j is explained, and its query is not shown', (jsonPayload, detail, meaning) => {
  const httpRequest = { status: 503, requestUrl: 'https://example.com/pay?token=secret' };
  expect(
    groupFailures(
      [{ jsonPayload, httpRequest, timestamp: '2026-03-02T11:59:00.123456Z' }],
      new ResourceGraph([]),
    ),
  ).toMatchObject([
    {
      detail,
      meaning: expect.stringMatching(meaning),
      statuses: [503],
      examples: ['https://example.com/pay'],
    },
  ]);
});

it.each([
  ['instance group', group, ['portName']],
  [
    'Cloud Run service',
    newResource('projects/p/regions/us-east1/networkEndpointGroups/run', {
      networkEndpointType: 'SERVERLESS',
      cloudRun: { service: 'web' },
    }),
    [],
  ],
])('names only the settings that apply to the backend: %s', (_, backend, paths) => {
  const service = newResource('projects/p/global/backendServices/web', {
    loadBalancingScheme: 'EXTERNAL_MANAGED',
    backends: [{ group: backend.selfLink }],
  });
  const entry = {
    jsonPayload: { statusDetails: 'failed_to_connect_to_backend' },
    resource: { labels: { backend_service_name: 'web' } },
    timestamp: '2026-03-02T11:59:00Z',
  };
  const [{ settings }] = groupFailures([entry], new ResourceGraph([service, backend]));
  expect(settings.map(({ path }) => path)).toEqual(paths);
});
