import { graphOf } from '@/lib/catalog/graph/document-graph';
import type { FieldAddress } from '@/lib/diff/diff';
import { ownedResources, type LoadBalancerDocument } from '@/lib/model/document';
import { groupBy } from '@/lib/model/group-by';
import { partsOf, type Link } from '@/lib/model/link';
import { schemeOf, typeOfRule } from '@/lib/model/load-balancer-types';
import { withValue } from '@/lib/model/path';
import { collectionOf, linkOf, type Resource } from '@/lib/model/resource';
import { describeLinks } from './problems';
import type { Step } from './types';

/** The way from the classic to the global external Application load balancer, in Google's order. */
export const STAGES = [
  'classic',
  'services-prepared',
  'services-share',
  'services-all',
  'services-moved',
  'buckets-prepared',
  'buckets-share',
  'buckets-all',
  'global',
] as const;

export type Stage = (typeof STAGES)[number];

export type Migration = {
  /** The stages that this load balancer goes through. */
  stages: Stage[];
  /** The last stage that all its parts have reached. */
  current: Stage;
  percentage?: number;
  /** The stages that one change can lead to. A percentage stage can lead to itself, with another percentage. */
  forward: Stage[];
  back: Stage[];
  /** Classic services that it uses and doesn't own. They hold up its forwarding rules. */
  borrowed: Link[];
};

/** A resource's level is its index here. Past the end, its scheme has changed. */
const STATES = [undefined, 'PREPARE', 'TEST_BY_PERCENTAGE', 'TEST_ALL_TRAFFIC'];
const MOVED = STATES.length;

/** A rule carries the state of the buckets behind it. */
const FIELD_PREFIXES: Record<string, string> = {
  backendServices: 'externalManagedMigration',
  forwardingRules: 'externalManagedBackendBucketMigration',
};

type Part = { resource: Resource; prefix: string; level: number; levelAt: (stage: Stage) => number };

export const takesShare = (stage: Stage): boolean => stage.endsWith('-share');

function partsIn(
  document: LoadBalancerDocument,
  surroundings: Resource[],
): { parts: Part[]; behind: Resource[] } {
  const graph = graphOf(document, surroundings);
  const owned = ownedResources(document);
  const rules = owned.filter(
    (one) => collectionOf(one) === 'forwardingRules' && ['CA', 'GA'].includes(typeOfRule(one) ?? ''),
  );
  const behind = new Set(rules.flatMap((rule) => graph.downstreamOf(rule)));
  const services = owned.filter((one) => collectionOf(one) === 'backendServices' && behind.has(one));
  const ruleLevel = (rule: Resource): Part['levelAt'] => {
    const hasBuckets = graph.downstreamOf(rule).some((one) => collectionOf(one) === 'backendBuckets');
    return (stage) => (hasBuckets || stage === 'global' ? Math.max(0, STAGES.indexOf(stage) - MOVED) : 0);
  };
  const parts = [
    ...services.map((service) => partOf(service, (stage) => Math.min(STAGES.indexOf(stage), MOVED))),
    ...rules.map((rule) => partOf(rule, ruleLevel(rule))),
  ];
  return { parts, behind: [...behind] };
}

export const canMigrate = (resource: Resource): boolean =>
  collectionOf(resource) in FIELD_PREFIXES &&
  partsOf(linkOf(resource)).scope === 'global' &&
  schemeOf(resource).startsWith('EXTERNAL');

export const hasLeftClassic = (part: Resource): boolean => levelOf(part) > 0;

/** A key that differs only when two versions of a service or a forwarding rule are at different stages. */
export function stageOfPart(part: Resource): string {
  const level = levelOf(part);
  const share = part[`${FIELD_PREFIXES[collectionOf(part)]}TestingPercentage`];
  return STATES[level] === 'TEST_BY_PERCENTAGE' ? `${level} ${Number(share ?? 0)}` : String(level);
}

