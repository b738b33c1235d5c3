import { blueprintsFor, buildBlueprint, placeInputsOf, type Blueprint } from '@/lib/edit/blueprints';
import { groupsFor, policiesFor, takesCloudRun } from '@/lib/edit/groups';
import { bucketNameOf, servedPortOf } from '@/lib/edit/parts';
import { placeError, settlePlace, type PickedPlace, type Places } from '@/lib/edit/place';
import { formatPorts, isPort, parsePorts } from '@/lib/edit/ports';
import { isClassic, isValidName, offersStandardTier, type Site } from '@/lib/edit/site';
import type { LoadBalancerDocument } from '@/lib/model/document';
import { regionOf, toLink } from '@/lib/model/link';
import type { TypeCode } from '@/lib/model/load-balancer-types';
import { collectionOf, identityOf, linkOf, type Resource } from '@/lib/model/resource';
import { domainsOf, wordsOf } from '@/lib/model/words';
import type { ProjectContext } from '@/lib/services/views/projects';
import { describeGroupGap } from '../describe-group';

/** What the person has typed and picked. Some of it may no longer fit the type that they moved on to. */
export interface Entries extends PickedPlace {
  type: TypeCode;
  blueprint?: string;
  name: string;
  domains: string;
  certificate: string;
  port: string;
  probePort: string;
  bucket: string;
  cloudRun: string;
  instances: string;
  networkTier: string;
  securityPolicy: string;
  backends: string[];
  standby: string[];
}

export interface Start {
  blueprint: Blueprint;
  site: Site;
  places: Places;
  placeInputs: string[];
  asksCloudRun: boolean;
  offered: Resource[];
  groupGap?: string;
  chosen: string[];
  standby: string[];
  /** Absent where the type takes no Cloud Armor policy. */
  policies?: Resource[];
  securityPolicy?: string;
  /** What can't be read, or is missing. */
  errors: Partial<Record<'place' | 'port' | 'probePort' | 'instances' | 'backends', string>>;
  addable: Set<string>;
  /** Present where a probe of the served port may not work. `served` is absent for all ports. */
  probe?: { protocol: 'TCP' | 'HTTP'; served?: number };
  /** Absent until a regional type has a region. */
  document?: LoadBalancerDocument;
}

const suits = ({ backend }: Blueprint, group: Resource): boolean =>
  backend === 'serverless'
    ? group.networkEndpointType === 'SERVERLESS'
    : backend !== 'machines' || collectionOf(group) === 'instanceGroups';

const regionsOf = (groups: Resource[]): string[] => [
  ...new Set(groups.flatMap((group) => regionOf(identityOf(group).scope) ?? [])),
];

