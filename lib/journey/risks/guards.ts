import { asObject, asString } from '@/lib/model/json';
import { lastSegment } from '@/lib/model/link';
import { linkOf } from '@/lib/model/resource';
import { Named, named, percentText, some, type Finding, type Harm } from '../finding';
import type { Listener } from '../listener';
import type { Service } from '../service';
import { armorFindings } from './armor';

const ENCRYPTED = ['HTTPS', 'HTTP2', 'SSL'];

/** Google encrypts the way to a bucket or a serverless backend, whatever the protocol says. */
const usesProtocol = ({ backends }: Service): boolean =>
  backends.some(({ kind }) => kind !== 'serverless' && kind !== 'bucket');

const backendTlsPolicyOf = ({ resource }: Service): string | undefined =>
  asString(
    asObject(resource?.tlsSettings).authenticationConfig ??
      asObject(resource?.securitySettings).clientTlsPolicy,
  );

/** What a request passed at one service, and does not pass at another. */
export function* serviceGuardFindings(before: Service, after: Service): Generator<Finding> {
  if (!before.resource || !after.resource) return;
  const lacks = (topic: string, guard: string, effect: string, fix: string): Harm => ({
    kind: 'protection-removed',
    topic,
    resource: after.link,
    cause:
      before.link === after.link
        ? `${Named(after.link)} loses its ${guard}, so ${effect}.`
        : `${Named(after.link)} has no ${guard}, which ${lastSegment(before.link)} has, so ${effect}.`,
    fix,
  });
  const name = lastSegment(after.link);
  const isKnown = (key: string): boolean => !after.unknown.has(key);
  yield* armorFindings(before, after);
  if (before.iap && !after.iap && isKnown('iap'))
    yield lacks(
      'iap',
      'Identity-Aware Proxy',
      'nobody has to sign in',
      `Turn on IAP for ${name}, or keep these requests on a service that has it.`,
    );
  if (before.signedUrls && !after.signedUrls && isKnown('cdnPolicy'))
    yield lacks(
      'signed-urls',
      'signed URL keys',
      'Cloud CDN checks no signature',
      `Keep Cloud CDN and a key on ${name}.`,
    );
  if (
    usesProtocol(before) &&
    usesProtocol(after) &&
    isKnown('protocol') &&
    ENCRYPTED.includes(before.protocol)
  ) {
    if (!ENCRYPTED.includes(after.protocol))
      yield lacks(
        'backend-tls',
        'TLS to the backends',
        `they get plain ${after.protocol}`,
        `Use ${before.protocol} for ${name}.`,
      );
    else if (backendTlsPolicyOf(before) && !backendTlsPolicyOf(after) && isKnown('tlsSettings'))
      yield lacks(
        'backend-identity',
        'backend authentication',
        'any certificate of a backend is accepted',
        `Keep it on ${name}.`,
      );
  }
}

export function* loggingFindings(before: Service, after: Service): Generator<Finding> {
  if (!before.resource || !after.resource || after.unknown.has('logConfig')) return;
  if (after.logged >= before.logged) return;
  const share = (rate: number): string =>
    rate === 1 ? 'all' : rate === 0 ? 'none' : percentText(100 * rate);
  const earlier = before.link === after.link ? 'it' : lastSegment(before.link);
  yield {
    kind: 'visibility-lost',
    topic: 'logging',
    resource: after.link,
    cause: `${Named(after.link)} logs ${share(after.logged)} of its requests, where ${earlier} logged ${share(before.logged)}.${after.policy ? ' Cloud Armor’s decisions are in the same logs.' : ''}`,
    fix: `Keep logging on for ${lastSegment(after.link)}, at a sample rate of ${before.logged}.`,
  };
}

const REPLAYABLE = ['DISABLED', 'STRICT', 'PERMISSIVE', 'UNRESTRICTED'];

/** What a client had to do at one listener, and need not do at another. `unknown` says whether a proxy's field is. */
export function* listenerGuardFindings(
  before: Listener,
  after: Listener,
  isUnknown: (key: string) => boolean,
): Generator<Finding> {
  const [old, next] = [before.tls, after.tls];
  if (!old || !after.proxy) return;
  const proxy = linkOf(after.proxy);
  const harm = (topic: string, cause: string, fix: string, resource = proxy): Harm => ({
    kind: 'protection-removed',
    topic,
    resource,
    cause,
    fix,
  });
  if (!next) {
    yield harm(
      'tls',
      `${Named(after.link)} serves unencrypted requests that used to need TLS.`,
      after.speaks === 'http' ? 'Let it only redirect to HTTPS.' : 'Use an SSL proxy.',
      after.link,
    );
    return;
  }
  if (isUnknown('sslPolicy')) {
    // It is reported as unknown.
  } else if (old.accepts && next.accepts) {
    const ciphers = next.accepts.weakCiphers.filter((cipher) => !old.accepts?.weakCiphers.includes(cipher));
    const accepted = [
      ...(next.accepts.oldest < old.accepts.oldest
        ? [`TLS ${next.accepts.oldest.toFixed(1)}, where the oldest was ${old.accepts.oldest.toFixed(1)}`]
        : []),
      ...(ciphers.length > 0 ? [`weaker ciphers: ${some(ciphers, 1)}`] : []),
    ];
    const why = next.policy ? '' : ' has no SSL policy, so it';
    if (accepted.length > 0)
      yield harm(
        'tls-policy',
        `${Named(proxy)}${why} accepts ${accepted.join(', and ')}.`,
        'Keep an SSL policy that is as strict as before.',
        next.policy && next.policy === old.policy ? next.policy : proxy,
      );
  } else if (old.policy && !next.policy)
    yield harm(
      'tls-policy',
      `${Named(proxy)} loses its SSL policy, so old TLS versions and ciphers are accepted.`,
      `Keep ${lastSegment(old.policy)} attached.`,
    );
  else if (lastSegment(old.policy ?? '') !== lastSegment(next.policy ?? '') || old.accepts)
    yield `An SSL policy of ${named(proxy)} could not be read, so TLS versions and ciphers were not compared.`;

  if (old.serverTlsPolicy && !next.serverTlsPolicy && !isUnknown('serverTlsPolicy'))
    yield harm(
      'client-certificates',
      `${Named(proxy)} has no server TLS policy, so client certificates are no longer checked.`,
      `Keep ${lastSegment(old.serverTlsPolicy)} attached.`,
    );
  else if (
    next.serverTlsPolicy &&
    lastSegment(old.serverTlsPolicy ?? '') !== lastSegment(next.serverTlsPolicy)
  )
    yield `Which clients the server TLS policy ${lastSegment(next.serverTlsPolicy)} lets into ${named(proxy)} was not checked.`;
  if (
    before.proxy?.authorizationPolicy &&
    !after.proxy.authorizationPolicy &&
    !isUnknown('authorizationPolicy')
  )
    yield harm(
      'authorization',
      `${Named(proxy)} has no authorization policy, so every client is let in.`,
      'Keep it attached.',
    );
  if (REPLAYABLE.indexOf(next.earlyData) > Math.max(1, REPLAYABLE.indexOf(old.earlyData)))
    yield harm(
      'early-data',
      `${Named(proxy)} takes more requests as TLS early data, which can be replayed.`,
      'Use STRICT, unless those requests are safe to repeat.',
    );
}
