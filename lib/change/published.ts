import { diffResources, withoutFields, type FieldAddress, type FieldChange } from '@/lib/diff/diff';
import { changedFields, overlapping } from '@/lib/diff/merge';
import type { JourneyRisk } from '@/lib/journey/compare';
import type { LiveQuestion } from '@/lib/journey/questions';
import type { FrontendImpact } from '@/lib/journey/reroutes';
import { isOwnable } from '@/lib/model/collections';
import { partsOf, type Link } from '@/lib/model/link';
import { parsePath, valueAt } from '@/lib/model/path';
import type { Problem } from '@/lib/model/problem';
import { linkOf, type Resource } from '@/lib/model/resource';
import type { Time } from '@/lib/model/time';

/** The placeholder for a value that the plan does not know. */
export const AFTER_APPLY = '(known after apply)';

/** The review of one project's part of a Terraform plan. It holds no sensitive value. */
export type PlanPart = {
  summary: string[];
  risks: JourneyRisk[];
  unchecked: string[];
  inferred: string[];
  problems: Problem[];
  impact: FrontendImpact[];
  questions: LiveQuestion[];
  urlMaps: { resource: Link; address?: string; lines: string[] }[];
  addresses: { resource: Link; address: string }[];
  changes: FieldChange[];
  /** All that the changed resources share a request with. */
  before: Resource[];
  after: Resource[];
  /** The fields that those lack or only guess, because they are sensitive or not known yet. */
  uncompared: FieldAddress[];
};

/** What a published review has beyond any other change. */
export type Published = Pick<PlanPart, 'inferred' | 'urlMaps' | 'addresses' | 'uncompared'> & {
  pullRequest: string;
  /** Of the plan, where a pull request has several. */
  name?: string;
  commit?: string;
  publishedAt: Time;
  /** What this version or an earlier one changes in its own project. */
  touched: Link[];
};

/** `other-values` is where its fields were changed, and none as it says. That may be somebody else's work. */
export type Match = 'as-reviewed' | 'in-part' | 'differs' | 'older-version' | 'other-values';

/** How what happened in Google Cloud compares with a published review. */
export type Seen = {
  match: Match;
  /** The version that fits best. */
  version: number;
  at: Time;
  /** `before` is what was reviewed, and `after` is what was found. */
  differences: FieldChange[];
  /** The version's changes that have not happened. */
  missing: FieldAddress[];
};

/** Edits seen within this time of each other count as one apply. */
export const ONE_APPLY_MS = 10 * 60_000;

export type Version = Pick<PlanPart, 'changes' | 'after' | 'uncompared'> & { version: number; since: number };

/** One content of a resource, and when it was live. */
export type Spell = { resource: Resource; from: number; until?: number };

/** `fields` are those that changed between `from` and `until`, and that the review accounts for or differs in. */
export type Observed = Seen & { from: number; until: number; fields: FieldAddress[] };

/** Compares a project's history with the versions of a review, newest first. Nothing where none of it has happened. */
export function observe(versions: Version[], history: Spell[]): Observed | undefined {
  const [latest] = versions;
  const faultsOf = ({ differences, missing }: Observed): number => differences.length + missing.length;
  const [best] = versions
    .flatMap((version) => observeOne(version, history) ?? [])
    .filter(({ at }) => Date.parse(at) > latest.since)
    .sort(
      (a, b) =>
        Number(a.match === 'other-values') - Number(b.match === 'other-values') || faultsOf(a) - faultsOf(b),
    );
  const isOlder = best && best.version < latest.version && best.match !== 'other-values';
  return isOlder ? { ...best, match: 'older-version' } : best;
}

function observeOne(
  { version, since, changes, after, uncompared }: Version,
  all: Spell[],
): Observed | undefined {
  const links = new Set([...after.map(linkOf), ...changes.map(({ resource }) => resource)]);
  const history = all.filter(({ resource }) => links.has(linkOf(resource)));
  const liveAt = (time: number): Resource[] =>
    history
      .filter(({ from, until = Infinity }) => from <= time && time < until)
      .map(({ resource }) => resource);
  const between = (start: number, end: number): FieldAddress[] =>
    changedFields(liveAt(start), liveAt(end), { intent: 'neither' });

  const moves = [...new Set(history.flatMap(({ from, until }) => [from, until ?? from]))]
    .filter((time) => time > since && overlapping(changes, between(time - 1, time)).length > 0)
    .sort((a, b) => b - a);
  if (moves.length === 0) return undefined;
  const first = moves.find((time, index) => !(time - moves[index + 1] < ONE_APPLY_MS)) as number;
  const [from, until] = [Math.max(since, first - ONE_APPLY_MS), moves[0] + ONE_APPLY_MS];

  const [moved, lately] = [between(since, until), between(from, until)];
  const unequal = withoutFields(diffResources(after, liveAt(until)), uncompared).filter(
    (field) => !isNew(field.resource, changes) || !isFilledIn(field, after),
  );
  const happened = new Set(overlapping(changes, moved));
  const unmet = new Set(overlapping(changes, unequal));
  const hidden = new Set(overlapping(changes, uncompared));
  const missing = changes.filter(
    (change) =>
      !happened.has(change) &&
      (unmet.has(change) || (hidden.has(change) && change.path !== '' && change.after !== AFTER_APPLY)),
  );
  const besides = overlapping(unequal, lately).filter(({ resource }) => isConfiguration(resource));
  const differences = [...new Set([...overlapping(overlapping(unequal, changes), moved), ...besides])];
  const isAnyDone = [...happened].some((change) => !unmet.has(change) || change.path === '');
  const fit = differences.length > 0 ? 'differs' : missing.length > 0 ? 'in-part' : 'as-reviewed';
  return {
    match: isAnyDone ? fit : 'other-values',
    version,
    at: new Date(moves[0]).toISOString(),
    differences,
    missing: missing.map(({ resource, path }) => ({ resource, path })),
    from,
    until,
    fields: overlapping(lately, [...changes, ...differences]),
  };
}

/** Google and the provider fill in much of a new resource that a plan leaves open. */
function isFilledIn({ resource, path, before }: FieldChange, after: Resource[]): boolean {
  const reviewed = after.find((one) => linkOf(one) === resource);
  const isOpenInBlock = /^\w+(\.\w+)+$/.test(path) && valueAt(reviewed, parsePath(path)) === undefined;
  return path !== '' && (before === undefined || isOpenInBlock);
}

const isNew = (link: Link, changes: FieldChange[]): boolean =>
  changes.some(({ resource, path }) => resource === link && path === '');

/** Groups and networks change all the time, for reasons unrelated to a plan. */
const isConfiguration = (link: Link): boolean =>
  isOwnable(partsOf(link).collection) || link.includes('/securityPolicies/');
