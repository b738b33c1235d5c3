import { randomUUID } from 'node:crypto';
import { createGateway } from '@/lib/gcp/gateway';
import { linkOf } from '@/lib/model/resource';
import { callFor, checkStep, waitIsOver } from '@/lib/plan/execution';
import { planChange } from '@/lib/plan/plan';
import { callOf, PROJECT } from './plan-fixtures';

/** One load balancer at an emulator, changed by running plans through the real gateway. */
export function planRunner({ url, stats }, project = PROJECT) {
  const gateway = createGateway({ endpoint: url });
  const state = { desired: undefined, applied: [], surroundings: undefined };

  let writesAtScan;

  async function scan() {
    if (writesAtScan !== stats().writes) state.surroundings = (await gateway.readProject(project)).resources;
    writesAtScan = stats().writes;
    const owned = new Set(state.desired?.resources.map(linkOf));
    return state.surroundings.filter((one) => owned.has(linkOf(one)));
  }

  async function plan(draft, input = {}) {
    const live = await scan();
    const { desired: base, applied, surroundings } = state;
    // A plan is stored as JSON between its proposal and its run.
    return JSON.parse(JSON.stringify(planChange({ base, draft, live, applied, surroundings, ...input })));
  }

  async function carryOut(step) {
    let current = await gateway.get(step.resource);
    if (step.method === 'wait') {
      while (!waitIsOver(step, current)) current = await gateway.get(step.resource);
      return;
    }
    const check = checkStep(step, current);
    if (check !== 'ready') throw new Error(`${callOf(step)} is not ready: ${JSON.stringify(check)}`);
    await gateway.awaitOperation(await gateway.start(callFor(step, current), randomUUID()));
    const again = checkStep(step, await gateway.get(step.resource));
    if (again !== 'done' && !step.method.endsWith('Endpoints'))
      throw new Error(`${callOf(step)} is not seen as done: ${JSON.stringify(again)}`);
  }

  /** Always takes the last step that may run, so that an order which `after` doesn't state shows up. */
  async function run({ steps, revision, problems }) {
    const errors = problems.filter(({ severity }) => severity === 'error');
    if (errors.length > 0) throw new Error(errors.map(({ message }) => message).join('\n'));
    const done = new Set();
    while (done.size < steps.length) {
      const next = steps.findLastIndex(
        ({ after }, index) => !done.has(index) && after.every((other) => done.has(other)),
      );
      await carryOut(steps[next]).catch((cause) => {
        throw new Error(`${callOf(steps[next])}: ${cause.message}\n${steps.map(callOf).join('\n')}`);
      });
      done.add(next);
    }
    state.desired = revision;
    state.applied = await scan();
  }

  async function apply(draft, input = {}) {
    const planned = await plan(draft, input);
    await run(planned);
    return planned;
  }

  return { gateway, state, plan, run, apply };
}