function levelOf(part: Resource): number {
  const state = STATES.findIndex((one) => one === part[stateKeyOf(part)]);
  return schemeOf(part) === 'EXTERNAL' ? Math.max(state, 0) : MOVED;
}

function partOf(resource: Resource, levelAt: Part['levelAt']): Part {
  return { resource, prefix: FIELD_PREFIXES[collectionOf(resource)], levelAt, level: levelOf(resource) };
}

/** A load balancer's migration stage. Undefined for a type that cannot be migrated. */
export function migrationOf(
  document: LoadBalancerDocument,
  surroundings: Resource[] = [],
): Migration | undefined {
  const { parts, behind } = partsIn(document, surroundings);
  if (parts.length === 0) return undefined;
  const stages = STAGES.filter(
    (stage, index) =>
      index === 0 || parts.some(({ levelAt }) => levelAt(stage) !== levelAt(STAGES[index - 1])),
  );
  // After hand edits, parts may be at different stages. Go forward from the slowest, and back from the furthest.
  const reached = stages.findLastIndex((stage) =>
    parts.every(({ level, levelAt }) => level >= levelAt(stage)),
  );
  const furthest = stages.findIndex((stage) => parts.every(({ level, levelAt }) => level <= levelAt(stage)));
  const shares = parts.map(({ resource, prefix }) => resource[`${prefix}TestingPercentage`]);
  const owned = new Set(document.resources);
  return {
    stages,
    current: stages[reached],
    percentage: takesShare(stages[reached]) ? Number(shares.find(Boolean) ?? 0) : undefined,
    forward: [
      ...(takesShare(stages[reached]) ? [stages[reached]] : []),
      ...nextOf(stages.slice(reached + 1)),
    ],
    back: nextOf(stages.slice(0, furthest).toReversed()),
    borrowed: behind
      .filter(
        (one) => collectionOf(one) === 'backendServices' && !owned.has(one) && schemeOf(one) === 'EXTERNAL',
      )
      .map(linkOf),
  };
}

/** Testing with a share is the one stage that Google lets a move skip. */
const nextOf = (ahead: Stage[]): Stage[] => ahead.slice(0, ahead[0] && takesShare(ahead[0]) ? 2 : 1);

/** The document at a stage. A part that is beyond it already, in the direction of travel, stays where it is. */
export function documentAt(
  document: LoadBalancerDocument,
  { stage, percentage, direction }: { stage: Stage; percentage?: number; direction: 'forward' | 'back' },
  surroundings: Resource[] = [],
): LoadBalancerDocument {
  const moved = new Map<Resource, Resource>();
  for (const { resource, prefix, level, levelAt } of partsIn(document, surroundings).parts) {
    const target = levelAt(stage);
    const isShare = STATES[target] === 'TEST_BY_PERCENTAGE';
    if (target === level ? !isShare : target < level === (direction === 'forward')) continue;
    const fields = {
      loadBalancingScheme: target === MOVED ? 'EXTERNAL_MANAGED' : 'EXTERNAL',
      [`${prefix}State`]: STATES[target],
      [`${prefix}TestingPercentage`]: isShare ? percentage : undefined,
    };
    moved.set(
      resource,
      Object.entries(fields).reduce((next, [key, value]) => withValue(next, [key], value), resource),
    );
  }
  return { ...document, resources: document.resources.map((resource) => moved.get(resource) ?? resource) };
}

const stageKeysOf = (part: Resource): string[] => [
  'loadBalancingScheme',
  stateKeyOf(part),
  `${FIELD_PREFIXES[collectionOf(part)]}TestingPercentage`,
];

/** Each part of a document with its twin among `others`. */
function twinsOf(document: LoadBalancerDocument, others: Resource[]): Map<Resource, Resource> {
  const byLink = new Map(others.filter(canMigrate).map((other) => [linkOf(other), other]));
  return new Map(
    document.resources.filter(canMigrate).flatMap((part) => {
      const twin = byLink.get(linkOf(part));
      return twin ? [[part, twin]] : [];
    }),
  );
}

