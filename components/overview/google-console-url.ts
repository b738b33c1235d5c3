import { lastSegment, partsOf, type Link } from '@/lib/model/link';

/** The list in Google's console that holds each kind of resource. */
const PAGES: Record<string, string | undefined> = {
  addresses: 'networking/addresses/list',
  healthChecks: 'compute/healthChecks',
  httpHealthChecks: 'compute/healthChecks',
  httpsHealthChecks: 'compute/healthChecks',
  networkEndpointGroups: 'compute/networkendpointgroups/list',
  sslPolicies: 'net-services/sslpolicies/list',
  firewalls: 'networking/firewalls/list',
};

export function googleConsoleUrl(link: Link): string {
  const { project, scope, collection, name } = partsOf(link);
  const page =
    collection === 'backendServices'
      ? `net-services/loadbalancing/backends/details/${scope === 'global' ? 'backendService' : `regionalBackendService/${lastSegment(scope)}`}/${encodeURIComponent(name)}`
      : (PAGES[collection] ?? 'net-services/loadbalancing/list/loadBalancers');
  return `https://console.cloud.google.com/${page}?${new URLSearchParams({ project })}`;
}
