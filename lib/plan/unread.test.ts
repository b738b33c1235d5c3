import { expect, test } from 'vitest';
import { documentOf } from '@/lib/model/document';
import { unreadAt } from '@/lib/model/unread';
import { validateDocument } from '@/lib/validation/validate';
import { planChange } from './plan';
import { mayLeadTo, unreadThatMatters } from './unread';

const at = (path) => `projects/p/${path}`;
const gap = (collection, scope?) => ({ project: 'p', collection, scope, message: 'Refused.' });

test.each([
  ['zones/r-a', 'zones/r-a', true],
  ['zones/r-a', 'zones/r-b', false],
  ['regions/r', 'zones/r-a', true],
  ['regions', 'regions/r', true],
  ['regions', 'global', false],
])('a gap in %s hides a resource in %s: %s', (area, scope, isHidden) => {
  const link = at(`${scope}/networkEndpointGroups/a`);
  expect(Boolean(unreadAt([gap('networkEndpointGroups', area)], link))).toBe(isHidden);
});

test('a rule’s IP is not taken for an ephemeral one while the addresses of its scope are unread', () => {
  const rule = {
    kind: 'compute#forwardingRule',
    selfLink: at('global/forwardingRules/web'),
    loadBalancingScheme: 'EXTERNAL_MANAGED',
    IPAddress: '34.1.2.3',
    portRange: '80',
  };
  const deletion = (unread) =>
    planChange({
      base: documentOf([rule]),
      draft: documentOf([]),
      live: [rule],
      surroundings: [rule],
      unread,
    });
  expect(deletion([gap('addresses', 'global')]).problems).toMatchObject([{ rule: 'could-not-read' }]);
  expect(deletion([gap('addresses', 'regions')]).steps).toMatchObject([{ method: 'delete' }]);
});

test('a reference into a gap is not checked, and is missing only once it was asked for', () => {
  const service = at('global/backendServices/web');
  const map = {
    kind: 'compute#urlMap',
    selfLink: at('global/urlMaps/web'),
    name: 'web',
    defaultService: service,
  };
  const ruleWith = (part) =>
    validateDocument(documentOf([map]), { surroundings: [], unread: [part] }).find(
      ({ path }) => path === 'defaultService',
    ).rule;
  expect(ruleWith(gap('backendServices'))).toBe('not-checked');
  expect(ruleWith({ ...gap('backendServices'), except: [service] })).toBe('missing-resource');
});

test('a resource may be in use while anything on the way to it is unread', () => {
  const check = at('global/healthChecks/web');
  expect(mayLeadTo(gap('forwardingRules', 'global'), check)).toBe(true);
  expect(mayLeadTo(gap('sslPolicies'), check)).toBe(false);
  expect(mayLeadTo(gap('forwardingRules', 'global'), at('zones/r-a/networkEndpointGroups/web'))).toBe(true);
  expect(mayLeadTo(gap('forwardingRules', 'regions'), at('global/urlMaps/web'))).toBe(false);
});

test('a service that is left with no capacity outside an outage interrupts traffic', () => {
  const backend = (zone, capacityScaler = 1) => ({
    group: at(`zones/${zone}/instanceGroups/web`),
    capacityScaler,
  });
  const [rule, proxy, service] = [
    ['forwardingRule', 'forwardingRules', { target: at('global/targetTcpProxies/web') }],
    ['targetTcpProxy', 'targetTcpProxies', { service: at('global/backendServices/web') }],
    ['backendService', 'backendServices', { backends: [backend('r-a'), backend('r-b')] }],
  ].map(([kind, collection, body]) => ({
    kind: `compute#${kind}`,
    selfLink: at(`global/${collection}/web`),
    ...body,
  }));
  const live = [rule, proxy, service];
  const outcome = (backends, ...unread) => {
    const draft = documentOf([rule, proxy, { ...service, backends }]);
    const { steps, risks } = planChange({ base: documentOf(live), draft, live, surroundings: live, unread });
    return [...steps.map(({ traffic }) => traffic), ...risks.map(({ kind }) => kind)];
  };
  const down = gap('instanceGroups', 'zones/r-a');
  expect(outcome([backend('r-a'), backend('r-b', 0)], down)).toEqual([
    'interrupted',
    'capacity-drops',
    'traffic-stops',
  ]);
  expect(outcome([])).toEqual(['interrupted', 'traffic-stops']);
  expect(outcome([backend('r-a', 0), backend('r-b')], down)).toEqual(['changes', 'capacity-drops']);
  expect(outcome([backend('r-a')], gap('instanceGroups'))).toEqual(['changes', 'capacity-drops']);
});

test('Certificate Manager is reported as unread only to a plan whose requests meet it', () => {
  const map = { kind: 'compute#urlMap', selfLink: at('global/urlMaps/web') };
  const proxy = {
    kind: 'compute#targetHttpsProxy',
    selfLink: at('global/targetHttpsProxies/web'),
    urlMap: map.selfLink,
  };
  const certificateMap = `//certificatemanager.googleapis.com/${at('locations/global/certificateMaps/m')}`;
  const mapped = { ...proxy, certificateMap };
  const neighbour = { ...mapped, selfLink: at('global/targetHttpsProxies/other'), urlMap: undefined };
  const unread = [gap('certificateMaps'), gap('addresses')];
  const reported = (resources, live) =>
    unreadThatMatters(
      unread,
      { steps: [{ resource: map.selfLink }], revision: documentOf(resources) } as never,
      live,
    );
  expect(reported([map, proxy], [map, proxy, neighbour])).toEqual([gap('addresses')]);
  expect(reported([map, mapped], [map, proxy])).toEqual(unread);
  // A frontend that was added by hand is in no document.
  expect(reported([map], [map, mapped])).toEqual(unread);
});
