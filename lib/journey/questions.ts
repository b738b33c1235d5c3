import { sameJson } from '@/lib/model/json';
import { partsOf, toLink, type Link } from '@/lib/model/link';
import { linkOf } from '@/lib/model/resource';
import { some } from './finding';
import type { Footprint } from './footprint';
import { hostsOf, type Journey } from './journey';
import type { Listener } from './listener';
import type { ListenerPair } from './pairs';
import { exampleOf, type Passage } from './passages';
import { passesLike, usesOf } from './risks/backends';
import { servingBackends, type Backend, type Service } from './service';
import { nameRequests } from './summary';
import { certificatesFor, type Tls } from './tls';

/** Whether the backends that a change relies on are healthy. */
export type BackendsQuestion = {
  about: 'backends';
  resource: Link;
  /** It loses capacity. Otherwise it gets requests that it did not get. */
  shrinks: boolean;
  /** Some of those requests are served today. */
  takesOver: boolean;
  requests: string;
  example: string;
  noun: 'instance' | 'endpoint';
  /** Those that serve after the change. Empty where the service has no health check. */
  groups: Group[];
};

export type Group = {
  link: Link;
  /** A service through which Google sends it the same probe today. */
  probedBy?: Link;
  /** Google may report nothing although it has endpoints: that service is unused, or the group is outside Google Cloud. */
  mayBeSilent: boolean;
  isOutside: boolean;
  /** Google still counts the endpoints that the change removes. */
  losesEndpoints?: boolean;
};

/** Whether one of the certificates that cover some hosts is ready. */
export type CertificateQuestion = {
  about: 'certificates';
  /** The proxy. */
  resource: Link;
  hosts: string[];
  certificates: Link[];
  /** The comparison has reported the gap, or the change waits for the certificate or brings another. */
  isSeenTo: boolean;
};

/** What only Google can tell about a change, and only for now. It is plain JSON. */
export type LiveQuestion = BackendsQuestion | CertificateQuestion;

type Sides = { before: Footprint; after: Footprint; awaited?: ReadonlySet<Link> };

export const questionsOf = (sides: Sides, pairs: ListenerPair[], passages: Passage[]): LiveQuestion[] => [
  ...backendsQuestions(sides, passages),
  ...new Map(
    pairs
      .flatMap((pair) => certificateQuestions(sides, pair))
      .map((one) => [`${one.resource} ${one.hosts}`, one]),
  ).values(),
];

function hasShrunk(was: Service, is: Service): boolean {
  const next = new Map(servingBackends(is).map((backend) => [backend.link, backend]));
  return servingBackends(was).some(({ link, scaler, limits, endpoints = [] }) => {
    const now = next.get(link);
    return (
      !now ||
      now.scaler < scaler ||
      Object.entries(now.limits ?? {}).some(([unit, value]) => value < (limits?.[unit] ?? value)) ||
      (now.endpoints?.length ?? Infinity) < endpoints.length
    );
  });
}

function backendsQuestions({ before }: Sides, passages: Passage[]): BackendsQuestion[] {
  const shrunk = new Map<Service, boolean>();
  const relied = new Map<Service, Passage[]>();
  for (const passage of passages)
    for (const { service, percent } of passage.after?.shares ?? []) {
      if (service.isBucket || service.unknown.has('backends') || servingBackends(service).length === 0)
        continue;
      // A new frontend with a new service affects no existing traffic.
      if (!passage.before && !before.graph.at(service.link)) continue;
      if (!shrunk.has(service)) shrunk.set(service, hasShrunk(before.service(service.link), service));
      const earlier = passage.before?.shares.find((share) => share.service.link === service.link);
      if (shrunk.get(service) || percent > (earlier?.percent ?? 0) + 1e-6)
        if (!relied.get(service)?.push(passage)) relied.set(service, [passage]);
    }
  return [...relied].map(([service, classes]) => {
    const backends = servingBackends(service);
    const isProbed =
      Array.isArray(service.resource?.healthChecks) && service.resource.healthChecks.length > 0;
    return {
      about: 'backends',
      resource: service.link,
      shrinks: shrunk.get(service) === true,
      takesOver: classes.some((passage) => passage.before),
      requests: some(classes.map(nameRequests)),
      example: exampleOf(classes[0].after as Journey),
      noun: backends.every(({ kind }) => kind?.startsWith('instance')) ? 'instance' : 'endpoint',
      groups: isProbed ? backends.map((backend) => groupOf(backend, service, before)) : [],
    };
  });
}

