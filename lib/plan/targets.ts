import { secretPathsOf } from '@/lib/catalog/catalog';
import { differences, type Comparison } from '@/lib/diff/compare';
import { comparisonOf, withoutFields, type FieldAddress } from '@/lib/diff/diff';
import { changedFields, overlapping } from '@/lib/diff/merge';
import { PathSet } from '@/lib/diff/path-set';
import { digestOf, heldDigest, isAnsweredWithDigest } from '@/lib/diff/secrets';
import { spellIp } from '@/lib/diff/spelling';
import { takePaths } from '@/lib/diff/take';
import { asString, isObject } from '@/lib/model/json';
import type { Link } from '@/lib/model/link';
import { valueAt, withValue } from '@/lib/model/path';
import type { Problem } from '@/lib/model/problem';
import { describeLink, linkOf, type Resource } from '@/lib/model/resource';
import { pathsIn, type PlanInputs } from './inputs';
import { admitsProbes } from './prerequisites';
import { editIsIgnored, overwritesDrift, placeOf, planError, planWarning } from './problems';

/** One resource that the load balancer has once the plan is applied. */
export type Target = {
  link: Link;
  /** As the draft has it. */
  written: Resource;
  /** As Google should have it: the draft, with the drift that the change leaves alone. */
  wanted: Resource;
  /** What is there now and is changed in place. Absent for one that is to be created. */
  live?: Resource;
  /** The live resource whose place a new one takes, and why it can't be changed in place. */
  replaces?: { resource: Resource; because: string };
};

export type Targets = { targets: Target[]; untouchedDrift: FieldAddress[]; problems: Problem[] };

/** Merges the difference between the base and the draft onto what is live. */
export function findTargets(inputs: PlanInputs): Targets {
  const live = [...inputs.liveOwned.values()];
  const surroundings = inputs.live.all('addresses');
  const comparison = {
    ...comparisonOf(live, [...inputs.draftOwned.values()], { surroundings }),
    byItem: true,
  };
  const allEdits = editsOf(inputs);
  const spared = new Set(overlapping(allEdits, inputs.spared));
  const edits = withoutFields(allEdits, inputs.ignored).filter((edit) => !spared.has(edit));
  const touched = PathSet.byResource([...edits, ...inputs.revert]);
  const problems: Problem[] = [];

  const targets = [...inputs.draftOwned].flatMap(([link, written]): Target[] => {
    const found = inputs.liveOwned.get(link);
    if (found) {
      const ignored = new PathSet(pathsIn(inputs.ignored, link));
      return [mergeOntoLive(written, found, { inputs, comparison, touched: touched.get(link), ignored })];
    }
    const other = inputs.live.get(link);
    // Such a rule is never deleted, so it may exist already when the same change is made again.
    if (other && admitsProbes(other, inputs.live) && changedFields([written], [other], {}).length === 0)
      return [{ link, written, live: other, wanted: written }];
    if (other) problems.push(nameTaken(link));
    const staysDeleted = inputs.baseOwned.has(link) && inputs.applied.has(link) && !touched.has(link);
    return staysDeleted ? [] : [{ link, written, wanted: written }];
  });

  const drift = changedFields([...inputs.applied.values()], live, { surroundings });
  const overwritten = new Set(overlapping(drift, edits));
  const reverted = new Set(overlapping(drift, inputs.revert));
  const wanted = targets.map((target) => target.wanted);
  const moving = changedFields(live, wanted, { intent: 'neither', surroundings });
  const effective = new Set(overlapping(drift, moving));
  for (const field of drift) {
    if (reverted.has(field) && !effective.has(field)) problems.push(cannotRevert(field));
    if (
      overwritten.has(field) &&
      !reverted.has(field) &&
      effective.has(field) &&
      inputs.draftOwned.has(field.resource)
    )
      problems.push(overwritesDrift(field));
  }
  const sent = new Set(edits);
  problems.push(...allEdits.filter((edit) => !sent.has(edit) && !spared.has(edit)).map(editIsIgnored));
  const untouchedDrift = drift.filter(
    (field) => !overwritten.has(field) && !(reverted.has(field) && effective.has(field)),
  );
  return { targets, untouchedDrift, problems };
}

function editsOf(inputs: PlanInputs): FieldAddress[] {
  // A resource that an unfinished run made is in no revision yet, so it is its own base.
  const madeEarlier = [...inputs.draftOwned.keys()].flatMap((link) =>
    inputs.baseOwned.has(link) ? [] : (inputs.liveOwned.get(link) ?? []),
  );
  const before = [...inputs.baseOwned.values(), ...madeEarlier];
  const options = { intent: 'after' as const, surroundings: inputs.live.all('addresses') };
  return changedFields(before, [...inputs.draftOwned.values()], options);
}

function mergeOntoLive(
  written: Resource,
  found: Resource,
  context: { inputs: PlanInputs; comparison: Comparison; touched: PathSet | undefined; ignored: PathSet },
): Target {
  const { inputs, comparison, touched, ignored } = context;
  const link = linkOf(written);
  const live = withSecretsOf(withSecretsOf(found, inputs.baseOwned.get(link)), written);
  const unmet = new Set(
    differences(live, written, { ...comparison, intent: 'after' }).map(({ path }) => path),
  );
  const staysLive = differences(live, written, { ...comparison, intent: 'neither' })
    .map(({ path }) => path)
    .filter((path) => ignored.covers(path) || !(unmet.has(path) && touched?.overlaps(path)))
    .filter((path) => path !== 'IPAddress' || !givesUpReservedAddress(written, live, inputs));
  return { link, written, live, wanted: takePaths(written, live, new PathSet(staysLive)) };
}

/** A rule that names no address matches any live address, unless this change removes its reserved one. */
function givesUpReservedAddress(written: Resource, live: Resource, inputs: PlanInputs): boolean {
  const reserved = inputs.live.addressOf(live);
  if (written.IPAddress || !reserved) return false;
  const before = asString(inputs.baseOwned.get(linkOf(written))?.IPAddress);
  const link = linkOf(reserved);
  return Boolean(before && !spellIp(before)) || (inputs.baseOwned.has(link) && !inputs.draftOwned.has(link));
}

/** A read never returns a secret, so those that were sent are put back for comparing and for sending again. */
function withSecretsOf(live: Resource, source: Resource | undefined): Resource {
  if (!source) return live;
  return secretPathsOf(source).reduce((result, path) => {
    const [secret, holder, key] = [
      valueAt(source, path),
      valueAt(result, path.slice(0, -1)),
      String(path.at(-1)),
    ];
    if (!secret || !isObject(holder) || holder[key]) return result;
    const isLive = !isAnsweredWithDigest(key) || heldDigest(holder, key) === digestOf(secret);
    return isLive ? withValue(result, path, secret) : result;
  }, live);
}

const nameTaken = (link: Link): Problem =>
  planError(
    'name-taken',
    { resource: link, path: 'name' },
    `The project already has ${describeLink(link)}, and this load balancer does not own it.`,
    'Choose another name, or refer to the existing one instead of creating it.',
  );

const cannotRevert = (field: FieldAddress): Problem =>
  planWarning(
    'cannot-revert',
    field,
    `There is nothing to revert in ${placeOf(field)}: the live value already matches the desired state.`,
    'Accept the live value, or set the one that you want in a draft.',
  );
