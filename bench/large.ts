// What large estates cost, in CPU time and bytes. A busy machine moves those less than it moves the clock.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { chain, chainNames, editByHand, inProject, linkTo, PROJECT } from './estate';
import { atMost, cpuMs, measure, spreadOf, timed } from './measure';
import { ON_DEMAND, startConsole, startEmulator, until } from './processes';
import { site } from './reviewing';

const NO_LATENCY = { latencyMs: 0 };
const SETTLED_CPU_MS = 60;

const chains = (count) => chainNames(count).flatMap((name) => chain(name));

/** Waits for the jobs that earlier work has set off, such as the findings. They are queued every 5 s. */
async function settled(server) {
  await sleep(6_000);
  await until(async () => {
    const before = cpuMs(server);
    await sleep(1_500);
    return cpuMs(server) - before < SETTLED_CPU_MS;
  });
}

/** One run. Its CPU is that of all the console's threads, the embedded database included. */
async function costOf(server, work) {
  const before = cpuMs(server);
  const ms = await timed(work);
  return { ...spreadOf([ms]), cpuMs: cpuMs(server) - before };
}

const connect = (server, name) =>
  server.api('POST', '/projects', { name, connection: 'endpoint', approvalsNeeded: 0, watch: false });

async function proposeEdit(server, id, edit) {
  const { document } = await server.api('GET', `/load-balancers/${id}`);
  const resources = document.resources.map((resource) => ({ ...resource, ...edit(resource) }));
  return server.api('POST', `/load-balancers/${id}/changes`, { document: { ...document, resources } });
}

export async function* largeReview() {
  const withRules = (shift) =>
    JSON.parse(
      JSON.stringify(
        site(
          (index) => (index + shift) % 20,
          (index) => index + 1,
        ).map(({ backends, healthChecks, iap, ...resource }) => resource),
      ).replaceAll('projects/bench/', `projects/${PROJECT}/`),
    );
  const server = await startConsole(await startEmulator(withRules(0), NO_LATENCY), ON_DEMAND);
  const [id] = (await server.adopt(PROJECT)).loadBalancerIds;
  const { pathMatchers } = withRules(1).find((resource) => resource.pathMatchers);
  const change = await proposeEdit(server, id, (resource) => resource.pathMatchers && { pathMatchers });

  const page = await server.signIn();
  const open = async (query) => {
    const reply = await page.request.get(`/changes/${change.id}${query}`);
    assert.equal(reply.status(), 200);
    return reply.text();
  };
  const pages = [await open(''), await open('?fields=33&routes=66'), await open('?fields=999&routes=999')];
  assert.match(pages[2].replaceAll('<!-- -->', ''), /to 2,000 of 2,000 fields/);
  const rules = (await open('?fields=all')).match(/name=m\d\]\.routeRules\[priority=\d+/g);
  const kilobytes = Math.max(...pages.map((html) => Buffer.byteLength(html))) / 1000;
  yield {
    work: 'The review page of a change to 2,000 route rules',
    targets: [
      atMost('Largest of the first, a middle and the last page, before gzip', kilobytes, 500, ' kB'),
      atMost('Rules that “Show all” lacks', 2_000 - new Set(rules).size, 0),
    ],
  };
}