function groupOf({ link, kind, probe, endpoints }: Backend, service: Service, before: Footprint): Group {
  const own = before.service(service.link);
  const isAlike = (other: Service): boolean => {
    const earlier = other.backends.find((backend) => backend.link === link);
    if (!earlier || partsOf(other.link).project !== partsOf(service.link).project) return false;
    return probe && earlier.probe
      ? passesLike(probe, earlier.probe)
      : sameJson(other.resource?.healthChecks, service.resource?.healthChecks);
  };
  const uses = usesOf(before);
  const isUsed = own.backends.some((one) => uses.get(one.link)?.some((use) => use.service.link === own.link));
  const used = [...(isUsed ? [own] : []), ...(uses.get(link) ?? []).map((use) => use.service)].find(isAlike);
  const isOutside = kind === 'hybrid' || kind === 'regionalInternet' || kind === 'globalInternet';
  const probedBy = (used ?? [own].find(isAlike))?.link;
  const next = new Set(endpoints);
  const had = (used ?? own).backends.find((backend) => backend.link === link)?.endpoints;
  const losesEndpoints = endpoints && had?.some((endpoint) => !next.has(endpoint));
  return {
    link,
    ...(probedBy && { probedBy }),
    mayBeSilent: !used || isOutside,
    isOutside,
    ...(losesEndpoints && { losesEndpoints }),
  };
}

const MOST_HOSTS_NAMED = 20;

function certificateQuestions(
  { before, after, awaited }: Sides,
  { before: was, after: is }: ListenerPair,
): CertificateQuestion[] {
  if (!is?.tls || !is.proxy) return [];
  const { tls } = is;
  const servedBy = (footprint: Footprint, listener: Listener | undefined): string[] => {
    const map = listener?.tls && footprint.mapOf(listener);
    const certified = listener?.tls?.certificates.flatMap(({ hosts = [] }) => hosts) ?? [];
    return [...(map ? hostsOf(map) : []), ...certified].map((host) => host.replace(/:\d+$/, ''));
  };
  const asIfReady = (one: Tls): Tls => ({
    ...one,
    certificates: one.certificates.map((certificate) => ({ ...certificate, pending: [] })),
  });
  const [old, next] = [was?.tls && asIfReady(was.tls), asIfReady(tls)];
  const covering = (one: Tls, host: string): Link[] =>
    [...new Set(certificatesFor(one, host).flatMap(({ link }) => toLink(link) ?? []))].sort();
  const served = new Set(servedBy(before, was));
  const questions = new Map<string, CertificateQuestion>();
  for (const host of new Set(servedBy(after, is))) {
    const all = covering(next, host);
    if (old && served.has(host) && sameJson(covering(old, host), all)) continue;
    const certificates = all.filter((link) => before.graph.at(link));
    if (certificates.length === 0) continue;
    const isSeenTo =
      certificates.length < all.length ||
      all.some((link) => awaited?.has(link)) ||
      certificatesFor(tls, host).length === 0;
    const key = `${certificates} ${isSeenTo}`;
    const question = questions.get(key) ?? {
      about: 'certificates',
      resource: linkOf(is.proxy),
      hosts: [],
      certificates,
      isSeenTo,
    };
    if (question.hosts.length < MOST_HOSTS_NAMED) question.hosts.push(host);
    questions.set(key, question);
  }
  return [...questions.values()];
}
