import { isComputeCollection, nounOf } from '@/lib/model/collections';
import { asObjects, asString } from '@/lib/model/json';
import { parseLink, regionOf } from '@/lib/model/link';
import { schemeOf } from '@/lib/model/load-balancer-types';
import type { Path } from '@/lib/model/path';
import { describeLink, identityOf } from '@/lib/model/resource';
import { backendKindOf } from '../../backend-kinds';
import { error, warning, type Finding, type Findings } from '../finding';
import { describeTypes, isOnly, isUnread, type Subject } from '../subject';
import { atRoot, stringsIn } from '../values';
import type { Edge } from './edge';

/** A Shared VPC's host project holds the network. The rest are no part of a load balancer. */
const MAY_BE_ELSEWHERE = new Set(['networks', 'subnetworks', 'serviceAttachments']);

/** These two must stand in the project of their network. */
const PART_OF_NETWORK = new Set(['firewalls', 'subnetworks']);

const isNumber = (project: string): boolean => /^\d+$/.test(project);

/** A project's number cannot be told from its id here, so a number may be any id. */
export const areDifferentProjects = (one: string, other: string): boolean =>
  one !== other && isNumber(one) === isNumber(other);

export function staysInProject(edge: Edge): Finding | undefined {
  const { from, to, path, link, types } = edge;
  if (!areDifferentProjects(from.project, to.project) || path[0] === 'tests') return undefined;
  if (MAY_BE_ELSEWHERE.has(to.collection) && !PART_OF_NETWORK.has(from.collection)) return undefined;
  if (from.collection === 'urlMaps') return crossProjectRoute(edge);
  if (to.collection === 'sslPolicies') return crossProjectSslPolicy(edge);
  if (to.collection === 'networkEndpointGroups' && isOnly(types, 'SM'))
    return warning(
      'cross-project-grant',
      path,
      `The ${describeLink(link)} is in project ${to.project}. That needs an IAM role in that project, which Plumbline cannot check.`,
      'Check that the account that applies the change may use the group.',
    );
  return error(
    'same-project',
    path,
    `This ${nounOf(from.collection)} is in project ${from.project} and cannot use ${describeLink(link)} of project ${to.project}.`,
    PART_OF_NETWORK.has(from.collection) ? `Create it in ${to.project}.` : `Use one in ${from.project}.`,
  );
}

function crossProjectSslPolicy({ from, to, path, types }: Edge): Finding {
  const elsewhere = `SSL policy ${to.name} is in project ${to.project}`;
  return isOnly(types, 'CA', 'CP', 'SM')
    ? error(
        'same-project',
        path,
        `${elsewhere}, and ${describeTypes(types)} takes one only from its own project.`,
        `Use one in ${from.project}.`,
      )
    : warning(
        'cross-project-grant',
        path,
        `${elsewhere}. That is in Preview, and needs an IAM role in that project, which Plumbline cannot check.`,
        'Check that the account that applies the change has compute.sslPolicies.use on it.',
      );
}

function crossProjectRoute({ to, path, link, target, types, graph }: Edge): Finding {
  const elsewhere = `${describeLink(link)} is in project ${to.project}`;
  const refuse = (reason: string, fix: string): Finding =>
    error('cross-project-route', path, `${reason}, and ${elsewhere}.`, fix);
  if (
    isOnly(types, 'CA') ||
    (to.collection === 'backendServices' && target && schemeOf(target) === 'EXTERNAL')
  )
    return refuse(
      'A classic Application Load Balancer cannot route to another project',
      "Use one in the map's own project, or a global external Application Load Balancer (EXTERNAL_MANAGED), which can.",
    );

  const groups = asObjects(target?.backends).flatMap(({ group }) => graph.get(asString(group), target) ?? []);
  const sameProject = "Move the service into the map's own project.";
  if (groups.some((group) => group.appEngine))
    return refuse('A service with App Engine backends cannot be used from another project', sameProject);
  if (groups.some((group) => backendKindOf(group.selfLink, graph) === 'regionalInternet'))
    return refuse(
      'A service with regional internet backends cannot be used from another project',
      sameProject,
    );

  const bond = isOnly(types, 'RA', 'IA', 'XA') ? 'in one Shared VPC' : 'in one organisation';
  return warning(
    'cross-project-grant',
    path,
    `The ${elsewhere}. That needs an IAM role in that project, which Plumbline cannot check.`,
    `Check that both projects are ${bond}, and that the account that applies the change has roles/compute.loadBalancerServiceUser on it.`,
  );
}

