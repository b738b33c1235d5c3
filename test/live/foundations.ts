import { newResource } from '@/lib/edit/site';

/** What the blueprints stand on, in an order in which it can be created. The groups are empty, so no VM runs. */
export function foundationsFor({ project, region, zone, prefix }) {
  const link = (scope, collection, name) => `projects/${project}/${scope}/${collection}/${prefix}-${name}`;
  const network = link('global', 'networks', 'network');
  const subnet = (name, ipCidrRange, more = {}) =>
    newResource(link(`regions/${region}`, 'subnetworks', name), { network, ipCidrRange, ...more });
  const apps = subnet('apps', '10.0.0.0/24');
  const namedPorts = ['http', 'https', 'tcp'].map((name) => ({ name, port: 80 }));
  const group = (name) =>
    newResource(link(`zones/${zone}`, 'instanceGroups', name), {
      network,
      subnetwork: apps.selfLink,
      namedPorts,
    });
  const [machines, standby] = [group('machines'), group('standby')];
  const serverless = newResource(link(`regions/${region}`, 'networkEndpointGroups', 'run'), {
    networkEndpointType: 'SERVERLESS',
    cloudRun: { service: prefix },
  });
  const resources = [
    newResource(network, { autoCreateSubnetworks: false }),
    apps,
    subnet('regional-proxies', '10.1.0.0/23', { purpose: 'REGIONAL_MANAGED_PROXY', role: 'ACTIVE' }),
    subnet('global-proxies', '10.2.0.0/23', { purpose: 'GLOBAL_MANAGED_PROXY', role: 'ACTIVE' }),
    machines,
    standby,
    serverless,
  ];

  function valuesFor({ backend, inputs }) {
    const groups = { serverless: [serverless], bucket: [], pool: [] }[backend] ?? [machines];
    const waiting = inputs.includes('standby') ? [standby.selfLink] : [];
    const backends = [...groups.map(({ selfLink }) => selfLink), ...waiting];
    return {
      project,
      region,
      network,
      subnetwork: apps.selfLink,
      backends,
      standby: waiting,
      domains: [`${prefix}.example.com`],
    };
  }
  return { resources, valuesFor };
}
