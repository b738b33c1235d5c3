import { Named, named, some } from '@/lib/journey/finding';
import type { Footprint } from '@/lib/journey/footprint';
import { certificatesByHost, routedHostsOf, warningDaysOf } from '@/lib/journey/host-certificates';
import type { Listener } from '@/lib/journey/listener';
import { exampleOf } from '@/lib/journey/passages';
import type { Certificate, Tls } from '@/lib/journey/tls';
import type { Way } from '@/lib/journey/ways';
import { groupBy } from '@/lib/model/group-by';
import { lastSegment, toLink, type Link } from '@/lib/model/link';
import { linkOf } from '@/lib/model/resource';
import { DAY_MS } from '@/lib/model/time';
import { cisControlOf, type Finding, type FindingSeverity, type Gap } from './checks';
import { familyOf, isPublic, rulesOf } from './reach';

/** A proxy that terminates TLS, and the listeners that use it. One that only redirects still makes the handshake. */
type Terminator = { proxy: Link; tls: Tls; listeners: Listener[] };

type Results = Generator<Finding | Gap>;

function terminatorsOf({ listeners }: Footprint): Terminator[] {
  const ending = listeners.filter((listener) => listener.tls && familyOf(listener) !== 'mesh');
  return [...groupBy(ending, ({ proxy }) => proxy)].map(([proxy, own]) => ({
    proxy: linkOf(proxy),
    tls: own[0].tls!,
    listeners: own,
  }));
}

/** What the CIS control forbids. The CBC ciphers of the MODERN profile have forward secrecy, and it allows them. */
const lacksForwardSecrecy = (cipher: string): boolean => cipher.startsWith('TLS_RSA_');

export function* oldTls(footprint: Footprint): Results {
  for (const { proxy, tls, listeners } of terminatorsOf(footprint)) {
    const about = { check: 'old-tls' as const, resource: proxy, rules: rulesOf(listeners) };
    const isUnknown =
      footprint.isUnknown(proxy, 'sslPolicy') ||
      footprint.isUnknown(tls.policy ?? '', 'profile', 'minTlsVersion', 'customFeatures');
    if (!tls.accepts || isUnknown) {
      yield { ...about, message: `The SSL policy of ${named(proxy)} is not known.` };
      continue;
    }
    const { oldest, weakCiphers } = tls.accepts;
    const ciphers = weakCiphers.filter(lacksForwardSecrecy);
    const accepted = [
      ...(oldest < 1.2 ? [`TLS ${oldest.toFixed(1)}`] : []),
      ...(ciphers.length > 0 ? [`weak ciphers, such as ${ciphers[0]}`] : []),
    ];
    if (accepted.length === 0) continue;
    const cause = tls.policy
      ? `has the SSL policy ${lastSegment(tls.policy)}, which`
      : 'has no SSL policy, so it';
    const severity: FindingSeverity = !listeners.some(isPublic) ? 'low' : oldest < 1.2 ? 'high' : 'medium';
    yield {
      ...about,
      severity,
      message: `${Named(proxy)} ${cause} accepts ${accepted.join(' and ')} (${cisControlOf('old-tls')}).`,
      fix: 'Attach an SSL policy with the MODERN or RESTRICTED profile, and TLS 1.2 as its minimum.',
    };
  }
}

/** Certificate authorities fetch this over HTTP, on purpose. */
const isChallenge = ({ journey }: Way): boolean =>
  journey.request.path.startsWith('/.well-known/acme-challenge');

export function* plainHttp(ways: Way[]): Results {
  const plain = ways.filter(
    (way) => way.journey.listener.speaks === 'http' && isPublic(way.journey.listener) && !isChallenge(way),
  );
  for (const [{ link }, [{ journey }]] of groupBy(plain, (way) => way.journey.listener))
    yield {
      check: 'plain-http',
      severity: 'medium',
      resource: link,
      rules: [link],
      message: `${Named(link)} serves the internet without TLS, for example ${exampleOf(journey)}.`,
      fix: 'Serve these requests over HTTPS, and let this frontend only redirect there.',
    };
}

