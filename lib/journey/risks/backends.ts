import { remembered } from '@/lib/model/remembered';
import { toNumber } from '@/lib/catalog/values';
import { asObject, asString, canonicalJson, sameJson } from '@/lib/model/json';
import { lastSegment, regionOf } from '@/lib/model/link';
import { isHarm, Named, named, percentText, some, type Finding } from '../finding';
import type { Footprint } from '../footprint';
import type { Listener } from '../listener';
import { servingBackends, type Backend, type Probe, type Service } from '../service';
import { bypassFindings, clientFindings, closures, closuresToNew } from './firewall';

/** A service, and the listener whose requests reach it. */
export type Served = { footprint: Footprint; listener: Listener; service: Service };

export const placeOf = ({ scope }: Backend): string => lastSegment(scope);

/** The places that had capacity and have none: a region by its name, or else each zone. */
export function placesLost(before: Backend[], after: Backend[]): string[] {
  if (after.some(({ scope }) => scope === 'global')) return [];
  return [
    ...new Set(
      before.flatMap((backend) => {
        const region = regionOf(backend.scope);
        const near = after.filter(({ scope }) => regionOf(scope) === region);
        if (!region || near.length === 0) return region ?? [];
        const remains = near.some(({ scope }) => scope === backend.scope || !scope.startsWith('zones/'));
        return remains || !backend.scope.startsWith('zones/') ? [] : placeOf(backend);
      }),
    ),
  ];
}

/** Compares all the backends that a class of requests reaches, through whichever services. */
export function* capacityFindings(before: Service[], after: Service[]): Generator<Finding> {
  if ([...before, ...after].some(({ resource, unknown }) => !resource || unknown.has('backends'))) return;
  const inAll = [...compareCapacity(before, after, true)];
  const hasStandby = [...before, ...after].some(({ backends }) => backends.some((one) => one.isStandby));
  yield* inAll;
  if (before.length === 1 && after.length === 1) yield* breakerFindings(before[0], after[0]);
  if (hasStandby && !inAll.some(isHarm)) yield* compareCapacity(before, after, false);
}

/** A circuit breaker limits the whole service, whatever its backends could take. */
function* breakerFindings(before: Service, after: Service): Generator<Finding> {
  for (const limit of ['maxRequests', 'maxConnections']) {
    const [was, is] = [before, after].map(({ resource }) =>
      toNumber(asObject(resource?.circuitBreakers)[limit]),
    );
    if (is && !was)
      yield `Whether ${named(after.link)} stays under its circuit breaker’s ${limit} of ${is} was not checked.`;
    if (is && was && 2 * is <= was)
      yield {
        kind: 'capacity-drops',
        topic: 'circuit-breaker',
        resource: after.link,
        cause: `The circuit breaker of ${named(after.link)} has a ${limit} of ${is} instead of ${was}.`,
        fix: 'Make sure that this covers the peak load.',
      };
  }
}

