import { backendKindOf, type BackendKind } from '@/lib/catalog/backend-kinds';
import type { ResourceGraph } from '@/lib/catalog/graph/graph';
import { CHECK_BLOCKS } from '@/lib/catalog/rules/backend/health-checks';
import { probedPort, servingPort } from '@/lib/catalog/rules/backend/prerequisites';
import { linkAt, networkOf } from '@/lib/catalog/rules/frontend/addressing';
import { toNumber } from '@/lib/catalog/values';
import type { LoadBalancerDocument } from '@/lib/model/document';
import { asObject, asObjects, asString, asStrings, canonicalJson, type JsonObject } from '@/lib/model/json';
import { lastSegment, partsOf, toLink, type Link, type Scope } from '@/lib/model/link';
import { collectionOf, identityOf, type Resource } from '@/lib/model/resource';

export type Policy = { link: Link; resource?: Resource };

/** What a probe asks. `port` is a number, or what decides it where the number is not known. */
export type Probe = {
  check: Link;
  type: string;
  port: number | string;
  asks: Record<string, string>;
  timeoutSec: number;
};

/** A group, a pool's instance or a bucket. */
export type Backend = {
  link: Link;
  kind?: BackendKind | 'instance' | 'bucket';
  /** What runs there. It is the same for the groups of one name in several zones. */
  workload: string;
  scope: Scope;
  network?: Link;
  subnetwork?: Link;
  /** The number, or else the name of a named port that could not be looked up. */
  port?: number | string;
  lacksNamedPort?: boolean;
  /** 0 where it is drained or known to be empty. */
  scaler: number;
  /** A failover group, or an instance of a backup pool. It serves only when the others fail. */
  isStandby?: boolean;
  /** Where the document lists them. */
  endpoints?: string[];
  /** How many instances or endpoints it had when it was read, where Google says so. */
  size?: number;
  /** By the name of their field. */
  limits?: Record<string, number>;
  probe?: Probe;
};

/** A backend service, backend bucket or target pool, as a request meets it. */
export type Service = {
  link: Link;
  /** Left out where it could not be read. Nothing below is known then. */
  resource?: Resource;
  isBucket: boolean;
  /** Its top-level fields whose value is not known yet. */
  unknown: ReadonlySet<string>;
  edgePolicy?: Policy;
  policy?: Policy;
  iap: boolean;
  signedUrls: boolean;
  /** Its CDN policy, where Cloud CDN is on. */
  cache?: JsonObject;
  protocol: string;
  backends: Backend[];
  /** The share of requests that is logged, from 0 to 1. */
  logged: number;
};

export type Extras = Pick<LoadBalancerDocument, 'endpoints' | 'signedUrlKeys'>;

export const servingBackends = ({ backends }: Service): Backend[] =>
  backends.filter(({ scaler }) => scaler > 0);

export function serviceOf(link: Link, graph: ResourceGraph, extras: Extras, unknown: Set<string>): Service {
  const resource = graph.at(link);
  const body: JsonObject = resource ?? {};
  const isBucket = link.includes('/backendBuckets/');
  const policyAt = (key: string): Policy | undefined => {
    const policy = resource && linkAt(resource, key);
    return policy ? { link: policy, resource: graph.at(policy) } : undefined;
  };
  const cache = body.enableCDN === true || body.enableCdn === true ? asObject(body.cdnPolicy) : undefined;
  const keys = [...asStrings(cache?.signedUrlKeyNames), ...(extras.signedUrlKeys?.[link] ?? [])];
  const { enable, sampleRate } = asObject(body.logConfig);
  return {
    link,
    resource,
    isBucket,
    unknown,
    edgePolicy: policyAt('edgeSecurityPolicy'),
    policy: policyAt('securityPolicy'),
    iap: asObject(body.iap).enabled === true,
    signedUrls: cache !== undefined && keys.length > 0,
    cache,
    protocol: asString(body.protocol) || 'HTTP',
    backends: resource ? backendsOf(resource, graph, extras) : [],
    // A bucket has no switch for logging.
    logged: isBucket ? 1 : enable === true ? (toNumber(sampleRate) ?? 1) : 0,
  };
}