export function targetExists({ to, path, link, target, inputs }: Edge): Finding | undefined {
  // A read of the project lists only the collections that Plumbline knows.
  if (target || inputs.live?.project !== to.project || !isComputeCollection(to.collection)) return undefined;
  if (isUnread(inputs, to))
    return warning(
      'not-checked',
      path,
      `Not checked: the ${describeLink(link)}${to.scope === 'global' ? '' : ` in ${to.scope}`} could not be read.`,
      'Check in Google Cloud that it exists and fits.',
    );
  return error(
    'missing-resource',
    path,
    `There is no ${describeLink(link)} in ${to.scope === 'global' ? '' : `${to.scope} of `}project ${to.project}.`,
    'Choose one that exists, or add it.',
  );
}

function armorTypeFor({ key, types }: Edge): string | undefined {
  if (key === 'edgeSecurityPolicy') return 'CLOUD_ARMOR_EDGE';
  if (key !== 'securityPolicy') return undefined;
  if (isOnly(types, 'EN', 'TP')) return 'CLOUD_ARMOR_NETWORK';
  return types.length === 0 || types.includes('EN') || types.includes('SM') ? undefined : 'CLOUD_ARMOR';
}

export function armorPolicyHasTheType(edge: Edge): Finding | undefined {
  const { key, path, to, target } = edge;
  const [wanted, actual] = [armorTypeFor(edge), asString(target?.type) || 'CLOUD_ARMOR'];
  if (!target || !wanted || wanted === actual) return undefined;
  return error(
    'security-policy-type',
    path,
    `Policy ${to.name} has the type ${actual}, and ${key} takes ${wanted} here.`,
    `Choose a policy of the type ${wanted}.`,
  );
}

/** Fields that name a resource of another Google service, with the collection that each takes. */
const OUTSIDE_COLLECTIONS = {
  certificateMap: 'certificateMaps',
  serverTlsPolicy: 'serverTlsPolicies',
  serviceLbPolicy: 'serviceLbPolicies',
};

function* outsideLinkFits({ resource }: Subject, link: string, path: Path, wanted: string): Findings {
  if (!link.includes('/locations/')) return;
  const home = identityOf(resource);
  const to = parseLink(link, home.project);
  if (to?.collection !== wanted) {
    const fix = `Give one such as projects/PROJECT/locations/LOCATION/${wanted}/NAME.`;
    return yield error('field-reference', path, `This is not the link of a ${nounOf(wanted)}.`, fix);
  }
  const { project, scope, collection, name } = to;
  const [location, place] = [scope, home.scope].map((one) => regionOf(one) ?? 'global');
  if (location !== place)
    yield error(
      'chain-scope',
      path,
      `The location of ${name} is ${location}, and it must be ${place}.`,
      `Choose one whose location is ${place}.`,
    );
  else if (collection === 'certificates' && areDifferentProjects(project, home.project))
    yield error(
      'same-project',
      path,
      `Certificate ${name} is in project ${project}, and this proxy is in ${home.project}.`,
      `Use one in ${home.project}.`,
    );
}

/** These resources may be unread, but a link says what and where each is. */
export function* outsideLinksFit(subject: Subject): Findings {
  const { resource } = subject;
  for (const [key, collection] of Object.entries(OUTSIDE_COLLECTIONS))
    yield* outsideLinkFits(subject, asString(resource[key]) ?? '', [key], collection);
  for (const { value, path } of stringsIn(atRoot(resource), 'sslCertificates'))
    yield* outsideLinkFits(subject, value, path, 'certificates');
}
