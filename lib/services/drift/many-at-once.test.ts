import { beforeAll, expect, it } from 'vitest';
import { db } from '@/lib/db/client';
import { updateLoadBalancer } from '@/lib/db/load-balancers';
import { updateProject } from '@/lib/db/projects';
import { inSandbox, useUnscheduledConsole } from '@/test/console';
import { resumeChange } from '../changes/start';
import { adoptAll, adoptLoadBalancer } from '../load-balancers/adopt';
import { scanNow } from './scan';

const app = useUnscheduledConsole();
const loadBalancingScheme = 'EXTERNAL_MANAGED';
const NAMES = ['own', 'closing', 'followed', 'sharing-a', 'sharing-b', 'moving-a', 'moving-b'];
const service = (name) => inSandbox('backendServices', name);
const check = inSandbox('healthChecks', 'of-two');
const probing = { type: 'HTTP', httpHealthCheck: { port: 80 } };
const scan = () => scanNow(app.author, app.projectId);

function chain(name, serviceFields = {}, mapFields = {}) {
  const [map, proxy, rule] = ['urlMaps', 'targetHttpProxies', 'forwardingRules'].map((kind) =>
    inSandbox(kind, name),
  );
  return [
    { selfLink: service(name), loadBalancingScheme, ...serviceFields },
    { selfLink: map, defaultService: service(name), ...mapFields },
    { selfLink: proxy, urlMap: map },
    { selfLink: rule, loadBalancingScheme, target: proxy, portRange: '80' },
  ];
}

async function historyOf(link) {
  const drifts = await db().drift.findMany({
    where: { link },
    include: { events: { orderBy: { id: 'asc' } }, showings: { include: { loadBalancer: true } } },
  });
  return drifts.map(({ path, events, showings }) => ({
    path,
    events: events.map(({ kind, details }) => [kind, details.after, details.suspects[0]?.user]),
    shownOn: showings.map(({ loadBalancer }) => loadBalancer.name).sort(),
  }));
}

const waiting = () => db().loadBalancer.count({ where: { uncomparedSince: { not: null } } });

beforeAll(async () => {
  await app.emulator.insert(check, probing);
  await app.emulator.insert(service('spare'), { loadBalancingScheme });
  for (const name of NAMES)
    for (const { selfLink, ...body } of chain(
      name,
      name.startsWith('sharing') ? { healthChecks: [check] } : {},
    ))
      await app.emulator.insert(selfLink, body);
  for (const name of NAMES)
    await adoptLoadBalancer(
      app.author,
      app.projectId,
      inSandbox('forwardingRules', name),
      name === 'followed' ? 'watched' : 'managed',
    );
});

it('gives each of many load balancers in one scan the drift that it would get alone', async () => {
  await updateProject(app.projectId, { expectedWriters: ['robot@example.com'] });
  await app.emulator.patch(service('closing'), { timeoutSec: 5 }, 'ann@example.com');
  await scan();

  await app.emulator.patch(service('closing'), { timeoutSec: 30 }, 'bob@example.com');
  await app.emulator.patch(service('own'), { timeoutSec: 6 }, 'cy@example.com');
  await app.emulator.patch(service('followed'), { timeoutSec: 7 }, 'robot@example.com');
  await app.emulator.patch(check, { checkIntervalSec: 8 }, 'di@example.com');
  for (const name of ['moving-a', 'moving-b'])
    await app.emulator.patch(inSandbox('urlMaps', name), { defaultService: service('spare') });
  await scan();

  expect(await waiting()).toBe(0);
  expect(
    await Promise.all([service('own'), service('closing'), service('followed'), check].map(historyOf)),
  ).toEqual([
    [{ path: 'timeoutSec', events: [['opened', 6, 'cy@example.com']], shownOn: ['own'] }],
    [
      {
        path: 'timeoutSec',
        events: [
          ['opened', 5, 'ann@example.com'],
          ['closed', 5, 'bob@example.com'],
        ],
        shownOn: ['closing'],
      },
    ],
    [{ path: 'timeoutSec', events: [['expected', 7, 'robot@example.com']], shownOn: ['followed'] }],
    [
      {
        path: 'checkIntervalSec',
        events: [['opened', 8, 'di@example.com']],
        shownOn: ['sharing-a', 'sharing-b'],
      },
    ],
  ]);

  await app.emulator.patch(service('spare'), { timeoutSec: 9 });
  await scan();
  expect(await historyOf(service('spare'))).toMatchObject([{ shownOn: ['moving-a', 'moving-b'] }]);
});

it('has compared a large load balancer by the time its apply fails or ends', async () => {
  const parts = Array.from({ length: 36 }, (_, index) => `part-${index}`);
  const routes = {
    hostRules: parts.map((part) => ({ hosts: [`${part}.example.com`], pathMatcher: part })),
    pathMatchers: parts.map((part) => ({ name: part, defaultService: service(part) })),
  };
  const resources = [
    ...chain('large', {}, routes),
    ...parts.map((part) => ({ selfLink: service(part), loadBalancingScheme })),
  ];
  const id = await app.proposeNew({ version: 1, name: 'large', resources });
  const stored = () => db().loadBalancer.findFirst({ where: { name: 'large' } });

  app.emulator.injectFault({
    kind: 'error',
    status: 400,
    reason: 'invalid',
    method: 'insert',
    path: 'targetHttpProxies',
  });
  expect((await app.run(id)).status).toBe('failed');
  expect(await stored()).toMatchObject({
    uncomparedSince: null,
    links: { length: 38 },
    footprint: { length: 38 },
  });

  app.emulator.clearFaults();
  await resumeChange(app.author, id);
  expect((await app.ended(id)).status).toBe('applied');
  expect(await stored()).toMatchObject({ uncomparedSince: null, footprint: { length: 40 } });
  await app.emulator.patch(service('part-35'), { timeoutSec: 9 });
  await scan();
  expect(await historyOf(service('part-35'))).toMatchObject([{ path: 'timeoutSec', shownOn: ['large'] }]);
  expect(await db().driftShowing.count({ where: { loadBalancer: { name: 'large' } } })).toBe(1);
});

it('numbers a name that is taken, past the numbers that are taken too', async () => {
  async function adopt(...names) {
    for (const name of names)
      for (const { selfLink, ...body } of chain(name)) await app.emulator.insert(selfLink, body);
    const { ids } = await adoptAll(app.author, app.projectId, 'watched');
    return db().loadBalancer.findMany({
      where: { id: { in: ids }, name: { startsWith: 'twin' } },
      orderBy: { name: 'asc' },
    });
  }
  const [first, second] = await adopt('twin-a', 'twin-b');
  await updateLoadBalancer(first.id, { name: 'twin' });
  await updateLoadBalancer(second.id, { name: 'twin-2' });
  expect(await adopt('twin', 'twin-c')).toMatchObject([{ name: 'twin-3' }, { name: 'twin-c' }]);
});
