// npm run test:faults: fails and kills an apply at every step. `--sample N` runs N cases, chosen by `--seed`.
import assert from 'node:assert/strict';
import { parseArgs } from 'node:util';
import fc from 'fast-check';
import { callOf, callsOf } from '../plan-fixtures';
import { casesFor } from './cases';
import { startRig } from './rig';

const { values: options } = parseArgs({
  options: {
    sample: { type: 'string' },
    seed: { type: 'string', default: '2026' },
    only: { type: 'string', default: '' },
  },
});

/** Takes the ways in turn, so that even a small sample has each of them. */
function sampleOf(cases, size, seed) {
  const [shuffled] = fc.sample(fc.shuffledSubarray(cases, { minLength: cases.length }), { seed, numRuns: 1 });
  const turnOf = (one) => shuffled.filter(({ way }) => way === one.way).indexOf(one);
  return shuffled.toSorted((a, b) => turnOf(a) - turnOf(b)).slice(0, size);
}

let rig = await startRig();
let change = await rig.propose();
const { plan } = change;
const resources = new Set(plan.steps.map(({ resource }) => resource)).size;
assert.equal(resources, 15);

const nameOf = ({ index, way, ending }) =>
  `step ${index + 1}, ${callOf(plan.steps[index])}: ${way}, ${ending}`;
const all = casesFor(plan.steps);
const named = all.filter((one) => nameOf(one).includes(options.only));
const chosen = options.sample ? sampleOf(named, Number(options.sample), Number(options.seed)) : named;
assert(
  chosen.length > 0,
  'No case was chosen. Give --sample a whole number, and --only part of a case’s name.',
);
console.log(`${plan.steps.length} steps on ${resources} resources: ${chosen.length} of ${all.length} cases.`);

let failures = 0;
for (const one of chosen) {
  try {
    change ??= await rig.propose();
    assert.deepEqual(callsOf(change.plan), callsOf(plan));
    Object.assign(rig.tap, { steps: change.plan.steps, ended: new Set() });
    await one.run(rig, change);
    console.log(`ok      ${nameOf(one)}`);
  } catch (error) {
    failures++;
    console.log(`FAILED  ${nameOf(one)}\n${error.stack}`);
    await rig.stop();
    rig = await startRig();
  }
  change = undefined;
}
await rig.stop();
console.log(`${chosen.length - failures} passed, ${failures} failed.`);
process.exitCode = failures > 0 ? 1 : 0;
