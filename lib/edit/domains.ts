import { graphOf } from '@/lib/catalog/graph/document-graph';
import { ResourceGraph } from '@/lib/catalog/graph/graph';
import { referencesOf } from '@/lib/catalog/graph/references';
import {
  hostNameOf,
  hostsOfCertificate,
  leafOf,
  nameCovers,
} from '@/lib/catalog/rules/frontend/certificate-facts';
import { FORMATS } from '@/lib/catalog/syntax';
import { hostsOf } from '@/lib/journey/journey';
import { candidatesFor, certificatesOfMap, tlsOf, type Certificate } from '@/lib/journey/tls';
import { withoutResource, withResource, type LoadBalancerDocument } from '@/lib/model/document';
import { asObject, asObjects, asString, asStrings } from '@/lib/model/json';
import {
  certificateManagerLink,
  lastSegment,
  parentOf,
  parseLink,
  toLink,
  type Link,
} from '@/lib/model/link';
import { collectionOf, describeLink, identityOf, linkOf, nameOf, type Resource } from '@/lib/model/resource';
import { addRoute, followedBy, removeRoute, without } from './add-route';
import { removeResource } from './edit-resource';
import { isRedirectMap } from './frontends';
import {
  addCertificate,
  addManagerCertificate,
  nameForDomain,
  takesManagedCertificates,
  type Added,
  type CertificateSource,
} from './parts';
import { freeLink, newResource, resourcesIn, type Site } from './site';

export interface NewDomains {
  domains: string[];
  /** Left out, Google issues the certificate. */
  upload?: { certificate: string; privateKey: string };
  /** Where requests go: to a path matcher of the URL map, or to a service. With neither, where they would go now. */
  pathMatcher?: string;
  service?: string;
}

/** `notes` say what was left alone, and why. */
export type Edited = { document: LoadBalancerDocument; notes: string[] } | { error: string };

/** The user's mistake, thrown from deep inside an edit. */
class Unfit extends Error {}

function orError<Result>(edit: () => Result): Result | { error: string } {
  try {
    return edit();
  } catch (error) {
    if (error instanceof Unfit) return { error: error.message };
    throw error;
  }
}

const tlsProxiesOf = (document: LoadBalancerDocument): Resource[] =>
  resourcesIn(document, 'targetHttpsProxies', 'targetSslProxies');

const mapsOf = (document: LoadBalancerDocument): Link[] => [
  ...new Set([
    ...(document.subject === 'certificate-map' ? resourcesIn(document, 'certificateMaps').map(linkOf) : []),
    ...tlsProxiesOf(document).flatMap(
      (proxy) => toLink(asString(proxy.certificateMap) ?? '', identityOf(proxy).project) ?? [],
    ),
  ]),
];

/** Whether a domain can be added: something in the document ends TLS, or it is a certificate map's. */
export const takesDomains = (document: LoadBalancerDocument): boolean =>
  mapsOf(document).length + tlsProxiesOf(document).length > 0;

/** The URL maps that route what arrives over HTTPS. */
export function routingMapsOf(document: LoadBalancerDocument): Resource[] {
  const used = new Set(
    tlsProxiesOf(document)
      .flatMap(referencesOf)
      .map(({ link }) => link),
  );
  const maps = resourcesIn(document, 'urlMaps').filter((map) => used.has(linkOf(map)));
  return maps.filter((map) => !isRedirectMap(map));
}

const owns = (document: LoadBalancerDocument, link: Link): boolean =>
  document.resources.some((one) => linkOf(one) === link);

const hostOf = (entry: Resource): string => hostNameOf(asString(entry.hostname) ?? '');

/** Adds all that serves some domains: their host rule, and a certificate wherever none covers them. An upload replaces. */
export function addDomains(start: LoadBalancerDocument, site: Site, wanted: NewDomains): Edited {
  return orError(() => {
    const domains = [...new Set(wanted.domains.map(hostNameOf))];
    if (domains.length === 0) throw new Unfit('Give a domain, such as www.example.com.');
    const stranger = domains.find(
      (domain) => !FORMATS.domain.test(domain) || !/\.[a-z][^.]*$/.test(domain.replace('*.', '')),
    );
    if (stranger !== undefined)
      throw new Unfit(
        `“${stranger.slice(0, 80)}” is not a domain. Give one such as www.example.com or *.example.com, in ASCII.`,
      );
    const covered = withCertificates(start, site, domains, wanted.upload);
    const document = routingMapsOf(start).reduce(
      (next, map) => withResource(next, withHosts(map, domains, wanted)),
      covered,
    );
    if (document.resources.every((one) => start.resources.includes(one)))
      throw new Unfit(
        `${domains.join(', ')} ${domains.length > 1 ? 'are' : 'is'} served already. To replace a certificate, upload one.`,
      );
    const notes =
      covered === start
        ? [`A certificate covers ${domains.join(', ')} already, so no new one is created.`]
        : [];
    return { document, notes };
  });
}

