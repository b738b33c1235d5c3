import type { FieldChange } from '@/lib/diff/diff';
import { compareJourneys, type JourneyRisk } from '@/lib/journey/compare';
import { named } from '@/lib/journey/finding';
import { Footprint } from '@/lib/journey/footprint';
import { listensFor, trailOf } from '@/lib/journey/journey';
import { mapDiff } from '@/lib/journey/map-diff';
import {
  describeFate,
  describeQualifiers,
  describeRequests,
  fateOf,
  type Fate,
} from '@/lib/journey/reroutes';
import { sameJson } from '@/lib/model/json';
import type { Link } from '@/lib/model/link';
import { formatPath } from '@/lib/model/path';
import type { Problem } from '@/lib/model/problem';
import { parseUrl, RouteError } from '@/lib/routing/request';
import type { Destination } from '@/lib/routing/route';
import { checkImport } from '../check-import';
import { DocumentError } from '../document-error';
import { noteText } from '../format';
import type { Imported } from '../import';
import { sidesOfPlan, type Sides } from './plan-sides';
import { maskerFor } from './sensitive';
import type { SourceFindings } from './source-links';

export type Reroute = {
  url: string;
  /** In percent. Empty for a redirect, and where nothing answers. */
  before: Destination[];
  after: Destination[];
  /** The requests that `url` stands for, and their two fates, in words. */
  requests: string;
  from: string;
  to: string;
};

/** An `address` is Terraform's. */
export type Review = {
  summary: string[];
  risks: (JourneyRisk & { address?: string })[];
  reroutes: Reroute[];
  urlMaps: { resource: Link; address?: string; lines: string[] }[];
  /** Links that a plan does not give, and what was taken for them. The review is right only if these are. */
  inferred: string[];
  unchecked: string[];
  problems: Problem[];
  /** Where it was asked for: the page of each project in a console, and what was left out. */
  published?: { links: ReviewLink[]; notes: string[] };
};

export type ReviewLink = { project: string; url: string; version: number };

export const NO_PLAN =
  'This is not a Terraform plan. Run "terraform plan -out plan", and give what "terraform show -json plan" prints.';

/** Reviews a Terraform plan. No value that it marks as sensitive is in the result. */
export function reviewPlan(imported: Imported, urls: string[] = [], source?: SourceFindings): Review {
  if (!imported.plan) throw new DocumentError(NO_PLAN);
  const { addresses } = imported.plan;
  const sides = sidesOfPlan(imported, source);
  const review = reviewSides(sides, problemsOfPlan(imported, sides), urls);
  const summary = review.summary.map(withoutStandInNames);
  const addressed = <Item extends { resource: Link }>(item: Item): Item & { address?: string } => ({
    ...item,
    address: addresses.after.get(item.resource) ?? addresses.before.get(item.resource),
  });
  const whole = {
    ...review,
    summary,
    risks: review.risks.map(addressed),
    urlMaps: review.urlMaps.map(addressed),
  };
  return masked(whole, [imported]);
}

export const withoutStandInNames = (text: string): string =>
  text.replace(/\bunnamed-[a-z\d-]+/g, '(named on apply)');

/** Validation sees neither inferred links nor unknown rules, so it takes what they lead to for unused. */
export function problemsOfPlan(imported: Imported, { inferred, after }: Sides): Problem[] {
  const earlier = imported.prior && {
    ...imported,
    document: imported.prior.document,
    prior: undefined,
    notCarried: [],
  };
  const isWhole = inferred.length === 0 && ![...after.unknown.keys()].some((link) => lacksRules(after, link));
  return newProblems(imported, earlier).filter(
    ({ rule }) => isWhole || !/^(unreachable|unused-matcher)/.test(rule),
  );
}

/** The review without the values that Terraform marks as sensitive in its sources. */
function masked(review: Review, sources: Imported[]): Review {
  const mask = maskerFor(sources.flatMap((source) => source.terraformJson()));
  const isOwnWord = (key: string): boolean => ['kind', 'severity', 'rule'].includes(key);
  return JSON.parse(JSON.stringify(review), (key, value) =>
    typeof value === 'string' && !isOwnWord(key) ? mask(value) : value,
  );
}

