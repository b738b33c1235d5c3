import { describe, expect, test } from 'vitest';
import { documentOf, withResource } from '@/lib/model/document';
import { parsePath, valueAt, withValue } from '@/lib/model/path';
import { chainOf, GROUPS, pick } from '@/test/catalog';
import { reconcileSetAside } from './set-aside';

const read = (document, collection, path) => valueAt(pick(document.resources, collection), parsePath(path));

const write = (document, collection, path, value) =>
  withResource(document, withValue(pick(document.resources, collection), parsePath(path), value));

/** An edit as the form makes it. */
const edit = (document, ...change) => reconcileSetAside(write(document, ...change), [], document);

const withScheme = (document, scheme) =>
  ['forwardingRules', 'backendServices'].reduce(
    (next, collection) => write(next, collection, 'loadBalancingScheme', scheme),
    document,
  );

const toClassic = (document) => reconcileSetAside(withScheme(document, 'EXTERNAL'), [], document);
const toManaged = (document) => reconcileSetAside(withScheme(document, 'EXTERNAL_MANAGED'), [], document);
const pathsAside = (document) => (document.setAside ?? []).map(({ path }) => path);

describe('a change of scheme', () => {
  const outlierDetection = { consecutiveErrors: 7, enforcingSuccessRate: 50 };
  const managed = documentOf(
    chainOf('GA', {
      backendServices: {
        outlierDetection,
        consistentHash: { minimumRingSize: '2048' },
        localityLbPolicy: 'RING_HASH',
      },
    }),
  );

  test('sets values aside with the reason, and brings them back', () => {
    const classic = toClassic(managed);
    expect(read(classic, 'backendServices', 'outlierDetection')).toBeUndefined();
    expect(pathsAside(classic)).toEqual(['outlierDetection', 'consistentHash', 'localityLbPolicy']);
    expect(classic.setAside[0]).toMatchObject({
      value: outlierDetection,
      reason: expect.stringContaining('classic'),
    });
    expect(toManaged(classic)).toEqual(managed);
  });

  test('gives the same document where nothing moves', () => {
    for (const document of [managed, toClassic(managed)]) expect(reconcileSetAside(document)).toBe(document);
  });

  test('never overwrites a value typed meanwhile', () => {
    const typed = edit(toClassic(managed), 'backendServices', 'outlierDetection', { consecutiveErrors: 2 });
    const next = toManaged(
      write(toClassic(managed), 'backendServices', 'outlierDetection', { consecutiveErrors: 2 }),
    );
    expect(read(next, 'backendServices', 'outlierDetection')).toEqual({ consecutiveErrors: 2 });
    expect(read(toManaged(typed), 'backendServices', 'outlierDetection')).toEqual({ consecutiveErrors: 2 });
  });

  test('a part set aside earlier returns only when it applies too', () => {
    const withRun = { ...managed, context: [GROUPS.serverless] };
    const serverless = edit(withRun, 'backendServices', 'backends[0].group', GROUPS.serverless.selfLink);
    const back = toManaged(toClassic(serverless));
    expect(read(back, 'backendServices', 'outlierDetection')).toEqual({ consecutiveErrors: 7 });
    expect(edit(back, 'backendServices', 'backends[0].group', GROUPS.instanceGroup.selfLink)).toEqual(
      withRun,
    );
  });
});

describe('what stays in place', () => {
  test('a tier that the rule cannot take', () => {
    const document = documentOf(chainOf('GA', { forwardingRules: { networkTier: 'STANDARD' } }));
    expect(reconcileSetAside(document)).toBe(document);
  });

  test('a match, without which a rule would catch more', () => {
    const pathMatchers = [
      { name: 'm', routeRules: [{ priority: 1, matchRules: [{ regexMatch: '/admin/.*' }] }] },
    ];
    expect(pathsAside(toClassic(documentOf(chainOf('GA', { urlMaps: { pathMatchers } }))))).toEqual([]);
  });

  test('a value that was wrong before the edit', () => {
    const wrong = documentOf(chainOf('CA', { backendServices: { outlierDetection: {} } }));
    expect(pathsAside(edit(wrong, 'backendServices', 'timeoutSec', 5))).toEqual([]);
    expect(pathsAside(reconcileSetAside(wrong))).toEqual(['outlierDetection']);
  });

  test('a value that Google merely ignores, unless an edit made it so', () => {
    const adopted = documentOf(chainOf('IN', { backendServices: { timeoutSec: 10 } }));
    expect(reconcileSetAside(adopted)).toBe(adopted);
  });
});

test('the port specification swaps port and port name, and an unset one stays unset', () => {
  const specify = (document, value) =>
    edit(document, 'healthChecks', 'httpHealthCheck.portSpecification', value);
  const probe = (document) => read(document, 'healthChecks', 'httpHealthCheck');
  const unset = documentOf(chainOf('GA', { healthChecks: { httpHealthCheck: { port: 80 } } }));
  expect(probe(specify(unset, 'USE_SERVING_PORT'))).toEqual({ portSpecification: 'USE_SERVING_PORT' });
  expect(specify(specify(unset, 'USE_SERVING_PORT'), undefined)).toEqual(unset);
  const named = edit(specify(unset, 'USE_NAMED_PORT'), 'healthChecks', 'httpHealthCheck.portName', 'web');
  const fixed = specify(named, 'USE_FIXED_PORT');
  expect(probe(fixed)).toEqual({ portSpecification: 'USE_FIXED_PORT', port: 80 });
  expect(probe(specify(fixed, 'USE_NAMED_PORT'))).toEqual({
    portSpecification: 'USE_NAMED_PORT',
    portName: 'web',
  });
});

describe('values inside lists', () => {
  const RULES = 'pathMatchers[0].pathRules';
  const rule = (path, numRetries) => ({ paths: [path], routeAction: { retryPolicy: { numRetries } } });
  const rules = [rule('/a.b', 2), rule('/c[1].d', 3), rule('/e', 4)];
  const classic = toClassic(
    documentOf(chainOf('GA', { urlMaps: { pathMatchers: [{ name: 'm', pathRules: rules }] } })),
  );
  const restored = (document) => read(toManaged(document), 'urlMaps', RULES);

  test('leave no empty block behind', () => {
    expect(read(classic, 'urlMaps', RULES)).toEqual(rules.map(({ paths }) => ({ paths })));
  });

  test('return to their own items after a reordering', () => {
    const reversed = edit(classic, 'urlMaps', RULES, read(classic, 'urlMaps', RULES).toReversed());
    expect(restored(reversed)).toEqual(rules.toReversed());
  });

  test('go with an item that is removed, and into no other', () => {
    const shorter = edit(classic, 'urlMaps', `${RULES}[0]`, undefined);
    expect(pathsAside(shorter)).toHaveLength(2);
    expect(restored(shorter)).toEqual(rules.slice(1));
    expect(restored(write(classic, 'urlMaps', `${RULES}[0]`, undefined))).toEqual(rules.slice(1));
  });

  test('stay with an item whose key is edited', () => {
    const renamed = edit(
      edit(classic, 'urlMaps', `${RULES}[2].paths`, ['/f']),
      'urlMaps',
      'pathMatchers[0].name',
      'n',
    );
    expect(restored(renamed)).toEqual([...rules.slice(0, 2), rule('/f', 4)]);
  });
});
