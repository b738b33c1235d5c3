import { labelOfPath, shortLink } from './describe-value';
import { stepsOf } from './keyed-path';

/** What a sentence calls the fields that people change most, by their paths without list items. */
const NOUNS = new Map(
  Object.entries({
    description: 'the description',
    labels: 'the labels',
    IPAddress: 'the IP address',
    portRange: 'the port',
    ports: 'the ports',
    allowGlobalAccess: 'global access',
    loadBalancingScheme: 'the scheme',
    target: 'the target',
    urlMap: 'the URL map',
    sslCertificates: 'the certificates',
    certificateMap: 'the certificate map',
    sslPolicy: 'the SSL policy',
    minTlsVersion: 'the minimum TLS version',
    defaultService: 'the default backend',
    hostRules: 'the host rules',
    pathMatchers: 'the path matchers',
    backends: 'the backends',
    'backends.balancingMode': 'the balancing mode',
    'backends.capacityScaler': 'the capacity scaler',
    'backends.maxUtilization': 'the maximum utilization',
    'backends.maxRate': 'the maximum RPS',
    'backends.maxRatePerInstance': 'the maximum RPS per instance',
    'backends.maxRatePerEndpoint': 'the maximum RPS per endpoint',
    protocol: 'the protocol',
    portName: 'the named port',
    healthChecks: 'the health check',
    timeoutSec: 'the timeout',
    sessionAffinity: 'the session affinity',
    localityLbPolicy: 'the locality policy',
    compressionMode: 'the compression mode',
    customRequestHeaders: 'the custom request headers',
    customResponseHeaders: 'the custom response headers',
    'connectionDraining.drainingTimeoutSec': 'the connection draining timeout',
    enableCDN: 'Cloud CDN',
    enableCdn: 'Cloud CDN',
    cdnPolicy: 'the Cloud CDN settings',
    'cdnPolicy.cacheMode': 'the cache mode',
    'cdnPolicy.defaultTtl': 'the default TTL',
    'cdnPolicy.maxTtl': 'the maximum TTL',
    'cdnPolicy.clientTtl': 'the client TTL',
    iap: 'Identity-Aware Proxy',
    logConfig: 'logging',
    'logConfig.sampleRate': 'the log sample rate',
    checkIntervalSec: 'the check interval',
    healthyThreshold: 'the healthy threshold',
    unhealthyThreshold: 'the unhealthy threshold',
  }),
);

/** A field in a sentence: "the timeout", or "the maximum RPS of web". Any other field is its label in quotes. */
export function nounOfPath(collection: string, pathText: string): string {
  const steps = stepsOf(pathText);
  const noun = NOUNS.get(steps.filter((step) => typeof step === 'string').join('.'));
  const item = steps.find((step) => typeof step !== 'string');
  if (noun && item === undefined) return noun;
  if (noun && typeof item === 'object' && item !== steps.at(-1)) return `${noun} of ${shortLink(item.text)}`;
  return `“${labelOfPath(collection, pathText)}”`;
}