/** Google does not look at the dates when it picks a certificate, so a newer one beside it is no remedy. */
export function* expiringCertificates(footprint: Footprint): Results {
  const uses = new Map<string, { certificate: Certificate; listeners: Set<Listener> }>();
  for (const { tls, listeners } of terminatorsOf(footprint))
    for (const certificate of tls.certificates) {
      const use = uses.get(certificate.link) ?? { certificate, listeners: new Set() };
      for (const listener of listeners) use.listeners.add(listener);
      uses.set(certificate.link, use);
    }
  for (const [link, { certificate, listeners }] of uses) {
    const { expiresAt, isManaged, isUnissued, pending } = certificate;
    const resource = toLink(link) ?? link;
    const about = { check: 'certificate-expiring' as const, resource, rules: rulesOf([...listeners]) };
    if (!expiresAt) {
      if (!certificate.hosts || (!isUnissued && pending.length === 0))
        yield {
          ...about,
          message: `The ${certificate.hosts ? 'expiry' : 'hosts and the expiry'} of ${named(link)} could not be read.`,
        };
      continue;
    }
    const day = expiresAt.slice(0, 10);
    const fix = isManaged
      ? 'Google has not renewed it. Check that each of its domains points here, and that CAA records allow pki.goog and letsencrypt.org.'
      : 'Attach a new certificate, and then detach this one.';
    const from = new Date(Date.parse(expiresAt) - warningDaysOf(certificate) * DAY_MS).toISOString();
    yield {
      ...about,
      severity: 'medium',
      message: `${Named(link)} expires on ${day}.`,
      fix,
      from,
      until: expiresAt,
    };
    yield { ...about, severity: 'high', message: `${Named(link)} expired on ${day}.`, fix, from: expiresAt };
  }
}

/** Before any expiry, which is a check of its own. */
const LONG_AGO = 0;

export function* missingCertificates(footprint: Footprint): Results {
  const terminators = terminatorsOf(footprint);
  const byMap = groupBy(terminators, ({ listeners }) => listeners[0].next);
  for (const terminator of terminators) {
    const { proxy, tls, listeners } = terminator;
    const about = { check: 'no-certificate' as const, resource: proxy, rules: rulesOf(listeners) };
    // Google takes no proxy without a certificate, so a file that shows one has left something out.
    if (
      footprint.isUnknown(proxy, 'sslCertificates', 'certificateMap') ||
      (!tls.map && tls.certificates.length === 0)
    ) {
      yield { ...about, message: `The certificates of ${named(proxy)} are not known.` };
      continue;
    }
    const siblings = (byMap.get(listeners[0].next!) ?? []).filter((other) => other !== terminator);
    const lacking = hostsLacking(tls, routedHostsOf(footprint, listeners[0]), siblings);
    if (lacking.length === 0 && tls.certificates.length > 0) continue;
    const hosts = lacking.length > 0 ? ` for ${some(lacking)}` : '';
    yield {
      ...about,
      severity: 'high',
      message: `${Named(proxy)} has no active certificate${hosts}, so clients get a TLS error.`,
      fix: 'Add a certificate that covers each host, or remove the host. If Google is still issuing one, check its DNS.',
    };
  }
}

function hostsLacking(tls: Tls, routed: string[], siblings: Terminator[]): string[] {
  const own = certificatesByHost(tls, routed, LONG_AGO);
  const lacking = own
    // A shared map has entries for the hosts of other load balancers.
    .filter(({ isRouted }) => isRouted || !tls.map)
    .filter(({ state, certificate }) => state === 'none' || certificate?.pending.length)
    .map(({ host }) => host);
  if (lacking.length === 0) return [];
  // Frontends that share a URL map may each serve some of its hosts.
  const elsewhere = siblings.flatMap((other) => certificatesByHost(other.tls, lacking, LONG_AGO));
  const served = [...own, ...elsewhere]
    .filter(({ state, certificate }) => state !== 'none' && !certificate?.pending.length)
    .map(({ host }) => host);
  // A wildcard rule may be meant only for the hosts under it that have certificates.
  const isServed = (host: string): boolean =>
    host.startsWith('*') ? served.some((one) => one.endsWith(host.slice(1))) : served.includes(host);
  return lacking.filter((host) => !isServed(host));
}