export async function* adoptingAndDrifting() {
  const names = chainNames(1_000);
  const emulator = await startEmulator(chains(names.length), NO_LATENCY);
  const server = await startConsole(emulator, ON_DEMAND);
  const { id } = await connect(server, PROJECT);
  const counts = async () => (await server.api('GET', `/drift-summary?projectId=${id}`)).counts;
  const scan = () => server.api('POST', '/scans', { projectId: id });
  await scan();
  await settled(server);

  const adopting = await costOf(server, () =>
    server.api('POST', `/projects/${id}/adopt-all`, { mode: 'managed' }),
  );
  assert.deepEqual(await counts(), { 'in-sync': names.length, drifted: 0, unknown: 0 });
  yield {
    work: 'Adopting 1,000 load balancers of a project that has been scanned',
    targets: [atMost('CPU', adopting.cpuMs / 1000, 8, ' s')],
    measured: { 'One run': adopting, 'The jobs that follow': await costOf(server, () => settled(server)) },
  };

  for (let first = 0; first < names.length; first += 50)
    await editByHand(emulator, names.slice(first, first + 50), 31);
  await settled(server);
  const drifting = await costOf(server, scan);
  assert.deepEqual(await counts(), { 'in-sync': 0, drifted: names.length, unknown: 0 });
  yield {
    work: 'A scan in which all 1,000 have drifted',
    targets: [atMost('CPU', drifting.cpuMs / 1000, 4, ' s')],
    measured: { 'One run': drifting, 'The jobs that follow': await costOf(server, () => settled(server)) },
  };
}

/** A chain whose URL map leads to so many more services that it takes `steps` calls to make. */
function withSteps(name, steps) {
  const resources = chain(name);
  const parts = Array.from({ length: steps - resources.length }, (_, index) => `${name}-${index}`);
  const serviceOf = (part) => linkTo('backendServices', part);
  Object.assign(resources[2], {
    hostRules: parts.map((part) => ({ hosts: [`${part}.example.com`], pathMatcher: part })),
    pathMatchers: parts.map((part) => ({ name: part, defaultService: serviceOf(part) })),
  });
  return [...resources, ...parts.map((part) => ({ ...resources[1], selfLink: serviceOf(part) }))];
}

export async function* manySteps() {
  const server = await startConsole(await startEmulator([], NO_LATENCY), ON_DEMAND);
  const project = await server.adopt(PROJECT);
  async function apply(name, steps) {
    const document = { name, resources: withSteps(name, steps) };
    const { id, plan } = await server.api('POST', `/projects/${project.id}/changes`, { document });
    assert.equal(plan.steps.length, steps);
    // The list, since a whole change costs more to read the more steps it has.
    const isOver = async () =>
      (await server.api('GET', '/changes?open=true')).items.every((one) => one.id !== id);
    await settled(server);
    const cost = await costOf(server, async () => {
      await server.api('POST', `/changes/${id}/apply`);
      await until(isOver, 1_000);
    });
    assert.equal((await server.api('GET', `/changes/${id}`)).status, 'applied');
    return cost;
  }
  await apply('warm-up', 50);
  const [few, many] = [await apply('few', 50), await apply('many', 500)];
  yield {
    work: 'Applies of 50 and of 500 steps',
    targets: [atMost('CPU for each step at 500, over that at 50', many.cpuMs / 500 / (few.cpuMs / 50), 1.2)],
    measured: { '50 steps': few, '500 steps': many },
  };
}

export async function* planningInLargeProject() {
  const sizes = { 'small-project': 200, 'large-project': 2_000 };
  const emulator = await startEmulator(
    Object.entries(sizes).flatMap(([name, count]) => inProject(chains(count), name)),
  );
  const server = await startConsole(emulator, ON_DEMAND);
  const plans = [];
  for (const name of Object.keys(sizes)) {
    const project = await connect(server, name);
    const { id } = await server.api('POST', `/projects/${project.id}/load-balancers`, {
      key: linkTo('forwardingRules', 'site-0', name),
      mode: 'managed',
    });
    const edit = (run) => (resource) =>
      resource.selfLink.includes('/backendServices/') && { timeoutSec: 40 + run };
    plans.push((run) => proposeEdit(server, id, edit(run)));
  }
  for (const plan of plans) await plan(-1);
  await settled(server);
  const [small, large] = [
    await measure(plans[0], { emulator, server }),
    await measure(plans[1], { emulator, server }),
  ];
  yield {
    work: 'Plan of one field among 1,000 and among 10,000 resources',
    targets: [atMost('CPU among 10,000, over that among 1,000', large.cpuMs / small.cpuMs, 1.2)],
    measured: { '1,000': small, '10,000': large },
  };
}