/** Whether certificates reach its clients only through maps. */
export const servesFromMaps = (document: LoadBalancerDocument): boolean =>
  mapsOf(document).length > 0 && tlsProxiesOf(document).every(({ certificateMap }) => certificateMap);

/** A new certificate, with an entry for each of its hosts in each map that the document serves from. */
export function addCertificateToMaps(
  start: LoadBalancerDocument,
  site: Site,
  from: CertificateSource,
): Added | { error: string } {
  return orError(() => {
    const hosts = 'domains' in from ? from.domains.map(hostNameOf) : hostsIn(from.certificate);
    const { link, ...added } = addManagerCertificate(start, site, from);
    let { document } = added;
    for (const map of mapsOf(start))
      for (const host of hosts) document = withEntry(document, site, map, host, link);
    return { document: withoutUnused(start, document), link };
  });
}

function hostsIn(certificate: string): string[] {
  const leaf = leafOf({ kind: '', selfLink: '', certificate });
  if (!leaf)
    throw new Unfit('The certificate cannot be read. Paste the whole file, from -----BEGIN to -----END.');
  if (leaf.hosts.length === 0)
    throw new Unfit('The certificate has no subject alternative name, so clients accept it for no host.');
  return leaf.hosts.map(hostNameOf);
}

function withCertificates(
  start: LoadBalancerDocument,
  site: Site,
  domains: string[],
  upload: NewDomains['upload'],
): LoadBalancerDocument {
  if (!takesDomains(start))
    throw new Unfit('This load balancer has no HTTPS or SSL frontend. Add one in the editor first.');
  const names = upload && hostsIn(upload.certificate);
  const uncovered = names && domains.find((domain) => !names.some((name) => nameCovers(name, domain)));
  if (uncovered)
    throw new Unfit(
      `The certificate is for ${names.slice(0, 5).join(', ')}, and does not cover ${uncovered}.`,
    );
  // What is live comes first, since only that has a state and an expiry.
  const graph = new ResourceGraph([...(site.surroundings ?? []), ...start.resources]);
  const lacking = (tls: Parameters<typeof candidatesFor>[0]): string[] =>
    domains.filter(
      (domain) =>
        upload ||
        !candidatesFor(tls, domain).some(
          ({ hosts, pending, hasFailed, expiresAt }) =>
            hosts?.some((name) => nameCovers(name, domain)) &&
            !(hasFailed && pending.length > 0) &&
            !(expiresAt && Date.parse(expiresAt) < Date.now()),
        ),
    );

  let document = start;
  // Several frontends get the same certificate.
  const made = new Map<string, Link>();
  const certificateFor = (hosts: string[], make: typeof addCertificate): Link => {
    const key = `${make === addCertificate} ${upload ? '' : hosts}`;
    if (!made.has(key)) {
      const added = make(document, { ...site, name: nameForDomain(hosts[0]) }, upload ?? { domains: hosts });
      document = added.document;
      made.set(key, added.link);
    }
    return made.get(key) as Link;
  };

  for (const map of mapsOf(start)) {
    if (!graph.at(map))
      throw new Unfit(
        `The ${describeLink(map)} could not be read, so Plumbline cannot add to it. Its account needs roles/certificatemanager.editor, and the map must exist.`,
      );
    const certificates = certificatesOfMap(map, graph);
    // One for each domain, so that a DNS record that is missing holds up no other.
    for (const domain of lacking({ certificates })) {
      const certificate = certificateFor([domain], addManagerCertificate);
      document = withEntry(document, site, map, domain, certificate);
      if (names) document = withSuccessor(document, certificates, domain, { link: certificate, names });
    }
  }
  for (const proxy of tlsProxiesOf(start).filter(({ certificateMap }) => !certificateMap)) {
    const hosts = lacking(tlsOf(proxy, graph));
    if (hosts.length === 0) continue;
    if (!upload) demandIssuable(proxy, site, hosts);
    const link = certificateFor(hosts, addCertificate);
    const covered = names ?? hosts;
    const isReplaced = (reference: string): boolean => {
      const old = graph.get(reference, proxy);
      return (
        (old && hostsOfCertificate(old)?.every((host) => covered.some((name) => nameCovers(name, host)))) ??
        false
      );
    };
    const listed = asStrings(proxy.sslCertificates);
    // The first is shown to clients that name no host, so a successor takes the same place.
    const swapped = listed.map((reference) =>
      isReplaced(reference) ? certificateManagerLink(link) : reference,
    );
    document = withResource(document, {
      ...proxy,
      sslCertificates: [...new Set([...swapped, certificateManagerLink(link)])],
    });
  }
  return withoutUnused(start, document);
}

