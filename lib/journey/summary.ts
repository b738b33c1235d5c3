import type { FieldChange } from '@/lib/diff/diff';
import { groupBy } from '@/lib/model/group-by';
import { sameJson } from '@/lib/model/json';
import { lastSegment, partsOf, regionOf, type Link } from '@/lib/model/link';
import type { Resource } from '@/lib/model/resource';
import { capitalised, countOf } from '@/lib/model/words';
import { formatUrl } from '@/lib/routing/request';
import { describeFields } from './field-summary';
import { named, percentText, some } from './finding';
import type { Footprint } from './footprint';
import { hostsOf, type Journey } from './journey';
import { isStandIn, type Listener } from './listener';
import type { ListenerPair, Replacements } from './pairs';
import type { Passage } from './passages';
import { describeQualifiers, describeRequests, fateOf } from './reroutes';
import { placeOf, placesLost } from './risks/backends';
import { describeAddress, describePorts } from './risks/listeners';
import { servingBackends, type Backend, type Service } from './service';

type Happenings = Replacements & {
  before: Footprint;
  after: Footprint;
  pairs: ListenerPair[];
  passages: Passage[];
  changes: FieldChange[];
  readIn?: string;
};

const MOST_MOVES = 8;

/** A class of requests in a sentence: "shop.example.com/api/* with header x-canary: 1". */
export function nameRequests(passage: Passage): string {
  const { hosts, path, conditions, pair } = passage;
  if (hosts.length === 0) return `traffic to ${lastSegment(((pair.after ?? pair.before) as Listener).link)}`;
  const narrowed = describeQualifiers({ hosts: [], path, conditions });
  if (hosts[0] === '*') return [path === '/*' ? 'the default route' : path, ...narrowed].join(' ');
  const others =
    hosts.length > 1
      ? [`(and ${hosts.includes('*') ? 'other hosts' : countOf(hosts.length - 1, 'more host')})`]
      : [];
  return [describeRequests(passage), ...narrowed, ...others].join(' ');
}

/** What happens, in an engineer's words: first to the traffic, and then to the settings. */
export function summarise(happenings: Happenings): string[] {
  const { before, after, pairs, passages, changes, readIn } = happenings;
  const isOpen = (link: Link): boolean => !readIn || link.startsWith(`projects/${readIn}/`);
  const moves = [...new Set(passages.flatMap((passage) => describeMove(passage, isOpen)))];
  const edits = groupBy(
    changes.filter(({ path }) => path !== ''),
    ({ resource }) => resource,
  );
  const rerouted = new Set(
    passages
      .filter((one) => !sameJson(fateOf(one.before), fateOf(one.after)))
      .map((one) => one.after?.route?.resource),
  );
  return [
    ...new Set([
      ...pairs.flatMap(describeListener),
      ...moves.slice(0, MOST_MOVES),
      ...(moves.length > MOST_MOVES ? [`${countOf(moves.length - MOST_MOVES, 'more route')} change.`] : []),
      ...[...edits].flatMap(([link, fields]) => {
        if (!isOpen(link)) return `Changes ${named(link)} in project ${partsOf(link).project}.`;
        if (link.includes('/urlMaps/'))
          return describeMap(link, fields, rerouted.has(link), describeHosts(link, happenings));
        const traffic = /\/(backendServices|targetPools)\//.test(link)
          ? describeBackends(before.service(link), after.service(link))
          : [];
        const told =
          traffic.length > 0 ? /^(backends|instances)(\[[^\]]*\](\.capacityScaler)?)?$/ : undefined;
        return [
          ...traffic,
          ...describeFields(
            link,
            fields.filter(({ path }) => !told?.test(path)),
          ),
        ];
      }),
      ...after.extrasChangedFrom(before).map(({ link, what }) => `Changes the ${what} of ${named(link)}.`),
      ...describeResources(happenings),
    ]),
  ];
}

function describeListener({ before: was, after: is }: ListenerPair): string[] {
  const one = (was ?? is) as Listener;
  if ((was && is) || isStandIn(one)) return [];
  return [
    `${is ? 'Starts' : 'Stops'} listening for ${one.speaks?.toUpperCase() ?? one.protocol} on ${describeAddress(one)}, ${describePorts(one.ports)}.`,
  ];
}

function describeMove(passage: Passage, isOpen: (link: Link) => boolean): string[] {
  const { before: was, after: is } = passage;
  if (!was || !is?.isKnown || sameJson(fateOf(was), fateOf(is))) return [];
  const requests = nameRequests(passage);
  // A host keeps its case.
  const subject = /^(the|traffic) /.test(requests) ? capitalised(requests) : requests;
  if (is.route?.redirect)
    return [`${subject} is redirected: ${formatUrl(is.request)} → ${is.route.redirect.url}`];
  const percentAt = ({ shares }: Journey, link: Link): number =>
    shares.find(({ service }) => service.link === link)?.percent ?? 0;
  const losers = was.shares
    .filter(({ service, percent }) => percentAt(is, service.link) < percent)
    .map(({ service }) => service);
  const from = losers.length > 0 ? some(losers.map(({ link }) => lastSegment(link))) : 'a redirect';
  const comparable = losers.filter(({ link }) => isOpen(link));
  const gains = is.shares.flatMap(({ service, percent }) => {
    const gain = percent - percentAt(was, service.link);
    if (gain < 1e-6) return [];
    const total = gain < percent ? ` It then takes ${percentText(percent)}.` : '';
    return `${gain < 100 ? `${percentText(gain)} of ${requests}` : subject} moves from ${from} to ${lastSegment(service.link)}${isOpen(service.link) ? whichLacks(service, comparable) : ''}.${total}`;
  });
  const rewrite = is.route?.rewrite;
  if (sameJson(was.route?.rewrite, rewrite)) return gains;
  return [
    ...gains,
    `${subject} is ${rewrite ? `rewritten: ${formatUrl(is.request)} → ${rewrite.url}` : 'no longer rewritten.'}`,
  ];
}

