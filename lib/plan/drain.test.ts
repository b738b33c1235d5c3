import { expect, test } from 'vitest';
import { groupsIn, mayServeFromGroup, scalersOf, whyNotDrainable } from './drain';

const group = (scope, collection = 'instanceGroups') => `projects/p/${scope}/${collection}/web`;
const [B, C, US] = ['europe-west1-b', 'europe-west1-c', 'us-central1-a'].map((zone) =>
  group(`zones/${zone}`),
);
const REGIONAL = group('regions/europe-west1');

const service = (scalers, fields = {}) => ({
  kind: 'compute#backendService',
  selfLink: 'projects/p/global/backendServices/web',
  loadBalancingScheme: 'EXTERNAL_MANAGED',
  backends: Object.entries(scalers).map(([link, capacityScaler]) => ({
    group: `https://www.googleapis.com/compute/v1/${link}`,
    capacityScaler,
  })),
  ...fields,
});

test('a region holds its zones, and not a region whose name begins alike', () => {
  const other = group('zones/europe-west10-a');
  const all = service({ [B]: 1, [REGIONAL]: 1, [US]: 1, [other]: 1 });
  expect(groupsIn(all, 'europe-west1')).toEqual([B, REGIONAL]);
  expect(groupsIn(all, US)).toEqual([US]);
});

test('a regional group counts in each of its zones, and cannot be drained in one', () => {
  const all = service({ [REGIONAL]: 1, [US]: 1 });
  expect(groupsIn(all, 'europe-west1-b')).toEqual([REGIONAL]);
  expect(whyNotDrainable(all, REGIONAL, 'europe-west1-b')).toMatch(/regional group/);
  expect(whyNotDrainable(all, REGIONAL, 'europe-west1')).toBeUndefined();
});

test('some capacity must remain outside the place', () => {
  const all = service({ [B]: 1, [C]: undefined, [US]: 0 });
  expect(whyNotDrainable(all, B, 'europe-west1-b')).toBeUndefined();
  expect(whyNotDrainable(all, B, 'europe-west1')).toMatch(/no capacity anywhere else/);
});

test('a passthrough backend serves, even where its scaler reads 0', () => {
  const selfLink = 'projects/p/regions/europe-west1/backendServices/web';
  const passthrough = service({ [B]: 0, [C]: 0 }, { selfLink, loadBalancingScheme: 'INTERNAL' });
  expect([...scalersOf(passthrough).values()]).toEqual([1, 1]);
  expect(whyNotDrainable(passthrough, B, B)).toMatch(/passthrough/);
});

test('the VMs of a target pool and a target instance serve, and cannot be drained', () => {
  const [here, elsewhere] = ['europe-west1-b', 'europe-west1-c'].map((zone) =>
    group(`zones/${zone}`, 'instances'),
  );
  const instance = group('zones/europe-west1-b', 'targetInstances');
  const regional = (collection, fields) => ({
    kind: '',
    selfLink: group('regions/europe-west1', collection),
    ...fields,
  });
  const pool = regional('targetPools', { instances: [here, elsewhere] });
  const rule = regional('forwardingRules', { target: instance });
  expect([pool, rule].map((one) => groupsIn(one, 'europe-west1-b'))).toEqual([[here], [instance]]);
  expect([...scalersOf(pool).values()]).toEqual([1, 1]);
  expect(whyNotDrainable(pool, here, 'europe-west1-b')).toMatch(/^A target pool/);
  expect(whyNotDrainable(rule, instance, 'europe-west1')).toMatch(/^A target instance/);
  expect(groupsIn(regional('forwardingRules', { target: pool.selfLink }), 'europe-west1')).toEqual([]);

  const groups = [
    B,
    REGIONAL,
    US,
    B.replace('/p/', '/q/'),
    group('zones/europe-west1-b', 'networkEndpointGroups'),
  ];
  for (const one of [pool, rule])
    expect(groups.filter((place) => mayServeFromGroup(one, place))).toEqual([B, REGIONAL]);
  expect([mayServeFromGroup(rule, C), mayServeFromGroup(service({ [B]: 1 }), B)]).toEqual([false, false]);
});
