import { DEFAULT_PRIORITY } from '@/lib/catalog/fields/security-policy';
import { fieldAtPathText, labelOfPath, describeValue } from '@/lib/catalog/describe-value';
import { asList, asObject } from '@/lib/model/json';
import { lastSegment } from '@/lib/model/link';
import { countOf } from '@/lib/model/words';
import { armorRulesOf } from './armor-rules';
import { percentText, some } from './finding';
import type { Journey } from './journey';
import { isStandIn } from './listener';
import { placeOf } from './risks/backends';
import { describeAddress, describePorts, describeReach } from './risks/listeners';
import { servingBackends, type Backend, type Policy, type Service } from './service';
import { certificatesFor, type Tls } from './tls';

/** One thing that a request meets, in words. `off` is something that is not there, and `unknown` one that is out of view. */
export type Station = {
  name:
    'Listener' | 'TLS' | 'Edge policy' | 'Cache' | 'Cloud Armor' | 'IAP' | 'Backends' | 'Probes' | 'Logging';
  lines: string[];
  tone?: 'off' | 'unknown' | 'danger';
};

const MOST_BACKENDS_NAMED = 8;

/** From the client to the URL map. */
export function entryStations({ listener, request }: Journey): Station[] {
  if (isStandIn(listener))
    return [{ name: 'Listener', lines: ['No forwarding rule was read.'], tone: 'unknown' }];
  const { link, speaks, protocol, ports, tls } = listener;
  const where = `${speaks?.toUpperCase() ?? protocol} on ${describeAddress(listener)}, ${describePorts(ports)}`;
  return [
    { name: 'Listener', lines: [`${lastSegment(link)}: ${where}, for ${describeReach(listener)}.`] },
    tls
      ? tlsStation(tls, request.host.replace(/:\d+$/, ''))
      : {
          name: 'TLS',
          lines: [speaks ? 'None. The request is not encrypted.' : 'The backends handle TLS.'],
          tone: 'off',
        },
  ];
}

function tlsStation(tls: Tls, host: string): Station {
  const { certificates, accepts, policy, serverTlsPolicy } = tls;
  const serving = certificatesFor(tls, host);
  const unread = certificates.filter(({ hosts }) => !hosts).map(({ link }) => lastSegment(link));
  const tone = serving.length > 0 ? undefined : unread.length > 0 ? 'unknown' : 'danger';
  const isToCome = serving.length > 0 && serving.every(({ isUnissued }) => isUnissued);
  const certificate = {
    served: `Certificate ${some(serving.map(({ link }) => lastSegment(link)))} covers ${host}${isToCome ? ', if it is active' : ''}.`,
    unknown: `The hosts of ${some(unread)} are not known.`,
    danger: `No active certificate covers ${host}, so the client gets a TLS error.`,
  }[tone ?? 'served'];
  const source = policy ? `SSL policy ${lastSegment(policy)}` : 'With no SSL policy, Google';
  return {
    name: 'TLS',
    tone,
    lines: [
      certificate,
      accepts ? `${source} accepts TLS ${accepts.oldest.toFixed(1)} and later.` : `${source} was not read.`,
      ...(serverTlsPolicy ? [`${lastSegment(serverTlsPolicy)} checks the client’s certificate.`] : []),
    ],
  };
}

/** From the URL map to the endpoints of one service. */
export function serviceStations({ listener, action }: Journey, service: Service): Station[] {
  if (!service.resource)
    return [{ name: 'Backends', lines: ['This service was not read.'], tone: 'unknown' }];
  const { edgePolicy, policy, iap, isBucket, signedUrls, logged } = service;
  const cache = action.cachePolicy ? asObject(action.cachePolicy) : service.cache;
  const guards: Station[] = [
    ...(isBucket ? [] : [armorStation('Cloud Armor', policy)]),
    ...(iap ? [{ name: 'IAP' as const, lines: ['The user must sign in.'] }] : []),
  ];
  const mode = describeValue(
    fieldAtPathText('backendServices', 'cdnPolicy.cacheMode'),
    cache?.cacheMode ?? 'CACHE_ALL_STATIC',
  );
  const cached: Station = {
    name: 'Cache',
    lines: [
      `Cloud CDN may answer here. Mode: ${mode}.`,
      ...(signedUrls ? ['It checks the signature of a signed URL.'] : []),
    ],
  };
  return [
    ...(edgePolicy ? [armorStation('Edge policy', edgePolicy)] : []),
    ...(cache ? [cached] : []),
    // The classic load balancer asks IAP first.
    ...(listener.classic ? guards.toReversed() : guards),
    backendsStation(service),
    ...(isBucket ? [] : [probesStation(service)]),
    logged > 0
      ? {
          name: 'Logging',
          lines: [
            logged === 1
              ? 'Every request is logged.'
              : `${percentText(100 * logged)} of requests are logged.`,
          ],
        }
      : { name: 'Logging', lines: ['Requests are not logged.'], tone: 'off' },
  ];
}