function whichLacks(service: Service, others: Service[]): string {
  if (!service.resource || service.unknown.size > 0) return '';
  const lacking = [
    ...(!service.isBucket && !service.policy && others.some(({ policy }) => policy)
      ? ['no Cloud Armor policy']
      : []),
    ...(!service.iap && others.some(({ iap }) => iap) ? ['no IAP'] : []),
    ...(servingBackends(service).length === 0 ? ['no serving backend'] : []),
  ];
  return lacking.length > 0 ? `, which has ${some(lacking)}` : '';
}

function describeBackends(was: Service, is: Service): string[] {
  if (is.unknown.has('backends')) return [];
  const [old, next] = [servingBackends(was), servingBackends(is)];
  const name = lastSegment(is.link);
  const without = (backends: Backend[], others: Backend[]): Backend[] =>
    backends.filter(({ link }) => !others.some((one) => one.link === link));
  const [gone, come] = [without(old, next), without(next, old)];
  const groups = (backends: Backend[]): string =>
    some(backends.map((one) => `${lastSegment(one.link)} (${placeOf(one)})`));
  const sentences: string[] = [];
  if (gone.length > 0) {
    const verb = without(gone, is.backends).length === 0 ? 'Drains' : 'Removes';
    const lost = placesLost(old, next);
    const regions = [...new Set(next.map(({ scope }) => regionOf(scope) ?? scope))];
    const rest =
      regions.length === 1 && old.some(({ scope }) => regionOf(scope) !== regions[0])
        ? regions
        : [...new Set(next.map(placeOf))];
    const remains =
      next.length === 0
        ? 'No backend is left to serve its traffic.'
        : `${some(rest)} take${rest.length === 1 ? 's' : ''} all its traffic.`;
    sentences.push(`${verb} ${lost.length > 0 ? some(lost) : groups(gone)} from ${name}. ${remains}`);
  }
  if (come.length > 0)
    sentences.push(
      without(come, was.backends).length === 0
        ? `Sends traffic of ${name} to ${groups(come)} again.`
        : `Adds ${groups(come)} to ${name}.`,
    );
  for (const backend of next) {
    const { scaler = backend.scaler } = old.find(({ link }) => link === backend.link) ?? {};
    if (scaler !== backend.scaler)
      sentences.push(
        `Scales ${groups([backend])} in ${name} from ${percentText(100 * scaler)} to ${percentText(100 * backend.scaler)} of its capacity.`,
      );
  }
  return sentences;
}

/** The fields that choose a rule and its destination. What they do is told by the requests that move. */
const ROUTING =
  /^hostRules|\]$|(^|\.)(matchRules|paths|(defaultS|s)ervice|weightedBackendServices|weight|urlRewrite|(defaultU|u)rlRedirect)(\.\w+)?$/;

function describeHosts(link: Link, { before, after }: Happenings): string[] {
  const [was, is] = [before, after].map((side) => side.graph.at(link));
  if (!was || !is || after.isUnknown(link, 'hostRules')) return [];
  const only = (one: Resource, other: Resource): string[] =>
    [...hostsOf(one)].filter((host) => !hostsOf(other).has(host));
  const [come, gone] = [only(is, was), only(was, is)];
  return [
    ...(come.length > 0 ? [`Adds ${some(come)} to ${named(link)}.`] : []),
    ...(gone.length > 0 ? [`Removes ${some(gone)} from ${named(link)}.`] : []),
  ];
}

function describeMap(link: Link, fields: FieldChange[], reroutes: boolean, hosts: string[]): string[] {
  const others = fields.filter(({ path }) => !ROUTING.test(path));
  const isRearranged = !reroutes && others.length < fields.length;
  const rearranging = hosts.join(' ') || `Changes the rules of ${named(link)}.`;
  return [
    ...(isRearranged ? [`${rearranging} Plumbline found no request that is routed differently.`] : []),
    ...describeFields(link, others),
  ];
}

function describeResources({ changes, successors = new Map() }: Happenings): string[] {
  const replaced = new Set([...successors].flat());
  const whole = changes.filter(({ path, resource }) => path === '' && !replaced.has(resource));
  const sentence = (verb: string, side: 'before' | 'after'): string[] => {
    const links = whole.filter((change) => change[side] !== undefined).map(({ resource }) => named(resource));
    return links.length > 0 ? [`${verb} ${some(links, 7)}.`] : [];
  };
  return [
    ...sentence('Creates', 'after'),
    ...[...successors].map(([old, next]) =>
      old === next
        ? `Deletes and recreates ${named(old)}.`
        : `Replaces ${named(old)} with a new one, ${lastSegment(next)}.`,
    ),
    ...sentence('Deletes', 'before'),
  ];
}