/** Reviews the change from one set of resources to another. Every difference counts, context included. */
export function reviewDocuments(desired: Imported, live: Imported, urls: string[] = []): Review {
  const sides = {
    before: Footprint.of(live.document, live.unknown.awaited),
    after: Footprint.of(desired.document, desired.unknown.awaited),
    inferred: [],
    unchecked: [desired, live].flatMap(({ notCarried, unknown }) => [
      ...notCarried.filter(({ unrelated, message }) => !unrelated && message).map(noteText),
      ...[...unknown.awaited].flatMap(([link, paths]) =>
        paths.map((path) => `${formatPath(path)} of ${named(link)} is not known.`),
      ),
    ]),
  };
  return masked(reviewSides(sides, newProblems(desired, live), urls), [desired, live]);
}

/** What was wrong already is not this change's doing. */
function newProblems(after: Imported, before: Imported | undefined): Problem[] {
  const problems = checkImport(after).filter(({ rule }) => rule !== 'unchecked');
  const keyOf = ({ rule, resource, message }: Problem): string => `${rule} ${resource} ${message}`;
  const known = new Set(before && problems.length > 0 ? checkImport(before).map(keyOf) : []);
  // A quick fix holds values, and is for the editor.
  return problems
    .filter((problem) => !known.has(keyOf(problem)))
    .map(({ quickFix: _quickFix, ...problem }) => problem);
}

function reviewSides(sides: Sides, problems: Problem[], urls: string[]): Review {
  const { before, after, successors, withheld, inferred } = sides;
  const { summary, risks, impact, unchecked, changes } = compareJourneys(before, after, {
    successors,
    withheld,
  });
  const tried = urls.map((url) => tryUrl(url, sides));
  const found = impact
    .flatMap(({ reroutings }) => reroutings)
    .filter(({ url }) => !urls.includes(url))
    .map((one) =>
      rerouteOf(
        one.url,
        [describeRequests(one), ...describeQualifiers(one)].join(' '),
        one.before,
        one.after,
      ),
    );
  return {
    summary: summary.length > 0 ? summary : ['No change to a load balancer was found.'],
    risks,
    reroutes: [...tried.filter((one) => typeof one === 'object'), ...found],
    urlMaps: urlMapDiffs(before, after, changes),
    inferred,
    unchecked: [
      ...new Set([...sides.unchecked, ...unchecked, ...tried.filter((one) => typeof one === 'string')]),
    ],
    problems,
  };
}

export const urlMapDiffs = (before: Footprint, after: Footprint, changes: FieldChange[]): Review['urlMaps'] =>
  [...new Set(changes.map(({ resource }) => resource).filter((link) => link.includes('/urlMaps/')))]
    .map((resource) => ({
      resource,
      lines: lacksRules(after, resource)
        ? ['  Some of its rules are known only after apply, so they cannot be compared.']
        : mapDiff(before.graph.at(resource), after.graph.at(resource)),
    }))
    .filter(({ lines }) => lines.length > 0);

const lacksRules = ({ unknown }: Footprint, map: Link): boolean =>
  unknown
    .get(map)
    ?.some((path) => /(Rules|Matchers)$/.test(String(path.findLast((part) => typeof part === 'string')))) ??
  false;

const rerouteOf = (url: string, requests: string, before?: Fate, after?: Fate): Reroute => ({
  url,
  before: before?.destinations ?? [],
  after: after?.destinations ?? [],
  requests,
  from: describeFate(before),
  to: describeFate(after),
});

/** A reroute if the URL moves, or why it could not be tried. */
function tryUrl(url: string, { before, after }: Sides): Reroute | string | undefined {
  parseUrl(url);
  const hasRules = before.listeners.length + after.listeners.length > 0;
  try {
    const [was, is] = [before, after].map((side) =>
      hasRules && !listensFor(side, url) ? undefined : trailOf(side, { url }).journeys[0],
    );
    if (!was && !is) return `${url} was not tried: no forwarding rule listens on its scheme and port.`;
    if (was?.isKnown === false || is?.isKnown === false) return `Where ${url} goes is not known.`;
    return sameJson(fateOf(was), fateOf(is)) ? undefined : rerouteOf(url, url, fateOf(was), fateOf(is));
  } catch (error) {
    if (error instanceof RouteError) return `${url} was not tried. ${error.message}`;
    throw error;
  }
}
