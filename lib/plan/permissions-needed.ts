import { partsOf, type Link } from '@/lib/model/link';
import { referencesOf } from '@/lib/model/references';
import type { Step } from './types';

const WITH_GLOBAL_TWIN = /^(addresses|forwardingRules|networkEndpointGroups)$/;
const WITH_REGIONAL_TWIN = /^(backend|healthChecks|networkEndpointGroups|ssl|target.*Proxies|urlMaps)/;

/** Where IAM doesn't name the permission after the method. */
const VERBS = new Map([
  ['insert', 'create'],
  ['patch', 'update'],
  ['setEdgeSecurityPolicy', 'setSecurityPolicy'],
  ['setBackup', 'update'],
  ['setNamedPorts', 'update'],
  ['targetTcpProxies.setBackendService', 'update'],
  ['targetTcpProxies.setProxyHeader', 'update'],
]);

export function permissionOn(link: Link, verb: string): string {
  const { scope, collection } = partsOf(link);
  const prefix =
    (scope === 'global' && WITH_GLOBAL_TWIN.test(collection) && 'global') ||
    (scope.startsWith('regions/') && WITH_REGIONAL_TWIN.test(collection) && 'region');
  return `compute.${prefix ? prefix + collection[0].toUpperCase() + collection.slice(1) : collection}.${verb}`;
}

/** The IAM permission that a step's own call needs. */
export function permissionFor({ method, resource, expected, result }: Step): string {
  const { collection } = partsOf(resource);
  const verb = VERBS.get(`${collection}.${method}`) ?? VERBS.get(method) ?? method;
  const isInternalAddress =
    (result ?? expected)?.addressType === 'INTERNAL' && /^(create|delete)$/.test(verb);
  return permissionOn(resource, isInternalAddress ? `${verb}Internal` : verb);
}

/** The backend services and buckets of other projects that a step names. Each needs its `use` permission. */
export function borrowedBy({ resource, result }: Step): Link[] {
  const links = (result ? referencesOf(result) : []).map(({ link }) => link);
  return [...new Set(links)].filter((link) => {
    const { project, collection } = partsOf(link);
    return project !== partsOf(resource).project && collection.startsWith('backend');
  });
}
