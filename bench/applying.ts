import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { chain, linkTo, PROJECT, tofuWith } from './estate';
import { atMost, measure } from './measure';
import { LATENCY_MS, ON_DEMAND, startConsole, startEmulator } from './processes';

const OPERATION_MS = 1_000;
const CLI_POLL_MS = 500;

/** A chain whose URL map leads to five more services, each with its own health check. */
function fifteenResources(name) {
  const parts = [1, 2, 3, 4, 5].map((number) => `${name}-${number}`);
  const resources = [...chain(name), ...parts.flatMap((part) => chain(part).slice(0, 2))];
  Object.assign(resources[2], {
    hostRules: parts.map((part) => ({ hosts: [`${part}.example.com`], pathMatcher: part })),
    pathMatchers: parts.map((part) => ({ name: part, defaultService: linkTo('backendServices', part) })),
  });
  return resources;
}

const depthOf = (steps, step) => 1 + Math.max(0, ...step.after.map((index) => depthOf(steps, steps[index])));

/** A step is its operation, and the one round trip that starts it. */
const chainMsOf = ({ steps }) =>
  Math.max(...steps.map((step) => depthOf(steps, step))) * (OPERATION_MS + LATENCY_MS);

export async function* applying() {
  const emulator = await startEmulator([], { operationMs: OPERATION_MS });
  const server = await startConsole(emulator, ON_DEMAND);
  const project = await server.adopt(PROJECT);
  let change, clients;

  async function apply() {
    const earliestEnd = performance.now() + chainMsOf(change.plan);
    let { status } = await server.api('POST', `/changes/${change.id}/apply`);
    while (['queued', 'applying'].includes(status)) {
      // As often as `plumbline apply` asks, and then closely, since asking slows down what is being timed.
      await sleep(Math.min(CLI_POLL_MS, Math.max(25, earliestEnd - performance.now())));
      ({ status } = await server.api('GET', `/changes/${change.id}`));
    }
    assert.equal(status, 'applied');
  }
  const ours = await measure(apply, {
    emulator,
    server,
    before: async (run) =>
      (change = await server.api('POST', `/projects/${project.id}/changes`, {
        document: { name: `ours-${run}`, resources: fifteenResources(`ours-${run}`) },
      })),
  });
  const theirs = await measure(() => clients.tofu('apply', '-auto-approve'), {
    emulator,
    before: async (run) => (clients = await tofuWith(emulator, fifteenResources(`theirs-${run}`))),
  });

  const chainMs = chainMsOf(change.plan);
  yield {
    work: 'Apply of a 15-resource load balancer, operations taking 1 s',
    targets: [
      atMost(`Over the longest chain of ${chainMs} ms`, (ours.ms / chainMs - 1) * 100, 15, '%'),
      atMost('Time as a share of OpenTofu’s', ours.ms / theirs.ms, 1),
    ],
    measured: { Plumbline: ours, 'tofu apply': theirs },
  };
}
