import { fieldAtPathText } from '@/lib/catalog/describe-value';
import { diffResources, withoutFields, type FieldAddress, type FieldChange } from '@/lib/diff/diff';
import { groupBy } from '@/lib/model/group-by';
import { canonicalJson, sameJson } from '@/lib/model/json';
import { partsOf, type Link } from '@/lib/model/link';
import { linkOf, type Resource } from '@/lib/model/resource';
import {
  isHarm,
  Named,
  named,
  percentText,
  RISK_KINDS,
  some,
  type Finding,
  type Harm,
  type RiskKind,
} from './finding';
import type { Footprint } from './footprint';
import type { Journey, Share } from './journey';
import { isStandIn, type Listener } from './listener';
import { pairListeners, type ListenerPair, type Replacements } from './pairs';
import { exampleOf, passagesOf, type Passage } from './passages';
import { questionsOf, type LiveQuestion } from './questions';
import { fateOf, type FrontendImpact } from './reroutes';
import { policiesOf } from './risks/armor';
import { capacityFindings, healthFindings } from './risks/backends';
import { cacheFindings, newCacheFindings } from './risks/caching';
import { failureFindings, redirectFindings, redirectGapFindings } from './risks/failures';
import { listenerGuardFindings, loggingFindings, serviceGuardFindings } from './risks/guards';
import { headerFindings } from './risks/headers';
import { certificateFindings, listenerFindings } from './risks/listeners';
import { mirrorFindings, mirrorOf } from './risks/mirrors';
import { newWayFindings, type Weakenings } from './risks/new-ways';
import { actionFindings } from './risks/sharing';
import type { Service } from './service';
import { nameRequests, summarise } from './summary';

export type JourneyRisk = {
  kind: RiskKind;
  resource: Link;
  /** What gets worse, for whom, and what to do. */
  message: string;
  /** An example of an affected request, as a URL. */
  example: string;
  quotes?: Link[];
};

export type Comparison = {
  summary: string[];
  risks: JourneyRisk[];
  impact: FrontendImpact[];
  /** What may hide a risk, a sentence or two for each. */
  unchecked: string[];
  changes: FieldChange[];
  questions: LiveQuestion[];
  /** The Cloud Armor policies whose rules decided what was found, because some request's guards change. */
  policies: Link[];
};

export type CompareOptions = Replacements & {
  /** The certificates that the change waits for before it relies on them. */
  awaited?: ReadonlySet<Link>;
  /** The project whose readers see this. The summary and the notes give no values of other projects. */
  readIn?: string;
  /** The summary says that these fields change, and not how. */
  withheld?: FieldAddress[];
  /** The change is live already, so a risk gives no advice on how to avoid it. */
  hasHappened?: boolean;
};

const MOST_SIDE_DOORS_TRIED = 50_000;

