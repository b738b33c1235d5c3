import { certificate, edit, group, link, NETWORK, resource, service, shop } from '../plan-fixtures';

const REGION = 'regions/europe-west2';

export const ESTATE = [NETWORK, group('shop'), resource('securityPolicies/waf', { type: 'CLOUD_ARMOR' })];

const url = (selfLink) => `https://www.googleapis.com/compute/v1/${selfLink}`;

function onCloudRun(name, fields = {}) {
  const endpoints = resource(
    `networkEndpointGroups/${name}`,
    { networkEndpointType: 'SERVERLESS', cloudRun: { service: name } },
    REGION,
  );
  return [
    endpoints,
    service(name, { healthChecks: undefined, backends: [{ group: url(endpoints.selfLink) }], ...fields }),
  ];
}

const routeTo = (name) => ({
  hostRules: [{ hosts: [`${name}.example.com`], pathMatcher: name }],
  pathMatchers: [{ name, defaultService: link(`backendServices/${name}`) }],
});

const plain = (document) => JSON.parse(JSON.stringify({ ...document, name: 'shop' }));

export const BEFORE = plain(
  edit(
    shop(),
    {
      'urlMaps/shop': routeTo('legacy'),
      'backendServices/shop': {
        backends: [{ group: url(group('shop').selfLink), balancingMode: 'UTILIZATION' }],
      },
    },
    ...onCloudRun('legacy'),
    resource('urlMaps/redirect', { defaultUrlRedirect: { httpsRedirect: true, stripQuery: false } }),
    resource('targetHttpProxies/redirect', { urlMap: link('urlMaps/redirect') }),
    resource('forwardingRules/redirect', {
      loadBalancingScheme: 'EXTERNAL_MANAGED',
      IPAddress: link('addresses/shop'),
      portRange: '80',
      target: link('targetHttpProxies/redirect'),
    }),
  ),
);

/** Touches 15 resources, with every kind of step: insert, update, single-field call, wait, delete and recreate. */
export const AFTER = plain(
  edit(
    BEFORE,
    {
      'addresses/shop': { labels: { team: 'web' } },
      'sslCertificates/shop': certificate('shop', ['shop.example.com', 'api.example.com']),
      'targetHttpsProxies/shop': { sslPolicy: link('sslPolicies/shop') },
      'healthChecks/shop': { type: 'TCP', httpHealthCheck: undefined, tcpHealthCheck: { port: 80 } },
      'urlMaps/shop': routeTo('api'),
      'urlMaps/redirect': { defaultUrlRedirect: { httpsRedirect: true, stripQuery: true } },
      'forwardingRules/redirect': { description: 'Sends HTTP to HTTPS' },
      'backendServices/legacy': null,
      'networkEndpointGroups/legacy': null,
    },
    resource('sslPolicies/shop', { profile: 'MODERN', minTlsVersion: 'TLS_1_2' }),
    ...onCloudRun('api', { securityPolicy: link('securityPolicies/waf') }),
  ),
);
