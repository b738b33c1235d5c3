import { snakeCase, type Dialect } from '../mapping/dialect';

/** The collections that have an `import` command, which takes the API's own fields. The rest take flags. */
export const IMPORTED = [
  'forwardingRules',
  'targetHttpProxies',
  'targetHttpsProxies',
  'urlMaps',
  'backendServices',
];

export const kebabCase = (key: string): string => snakeCase(key).replaceAll('_', '-');

export const GCLOUD: Dialect = {
  tool: 'gcloud',
  spell(key, place, { type }) {
    if (IMPORTED.includes(place.split(/[/.]/)[1])) return key;
    return type.kind === 'object' ? '' : kebabCase(key);
  },
  names: {
    'addresses.address': 'addresses',
    'addresses.ipv6EndpointType': 'endpoint-type',
    '{addresses,networkEndpointGroups}.subnetwork': 'subnet',
    '{targetTcpProxies,targetSslProxies}.service': 'backend-service',
    bucketName: 'gcs-bucket-name',
    'backendBuckets.customResponseHeaders': 'custom-response-header',
    'backendBuckets.*.signedUrlCacheMaxAgeSec': 'signed-url-cache-max-age',
    'backendBuckets.*.queryStringWhitelist': 'cache-key-query-string-whitelist',
    'backendBuckets.*.includeHttpHeaders': 'cache-key-include-http-header',
    'targetPools.healthChecks': 'http-health-check',
    checkIntervalSec: 'check-interval',
    '{healthChecks,httpHealthChecks,httpsHealthChecks}.timeoutSec': 'timeout',
    '{healthChecks,firewalls}.logConfig.enable': 'enable-logging',
    'firewalls.logConfig.metadata': 'logging-metadata',
    'cloudRun.service': 'cloud-run-service',
    'cloudRun.tag': 'cloud-run-tag',
    'cloudRun.urlMask': 'cloud-run-url-mask',
    'appEngine.service': 'app-engine-service',
    'appEngine.version': 'app-engine-version',
    'appEngine.urlMask': 'app-engine-url-mask',
    'cloudFunction.function': 'cloud-function-name',
    'cloudFunction.urlMask': 'cloud-function-url-mask',
  },
  lacks: ['sslCertificates.selfManaged', 'networkEndpointGroups.annotations', 'grpcHealthCheck.portName'],
  requires: ['{forwardingRules,backendServices}.loadBalancingScheme', 'networkEndpointType'],
  defaults: {},
};