/** The document with each part at the stage that is live, whoever set it. */
export function atLiveStage(document: LoadBalancerDocument, live: Resource[]): LoadBalancerDocument {
  const twins = twinsOf(document, live);
  const resources = document.resources.map((part) => {
    const twin = twins.get(part);
    if (!twin || stageOfPart(twin) === stageOfPart(part)) return part;
    return stageKeysOf(part).reduce((next, key) => withValue(next, [key], twin[key]), part);
  });
  return { ...document, resources };
}

/** The fields that put a part at another stage than `others` have it. */
export const stageFieldsApart = (document: LoadBalancerDocument, others: Resource[]): FieldAddress[] =>
  [...twinsOf(document, others)]
    .filter(([part, twin]) => stageOfPart(part) !== stageOfPart(twin))
    .flatMap(([part, twin]) =>
      stageKeysOf(part)
        .filter((key) => part[key] !== twin[key])
        .map((path) => ({ resource: linkOf(part), path })),
    );

/** The percentage of a part's requests that the new infrastructure serves. */
function shareOf(part: Resource): number {
  const level = levelOf(part);
  if (STATES[level] !== 'TEST_BY_PERCENTAGE') return level < STATES.indexOf('TEST_ALL_TRAFFIC') ? 0 : 100;
  return Number(part[`${FIELD_PREFIXES[collectionOf(part)]}TestingPercentage`] ?? 0);
}

/** Which requests move between the classic and the new infrastructure. Nothing if no stage changes. */
function requestsMoved(parts: [before: Resource, after: Resource][]): string[] {
  const staged = parts.filter(([before, after]) => stageOfPart(before) !== stageOfPart(after));
  const moving = staged.filter(([before, after]) => shareOf(before) !== shareOf(after));
  if (moving.length === 0)
    return staged.length > 0 ? ['No request moves between the classic and the new infrastructure.'] : [];
  const kindOf = ([before, after]: Resource[]): string =>
    String([collectionOf(before), shareOf(before), shareOf(after), hasState(before) || hasState(after)]);
  return [...groupBy(moving, kindOf).values()].map((alike) => {
    const [[before, after]] = alike;
    const names = describeLinks(alike.map(([part]) => linkOf(part)));
    const isRule = collectionOf(before) === 'forwardingRules';
    if (isRule && !hasState(before) && !hasState(after))
      return `Moves ${names} ${shareOf(after) > 0 ? 'to the new' : 'back to the classic'} infrastructure.`;
    const requests = isRule ? `requests for the buckets behind ${names}` : `requests for ${names}`;
    return `The new infrastructure serves ${shareOf(after)}% of ${requests}, where it served ${shareOf(before)}%.`;
  });
}

const hasState = (part: Resource): boolean => Boolean(part[stateKeyOf(part)]);

export const requestsMovedBetween = (before: LoadBalancerDocument, after: LoadBalancerDocument): string[] =>
  requestsMoved([...twinsOf(before, after.resources)]);

export const requestsMovedBy = (steps: Step[]): string[] =>
  requestsMoved(
    steps.flatMap(({ expected, result }) =>
      expected && result && canMigrate(expected) && canMigrate(result) ? [[expected, result]] : [],
    ),
  );

export const stateKeyOf = (part: Resource): string => `${FIELD_PREFIXES[collectionOf(part)]}State`;

/** The first state that a change jumps over, if there is one. Only testing with a share may be skipped. */
export function skippedState(before: Resource, after: Resource): string | undefined {
  const [from, to] = [before, after].map(levelOf);
  const between = STATES.slice(Math.min(from, to) + 1, Math.max(from, to)).filter(
    (state) => state !== 'TEST_BY_PERCENTAGE',
  );
  return from < to ? between.at(0) : between.at(-1);
}
