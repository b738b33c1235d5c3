import type { FieldAddress, FieldChange } from '@/lib/diff/diff';
import { normalItem } from '@/lib/diff/normalise';
import { sha256Of } from '@/lib/diff/secrets';
import type { Introduced } from '@/lib/findings/introduced';
import type { LiveCheck } from '@/lib/journey/live';
import type { LoadBalancerDocument } from '@/lib/model/document';
import { canonicalJson, type Json } from '@/lib/model/json';
import type { Link } from '@/lib/model/link';
import { describeLink, linkOf, type Resource } from '@/lib/model/resource';
import { kindRootedAt } from '@/lib/model/subjects';
import { policiesBehind } from '@/lib/plan/premises';
import { placeOf } from '@/lib/plan/problems';
import type { Plan, Risk, Step } from '@/lib/plan/types';
import { isGrave, type NamedRisk } from './acknowledge';

/** What an approver is shown of a change that Plumbline will propose later. */
export type Preview = {
  summary: string[];
  changes: FieldChange[];
  calls: Pick<Step, 'method' | 'resource' | 'traffic'>[];
  risks: Risk[];
  unchecked: string[];
  /** The other load balancers that use what it writes. */
  shared: { resource: Link; users: { name: string; title?: string }[] }[];
  /** A digest of each Cloud Armor policy that it relies on. */
  policies?: Record<Link, string>;
  /** For the team rules. */
  unread?: string[];
  isHealthUnknown?: boolean;
  introduced?: Introduced;
};

export type Aim = {
  /** The kind of its change, where that is no plain edit. */
  kind?: 'migrate';
  /** Only what differs between the two is changed, whatever else has been edited by then. */
  base: LoadBalancerDocument;
  document: LoadBalancerDocument;
  /** What several parts use, such as one SSL policy. The first to need one makes it, and the others only refer to it. */
  common?: Resource[];
  /** The risk that it is meant to have, whichever requests that touches by then. Lifting a block removes protection. */
  purpose?: Pick<Risk, 'kind' | 'resource'>;
  /** Fields to write even where only a hand edit makes them differ. */
  revert?: FieldAddress[];
  /** Set for a drain, which poor health does not hold up: the services that it may leave with nothing healthy. */
  mayGoDown?: Link[];
};

export type PartContent = Aim & { preview: Preview };

export const previewOf = ({
  plan,
  shared = [],
  unread,
  introduced,
  live,
}: { plan: Plan; live?: LiveCheck } & Partial<
  Pick<Preview, 'shared' | 'unread' | 'introduced'>
>): Preview => ({
  summary: plan.summary,
  changes: plan.changes,
  calls: plan.steps.map(({ method, resource, traffic }) => ({ method, resource, traffic })),
  risks: plan.risks,
  unchecked: plan.unchecked ?? [],
  shared,
  policies: policiesBehind(plan),
  unread,
  isHealthUnknown: Boolean(live?.unchecked.length),
  introduced,
});

/** All that the approver saw for a part. Where the part that was to make a common resource is skipped, this one may make it. */
export function seenFor({ preview, common = [] }: PartContent, all: PartContent[]): Preview {
  const links = common.map(linkOf);
  const isCommon = ({ resource }: { resource: string }): boolean => links.includes(resource);
  return {
    ...preview,
    changes: [...preview.changes, ...all.flatMap((part) => part.preview.changes.filter(isCommon))],
    calls: [...preview.calls, ...all.flatMap((part) => part.preview.calls.filter(isCommon))],
  };
}

/** The grave risks of a batch's parts, which its approver has to accept by id. */
export const graveRisksOf = (batchId: string, parts: { index: number; preview: Preview }[]): NamedRisk[] =>
  parts.flatMap(({ index, preview }) =>
    preview.risks.flatMap((risk, place) =>
      isGrave(risk) ? { ...risk, id: sha256Of(`${batchId} ${index} ${place}`).slice(0, 8) } : [],
    ),
  );

function added<Item>(seen: Item[], now: Item[], essence: (item: Item) => Json): Item[] {
  const known = new Set(seen.map((item) => canonicalJson(essence(item))));
  return now.filter((item) => !known.has(canonicalJson(essence(item))));
}

const usesIn = ({ shared }: Preview): { resource: string; name: string; title: string }[] =>
  shared.flatMap(({ resource, users }) => users.map(({ name, title = name }) => ({ resource, name, title })));

/** A policy or a certificate map is a subject of its own, so its users are not "other" load balancers. */
export const servesInWords = (resource: Link): string => (kindRootedAt(resource) ? 'serves' : 'also serves');

export const sharingInWords = ({ resource, users }: Preview['shared'][number]): string =>
  `The ${describeLink(resource)} ${servesInWords(resource)} ${users.map(({ name, title = name }) => title).join(', ')}.`;

const serves = ({ kind, resource }: Risk, purpose: Aim['purpose']): boolean =>
  kind === purpose?.kind && resource === purpose.resource;

/** Tells the risks that a plan is meant to have as one, with no advice against it. It keeps its kind, for the gates. */
export function withPurpose(plan: Plan, purpose: Aim['purpose']): Plan {
  const others = plan.risks.filter((risk) => !serves(risk, purpose));
  if (!purpose || others.length === plan.risks.length) return plan;
  const message = `After that, the other rules of ${describeLink(purpose.resource)} decide whether those requests are let in.`;
  return { ...plan, risks: [...others, { ...purpose, message, isExpected: true }] };
}

/** The risks that count as news. */
export const unexpected = <One extends { isExpected?: boolean }>(risks: One[]): One[] =>
  risks.filter(({ isExpected }) => !isExpected);

/** What a change would do that its approver did not see, in words. Doing less is covered. */
export function beyond(seen: Preview, now: Preview, purpose?: Aim['purpose']): string[] {
  const risks = now.risks.filter((risk) => !serves(risk, purpose));
  const fields = added(seen.changes, now.changes, ({ resource, path, before, after }) => [
    resource,
    path,
    normalItem({ resource, path }, before) ?? null,
    normalItem({ resource, path }, after) ?? null,
  ]);
  const calls = added(seen.calls, now.calls, ({ method, resource, traffic }) => [method, resource, traffic]);
  return [
    ...fields.map((field) => `It changes ${placeOf(field)} in a way that was not reviewed.`),
    ...calls
      .filter((call) => !fields.some(({ resource }) => resource === call.resource))
      .map(
        ({ method, resource }) =>
          `It needs a call that was not reviewed: ${method} on ${describeLink(resource)}.`,
      ),
    // A risk's own message may tell of another project. The change's review shows it to those who may read it.
    ...new Set(
      added(seen.risks, risks, ({ kind, resource, message }) => [kind, resource, message]).map(
        ({ resource }) => `It has a new risk for ${describeLink(resource)}.`,
      ),
    ),
    ...Object.entries(now.policies ?? {})
      .filter(([link, digest]) => (seen.policies?.[link] ?? digest) !== digest)
      .map(([link]) => `The ${describeLink(link)}, which it relies on, has changed since the review.`),
    ...added(usesIn(seen), usesIn(now), ({ resource, name }) => [resource, name]).map(
      ({ resource, title }) => `${title} now uses ${describeLink(resource)} too.`,
    ),
    ...added(seen.unchecked, now.unchecked, (text) => text).map((text) => `Not checked: ${text}`),
  ];
}
