import { expect, test } from 'vitest';
import { documentOf } from '@/lib/model/document';
import { callsOf, edit, link, resource, service, shop, waitsFor } from '@/test/plan-fixtures';
import { planOffline } from './offline';

const SERVICE = 'backendServices/shop';
const REGION = 'regions/europe-west2';

test('a user that only the desired file knows of keeps a resource from being deleted', () => {
  const plan = planOffline({ ...documentOf([]), context: [service('theirs')] }, shop());
  expect(plan.kept.map(({ resource }) => resource)).toEqual([link('healthChecks/shop')]);
});

test.each([
  ['in its body', edit(shop(), { [SERVICE]: { cdnPolicy: { signedUrlKeyNames: ['old'] } } })],
  ['beside it', { ...shop(), signedUrlKeys: { [link(SERVICE)]: [{ keyName: 'old' }] } }],
])('a signed URL key is rotated where the live file names it %s', (_, live) => {
  const desired = { ...shop(), signedUrlKeys: { [link(SERVICE)]: [{ keyName: 'new', keyValue: 'secret' }] } };
  expect(callsOf(planOffline(desired, live))).toEqual([
    `addSignedUrlKey ${SERVICE}`,
    `deleteSignedUrlKey ${SERVICE}`,
  ]);
});

test('a policy comes off a service after the route has left it', () => {
  const live = edit(shop(), { [SERVICE]: { securityPolicy: link('securityPolicies/waf') } }, service('next'));
  const desired = edit(
    shop(),
    { 'urlMaps/shop': { defaultService: link('backendServices/next') } },
    service('next'),
  );
  expect(waitsFor(planOffline(desired, live), `setSecurityPolicy ${SERVICE}`, 'update urlMaps/shop')).toBe(
    true,
  );
});

test('a steering rule goes before its parent is replaced, and comes back after', () => {
  const rule = (name, fields) =>
    resource(
      `forwardingRules/${name}`,
      {
        IPAddress: link('addresses/shop', REGION),
        ports: ['80'],
        backendService: link(SERVICE, REGION),
        ...fields,
      },
      REGION,
    );
  const live = documentOf([rule('parent'), rule('steering', { sourceIpRanges: ['192.0.2.0/24'] })]);
  const plan = planOffline(edit(live, { 'forwardingRules/parent': { description: 'New' } }), live);
  expect(
    plan.steps.map(({ method, resource, after }) => [method, resource.split('/').at(-1), after]),
  ).toEqual([
    ['delete', 'steering', []],
    ['delete', 'parent', [0]],
    ['insert', 'parent', [1]],
    ['insert', 'steering', [2]],
  ]);
});