function* compareCapacity(before: Service[], after: Service[], withStandby: boolean): Generator<Finding> {
  const capacity = withStandby ? 'capacity' : 'primary capacity';
  const [old, next] = [before, after].map((services) => [
    ...new Map(
      services
        .flatMap(servingBackends)
        .filter(({ isStandby }) => withStandby || !isStandby)
        .toSorted((a, b) => a.scaler - b.scaler)
        .map((one) => [one.link, one]),
    ).values(),
  ]);
  if (old.length === 0 || next.length === 0) return;
  const { link } = after.find((service) => servingBackends(service).length > 0) as Service;
  const isAmong = (services: Service[]) => (one: Service) =>
    services.some((other) => other.link === one.link);
  const leaving = before.filter((service) => !isAmong(after)(service));
  // Weights, not capacity, share out a split. As it ends, what leaves is weighed against what stays, not added to it.
  const isNarrowed = leaving.length > 0 && after.every(isAmong(before));
  const sides = (isNarrowed ? [leaving, before.filter(isAmong(after))] : [before]).map((services) => {
    const groups = new Set(services.flatMap(servingBackends).map((one) => one.link));
    return old.filter((backend) => groups.has(backend.link));
  });
  const other = isNarrowed ? leaving[0] : !before.some((service) => service.link === link) && before[0];
  const subject = other ? `Compared with ${lastSegment(other.link)}, ${named(link)}` : Named(link);
  const harm = { kind: 'capacity-drops', topic: 'capacity', resource: link } as const;
  const lost = placesLost(old, next);
  if (lost.length > 0) {
    // A region that has lost a zone cannot also be where the traffic goes, so its other zones are named.
    const places = next.map((backend) => {
      const region = regionOf(backend.scope) ?? '';
      return lost.some((place) => place.startsWith(`${region}-`)) ? placeOf(backend) : region;
    });
    yield {
      ...harm,
      cause: `${subject} has no ${capacity} left in ${some(lost)}. All its traffic goes to ${some(places)}.`,
      fix: 'Make sure that the remaining backends are healthy and can carry the load.',
    };
    return;
  }
  // Serverless backends grow with their load, so their number says nothing of capacity.
  if (next.every(({ kind }) => kind === 'serverless')) return;
  // Groups of different workloads cannot be weighed against each other.
  const counterpart = (backend: Backend): Backend | undefined =>
    old.find((one) => one.link === backend.link) ?? old.find((one) => one.workload === backend.workload);
  if (!next.some(counterpart)) return;
  const unitsOf = (backend: Backend | undefined): string[] => Object.keys(backend?.limits ?? {});
  const everywhere = unitsOf(old[0]).filter((unit) =>
    [...old, ...next].every(({ limits }) => limits?.[unit]),
  );
  /** Where all have this limit, its value. Otherwise its share of what it was. */
  const weigh = (backend: Backend, unit: string | undefined): number => {
    const [value, earlier] = [backend, counterpart(backend)].map((one) => unit && one?.limits?.[unit]);
    if (!value) return backend.scaler;
    return backend.scaler * (everywhere.includes(unit as string) ? value : value / (earlier || value));
  };
  const hasSizes = [...old, ...next].every(({ size }) => size);
  const growth = ({ link, endpoints, size = 1 }: Backend, unit = ''): number => {
    const earlier = old.find((one) => one.link === link)?.endpoints;
    const members = hasSizes && !/^max(Rate|Connections|InFlightRequests)$/.test(unit) ? size : 1;
    return endpoints && earlier ? endpoints.length / earlier.length : members;
  };
  const keptBy = (unitOf: (backend: Backend) => string | undefined): [share: number, subject: string] => {
    const [is, all, ...was] = [next, old, ...sides].map((backends) =>
      backends.reduce((total, one) => total + weigh(one, unitOf(one)) * growth(one, unitOf(one)), 0),
    );
    const staysWhole = is >= was.at(-1)! - 1e-9;
    if (staysWhole || !isNarrowed) return [is / Math.max(...was), subject];
    return [
      is / all,
      `Compared with ${some(before.map((one) => lastSegment(one.link)))} together, ${named(link)}`,
    ];
  };
  // A backend is full at the first of its limits, and which that is depends on the load.
  const [[kept, keeper]] = [0, -1]
    .map((place) => keptBy((one) => unitsOf(one).at(place)))
    .sort(([a], [b]) => a - b);
  if (kept <= 0.5 + 1e-9)
    yield {
      ...harm,
      cause: `${keeper} keeps ${percentText(100 * kept)} of the ${capacity}, based on its backends, their limits and their capacity scalers.`,
      fix: 'Make sure that this covers the peak load.',
    };
  else if (
    next.some(
      (one) => counterpart(one) && unitsOf(one).some((unit) => !unitsOf(counterpart(one)).includes(unit)),
    )
  )
    yield `The backends of ${named(link)} use a different unit of capacity now, so their capacity was not compared.`;
  else if (isNarrowed && sides[0].some((backend) => !next.some((one) => one.link === backend.link)))
    yield `Whether ${named(link)} can carry the requests of ${some(leaving.map((one) => lastSegment(one.link)))} as well as its own was not checked.`;
}