/** The document that the entries make so far, and the choices that remain. */
export function startOf(entries: Entries, context: ProjectContext): Start {
  const { project, surroundings, regions } = context;
  const { type, region, network, subnetwork } = entries;
  const blueprint = blueprintsFor(type).find(({ id }) => id === entries.blueprint) ?? blueprintsFor(type)[0];
  const name = isValidName(entries.name) ? entries.name : 'name';
  const networkTier = offersStandardTier(type) ? entries.networkTier : undefined;
  // A classic type offers the groups of every region, but the Standard tier reaches only its own.
  const tiedTo =
    isClassic(type) && networkTier === 'STANDARD' && blueprint.inputs.includes('backends')
      ? regionsOf(
          surroundings.filter((group) => entries.backends.includes(linkOf(group)) && suits(blueprint, group)),
        )
      : [];
  const { site, choices } = settlePlace(
    { type, project: project.name, name, region: tiedTo[0] ?? region, network, subnetwork, surroundings },
    regions,
  );
  const places = tiedTo.length > 0 ? { ...choices, regions: [tiedTo[0]] } : choices;
  const asksCloudRun =
    takesCloudRun(type) && (blueprint.backend === 'serverless' || blueprint.backend === 'groups');
  const service = asksCloudRun ? entries.cloudRun.trim() : '';
  const needsRegion =
    Boolean(service) ||
    (blueprint.backend === 'serverless' && entries.backends.length === 0) ||
    networkTier === 'STANDARD';
  const placeInputs = [...placeInputsOf(type), ...(needsRegion ? ['region'] : [])];
  const asked = { blueprint, site, places, placeInputs, asksCloudRun, groupGap: describeGroupGap(context) };
  if (placeInputs.includes('region') && !isValidName(site.region ?? ''))
    return {
      ...asked,
      offered: [],
      chosen: [],
      standby: [],
      addable: new Set(),
      errors: { place: placeError(site, placeInputs) },
    };

  const offered = groupsFor(site).filter((group) => suits(blueprint, group));
  const among = (picked: string[]): string[] => offered.map(linkOf).filter((link) => picked.includes(link));
  const chosen = among(entries.backends);
  const standby = blueprint.inputs.includes('standby')
    ? among(entries.standby).filter((link) => !chosen.includes(link))
    : [];
  const ports =
    blueprint.inputs.includes('port') && entries.port.trim() ? parsePorts(type, entries.port) : undefined;
  const instances = blueprint.backend === 'pool' ? wordsOf(entries.instances) : [];
  const stray = instances.find((instance) => !instanceLink(site, instance));
  const policies = policiesFor(site, blueprint.backend === 'bucket');
  const securityPolicy = policies?.map(linkOf).find((link) => link === entries.securityPolicy);
  const isEveryPort = ports && 'fields' in ports && formatPorts(ports.fields) === 'all';
  const asksProbe = isEveryPort || blueprint.protocol === 'UDP' || blueprint.backend === 'pool';
  const probePort = asksProbe ? entries.probePort.trim() : '';
  const document = buildBlueprint(blueprint.id, {
    probePort: isPort(probePort) ? Number(probePort) : undefined,
    ...site,
    securityPolicy,
    backends: [...chosen, ...standby, ...instances.flatMap((instance) => instanceLink(site, instance) ?? [])],
    standby,
    networkTier,
    cloudRun: isValidName(service) && site.region ? { service, region: site.region } : undefined,
    domains: domainsOf(entries.domains),
    certificate: blueprint.inputs.includes('certificate')
      ? entries.certificate.trim() || undefined
      : undefined,
    ports: ports && 'fields' in ports ? ports.fields : undefined,
    bucket: bucketNameOf(entries.bucket) || undefined,
  });
  return {
    ...asked,
    offered,
    chosen,
    standby,
    addable: new Set(groupsFor(site, [...chosen, ...standby]).map(linkOf)),
    document,
    probe: asksProbe
      ? { protocol: blueprint.backend === 'pool' ? 'HTTP' : 'TCP', served: servedPortOf(document) }
      : undefined,
    policies,
    securityPolicy,
    errors: {
      place: placeError(site, placeInputs),
      backends:
        tiedTo.length > 1
          ? `The Standard tier serves one region, and these backends are in ${tiedTo.join(' and ')}. Choose backends in one region, or the Premium tier.`
          : blueprint.inputs.includes('standby') && (chosen.length === 0 || standby.length === 0)
            ? 'Failover needs a primary backend and a failover backend. Select one of each, or start from “TCP service”.'
            : undefined,
      port: ports && 'error' in ports ? ports.error : undefined,
      probePort:
        (probePort || isEveryPort) && !isPort(probePort)
          ? 'Give the one port that the health check probes, from 1 to 65535.'
          : undefined,
      instances: stray && `Give “${stray}” with a zone of this region, such as ${site.region}-b/vm-1.`,
    },
  };
}

function instanceLink({ project, region }: Site, typed: string): string | undefined {
  const link = toLink(typed.replace(/^([^/]+)\/([^/]+)$/, 'zones/$1/instances/$2'), project);
  return link?.includes(`/zones/${region}-`) ? link : undefined;
}
