import type { Draft } from '../draft';
import { dropEmpty, isObject, rewriteFields, type Body } from '../json';
import { keyOf, urlOf, type Place } from '../links';
import { rewriteReferences } from '../references';
import { backendBucketDefaults, backendServiceDefaults } from './backends';
import { addressDefaults, forwardingRuleDefaults } from './frontends';
import { healthCheckDefaults, legacyHealthCheckDefaults } from './health-checks';
import { firewallDefaults, securityPolicyDefaults, subnetworkDefaults } from './networking';
import { certificateDefaults, sslPolicyDefaults, withCertificateManagerLinks } from './tls';

const INT64_FIELDS = new Set([
  'seconds',
  'minimumRingSize',
  'signedUrlCacheMaxAgeSec',
  'rangeStart',
  'rangeEnd',
]);
/** The API takes these as text too, which is how Ansible sends them. */
const FLOAT_FIELDS = /^(capacityScaler|maxUtilization|maxRatePer\w+|sampleRate|failoverRatio|percentage)$/;
const FREE_MAPS = new Set(['labels', 'metadatas', 'annotations']);

const urlMapDefaults = ({ body }: Draft): Body =>
  rewriteFields(body, (value, field) => {
    if (field === 'tests' && Array.isArray(value)) {
      return value.map((test) => (isObject(test) ? { description: '', ...test } : test));
    }
    return isObject(value) && value.seconds !== undefined ? { ...value, nanos: value.nanos ?? 0 } : value;
  });

const DEFAULTS: Record<string, (draft: Draft) => Body> = {
  addresses: addressDefaults,
  forwardingRules: forwardingRuleDefaults,
  targetHttpsProxies: ({ body }) => ({ tlsEarlyData: 'DISABLED', ...withCertificateManagerLinks(body) }),
  targetSslProxies: ({ body }) => ({ proxyHeader: 'NONE', ...withCertificateManagerLinks(body) }),
  targetTcpProxies: ({ body }) => ({ proxyHeader: 'NONE', ...body }),
  targetPools: ({ body }) => ({ description: '', sessionAffinity: 'NONE', ...body }),
  urlMaps: urlMapDefaults,
  backendServices: backendServiceDefaults,
  backendBuckets: backendBucketDefaults,
  healthChecks: healthCheckDefaults,
  httpHealthChecks: legacyHealthCheckDefaults,
  httpsHealthChecks: legacyHealthCheckDefaults,
  sslCertificates: certificateDefaults,
  sslPolicies: sslPolicyDefaults,
  networkEndpointGroups: ({ body }) => ({ networkEndpointType: 'GCE_VM_IP_PORT', size: 0, ...body }),
  instanceGroups: ({ body }) => ({ description: '', size: 0, ...body }),
  securityPolicies: securityPolicyDefaults,
  networks: ({ body }) => ({ routingConfig: { routingMode: 'REGIONAL' }, ...body }),
  subnetworks: subnetworkDefaults,
  firewalls: firewallDefaults,
};

/** What a trip through protocol buffers does to a body. */
function asDecoded(body: Body): Body {
  return rewriteFields(dropEmpty(body), (value, field, path) => {
    if (typeof value === 'number' && INT64_FIELDS.has(field)) return String(value);
    if (typeof value === 'string' && FLOAT_FIELDS.test(field) && /^\d*\.?\d+$/.test(value))
      return FREE_MAPS.has(path.split('.')[0]) ? value : Number(value);
    if (FREE_MAPS.has(path) && isObject(value) && !Object.keys(value).length) return undefined;
    return value === '' && path === field && field !== 'description' ? undefined : value;
  });
}

/** A project number in a link comes back as the id of the project that holds the resource, or else as it was sent. */
function fullLink({ cloud }: Draft, target: Place): string | undefined {
  const exists = (place: Place): boolean => cloud.store.live.get(keyOf(place)) !== undefined;
  if (!/^\d+$/.test(target.project)) return urlOf(target);
  const holders = [...cloud.store.projects].map((project) => ({ ...target, project })).filter(exists);
  const holder =
    holders.find(({ project }) => cloud.projects.get(project)?.number === target.project) ?? holders[0];
  return holder && holder.project !== target.project ? urlOf(holder) : undefined;
}

/** The body as the server would store it: links in full, defaults filled in and secrets gone. */
export function complete(draft: Draft): Body {
  const linked = rewriteReferences(draft.place, asDecoded(draft.body), (target) => fullLink(draft, target));
  return dropEmpty(DEFAULTS[draft.place.collection]?.({ ...draft, body: linked }) ?? linked);
}