/** What a change does to requests: the journeys before against those after. */
export function compareJourneys(
  before: Footprint,
  after: Footprint,
  options: CompareOptions = {},
): Comparison {
  const differing = (side: Footprint, other: Footprint): Resource[] =>
    side.graph.resources.filter((one) => other.graph.at(linkOf(one)) !== one);
  const changes = diffResources(differing(after, before), differing(before, after), {
    surroundings: after.graph.all('addresses'),
  }).map(({ before: is, after: was, ...change }): FieldChange => ({ ...change, before: was, after: is }));
  const reported = after.extrasChangedFrom(before);
  const changed = new Set([
    ...changes.map(({ resource }) => resource),
    ...reported.map(({ link }) => link),
    ...after.unknown.keys(),
    ...(options.successors?.keys() ?? []),
  ]);
  const pairs = pairListeners(before, after, options);
  const touchesAll = [...changed].some((link) => /\/(firewalls|subnetworks)\//.test(link));
  const reached = new Set<Link>();
  const touched = pairs.filter((pair) => {
    const links = [
      pair.before && before.linksFrom(pair.before),
      pair.after && after.linksFrom(pair.after),
    ].flatMap((all) => all ?? []);
    for (const link of links) reached.add(link);
    const isMoved =
      pair.before?.link !== pair.after?.link || !sameJson(pair.before?.address, pair.after?.address);
    return touchesAll || isMoved || links.some((link) => changed.has(link));
  });

  const judge = new Judge(before, after, pairs, options);
  const travelled = touched.map((pair) => ({ pair, ...passagesOf(pair, before, after) }));
  for (const { pair, passages, gaps } of travelled) judge.judge(pair, passages, gaps);
  const passages = travelled.flatMap((one) => one.passages);
  const impact = impactOf(travelled);
  // A value that is not known yet must not be reported as removed.
  const known = withoutFields(changes, after.unknownFields());
  const told = new Set(withoutFields(known, options.withheld ?? []));
  const untold = new Set(known.filter((change) => !told.has(change)).map(({ resource }) => named(resource)));
  return {
    summary: [
      ...summarise({ before, after, pairs: touched, passages, changes: [...told], ...options }),
      ...[...untold].map((name) => `Changes a field of ${name} that holds a sensitive value.`),
    ],
    risks: judge.risks(),
    impact,
    unchecked: [...new Set([...judge.unchecked(), ...outOfView(changes, reached, touched)])],
    changes,
    questions: questionsOf({ before, after, ...options }, touched, passages),
    policies: [...judge.policies],
  };
}

function* outOfView(changes: FieldChange[], reached: Set<Link>, pairs: ListenerPair[]): Generator<string> {
  const edits = changes.filter(({ path }) => path !== '');
  for (const { resource, path } of edits) {
    const { collection } = partsOf(resource);
    if (!reached.has(resource) && !['firewalls', 'subnetworks', 'networks'].includes(collection))
      yield `${Named(resource)} changes, but no forwarding rule that Plumbline read uses it. If another rule does, the effect on its requests was not checked.`;
    else if (collection !== 'securityPolicies' && !fieldAtPathText(collection, path))
      yield `Plumbline does not know the field ${path} of ${named(resource)}, so it cannot say what changing it does.`;
  }
  for (const { resource, path } of changes)
    if (path === '' && partsOf(resource).collection === 'serviceAttachments')
      yield `Who can connect through ${named(resource)}, which is created or deleted, was not checked.`;
  for (const { after } of pairs)
    if (after && isStandIn(after))
      yield `No forwarding rule that Plumbline read uses ${named(after.link)}, so its address, TLS and who can reach it were not checked.`;
}

function impactOf(
  travelled: { pair: ListenerPair; passages: Passage[]; gaps: string[] }[],
): FrontendImpact[] {
  const impacts = travelled.map(({ pair, passages, gaps }) => ({
    frontend: ((pair.after ?? pair.before) as Listener).link,
    route: `${pair.before?.next} ${pair.after?.next}`,
    gaps,
    reroutings: passages.flatMap(({ hosts, path, conditions, before, after }) => {
      const fates = { before: fateOf(before), after: fateOf(after) };
      if (after?.isKnown === false || sameJson(fates.before, fates.after)) return [];
      return {
        hosts,
        path,
        conditions,
        url:
          hosts.length > 0 || (pair.after ?? pair.before)?.address.ip
            ? exampleOf((after ?? before) as Journey)
            : '',
        ...fates,
      };
    }),
  }));
  const moving = impacts.filter(({ reroutings, gaps }) => reroutings.length + gaps.length > 0);
  return [...groupBy(moving, ({ route }) => route).values()].map((alike) => {
    const { reroutings, gaps } = alike.find((one) => one.reroutings[0]?.url.startsWith('https:')) ?? alike[0];
    return { frontends: [...new Set(alike.map(({ frontend }) => frontend))], reroutings, gaps };
  });
}

const servicesOf = (...journeys: Journey[]): Service[] =>
  journeys.flatMap(({ shares }) => shares.map(({ service }) => service));

type Sighting = { passage?: Passage; percent?: number; example: string };

/** Gathers the findings of every class of request, and joins those with one cause. */
class Judge {
  readonly policies = new Set<Link>();
  private readonly harms = new Map<string, { harm: Harm; sightings: Sighting[] }>();
  private readonly notes = new Set<string>();
  private readonly known = new Map<string, Finding[]>();
  private readonly ids = new Map<object, number>();
  private readonly classCounts = new Map<ListenerPair, number>();
  private readonly budget = { left: MOST_SIDE_DOORS_TRIED };

  constructor(
    private readonly before: Footprint,
    private readonly after: Footprint,
    private readonly pairs: ListenerPair[],
    private readonly options: CompareOptions,
  ) {}

  judge(pair: ListenerPair, passages: Passage[], gaps: string[]): void {
    const sides = { before: this.before, after: this.after, pairs: this.pairs };
    this.classCounts.set(pair, passages.length);
    for (const gap of gaps) this.notes.add(gap);
    const isAwaited = (link: string): boolean => this.options.awaited?.has(link) ?? false;
    for (const finding of [
      ...listenerFindings(pair, passages, sides),
      ...certificateFindings(pair, sides, isAwaited),
    ]) {
      if (typeof finding === 'string') {
        this.notes.add(finding);
        continue;
      }
      const { kind, port, host } = finding;
      const [{ before, after }] = passages;
      const journey =
        (kind === 'traffic-stops' || kind === 'address-changes' ? before : after) ??
        ((before ?? after) as Journey);
      this.add(finding, {
        example: exampleOf(host ? { ...journey, request: { ...journey.request, host } } : journey, port),
      });
    }
    for (const passage of passages) this.judgePassage(passage);
  }

  private judgePassage(passage: Passage): void {
    const { before: was, after: is } = passage;
    if (!is) return;
    const add = (findings: Iterable<Finding>, percent?: number): void => {
      for (const finding of findings) this.add(finding, { passage, percent, example: exampleOf(is) });
    };
    if (!is.isKnown && (was?.isKnown !== false || was.listener.next !== is.listener.next))
      add([`Where ${nameRequests(passage)} goes could not be read, so those requests were not compared.`]);
    for (const { service } of is.shares)
      if (!service.resource && !was?.shares.some((share) => share.service.link === service.link))
        add([
          `${Named(service.link)} could not be read, so its guards, backends and logging were not compared.`,
        ]);
    add(actionFindings(was, is));
    add(this.mirrorFindings(was, is));
    const around = {
      before: this.before,
      after: this.after,
      weakenings: this.weakenings,
      budget: this.budget,
    };
    if (was && is.isKnown) this.judgeChange(was, is, add);
    for (const { service, percent } of is.shares)
      add(this.about([service], newCacheFindings(was, { journey: is, service }, around)), percent);
    for (const [finding, journey] of newWayFindings(passage, around))
      if (!isHarm(finding) || !this.isReported(finding, passage))
        this.add(finding, { passage, example: exampleOf(journey) });
  }

  private judgeChange(
    was: Journey,
    is: Journey,
    add: (findings: Iterable<Finding>, percent?: number) => void,
  ): void {
    const { before, after } = this;
    add(failureFindings(was, is, before, after));
    add(redirectFindings(was, is, before, after));
    add(redirectGapFindings(was, is, before, after));
    add(this.about(servicesOf(was, is), headerFindings(was, is, before, after)));
    add(this.listenerWeakenings(was.listener, is.listener));
    const [old, next] = [servicesOf(was), servicesOf(is)];
    add(this.capacityFindings(old, next));

    for (const { service: from } of was.shares) {
      if (!from.resource && !next.some(({ link }) => link === from.link))
        add([
          `${Named(from.link)} could not be read, so Plumbline did not check what protection or capacity the moved requests lose.`,
        ]);
      const worse = ({ service }: Share, journey: Journey): Finding[] => [
        ...this.serviceWeakenings(from, service),
        ...this.about(
          [from, service],
          [
            ...loggingFindings(from, service),
            ...cacheFindings({ service: from, action: was.action }, { service, action: journey.action }),
          ],
        ),
      ];
      // In a split, a weaker service is a new risk only if more requests get a service that is weaker in that way.
      const shareWith = (topic: string, journey: Journey): number =>
        journey.shares
          .filter((share) => worse(share, journey).some((one) => isHarm(one) && one.topic === topic))
          .reduce((sum, { percent }) => sum + percent, 0);
      for (const share of is.shares) {
        const to = share.service;
        const isSame = to.link === from.link;
        const grows = (one: Finding): boolean =>
          isSame || !isHarm(one) || shareWith(one.topic, is) > shareWith(one.topic, was) + 1e-6;
        const stays = was.shares.some(
          ({ service, percent }) => service.link === to.link && percent >= share.percent,
        );
        if (stays && !isSame) continue;
        add(worse(share, is).filter(grows), share.percent);
        if (isSame && next.length > 1) add(this.capacityFindings([from], [to]), share.percent);
        const served = (): Iterable<Finding> =>
          this.about(
            [from, to],
            healthFindings(
              { footprint: before, listener: was.listener, service: from },
              { footprint: after, listener: is.listener, service: to },
            ),
          );
        if (from.resource && to.resource)
          add(this.once('health', [was.listener, is.listener, from, to], served), share.percent);
      }
    }
  }

  private mirrorFindings(was: Journey | undefined, is: Journey): Iterable<Finding> {
    const [earlier, mirror] = [mirrorOf(was, this.before), mirrorOf(is, this.after)];
    if (!mirror) return [];
    const findings = [
      ...mirrorFindings(is, [earlier, mirror], (one, other) => this.serviceWeakenings(one, other)),
    ];
    // The URL map itself says which project it is, so that much is no secret.
    return findings.flatMap((one) =>
      isHarm(one) && one.topic === 'mirror' ? one : [...this.about([...servicesOf(is), mirror], [one])],
    );
  }

  private readonly weakenings: Weakenings = (was, is) => [
    ...this.listenerWeakenings(was.journey.listener, is.journey.listener),
    ...this.serviceWeakenings(was.service, is.service),
  ];

  private listenerWeakenings(was: Listener, is: Listener): Finding[] {
    const isUnknown = (key: string): boolean =>
      is.proxy !== undefined && this.after.isUnknown(linkOf(is.proxy), key);
    return this.once('listener', [was, is], () => listenerGuardFindings(was, is, isUnknown));
  }

  private serviceWeakenings(was: Service, is: Service): Finding[] {
    return this.once('guards', [was, is], () => {
      const [old, next] = [was, is].map((service) => policiesOf(service).map(({ link }) => link));
      const isNewlyCached = is.cache && !was.cache;
      if (isNewlyCached || !sameJson(old, next))
        for (const link of [...old, ...next]) this.policies.add(link);
      return this.about([was, is], serviceGuardFindings(was, is));
    });
  }

  private capacityFindings(old: Service[], next: Service[]): Finding[] {
    return this.once('capacity', [...old, this.before, ...next], () =>
      this.about([...old, ...next], capacityFindings(old, next)),
    );
  }

  /** A comparison reveals both services' settings. A harm lists those of other projects, so that it can be hidden. */
  private about(services: Service[], findings: Iterable<Finding>): Iterable<Finding> {
    const { readIn } = this.options;
    const foreign = services.filter(({ link }) => readIn && !link.startsWith(`projects/${readIn}/`));
    if (foreign.length === 0) return findings;
    const quotes = [...new Set(foreign.map(({ link }) => link))];
    return [...findings].map((finding) =>
      isHarm(finding)
        ? { ...finding, quotes }
        : `Some settings of ${some(quotes.map(named))}, in another project, could not be compared.`,
    );
  }

  /** Thousands of classes share a few listeners and services, so each question is asked once. */
  private once(question: string, subjects: object[], find: () => Iterable<Finding>): Finding[] {
    for (const subject of subjects) if (!this.ids.has(subject)) this.ids.set(subject, this.ids.size);
    const key = `${question} ${subjects.map((subject) => this.ids.get(subject))}`;
    const findings = this.known.get(key) ?? [...find()];
    this.known.set(key, findings);
    return findings;
  }

  private isReported({ kind, topic, resource }: Harm, passage: Passage): boolean {
    return [...this.harms.values()].some(
      ({ harm, sightings }) =>
        harm.kind === kind &&
        harm.topic === topic &&
        harm.resource === resource &&
        sightings.at(-1)?.passage === passage,
    );
  }

  private add(finding: Finding, sighting: Sighting): void {
    if (!isHarm(finding)) return void this.notes.add(finding);
    const key = canonicalJson([finding.kind, finding.resource, finding.cause]);
    if (!this.harms.get(key)?.sightings.push(sighting))
      this.harms.set(key, { harm: finding, sightings: [sighting] });
  }

  risks(): JourneyRisk[] {
    return [...this.harms.values()]
      .map(({ harm: { kind, resource, cause, fix, quotes }, sightings }) => {
        const sorted = sightings.toSorted(
          (a, b) => Number(b.example.startsWith('https:')) - Number(a.example.startsWith('https:')),
        );
        const who = this.describeAffected(sorted);
        return {
          kind,
          resource,
          message: [cause, who && `This affects ${who}.`, !this.options.hasHappened && fix]
            .filter(Boolean)
            .join(' '),
          example: sorted[0].example,
          ...(quotes && { quotes }),
        };
      })
      .sort((a, b) => RISK_KINDS.indexOf(a.kind) - RISK_KINDS.indexOf(b.kind));
  }

  private describeAffected(sightings: Sighting[]): string {
    const byPair = groupBy(sightings, ({ passage }) => passage?.pair);
    return some(
      [...byPair].flatMap(([pair, seen]) => {
        const isAll = new Set(seen.map(({ passage }) => passage)).size === this.classCounts.get(pair);
        if (isAll && seen.every(({ percent = 100 }) => percent === 100))
          return `all traffic to ${named((pair.after as Listener).link)}`;
        return seen.map(
          ({ passage, percent = 100 }) =>
            `${percent < 100 ? `${percentText(percent)} of ` : ''}${nameRequests(passage as Passage)}`,
        );
      }),
    );
  }

  unchecked(): string[] {
    const rest =
      this.budget.left < 0 ? ['There are too many rules to check every new route to a protected path.'] : [];
    return [...this.notes, ...rest];
  }
}