function demandIssuable(proxy: Resource, site: Site, hosts: string[]): void {
  const wildcard = hosts.find((host) => host.startsWith('*'));
  if (takesManagedCertificates(site.type) && wildcard)
    throw new Unfit(
      `Google issues a certificate for ${wildcard} only through a certificate map, and ${describeLink(linkOf(proxy))} has none. Attach a map first, or upload a certificate.`,
    );
  if (
    !takesManagedCertificates(site.type) &&
    asStrings(proxy.sslCertificates).some((link) => !parseLink(link)?.api)
  )
    throw new Unfit(
      `The ${describeLink(linkOf(proxy))} has uploaded Compute certificates, and a Google-managed certificate cannot be added beside them. Upload a certificate.`,
    );
}

function withEntry(
  document: LoadBalancerDocument,
  site: Site,
  map: Link,
  hostname: string,
  certificate: Link,
): LoadBalancerDocument {
  const existing = graphOf(document, site.surroundings)
    .entriesOf(map)
    .find((entry) => hostOf(entry) === hostname);
  if (existing && !owns(document, linkOf(existing)))
    throw new Unfit(
      `The ${describeLink(map)} has the entry ${nameOf(existing)} for ${hostname}, which is not part of ${document.name}. Open the map’s page to see where to replace its certificate.`,
    );
  if (existing) return withResource(document, { ...existing, certificates: [certificate] });
  const link = freeLink(
    document,
    { ...site, name: nameForDomain(hostname) },
    'certificateMapEntries',
    '',
    'global',
    lastSegment(map),
  );
  return withResource(document, newResource(link, { hostname, certificates: [certificate] }));
}

/** An uploaded certificate often serves several entries. Its successor takes over each own one that it covers. */
function withSuccessor(
  document: LoadBalancerDocument,
  certificates: Certificate[],
  domain: string,
  successor: { link: Link; names: string[] },
): LoadBalancerDocument {
  const replaced = candidatesFor({ certificates }, domain)
    .filter(({ isManaged, hosts }) => !isManaged && hosts?.some((name) => nameCovers(name, domain)))
    .map(({ link }) => link);
  const isCovered = (host: string): boolean => successor.names.some((name) => nameCovers(name, host));
  return certificates
    .filter(({ link, hosts = [] }) => replaced.includes(link) && hosts.length > 0 && hosts.every(isCovered))
    .reduce((next, { link: old, entry }) => {
      const own = next.resources.find((one) => linkOf(one) === entry?.link);
      if (!own) return next;
      const swapped = referencesOf(own)
        .filter(({ path }) => path[0] === 'certificates')
        .map(({ link }) => (link === old ? successor.link : link));
      return withResource(next, { ...own, certificates: [...new Set(swapped)] });
    }, document);
}

/** Drops the certificates and authorizations that an edit has left with no user. The plan keeps what others use. */
function withoutUnused(before: LoadBalancerDocument, after: LoadBalancerDocument): LoadBalancerDocument {
  const usedIn = ({ resources }: LoadBalancerDocument): Set<Link> =>
    new Set(resources.flatMap(referencesOf).map(({ link }) => link));
  const [was, is] = [usedIn(before), usedIn(after)];
  const idle = resourcesIn(after, 'sslCertificates', 'certificates', 'dnsAuthorizations')
    .map(linkOf)
    .filter((link) => was.has(link) && !is.has(link));
  return idle.length === 0 ? after : withoutUnused(before, idle.reduce(withoutResource, after));
}

function withHosts(map: Resource, domains: string[], { pathMatcher, service }: NewDomains): Resource {
  const named = domains.find((domain) => hostsOf(map).has(domain));
  if (named && (pathMatcher || service))
    throw new Unfit(`${named} has a host rule already. Change where it goes in the editor.`);
  if (pathMatcher && !asObjects(map.pathMatchers).some(({ name }) => name === pathMatcher))
    throw new Unfit(`The ${describeLink(linkOf(map))} has no path matcher “${pathMatcher}”.`);
  const hosts = domains.filter((domain) => !hostsOf(map).has(domain));
  if (hosts.length === 0) return map;
  const now = pathMatcher || service ? undefined : followedBy(map, hosts);
  if (now && 'error' in now) throw new Unfit(now.error);
  const matcher = pathMatcher ?? now?.matcher?.name;
  if (matcher) return { ...map, hostRules: [...asObjects(map.hostRules), { hosts, pathMatcher: matcher }] };
  const destination = service ?? asString(map.defaultService);
  if (!destination)
    throw new Unfit(`The ${describeLink(linkOf(map))} has no default service. Choose where requests go.`);
  const routed = addRoute(map, {
    hosts,
    paths: [],
    service: destination,
    kind: 'pathRules',
    startEmpty: true,
  });
  if ('error' in routed) throw new Unfit(routed.error);
  return routed.urlMap;
}

