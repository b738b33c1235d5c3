import assert from 'node:assert/strict';
import { chain, chainNames, editByHand, PROJECT, snapshot, tofuWith } from './estate';
import { atLeast, atMost, measure } from './measure';
import { ON_DEMAND, plumbline, scratchFile, startConsole, startEmulator } from './processes';

const NAMES = chainNames(200);
const DRIFTED = NAMES.slice(1, 11);

/** One estate of 1,000 resources, which OpenTofu made and Plumbline adopted. */
export async function* besideTofu() {
  const building = await startEmulator([], { latencyMs: 0 });
  const { tofu, read, write } = await tofuWith(building, NAMES.flatMap(chain));
  await tofu('apply', '-auto-approve');
  const { resources } = JSON.parse(await snapshot(building));
  assert.equal(resources.length, 1000);
  // Started again, it holds an estate at rest, without the operations that have just built it.
  await building.stop();
  const emulator = await startEmulator(resources, { port: building.port });
  const server = await startConsole(emulator, ON_DEMAND);
  const { id: projectId } = await server.adopt(PROJECT);

  const scan = await measure(() => server.api('POST', '/scans', { projectId }), {
    emulator,
    server,
    before: (run) => editByHand(emulator, DRIFTED, 40 + run),
    async after(run) {
      const { items } = await server.api('GET', `/drift?open=true&projectId=${projectId}`);
      assert.deepEqual(
        items.map(({ after }) => after),
        DRIFTED.map(() => 40 + run),
      );
    },
  });
  const refresh = await measure(() => tofu('plan', '-refresh-only'), { emulator });
  yield {
    work: 'Drift scan of 1,000 resources, 1% drifted',
    targets: [atLeast('Times faster', refresh.ms / scan.ms, 40), atMost('Requests', scan.requests, 40)],
    measured: { Plumbline: scan, 'tofu plan -refresh-only': refresh },
  };

  const cold = await measure(() => snapshot(emulator), { emulator });
  yield {
    work: 'plumbline snapshot of the same, cold',
    targets: [atLeast('Times faster', refresh.ms / cold.ms, 5)],
    measured: { Plumbline: cold },
  };

  await editByHand(emulator, DRIFTED, 30);
  await server.api('POST', '/scans', { projectId });
  const {
    items: [{ id }],
  } = await server.api('GET', `/load-balancers?search=site-0&projectId=${projectId}`);
  const { document } = await server.api('GET', `/load-balancers/${id}`);
  document.resources.find(({ kind }) => kind === 'compute#backendService').timeoutSec = 45;
  const propose = async () =>
    assert.equal(
      (await server.api('POST', `/load-balancers/${id}/changes`, { document })).plan.steps.length,
      1,
    );
  const plan = await measure(propose, { emulator, server });
  write(
    'main.tf',
    read('main.tf').replace(/resource "google_compute_backend_service" .*\n/, '$&  timeout_sec = 45\n'),
  );
  const tofuPlan = await measure(async () => assert.match(await tofu('plan'), /0 to add, 1 to change/), {
    emulator,
  });
  yield {
    work: 'Plan of one field in that estate, with fresh reads',
    targets: [atLeast('Times faster', tofuPlan.ms / plan.ms, 100)],
    measured: { Plumbline: plan, 'tofu plan': tofuPlan },
  };

  const [file, small] = [scratchFile(chain('site')), await tofuWith(emulator, chain('site'))];
  const validate = await measure(() => plumbline(['validate', file]));
  const tofuValidate = await measure(() => small.tofu('validate'));
  yield {
    work: 'plumbline validate of one load balancer, cold',
    targets: [
      atMost('Time', validate.ms, 300, ' ms'),
      atLeast('Times faster', tofuValidate.ms / validate.ms, 3),
    ],
    measured: { Plumbline: validate, 'tofu validate': tofuValidate },
  };
}