const proxyHeaderOf = ({ proxy }: Listener): string => asString(proxy?.proxyHeader) || 'NONE';

/** A TCP probe passes wherever any probe of that port did, and so does one that expects less. */
export function passesLike(next: Probe, old: Probe): boolean {
  const { response, ...asked } = next.asks;
  const { response: expected, ...earlier } = old.asks;
  if (next.port !== old.port || (response && response !== expected)) return false;
  if (next.type === 'TCP' && !response && !asked.request) return true;
  return next.type === old.type && canonicalJson(asked) === canonicalJson(earlier);
}

const ASKED: Record<string, string> = {
  requestPath: 'path',
  host: 'Host header',
  request: 'request',
  response: 'expected response',
  grpcServiceName: 'gRPC service',
  proxyHeader: 'PROXY header',
};

function probeChanges(old: Probe, next: Probe): string {
  const values = (probe: Probe): Record<string, string | number | undefined> => ({
    protocol: probe.type,
    port: probe.port,
    ...probe.asks,
  });
  const [was, is] = [values(old), values(next)];
  return some(
    Object.keys({ ...was, ...is })
      .filter((key) => was[key] !== is[key])
      .map((key) => `${ASKED[key] ?? key} goes from ${was[key] ?? 'none'} to ${is[key] ?? 'none'}`),
  );
}

