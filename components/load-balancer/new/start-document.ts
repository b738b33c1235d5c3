import {
  blueprintsFor,
  buildBlueprint,
  placeInputsOf,
  type Blueprint,
} from '@/lib/catalog/blueprints/blueprints';
import { groupsFor } from '@/lib/catalog/blueprints/groups';
import { settlePlace, type Places } from '@/lib/catalog/blueprints/place';
import { isValidName, type Site } from '@/lib/catalog/blueprints/site';
import type { LoadBalancerDocument } from '@/lib/model/document';
import type { TypeCode } from '@/lib/model/load-balancer-types';
import { collectionOf, linkOf, type Resource } from '@/lib/model/resource';
import type { ProjectContext } from '@/lib/services/views/projects';
import { wordsOf } from '../words-of';

/** What the person has typed and picked. Some of it may no longer fit the type that they moved on to. */
export interface Entries extends Pick<Site, 'region' | 'network' | 'subnetwork'> {
  type: TypeCode;
  blueprint?: string;
  name: string;
  domains: string;
  certificate: string;
  port: string;
  bucket: string;
  backends: string[];
}

export interface Start {
  blueprint: Blueprint;
  site: Site;
  places: Places;
  offered: Resource[];
  chosen: string[];
  addable: Set<string>;
  /** Absent until a regional type has a region. */
  document?: LoadBalancerDocument;
}

const suits = ({ backend }: Blueprint, group: Resource): boolean =>
  backend === 'serverless'
    ? group.networkEndpointType === 'SERVERLESS'
    : backend !== 'machines' || collectionOf(group) === 'instanceGroups';

/** The document that the entries make so far, and the choices that remain. */
export function startOf(entries: Entries, { project, surroundings, regions }: ProjectContext): Start {
  const { type, region, network, subnetwork } = entries;
  const blueprint = blueprintsFor(type).find(({ id }) => id === entries.blueprint) ?? blueprintsFor(type)[0];
  const name = isValidName(entries.name) ? entries.name : 'name';
  const { site, choices: places } = settlePlace(
    { type, project: project.name, name, region, network, subnetwork, surroundings },
    regions,
  );
  if (placeInputsOf(type).includes('region') && !isValidName(site.region ?? ''))
    return { blueprint, site, places, offered: [], chosen: [], addable: new Set() };

  const offered = groupsFor(site).filter((group) => suits(blueprint, group));
  const chosen = offered.map(linkOf).filter((link) => entries.backends.includes(link));
  const document = buildBlueprint(blueprint.id, {
    ...site,
    backends: chosen,
    domains: wordsOf(entries.domains),
    certificate: blueprint.inputs.includes('certificate')
      ? entries.certificate.trim() || undefined
      : undefined,
    port: Number(entries.port) || undefined,
    bucket: entries.bucket.trim() || undefined,
  });
  return {
    blueprint,
    site,
    places,
    offered,
    chosen,
    addable: new Set(groupsFor(site, chosen).map(linkOf)),
    document,
  };
}
