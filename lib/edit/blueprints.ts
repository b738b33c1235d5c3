import { documentOf, type LoadBalancerDocument } from '@/lib/model/document';
import type { JsonObject } from '@/lib/model/json';
import { TYPES, type TypeCode } from '@/lib/model/load-balancer-types';
import { addFrontend, usesTls } from './add-frontend';
import { setRedirect, setTier } from './edit-frontend';
import { addCloudRunGroup } from './endpoint-group';
import type { FrontendProtocol } from './frontends';
import { addBucket, addService, addTargetPool, probing } from './parts';
import { isInternal, offersStandardTier, runsInNetwork, type Site } from './site';

export type BlueprintInput =
  | 'region'
  | 'network'
  | 'subnetwork'
  | 'domains'
  | 'certificate'
  | 'port'
  | 'backends'
  | 'standby'
  | 'bucket';

export interface Blueprint {
  id: string;
  title: string;
  description: string;
  types: TypeCode[];
  protocol: FrontendProtocol;
  /** What it sends traffic to. `groups` is any kind of group that the type takes. */
  backend: 'serverless' | 'machines' | 'groups' | 'bucket' | 'pool';
  /** What it asks for, besides the place that the type needs. */
  inputs: BlueprintInput[];
}

export interface BlueprintValues extends Site {
  domains?: string[];
  /** The link of an existing certificate, in Compute or in Certificate Manager. */
  certificate?: string;
  port?: number;
  /** In the place of one port: what `parsePorts` gives. */
  ports?: JsonObject;
  /** For a passthrough load balancer. Unless given, the first port that it serves. */
  probePort?: number;
  /** STANDARD, where `offersStandardTier`. */
  networkTier?: string;
  /** A Cloud Run service that has no endpoint group yet. */
  cloudRun?: { service: string; region: string };
  /** Those of `backends` that stand by. */
  standby?: string[];
  /** Links of groups, or of instances for a target pool. Give `surroundings` so that their kinds are known. */
  backends?: string[];
  bucket?: string;
  /** The link of a Cloud Armor policy. A bucket takes it as its edge policy. */
  securityPolicy?: string;
}

export const BLUEPRINTS: Blueprint[] = [
  {
    id: 'https-cloud-run',
    title: 'HTTPS site on Cloud Run',
    description: 'A reserved address, a Google-managed certificate and a redirect from HTTP.',
    types: ['GA', 'CA'],
    protocol: 'HTTPS',
    backend: 'serverless',
    inputs: ['domains', 'backends'],
  },
  {
    id: 'https-instance-groups',
    title: 'HTTPS site on instance groups',
    description: 'A reserved address, a Google-managed certificate, a redirect from HTTP and a health check.',
    types: ['GA', 'CA'],
    protocol: 'HTTPS',
    backend: 'machines',
    inputs: ['domains', 'backends'],
  },
  {
    id: 'https-bucket',
    title: 'Static HTTPS site from a bucket',
    description:
      'Files from Cloud Storage through Cloud CDN, with a Google-managed certificate and a redirect from HTTP.',
    types: ['GA', 'CA'],
    protocol: 'HTTPS',
    backend: 'bucket',
    inputs: ['domains', 'bucket'],
  },
  {
    id: 'https-own-certificate',
    title: 'HTTPS with your certificate',
    description: 'A certificate that already exists, a reserved address and a redirect from HTTP.',
    types: ['RA', 'IA', 'XA'],
    protocol: 'HTTPS',
    backend: 'groups',
    inputs: ['certificate', 'backends'],
  },
  {
    id: 'https-certificate-manager',
    title: 'HTTPS with a Google-managed certificate',
    description:
      'Google issues it once you create a DNS record. With a reserved address and a redirect from HTTP.',
    types: ['RA', 'IA', 'XA'],
    protocol: 'HTTPS',
    backend: 'groups',
    inputs: ['domains', 'backends'],
  },
  {
    id: 'http',
    title: 'Plain HTTP',
    description: 'Port 80 on a reserved address, with no certificate. HTTPS can be added later.',
    types: ['GA', 'CA', 'RA', 'IA', 'XA'],
    protocol: 'HTTP',
    backend: 'groups',
    inputs: ['backends'],
  },
  {
    id: 'tcp-proxy',
    title: 'TCP proxy',
    description: 'Terminates connections on one port and opens new ones to the backends.',
    types: ['GP', 'CP', 'RP', 'IP', 'XP'],
    protocol: 'TCP',
    backend: 'groups',
    inputs: ['port', 'backends'],
  },
  {
    id: 'ssl-proxy',
    title: 'TLS offload',
    description: 'Terminates TLS with a Google-managed certificate and sends plain TCP to the backends.',
    types: ['GP', 'CP'],
    protocol: 'SSL',
    backend: 'groups',
    inputs: ['domains', 'port', 'backends'],
  },
  {
    id: 'tcp-passthrough',
    title: 'TCP service',
    description: 'Packets reach the backends unchanged, with the client’s own address.',
    types: ['EN', 'IN'],
    protocol: 'TCP',
    backend: 'groups',
    inputs: ['port', 'backends'],
  },
  {
    id: 'tcp-failover',
    title: 'TCP service with failover',
    description: 'Failover backends take over when fewer than half of the primary VMs answer on the port.',
    types: ['EN', 'IN'],
    protocol: 'TCP',
    backend: 'groups',
    inputs: ['port', 'backends', 'standby'],
  },
  {
    id: 'udp-passthrough',
    title: 'UDP service',
    description:
      'For DNS, games and media. Google cannot probe UDP, so the backends also answer on a TCP port.',
    types: ['EN', 'IN'],
    protocol: 'UDP',
    backend: 'groups',
    inputs: ['port', 'backends'],
  },
  {
    id: 'target-pool',
    title: 'Target pool',
    description: 'Single instances in one region, with a legacy HTTP health check.',
    types: ['TP'],
    protocol: 'TCP',
    backend: 'pool',
    inputs: ['port'],
  },
  {
    id: 'mesh-http',
    title: 'HTTP service in a mesh',
    description: 'Routes what sidecar proxies in one network send to port 80.',
    types: ['SM'],
    protocol: 'HTTP',
    backend: 'groups',
    inputs: ['backends'],
  },
];

