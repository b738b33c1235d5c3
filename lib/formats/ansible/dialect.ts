import { snakeCase, type Dialect, type Pattern } from '../mapping/dialect';
import { CHECK_DEFAULTS, CIRCUIT_BREAKER_DEFAULTS, COMMONLY_REQUIRED } from '../terraform/dialect';

export const MODULE_PREFIX = 'gcp_compute_';

/** References that take a URL. The rest take a whole registered result, or anything else with a `selfLink`. */
export const TAKES_URL: Pattern[] = ['{target,IPAddress,backends.group,backendServices.healthChecks}'];

/** The google.cloud collection, version 1.11. */
export const ANSIBLE: Dialect = {
  tool: 'Ansible',
  spell: snakeCase,
  names: { 'targetPools.healthChecks': 'health_check' },
  lacks: [
    'regional/{targetTcpProxies,sslCertificates,sslPolicies,backendBuckets}',
    '{{global,regional}/networkEndpointGroups,targetGrpcProxies}',
    '{labels,params,ipCollection,ipv6EndpointType}',
    '{global/addresses.{networkTier,subnetwork},regional/addresses.ipVersion}',
    'forwardingRules.{sourceIpRanges,serviceDirectoryRegistrations,externalManagedBackendBucket*,allowPscGlobalAccess,noAutomateDnsZone}',
    'global/forwardingRules.{ports,allPorts,networkTier,backendService,subnetwork,allowGlobalAccess,serviceLabel,isMirroringCollector}',
    'regional/forwardingRules.{ipVersion,metadataFilters}',
    '{httpKeepAliveTimeoutSec,certificateMap,serverTlsPolicy,tlsEarlyData,authorizationPolicy,postQuantumKeyExchange}',
    'regional/targetHttp*Proxies.{proxyBind,sslPolicy,quicOverride}',
    'targetTcpProxies.loadBalancingScheme',
    'sslCertificates.{type,managed,selfManaged}',

    '{regexRewrite,pathTemplate*,mirrorPercent,routeRules.description,cachePolicy,maxStreamDuration}',
    '{customErrorResponsePolicy,defaultCustomErrorResponsePolicy}',
    'tests.{headers,expectedOutputUrl,expectedRedirectResponseCode}',
    'regional/urlMaps{,.pathMatchers}.{defaultRouteAction,headerAction}',

    'backends.{maxInFlightRequests*,trafficDuration,preference}',
    '{orchestrationInfo,customMetrics,compressionMode,edgeSecurityPolicy}',
    // The module sends this in the body, where Google ignores it.
    'securityPolicy',
    'backendServices.{tlsSettings,securitySettings,strongSessionAffinityCookie,localityLbPolicies,serviceLbPolicy}',
    'backendServices.{subsetting,connectionTrackingPolicy,networkPassThroughLbTrafficPolicy,haPolicy}',
    'backendServices.{ipAddressSelectionPolicy,externalManagedMigration*,serviceBindings,port,metadatas}',
    'logConfig.{optional*,loggingHttp*}',
    'cdnPolicy.{requestCoalescing,bypassCacheOnRequestHeaders,*.includeHttpHeaders,*.includeNamedCookies}',
    'global/backendServices.{backends.failover,failoverPolicy,network}',
    'regional/backendServices.{iap,customRequestHeaders,customResponseHeaders,cdnPolicy.*.ttl}',
    'backendBuckets.{loadBalancingScheme,cdnPolicy.cacheKeyPolicy}',
    '{grpcTlsHealthCheck,sourceRegions}',
    'networkEndpointGroups.{annotations,cloudRun,appEngine,cloudFunction,pscTargetService,pscData}',
  ],
  requires: [
    ...COMMONLY_REQUIRED,
    'networkEndpointType',
    '{global/forwardingRules.target,targetTcpProxies.service,tests.service}',
    'iap.{oauth2ClientId,oauth2ClientSecret}',
  ],
  defaults: {
    ...CHECK_DEFAULTS,
    ...CIRCUIT_BREAKER_DEFAULTS,
    addressType: 'EXTERNAL',
    'regional/backendServices.loadBalancingScheme': 'INTERNAL',
    'regional/backendServices.backends.balancingMode': 'CONNECTION',
    'global/backendServices.backends.balancingMode': 'UTILIZATION',
    'global/backendServices.backends.capacityScaler': 1,
    drainingTimeoutSec: 300,
    'outlierDetection.consecutiveGatewayFailure': 5,
    'outlierDetection.enforcingConsecutiveErrors': 100,
    'outlierDetection.enforcingConsecutiveGatewayFailure': 0,
    'outlierDetection.maxEjectionPercent': 10,
    'firewalls.priority': 1000,
  },
  dropsZero: ['firewalls.priority'],
};
