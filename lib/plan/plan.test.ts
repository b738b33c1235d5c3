import { describe, expect, test } from 'vitest';
import {
  asLive,
  callsOf,
  edit,
  edited,
  find,
  link,
  planOver,
  resource,
  rulesOf,
  shop,
} from '@/test/plan-fixtures';
import { planChange } from './plan';

const SERVICE = link('backendServices/shop');
const withService = (fields) => edit(shop(), { 'backendServices/shop': fields });
const serviceDrift = (fields) => ({ 'backendServices/shop': fields });

test('a draft that changes nothing has no steps, whatever has drifted', () => {
  const drift = { ...serviceDrift({ timeoutSec: 99 }), 'healthChecks/shop': null };
  expect(planOver(shop(), shop(), { drift })).toMatchObject({
    steps: [],
    problems: [],
    summary: ['Nothing changes in Google Cloud.'],
  });
});

describe('drift', () => {
  test('that the change does not touch stays live, stays open and stays out of the revision', () => {
    const draft = withService({ timeoutSec: 60 });
    const plan = planOver(shop(), draft, {
      drift: serviceDrift({ sessionAffinity: 'CLIENT_IP', future: 1 }),
    });
    expect(plan.changes).toEqual([{ resource: SERVICE, path: 'timeoutSec', before: 30, after: 60 }]);
    expect(plan.steps[0].result).toMatchObject({ sessionAffinity: 'CLIENT_IP', future: 1 });
    expect(plan.untouchedDrift.map(({ path }) => path)).toEqual(['future', 'sessionAffinity']);
    expect(plan.revision).toEqual(draft);
  });

  test('that the change overwrites is pointed out', () => {
    const plan = planOver(shop(), withService({ timeoutSec: 60 }), {
      drift: serviceDrift({ timeoutSec: 45 }),
    });
    expect(rulesOf(plan)).toEqual(['warning overwrites-drift']);
    expect(plan).toMatchObject({ changes: [{ before: 45, after: 60 }], untouchedDrift: [] });
  });

  test('is reverted field by field', () => {
    const drift = serviceDrift({ timeoutSec: 45, logConfig: { enable: true, sampleRate: 1 } });
    const plan = planOver(shop(), shop(), {
      drift,
      revert: [{ resource: SERVICE, path: 'logConfig.enable' }],
    });
    expect(plan.changes.map(({ path }) => path)).toEqual(['logConfig.enable']);
    expect(plan.untouchedDrift).toEqual([{ resource: SERVICE, path: 'timeoutSec' }]);
  });

  test('of a deleted resource is reverted by creating it again', () => {
    const revert = [{ resource: link('forwardingRules/shop'), path: '' }];
    const plan = planOver(shop(), shop(), { drift: { 'forwardingRules/shop': null }, revert });
    expect(callsOf(plan)).toEqual(['insert forwardingRules/shop']);
  });

  test('of a rule attached by hand is reverted by deleting it', () => {
    const extra = resource('forwardingRules/extra', { target: link('targetHttpsProxies/shop') });
    const plan = planOver(shop(), shop(), {
      others: [extra],
      revert: [{ resource: extra.selfLink, path: '' }],
    });
    expect(callsOf(plan)).toEqual(['delete forwardingRules/extra']);
  });

  test('of an ephemeral address cannot be reverted, and stays open', () => {
    const base = edit(shop(), { 'addresses/shop': null, 'forwardingRules/shop': { IPAddress: undefined } });
    const revert = [{ resource: link('forwardingRules/shop'), path: 'IPAddress' }];
    const plan = planOver(base, base, {
      drift: { 'forwardingRules/shop': { IPAddress: '203.0.113.200' } },
      revert,
    });
    expect(rulesOf(plan)).toEqual(['warning cannot-revert']);
    expect(plan).toMatchObject({ steps: [], untouchedDrift: revert });
  });

  test('that deleted what a step needs stops the plan', () => {
    const drift = { 'forwardingRules/shop': null, 'addresses/shop': null };
    const plan = planOver(shop(), shop(), {
      drift,
      revert: [{ resource: link('forwardingRules/shop'), path: '' }],
    });
    expect(rulesOf(plan)).toContain('error uses-deleted-resource');
  });
});

test('a value that Google did not keep is not planned again', () => {
  const desired = withService({ timeoutSec: 60 });
  const live = asLive(shop());
  expect(
    planChange({ base: desired, draft: desired, applied: live, live, surroundings: live }).steps,
  ).toEqual([]);
});