/** Takes away a domain's host rule and entry, and the certificate and authorization that only it needs. */
export function removeDomain(start: LoadBalancerDocument, site: Site, given: string): Edited {
  return orError(() => {
    const domain = hostNameOf(given);
    const graph = graphOf(start, site.surroundings);
    const entries = mapsOf(start).flatMap((map) =>
      graph.entriesOf(map).filter((entry) => hostOf(entry) === domain),
    );
    const unrouted = routingMapsOf(start).reduce(
      (next, map) => withResource(next, withoutHost(map, domain)),
      start,
    );
    const unlisted = withoutUnused(start, entries.map(linkOf).reduce(withoutResource, unrouted));
    const document = withoutUnused(
      start,
      resourcesIn(unlisted, 'sslCertificates', 'certificates').reduce(
        (next, one) => withoutName(next, one, domain, graph),
        unlisted,
      ),
    );
    const bare = tlsProxiesOf(document).find(
      (proxy) => !proxy.certificateMap && asStrings(proxy.sslCertificates).length === 0,
    );
    if (bare)
      throw new Unfit(
        `${domain} is the last domain of ${describeLink(linkOf(bare))}, which needs a certificate. Add another domain first.`,
      );

    const notes = entries
      .filter((entry) => !owns(start, linkOf(entry)))
      .map(
        (entry) =>
          `The entry ${nameOf(entry)} stays in ${describeLink(parentOf(identityOf(entry)) as Link)}, because it is not part of ${start.name}. The map’s page says where to remove it.`,
      );
    const isSame =
      document.resources.length === start.resources.length &&
      document.resources.every((one) => start.resources.includes(one));
    if (isSame)
      throw new Unfit(
        notes[0] ?? `${start.name} has no host rule or certificate that is only for ${domain}.`,
      );
    return { document, notes };
  });
}

function withoutHost(map: Resource, domain: string): Resource {
  const rules = asObjects(map.hostRules);
  const index = rules.findIndex(({ hosts }) =>
    asStrings(hosts).some((host) => host.toLowerCase() === domain),
  );
  if (index < 0) return map;
  const isAlone = asStrings(rules[index].hosts).length === 1;
  return isAlone
    ? removeRoute(map, ['hostRules', index])
    : { ...map, hostRules: without(rules, 'hosts', [domain]) };
}

/** Google cannot renew a certificate that names a domain which has left, so one that stays is made again without it. */
function withoutName(
  document: LoadBalancerDocument,
  certificate: Resource,
  domain: string,
  graph: ResourceGraph,
): LoadBalancerDocument {
  const names = hostsOfCertificate(certificate) ?? [];
  const link = linkOf(certificate);
  // A wildcard may still serve other hosts, and so may a certificate in an entry of somebody else's.
  const isInOthersEntry = graph
    .usersOf(link)
    .some(
      (user) =>
        collectionOf(user) === 'certificateMapEntries' &&
        !owns(document, linkOf(user)) &&
        hostOf(user) !== domain,
    );
  const isInOwnEntry = resourcesIn(document, 'certificateMapEntries').some((entry) =>
    referencesOf(entry).some((one) => one.link === link),
  );
  if (!names.includes(domain) || isInOthersEntry || (domain.startsWith('*') && isInOwnEntry)) return document;
  if (names.length === 1) return isInOwnEntry ? document : removeResource(document, link);
  if (!certificate.managed) return document;
  const managed = asObject(certificate.managed);
  const domains = asStrings(managed.domains).filter((name) => hostNameOf(name) !== domain);
  const isNeeded = (reference: string): boolean => {
    const authorized = graph.get(reference, certificate)?.domain;
    return !authorized || domains.some((name) => name.replace(/^\*\./, '') === authorized);
  };
  const kept = managed.dnsAuthorizations && {
    dnsAuthorizations: asStrings(managed.dnsAuthorizations).filter(isNeeded),
  };
  return withResource(document, { ...certificate, managed: { ...managed, domains, ...(kept as object) } });
}