function backendsOf(service: Resource, graph: ResourceGraph, extras: Extras): Backend[] {
  const { project } = identityOf(service);
  const check = graph.get(asStrings(service.healthChecks)[0], service);
  if (collectionOf(service) === 'backendBuckets') {
    const link = bucketWorkloadOf(service);
    return [{ link, kind: 'bucket', workload: link, scope: 'global', scaler: 1 }];
  }
  if (collectionOf(service) === 'targetPools')
    return [service, graph.get(linkAt(service, 'backupPool'))].flatMap((pool) =>
      asStrings(pool?.instances)
        .flatMap((instance) => toLink(instance, project) ?? [])
        .map((link): Backend => ({
          link,
          kind: 'instance',
          workload: link,
          scope: partsOf(link).scope,
          scaler: 1,
          isStandby: pool !== service,
          probe: check && probeOf(check, service, undefined),
        })),
    );
  return asObjects(service.backends).flatMap((backend): Backend[] => {
    const link = toLink(asString(backend.group) ?? '', project);
    if (!link) return [];
    const group = graph.at(link);
    const kind = backendKindOf(link, graph);
    const endpoints = extras.endpoints?.[link];
    const port = servingPort(service, group);
    const usesNamedPort = kind === 'instanceGroup' && !isPassthrough(service);
    return [
      {
        link,
        kind,
        workload: workloadOf(link, group),
        scope: partsOf(link).scope,
        network: group && networkOf(group, graph),
        subnetwork: group && linkAt(group, 'subnetwork'),
        port: usesNamedPort ? (port ?? (asString(service.portName) || 'http')) : toNumber(group?.defaultPort),
        lacksNamedPort: usesNamedPort && group !== undefined && port === undefined,
        scaler: endpoints?.length === 0 ? 0 : (toNumber(backend.capacityScaler) ?? 1),
        isStandby: backend.failover === true,
        endpoints: endpoints?.map(canonicalJson),
        size: toNumber(group?.size),
        limits: limitsOf(backend),
        probe: check && probeOf(check, service, group),
      },
    ];
  });
}

const isPassthrough = (service: Resource): boolean =>
  identityOf(service).scope !== 'global' && !asString(service.loadBalancingScheme)?.endsWith('_MANAGED');

export const bucketWorkloadOf = (bucket: Resource): string => `bucket ${asString(bucket.bucketName)}`;

export function workloadOf(link: Link, group: Resource | undefined): string {
  const { project, name } = partsOf(link);
  const target = group?.cloudRun ?? group?.cloudFunction ?? group?.appEngine;
  // A tag or a version picks a revision of the same application.
  const { tag: _tag, version: _version, ...application } = asObject(target);
  const attachment = asString(group?.pscTargetService);
  return `${project} ${target ? canonicalJson(application) : attachment ? lastSegment(attachment) : name}`;
}

const LIMITS = ['maxRate', 'maxConnections', 'maxInFlightRequests'].flatMap((limit) =>
  ['', 'PerInstance', 'PerEndpoint'].map((per) => limit + per),
);

/** In UTILIZATION mode a rate or a number of connections is a second limit, and the first to be reached counts. */
function limitsOf(backend: JsonObject): Backend['limits'] {
  const limits = LIMITS.map((unit) => [unit, toNumber(backend[unit])]).filter(([, value]) => value);
  if ((backend.balancingMode ?? 'UTILIZATION') === 'UTILIZATION')
    limits.push(['maxUtilization', toNumber(backend.maxUtilization) || 0.8]);
  return Object.fromEntries(limits);
}

const ASKED = ['requestPath', 'host', 'request', 'response', 'grpcServiceName', 'proxyHeader'];

function probeOf(check: Resource, service: Resource, group: Resource | undefined): Probe {
  const isLegacy = collectionOf(check) !== 'healthChecks';
  const legacyType = collectionOf(check) === 'httpsHealthChecks' ? 'HTTPS' : 'HTTP';
  const type = isLegacy ? legacyType : (asString(check.type) ?? 'TCP');
  const settings = isLegacy ? check : asObject(check[CHECK_BLOCKS.get(type) ?? '']);
  const given = ASKED.map((key) => [key, asString(settings[key])]).filter(
    ([, text]) => text && text !== 'NONE',
  );
  return {
    check: toLink(check.selfLink) as Link,
    type,
    timeoutSec: toNumber(check.timeoutSec) ?? 5,
    port: probedPort(check, service, { group }) ?? (asString(settings.portName) || 'the serving port'),
    asks: { ...(type.startsWith('HTTP') && { requestPath: '/' }), ...Object.fromEntries(given) },
  };
}