describe('two drafts from one revision', () => {
  const planSecond = (first, second) => planOver(first, second, { base: shop(), current: first });

  test('both land', () => {
    const plan = planSecond(withService({ timeoutSec: 60 }), withService({ description: 'Shop' }));
    expect(plan.changes.map(({ path }) => path)).toEqual(['description']);
    expect(find(plan.revision.resources, 'backendServices/shop')).toMatchObject({
      timeoutSec: 60,
      description: 'Shop',
    });
  });

  test('conflict over one field', () => {
    const plan = planSecond(withService({ timeoutSec: 60 }), withService({ timeoutSec: 90 }));
    expect(plan).toMatchObject({
      steps: [],
      problems: [{ severity: 'error', rule: 'edit-conflict', path: 'timeoutSec' }],
    });
  });
});

test('a value that is set aside shows in the plan and is not sent', () => {
  const outlierDetection = { consecutiveErrors: 3 };
  const entry = {
    resource: SERVICE,
    path: 'outlierDetection',
    value: outlierDetection,
    reason: 'Classic has none.',
  };
  const plan = planOver(withService({ outlierDetection }), { ...shop('EXTERNAL'), setAside: [entry] });
  expect(plan.setAside).toEqual([entry]);
  expect(plan.summary.at(-1)).toMatch(/^Sets aside .* Classic has none\.$/);
  expect(plan.steps[0].result).not.toHaveProperty('outlierDetection');
  expect(plan.revision.setAside).toEqual([{ ...entry, resource: link('backendServices/shop-r2') }]);
});

describe('the checksum', () => {
  const checksum = (drift, input) =>
    planOver(shop(), withService({ timeoutSec: 60 }), { drift, ...input }).checksum;

  test('follows the configuration of what the plan touches, and nothing else', () => {
    expect(checksum(serviceDrift({ fingerprint: 'second' }))).toBe(checksum({}));
    expect(checksum({ 'urlMaps/shop': { description: 'Elsewhere' } })).toBe(checksum({}));
    expect(checksum(serviceDrift({ description: 'By hand' }))).not.toBe(checksum({}));
  });

  test('leaves ignored fields out', () => {
    const ignored = [{ resource: SERVICE, path: 'backends' }];
    expect(checksum(serviceDrift({ backends: [] }), { ignored })).toBe(checksum({}, { ignored }));
  });
});

describe('what is not in a body', () => {
  const endpoint = (ipAddress) => ({ ipAddress, port: 443 });
  const withEndpoints = (group, ...ips) => ({
    ...edit(shop(), {}, group),
    endpoints: { [group.selfLink]: ips.map(endpoint) },
  });

  test('new endpoints are attached before old ones are detached', () => {
    const group = resource(
      'networkEndpointGroups/hybrid',
      { networkEndpointType: 'NON_GCP_PRIVATE_IP_PORT' },
      'zones/europe-west2-a',
    );
    const plan = planOver(
      withEndpoints(group, '10.0.0.1', '10.0.0.2'),
      withEndpoints(group, '10.0.0.2', '10.0.0.3'),
    );
    expect(plan.steps.map(({ method, request }) => [method, request.body.networkEndpoints])).toEqual([
      ['attachNetworkEndpoints', [endpoint('10.0.0.3')]],
      ['detachNetworkEndpoints', [endpoint('10.0.0.1')]],
    ]);
  });

  test('a group that holds only one endpoint is replaced, so that it is never empty', () => {
    const group = resource('networkEndpointGroups/origin', { networkEndpointType: 'INTERNET_IP_PORT' });
    expect(
      callsOf(planOver(withEndpoints(group, '198.51.100.1'), withEndpoints(group, '198.51.100.2'))),
    ).toEqual([
      'insert networkEndpointGroups/origin-r2',
      'attachNetworkEndpoints networkEndpointGroups/origin-r2',
      'delete networkEndpointGroups/origin',
    ]);
  });

  test('a signed URL key is added before the old one goes, and no change shows its value', () => {
    const withKey = (keyName) => ({
      ...withService({ enableCDN: true }),
      signedUrlKeys: { [SERVICE]: [{ keyName, keyValue: 'hush' }] },
    });
    const live = edited(asLive(withKey('old')), serviceDrift({ cdnPolicy: { signedUrlKeyNames: ['old'] } }));
    const plan = planChange({ base: withKey('old'), draft: withKey('new'), live });
    expect(plan.steps.map(({ method }) => method)).toEqual(['addSignedUrlKey', 'deleteSignedUrlKey']);
    expect(JSON.stringify([plan.changes, plan.summary])).not.toContain('hush');
  });
});