/** Every service that a listener leads to, by the groups that it serves from. */
export const usesOf = remembered((footprint: Footprint): Map<string, (Served & { backend: Backend })[]> => {
  const uses = new Map<string, (Served & { backend: Backend })[]>();
  for (const listener of footprint.listeners)
    for (const { selfLink } of footprint.graph.downstreamOf(listener.resource)) {
      if (!/\/(backendServices|targetPools)\//.test(selfLink)) continue;
      const service = footprint.service(selfLink.slice(selfLink.indexOf('projects/')));
      for (const backend of servingBackends(service))
        uses.set(backend.link, [
          ...(uses.get(backend.link) ?? []),
          { footprint, listener, service, backend },
        ]);
    }
  return uses;
});

type Trouble = { resource?: string; text: string; isSure: boolean };

/** Why a backend that served may now fail. What already worked on that group, for any service, is trusted. */
function* troublesOf(before: Served, after: Served, backend: Backend): Generator<Trouble> {
  const all = servingBackends(before.service);
  const same = all.find(({ link }) => link === backend.link);
  const old = same ?? all.find(({ workload }) => workload === backend.workload);
  const { unknown, protocol } = after.service;
  if (
    backend.lacksNamedPort &&
    !old?.lacksNamedPort &&
    !after.footprint.isUnknown(backend.link, 'namedPorts')
  )
    yield { text: `group ${lastSegment(backend.link)} has no port named ${backend.port}`, isSure: true };
  if (!old && all.length > 0)
    for (const { rule, ...closure } of closuresToNew({ ...before, backend: all[0] }, { ...after, backend }))
      yield { resource: rule, ...closure };
  if (!old || backend.kind === 'serverless') return;
  const earlier = [{ ...before, backend: old }];
  const proven =
    before.service.link === after.service.link
      ? earlier
      : [...earlier, ...(usesOf(before.footprint).get(backend.link) ?? [])];

  if (
    after.listener.speaks &&
    !unknown.has('protocol') &&
    !proven.some(
      (use) => use.service.protocol === protocol && (use === earlier[0] || use.backend.port === backend.port),
    )
  )
    yield {
      text: `requests to the backends use ${protocol} instead of ${before.service.protocol}`,
      isSure: true,
    };
  if (
    same &&
    !backend.lacksNamedPort &&
    !unknown.has('portName') &&
    !proven.some((use) => use.backend.port === backend.port)
  )
    yield {
      resource:
        before.service.resource?.portName === after.service.resource?.portName ? backend.link : undefined,
      text: `requests go to port ${backend.port ?? 'none'} of the backends instead of ${old.port ?? 'none'}`,
      isSure: typeof old.port === typeof backend.port,
    };
  const [policy, earlierPolicy] = [after, before].map(
    ({ service }) => service.resource?.ipAddressSelectionPolicy,
  );
  if (policy !== earlierPolicy && (policy === 'IPV6_ONLY' || policy === 'PREFER_IPV6'))
    yield { text: 'probes and requests go to the backends’ IPv6 addresses', isSure: policy === 'IPV6_ONLY' };
  const tlsSettings = after.service.resource?.tlsSettings;
  if (
    asObject(tlsSettings).authenticationConfig &&
    !sameJson(tlsSettings, before.service.resource?.tlsSettings)
  )
    yield { text: 'the backends’ certificates must pass a new check', isSure: false };
  const header = proxyHeaderOf(after.listener);
  if (header !== proxyHeaderOf(before.listener))
    yield {
      resource: after.listener.proxy?.selfLink,
      text:
        header === 'NONE'
          ? 'connections no longer start with the PROXY header'
          : 'connections now start with the PROXY header',
      isSure: true,
    };
  if (same?.endpoints && backend.endpoints?.every((one) => !same.endpoints?.includes(one)))
    yield { text: `every endpoint of ${lastSegment(backend.link)} is new`, isSure: false };
  const { probe } = backend;
  const isProbeKnown = probe && !after.footprint.unknown.has(probe.check);
  if (
    isProbeKnown &&
    old.probe &&
    !proven.some((use) => use.backend.probe && passesLike(probe, use.backend.probe))
  )
    yield {
      resource: probe.check,
      text: `the probe’s ${probeChanges(old.probe, probe)}`,
      isSure:
        typeof probe.port === typeof old.probe.port ||
        !passesLike({ ...probe, port: old.probe.port }, old.probe),
    };
  if (isProbeKnown && old.probe && 2 * probe.timeoutSec <= old.probe.timeoutSec)
    yield {
      text: `the probe waits ${probe.timeoutSec} s for an answer instead of ${old.probe.timeoutSec} s`,
      isSure: false,
    };
  const checks = [before, after].map(({ service }) => canonicalJson(service.resource?.healthChecks));
  if (
    (!probe || !old.probe) &&
    (checks[0] !== checks[1] || old.probe) &&
    after.service.resource?.healthChecks
  )
    yield {
      text: before.service.resource?.healthChecks
        ? 'its health check changes, and one of the two could not be read'
        : 'it gets its first health check',
      isSure: false,
    };
  for (const { rule, ...closure } of closures({ ...before, backend: old }, { ...after, backend }))
    yield { resource: rule, ...closure };
}

export function* healthFindings(before: Served, after: Served): Generator<Finding> {
  const { link } = after.service;
  const backends = servingBackends(after.service);
  const troubles = backends.map((backend) => [...troublesOf(before, after, backend)]);
  for (const { text } of troubles.flat().filter(({ isSure }) => !isSure))
    yield `Whether ${named(link)} stays healthy: ${text}.`;
  const failing = backends.filter((_, index) => troubles[index].some(({ isSure }) => isSure));
  const sure = troubles.flat().filter(({ isSure }) => isSure);
  if (sure.length > 0) {
    const isAll = failing.length === backends.length;
    const which = isAll ? 'Every backend' : `The backends in ${some(failing.map(placeOf))}`;
    const resource = sure[0].resource ?? link;
    yield {
      kind: isAll ? 'health-at-risk' : 'capacity-drops',
      topic: 'health',
      resource: resource.slice(resource.indexOf('projects/')),
      cause: `${which} of ${named(link)} may fail at once: ${[...new Set(sure.map(({ text }) => text))].slice(0, 3).join('; ')}.`,
      fix: 'First make sure that the backends work with the new settings, or try them on a second service.',
    };
  }
  const [old] = servingBackends(before.service);
  if (!old || backends.length === 0) return;
  const findings = after.listener.speaks ? bypassFindings : clientFindings;
  yield* findings({ ...before, backend: old }, { ...after, backend: backends[0] });
}