function armorStation(name: Station['name'], policy: Policy | undefined): Station {
  if (!policy) return { name, lines: ['No policy.'], tone: 'off' };
  if (!policy.resource)
    return { name, lines: [`${lastSegment(policy.link)}, whose rules were not read.`], tone: 'unknown' };
  const rules = armorRulesOf(policy.resource);
  const count = new Set(rules.map(({ priority }) => priority).filter((one) => one !== DEFAULT_PRIORITY)).size;
  const { lets = Infinity } = rules.find(({ priority }) => priority === DEFAULT_PRIORITY) ?? {};
  const rest = lets === 0 ? 'denies' : lets < Infinity ? 'limits' : 'allows';
  return {
    name,
    lines: [
      `${lastSegment(policy.link)} enforces ${countOf(count, 'rule')}, and ${rest} all other requests.`,
    ],
  };
}

function describeBackend(backend: Backend, { protocol }: Service): string {
  const { link, kind, port, lacksNamedPort, scaler, isStandby, size, endpoints, limits = {} } = backend;
  if (kind === 'bucket') return `Cloud Storage ${link}.`;
  const count = endpoints?.length ?? size;
  const facts =
    kind === 'serverless'
      ? ['serverless']
      : [
          count !== undefined && countOf(count, kind === 'instanceGroup' ? 'instance' : 'endpoint'),
          lacksNamedPort ? `has no port named ${port}` : port !== undefined && `${protocol} to port ${port}`,
          ...Object.entries(limits).map(
            ([unit, value]) =>
              `${labelOfPath('backendServices', `backends[0].${unit}`)
                .split(' › ')
                .at(-1)
                ?.replace(/^[A-Z](?=[a-z])/, (letter) =>
                  letter.toLowerCase(),
                )} ${unit === 'maxUtilization' ? percentText(100 * value) : value}`,
          ),
        ];
  const state = [
    scaler === 0 ? 'drained or empty' : scaler < 1 && `scaled to ${percentText(100 * scaler)}`,
    isStandby && 'for failover',
  ];
  const details = [...facts, ...state].filter(Boolean).join(', ');
  return `${lastSegment(link)} (${placeOf(backend)})${details && `: ${details}`}.`;
}

function backendsStation(service: Service): Station {
  const { backends } = service;
  const more = backends.length - MOST_BACKENDS_NAMED;
  const lines = [
    ...backends.slice(0, MOST_BACKENDS_NAMED).map((backend) => describeBackend(backend, service)),
    ...(more > 0 ? [`And ${more} more.`] : []),
  ];
  return servingBackends(service).length > 0
    ? { name: 'Backends', lines }
    : { name: 'Backends', lines: [...lines, 'No backend serves, so the request fails.'], tone: 'danger' };
}

function probesStation({ resource, backends }: Service): Station {
  if (asList(resource?.healthChecks).length === 0)
    return { name: 'Probes', lines: ['No health check.'], tone: 'off' };
  const lines = backends
    .flatMap(({ probe }) => probe ?? [])
    .map(
      ({ check, type, port, asks }) =>
        `${lastSegment(check)}: ${type}${asks.requestPath ? ` ${asks.requestPath}` : ''} on ${typeof port === 'number' ? `port ${port}` : port}.`,
    );
  return lines.length > 0
    ? { name: 'Probes', lines: [...new Set(lines)] }
    : { name: 'Probes', lines: ['The health check was not read.'], tone: 'unknown' };
}