/** The form starts on the first: HTTPS where the type is public, and otherwise what needs no certificate. */
export function blueprintsFor(type: TypeCode): Blueprint[] {
  const fitting = BLUEPRINTS.filter((blueprint) => blueprint.types.includes(type));
  return isInternal(type) ? fitting.toSorted((a, b) => +usesTls(a.protocol) - +usesTls(b.protocol)) : fitting;
}

/** What a type must be told about its place. */
export function placeInputsOf(type: TypeCode): BlueprintInput[] {
  return [
    ...(TYPES[type].scope === 'regional' || isInternal(type) ? (['region'] as const) : []),
    ...(runsInNetwork(type) || type === 'SM' ? (['network'] as const) : []),
    ...(isInternal(type) ? (['subnetwork'] as const) : []),
  ];
}

/** A starting document. Nothing remembers the blueprint afterwards. */
export function buildBlueprint(id: string, values: BlueprintValues): LoadBalancerDocument {
  const blueprint = blueprintsFor(values.type).find((candidate) => candidate.id === id);
  if (!blueprint) throw new Error(`There is no blueprint "${id}" for the type ${TYPES[values.type].name}.`);
  const { protocol, inputs } = blueprint;
  const { document, link } = addFrontend(startWithBackend(blueprint, values), values, {
    protocol,
    port: inputs.includes('port') ? values.port : undefined,
    ports: inputs.includes('port') ? values.ports : undefined,
    domains: inputs.includes('domains') ? (values.domains ?? []) : undefined,
    certificate: values.certificate,
  });
  const whole =
    protocol === 'HTTPS'
      ? setRedirect(document, values, link, true)
      : probing(document, values, values.probePort);
  const isStandard = values.networkTier === 'STANDARD' && offersStandardTier(values.type);
  return isStandard ? setTier(whole, values, link, 'STANDARD').document : whole;
}

function startWithBackend({ backend, protocol }: Blueprint, values: BlueprintValues): LoadBalancerDocument {
  const empty = documentOf([], values.name);
  if (backend === 'bucket')
    return addBucket(empty, values, {
      bucketName: values.bucket,
      enableCdn: true,
      edgeSecurityPolicy: values.securityPolicy,
    }).document;
  if (backend === 'pool') return addTargetPool(empty, values, values.backends).document;
  const own = values.cloudRun && addCloudRunGroup(empty, values, values.cloudRun);
  return addService(own?.document ?? empty, values, {
    groups: [...(values.backends ?? []), ...(own ? [own.link] : [])],
    standby: values.standby,
    securityPolicy: values.securityPolicy,
    protocol: protocol === 'UDP' ? protocol : undefined,
    serverless: backend === 'serverless',
  }).document;
}
