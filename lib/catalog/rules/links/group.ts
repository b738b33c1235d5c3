import { asObject, asString } from '@/lib/model/json';
import { partsOf, regionOf } from '@/lib/model/link';
import { valueAt } from '@/lib/model/path';
import { BACKEND_KINDS, backendKindOf, type BackendKind } from '../../backend-kinds';
import { backendsOf, KIND_FACTS, mayMix, serverlessProductOf, type Backend } from '../backend/groups';
import { error, type Finding } from '../finding';
import { describeTypes, isOnly } from '../subject';
import { asRoute, servicesOf } from '../url-map/routes';
import type { Edge } from './edge';

/** The most that a service can hold. Beyond it the list is refused for its length, and is not compared in pairs. */
const MAX_COMPARED = 100;

const kindAt = ({ key, link, graph }: Edge): BackendKind | undefined =>
  key === 'group' ? backendKindOf(link, graph) : undefined;

export function typeTakesTheGroup(edge: Edge): Finding | undefined {
  const { resource, types, path, target, to } = edge;
  const kind = kindAt(edge);
  if (!kind || types.length === 0) return undefined;
  const refuse = (message: string, fix: string): Finding => error('backend-kind', path, message, fix);
  const subject = `A service of ${describeTypes(types)}`;
  if (!types.some((type) => KIND_FACTS[kind].types.includes(type)))
    return refuse(
      `${subject} cannot use ${BACKEND_KINDS[kind]}.`,
      'Choose another kind of backend, or another type of load balancer.',
    );
  if (isOnly(types, 'SM') && target?.networkEndpointType === 'INTERNET_IP_PORT')
    return refuse(
      `${subject} reaches the internet only by name.`,
      'Use an INTERNET_FQDN_PORT endpoint group.',
    );
  const product = target && serverlessProductOf(target);
  if (
    !types.includes('GA') &&
    !types.includes('CA') &&
    (product === 'appEngine' || product === 'serverlessDeployment')
  )
    return refuse(
      `${subject} takes only Cloud Run and 2nd gen functions, and ${to.name} is neither.`,
      'Use a global external or classic Application Load Balancer.',
    );
  if (resource.haPolicy && kind !== 'zonalIp')
    return error(
      'ha-policy-backends',
      path,
      'A service with an HA policy takes only GCE_VM_IP endpoint groups.',
      'Use those, or remove the HA policy.',
    ).against(['haPolicy']);
  return undefined;
}

/** Each backend is compared with those before it, so that of two that clash the later one is at fault. */
export function groupFitsItsNeighbours(edge: Edge): Finding | undefined {
  const { resource, graph, path, key, link, to } = edge;
  const position = path[1];
  if (key !== 'group' || typeof position !== 'number' || position >= MAX_COMPARED) return undefined;
  const earlier = backendsOf(resource, graph)
    .slice(0, MAX_COMPARED)
    .filter((backend) => Number(backend.path[1]) < position);
  if (earlier.some((backend) => backend.link === link))
    return error(
      'group-once',
      path,
      `${to.name} is already a backend of this service.`,
      'Remove one of the two.',
    );

  const kind = kindAt(edge);
  const usable = earlier.filter(
    (backend) => backend.kind && KIND_FACTS[backend.kind].types.some((type) => edge.types.includes(type)),
  );
  const firstKind = usable.at(0)?.kind;
  if (!kind || !firstKind) return undefined;
  if (!mayMix(kind, firstKind))
    return error(
      'one-backend-kind',
      path,
      `A service cannot mix ${BACKEND_KINDS[firstKind]} with ${BACKEND_KINDS[kind]}.`,
      'Use a separate service for each kind.',
    );
  return tooMany(edge, kind, usable);
}

const isGoogleApi = (group: Backend['group']): boolean =>
  asString(group?.pscTargetService)?.endsWith('.googleapis.com') ?? false;

function tooMany(
  { types, path, to, target }: Edge,
  kind: BackendKind,
  earlier: Backend[],
): Finding | undefined {
  const { singleOn = [] } = KIND_FACTS[kind];
  const possible = types.filter((type) => KIND_FACTS[kind].types.includes(type));
  const refuse = (message: string): Finding =>
    error('backend-count', path, message, 'Remove one, or give it a service of its own.');
  if (isOnly(possible, ...singleOn))
    return refuse(`A service of ${describeTypes(types)} cannot have several ${BACKEND_KINDS[kind]}.`);
  if (kind === 'psc' && (isGoogleApi(target) || earlier.some(({ group }) => isGoogleApi(group))))
    return refuse('A service for a Google API can have only one Private Service Connect endpoint group.');
  if (kind !== 'serverless') return undefined;

  const region = regionOf(to.scope);
  if (earlier.some(({ link }) => link && regionOf(partsOf(link).scope) === region))
    return refuse(
      `A service can have only one serverless endpoint group in each region, and ${region} already has one.`,
    );
  const products = [target, earlier[0].group].flatMap((group) => (group && serverlessProductOf(group)) ?? []);
  if (new Set(products).size > 1)
    return error(
      'one-serverless-product',
      path,
      'The serverless endpoint groups of a service must all be Cloud Run, all functions or all App Engine.',
      'Give each product a service of its own.',
    );
  return undefined;
}

const NEVER_MIRRORED: BackendKind[] = ['serverless', 'globalInternet', 'regionalInternet', 'psc'];

export function mirrorMatchesTheRoute({ resource, graph, path, target, to }: Edge): Finding | undefined {
  if (path.at(-2) !== 'requestMirrorPolicy') return undefined;
  const place = path.slice(0, -3);
  const route = asRoute(
    { value: asObject(valueAt(resource, place)), path: place },
    path.at(-3) === 'routeAction' ? 'routeRule' : 'matcher',
  );

  const [mirrored, ...kinds] = [target, ...servicesOf(route).map((link) => graph.get(link, resource))].map(
    (service) => service && backendsOf(service, graph).at(0)?.kind,
  );
  const barred = [mirrored, ...kinds].find((kind) => kind && NEVER_MIRRORED.includes(kind));
  if (barred)
    return error(
      'mirror-backends',
      path,
      `Requests cannot be mirrored to or from ${BACKEND_KINDS[barred]}.`,
      'Remove the mirror, or use other backends.',
    );
  const other = kinds.find((kind) => kind && kind !== mirrored);
  if (mirrored && other)
    return error(
      'mirror-backends',
      path,
      `This route serves from ${BACKEND_KINDS[other]}, and its mirror ${to.name} has ${BACKEND_KINDS[mirrored]}.`,
      'Mirror to a service with the same kind of backend.',
    );
  return undefined;
}
