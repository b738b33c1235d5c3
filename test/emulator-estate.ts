import { testEmulator } from './emulator';

export const P = 'projects/demo';
export const REGION = `${P}/regions/europe-west1`;
export const ZONE = `${P}/zones/europe-west1-b`;
export const full = (link) => `https://www.googleapis.com/compute/v1/${link}`;

export const NETWORK = `${P}/global/networks/main`;
export const SUBNET = `${REGION}/subnetworks/apps`;
export const GROUP = `${ZONE}/instanceGroups/web`;
export const SERVERLESS = `${REGION}/networkEndpointGroups/run`;
export const CHECK = `${P}/global/healthChecks/web`;
export const SERVICE = `${P}/global/backendServices/web`;
export const MAP = `${P}/global/urlMaps/web`;
export const PROXY = `${P}/global/targetHttpProxies/web`;
export const RULE = `${P}/global/forwardingRules/web`;

export const HTTP_CHECK = { type: 'HTTP', httpHealthCheck: {} };
export const MANAGED_CERTIFICATE = { type: 'MANAGED', managed: { domains: ['shop.example.com.'] } };

/** An emulator that holds one HTTP load balancer, made through its API, with a network and spare backends. */
export async function emulatorWithSite(loadBalancingScheme = 'EXTERNAL_MANAGED', options = {}) {
  const api = await testEmulator(options);
  await api.insert(NETWORK, { autoCreateSubnetworks: false });
  await api.insert(SUBNET, { network: NETWORK, ipCidrRange: '10.1.0.0/24' });
  await api.insert(GROUP, { network: NETWORK, namedPorts: [{ name: 'http', port: 8080 }] });
  await api.insert(SERVERLESS, { networkEndpointType: 'SERVERLESS', cloudRun: { service: 'run' } });
  await api.insert(CHECK, HTTP_CHECK);
  await api.insert(SERVICE, {
    loadBalancingScheme,
    healthChecks: [CHECK],
    backends: [{ group: GROUP, balancingMode: 'UTILIZATION' }],
  });
  await api.insert(MAP, { defaultService: SERVICE });
  await api.insert(PROXY, { urlMap: MAP });
  await api.insert(RULE, { loadBalancingScheme, target: PROXY, portRange: '80' });
  return api;
}
