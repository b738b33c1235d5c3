import { COLLECTIONS } from '@/lib/model/collections';
import { documentOf } from '@/lib/model/document';
import { partsOf } from '@/lib/model/link';
import { planChange } from '@/lib/plan/plan';

export const PROJECT = 'harbour';

/** `link('urlMaps/shop')`, or `link('urlMaps/shop', 'regions/europe-west2')`. */
export const link = (name, scope = 'global') => `projects/${PROJECT}/${scope}/${name}`;

export function resource(name, fields = {}, scope = 'global') {
  const selfLink = link(name, scope);
  const parts = partsOf(selfLink);
  return { kind: COLLECTIONS[parts.collection].kind, name: parts.name, selfLink, ...fields };
}

export const NETWORK = resource('networks/main', { autoCreateSubnetworks: false });

export const group = (name) =>
  resource(
    `instanceGroups/${name}`,
    { network: NETWORK.selfLink, namedPorts: [{ name: 'http', port: 80 }] },
    'zones/europe-west2-a',
  );

export const service = (name, fields = {}) =>
  resource(`backendServices/${name}`, {
    loadBalancingScheme: 'EXTERNAL_MANAGED',
    protocol: 'HTTP',
    healthChecks: [link('healthChecks/shop')],
    backends: [{ group: group(name).selfLink, balancingMode: 'UTILIZATION' }],
    ...fields,
  });

export const certificate = (name, domains) =>
  resource(`sslCertificates/${name}`, { type: 'MANAGED', managed: { domains } });

/** A global HTTPS load balancer on a reserved address. Each resource is called `shop`. */
export const shop = (scheme = 'EXTERNAL_MANAGED') =>
  documentOf([
    resource('addresses/shop'),
    resource('forwardingRules/shop', {
      loadBalancingScheme: scheme,
      IPAddress: link('addresses/shop'),
      portRange: '443',
      target: link('targetHttpsProxies/shop'),
    }),
    resource('targetHttpsProxies/shop', {
      urlMap: link('urlMaps/shop'),
      sslCertificates: [link('sslCertificates/shop')],
    }),
    certificate('shop', ['shop.example.com']),
    resource('urlMaps/shop', { defaultService: link('backendServices/shop') }),
    service('shop', { loadBalancingScheme: scheme }),
    resource('healthChecks/shop', { type: 'HTTP', httpHealthCheck: { port: 80 } }),
  ]);

export const find = (resources, name) => resources.find(({ selfLink }) => selfLink.endsWith(`/${name}`));

/** Sets fields on the resources named by the keys, and drops those given `null`. */
export const edited = (resources, edits) =>
  resources.flatMap((one) => {
    const name = Object.keys(edits).find((key) => one.selfLink.endsWith(`/${key}`));
    if (!name) return [one];
    return edits[name] === null ? [] : [JSON.parse(JSON.stringify({ ...one, ...edits[name] }))];
  });

export const edit = (document, edits, ...added) => ({
  ...document,
  resources: [...edited(document.resources, edits), ...added],
});

export const SHOP_IP = '203.0.113.7';

/** A document's resources with some of what a read adds to them. */
export const asLive = (document) =>
  document.resources.map((one) => ({
    ...one,
    id: '17',
    fingerprint: 'first',
    ...(one.kind === 'compute#address' && { address: one.address ?? SHOP_IP, status: 'IN_USE' }),
    ...(one.kind === 'compute#forwardingRule' && { IPAddress: SHOP_IP, networkTier: 'PREMIUM' }),
    ...(one.kind === 'compute#backendService' && { timeoutSec: one.timeoutSec ?? 30, port: 80 }),
    ...(one.managed && { managed: { ...one.managed, status: 'ACTIVE' } }),
  }));

/** Plans a draft over a base that was applied, and has drifted by `drift` since. */
export function planOver(base, draft, { drift = {}, others = [], ...input } = {}) {
  const applied = base ? asLive(base) : [];
  const live = edited(applied, drift);
  return planChange({ base, draft, applied, live, surroundings: [...live, ...others], ...input });
}

export const callOf = ({ method, resource }) => `${method} ${resource.split('/').slice(-2).join('/')}`;

export const callsOf = (plan) => plan.steps.map(callOf);

export const stepOf = (plan, call) => plan.steps.find((step) => callOf(step) === call);

/** Whether one call waits for another, directly or not. */
export function waitsFor(plan, call, earlier) {
  const reached = new Set(stepOf(plan, call).after);
  for (const index of reached) for (const next of plan.steps[index].after) reached.add(next);
  return reached.has(callsOf(plan).indexOf(earlier));
}

export const rulesOf = (plan) => plan.problems.map(({ severity, rule }) => `${severity} ${rule}`);
