import { describe, expect, test } from 'vitest';
import { formatSecretReference } from '@/lib/model/secret-reference';
import { group, link, resource, service } from '@/test/plan-fixtures';
import { diffResources } from './diff';
import { sha256Of } from './secrets';
import { toDesired } from './writable';

const paths = (before, after, options) =>
  diffResources([before].flat(), [after].flat(), options).map(({ path }) => path);
const between = (name, before, after) => paths(resource(name, before), resource(name, after));

describe('what is no difference', () => {
  test.each([
    ['a default', 'backendServices/a', {}, { timeoutSec: 30, sessionAffinity: 'NONE' }],
    ['empty values', 'backendServices/a', { backends: [], description: null }, { description: '' }],
    [
      'a block that is switched off',
      'backendServices/a',
      {},
      { logConfig: { enable: false }, iap: { enabled: false } },
    ],
    [
      'output-only fields',
      'backendServices/a',
      { fingerprint: 'a' },
      { fingerprint: 'b', usedBy: [{ reference: 'x' }] },
    ],
    [
      'a switch of the server’s that is off',
      'backendServices/a',
      { cdnPolicy: { negativeCaching: false } },
      {},
    ],
    [
      'the API’s spelling of no value',
      'addresses/a',
      { ipVersion: 'UNSPECIFIED_VERSION' },
      { ipVersion: 'IPV4' },
    ],
    ['all ports, filled in', 'forwardingRules/a', {}, { portRange: '1-65535' }],
    [
      'the case of a protocol',
      'firewalls/a',
      { allowed: [{ IPProtocol: 'TCP' }] },
      { allowed: [{ IPProtocol: 'tcp' }] },
    ],
    [
      'a link from compute/ on',
      'urlMaps/a',
      { defaultService: `compute/v1/${link('backendServices/b')}` },
      { defaultService: link('backendServices/b') },
    ],
    [
      'priority 0, left out',
      'urlMaps/a',
      { pathMatchers: [{ name: 'a', routeRules: [{}] }] },
      { pathMatchers: [{ name: 'a', routeRules: [{ priority: 0 }] }] },
    ],
    [
      'a cookie that lasts for the session',
      'backendServices/a',
      { strongSessionAffinityCookie: { name: 'a' } },
      { strongSessionAffinityCookie: { name: 'a', ttl: { seconds: '0', nanos: 0 } } },
    ],
    ['one port as a range', 'forwardingRules/a', { portRange: '443' }, { portRange: '443-443' }],
    ['the order of ports', 'forwardingRules/a', { ports: ['80', '8080'] }, { ports: ['8080', '80'] }],
    ['an ephemeral address', 'forwardingRules/a', {}, { IPAddress: '203.0.113.4' }],
    [
      'two spellings of IPv6',
      'forwardingRules/a',
      { IPAddress: '2001:DB8::' },
      { IPAddress: '2001:db8:0:0:0:0:0:0/96' },
    ],
    [
      'a partial link',
      'urlMaps/a',
      { defaultService: 'global/backendServices/b' },
      { defaultService: `https://www.googleapis.com/compute/beta/${link('backendServices/b')}` },
    ],
    [
      'a project number',
      'urlMaps/a',
      { defaultService: link('backendServices/b') },
      { defaultService: 'projects/4711/global/backendServices/b' },
    ],
    [
      'a link into another service',
      'targetHttpsProxies/a',
      {
        certificateMap:
          'https://certificatemanager.googleapis.com/v1/projects/p/locations/global/certificateMaps/m',
      },
      { certificateMap: '//certificatemanager.googleapis.com/projects/p/locations/global/certificateMaps/m' },
    ],
    [
      'a trailing dot',
      'sslCertificates/a',
      { managed: { domains: ['a.example.com.'] } },
      { managed: { domains: ['a.example.com'] } },
    ],
    ['a private key', 'sslCertificates/a', { certificate: 'pem', privateKey: 'key' }, { certificate: 'pem' }],
    [
      'single precision',
      'backendServices/a',
      { logConfig: { enable: true, sampleRate: 0.8 } },
      { logConfig: { enable: true, sampleRate: 0.800000011920929 } },
    ],
  ])('%s', (_name, name, desired, live) => expect(between(name, desired, live)).toEqual([]));
});

describe('what is a difference', () => {
  test.each([
    ['a default moved by hand', {}, { timeoutSec: 31 }, 'timeoutSec'],
    [
      'zero',
      { logConfig: { enable: true, sampleRate: 0 } },
      { logConfig: { enable: true } },
      'logConfig.sampleRate',
    ],
    [
      'a block of defaults that switches something on',
      {},
      { outlierDetection: { consecutiveErrors: 5 } },
      'outlierDetection',
    ],
    ['an unknown field', { future: { level: 1 } }, { future: { level: 2 } }, 'future.level'],
    ['false in an unknown field', { future: false }, {}, 'future'],
    ['a key named like a prototype', {}, JSON.parse('{"__proto__": 1}'), '__proto__'],
    [
      'a duration',
      { outlierDetection: { interval: { seconds: 2 } } },
      { outlierDetection: { interval: { seconds: '3' } } },
      'outlierDetection.interval.seconds',
    ],
  ])('%s', (_name, desired, live, path) =>
    expect(between('backendServices/a', desired, live)).toEqual([path]),
  );

  test('a default that was asked for and is gone, but not one that a changed neighbour brings', () => {
    const check = (httpHealthCheck) => ({ type: 'HTTP', httpHealthCheck });
    const [fixed, serving] = [
      { portSpecification: 'USE_FIXED_PORT', port: 80 },
      { portSpecification: 'USE_SERVING_PORT' },
    ].map(check);
    expect(between('healthChecks/a', fixed, serving)).toEqual([
      'httpHealthCheck.port',
      'httpHealthCheck.portSpecification',
    ]);
    expect(between('healthChecks/a', serving, fixed)).toEqual(['httpHealthCheck.portSpecification']);
  });

  test('switching off what the server would switch on, for a plan', () => {
    const [live, wanted] = [{}, { cdnPolicy: { negativeCaching: false } }].map((body) =>
      resource('backendServices/a', body),
    );
    expect(paths(live, wanted, { intent: 'after' })).toEqual(['cdnPolicy.negativeCaching']);
  });

  test('a label with empty text', () => {
    expect(between('addresses/a', { labels: { a: 'b' } }, { labels: { a: 'b', c: '' } })).toEqual([
      'labels.c',
    ]);
  });

  test('an applied ephemeral address that later differs', () => {
    expect(between('forwardingRules/a', { IPAddress: '203.0.113.4' }, { IPAddress: '203.0.113.5' })).toEqual([
      'IPAddress',
    ]);
  });

  test('pinning an address, between two revisions', () => {
    const rules = [
      resource('forwardingRules/a'),
      resource('forwardingRules/a', { IPAddress: '203.0.113.5' }),
    ];
    expect(paths(...rules, { intent: 'neither' })).toEqual(['IPAddress']);
  });

  test('a whole resource, in its writable form', () => {
    const map = resource('urlMaps/a');
    expect(diffResources([], [{ ...map, id: '1' }])).toEqual([
      { resource: map.selfLink, path: '', after: map },
    ]);
  });
});

describe('lists', () => {
  const [a, b] = ['a', 'b'].map((name) => ({ group: group(name).selfLink, balancingMode: 'UTILIZATION' }));

  test('items are matched by key, and an unset side shows its default', () => {
    const changes = diffResources(
      [service('s', { backends: [a, b] })],
      [service('s', { backends: [{ ...b, capacityScaler: 0 }, a] })],
    );
    expect(changes).toEqual([
      {
        resource: link('backendServices/s'),
        path: `backends[group=${b.group}].capacityScaler`,
        before: 1,
        after: 0,
      },
    ]);
  });

  test('one new route is one change', () => {
    const route = (path) => ({ paths: [path], service: link('backendServices/s') });
    const map = (...routes) => ({ pathMatchers: [{ name: 'm', pathRules: routes.map(route) }] });
    expect(between('urlMaps/a', map('/a', '/b'), map('/c', '/b', '/a'))).toEqual([
      'pathMatchers[name=m].pathRules[paths=/c]',
    ]);
  });

  test('a list whose keys repeat is compared whole', () => {
    expect(
      between('backendServices/s', { backends: [a] }, { backends: [a, { ...a, capacityScaler: 0 }] }),
    ).toEqual(['backends']);
  });
});

describe('a reserved address', () => {
  const address = (ip) => resource('addresses/front', ip && { address: ip });
  const rule = (IPAddress) => resource('forwardingRules/a', { IPAddress });

  test.each([link('addresses/front'), 'front'])('written as %s equals its IP and no other', (written) => {
    const desired = [rule(written), address()];
    expect(paths(desired, [rule('203.0.113.4'), address('203.0.113.4')])).toEqual([]);
    expect(paths(desired, [rule('203.0.113.5'), address('203.0.113.4')])).toEqual(['IPAddress']);
  });

  test('is looked up in the surroundings, and is given the benefit of the doubt without them', () => {
    const rules = [rule('front'), rule('203.0.113.5')];
    expect(paths(...rules)).toEqual([]);
    expect(paths(...rules, { surroundings: [address('203.0.113.4')] })).toEqual(['IPAddress']);
  });
});

describe('secrets', () => {
  const withIap = (iap) => service('s', { iap: { enabled: true, oauth2ClientId: 'id', ...iap } });
  const stored = formatSecretReference({ id: 'row', sha256: sha256Of('hush') });
  const live = (secret) => withIap({ oauth2ClientSecretSha256: sha256Of(secret) });

  test.each(['hush', stored])('%s is compared with the digest that Google returns', (oauth2ClientSecret) => {
    expect(paths(withIap({ oauth2ClientSecret }), live('hush'))).toEqual([]);
    expect(diffResources([withIap({ oauth2ClientSecret })], [live('other')])).toMatchObject([
      { path: 'iap.oauth2ClientSecret', before: '(secret)', after: '(secret, changed)' },
    ]);
  });

  test('an adopted service accepts the secret that it has, and a later change of it is drift', () => {
    expect(paths(toDesired(live('hush')), live('hush'))).toEqual([]);
    expect(paths(live('hush'), live('other'))).toEqual(['iap.oauth2ClientSecret']);
  });

  test('no change holds one', () => {
    const certificate = resource('sslCertificates/c', {
      selfManaged: { certificate: 'pem', privateKey: 'hush' },
    });
    const text = JSON.stringify(
      diffResources([service('s')], [withIap({ oauth2ClientSecret: 'hush' }), certificate]),
    );
    expect(text).toContain('(secret)');
    expect(text).not.toContain('hush');
  });
});

test('the desired form keeps unknown fields and drops what the server owns', () => {
  const live = resource('backendServices/s', {
    id: '1',
    fingerprint: 'f',
    usedBy: [{}],
    future: { name: 'kept' },
  });
  expect(toDesired(live)).toEqual(resource('backendServices/s', { future: { name: 'kept' } }));
});

test('presentMatch: false is a test of its own, unless the match has another', () => {
  const map = (match) => ({
    kind: 'compute#urlMap',
    selfLink: 'projects/demo/global/urlMaps/web',
    pathMatchers: [
      {
        name: 'all',
        routeRules: [{ priority: 1, matchRules: [{ headerMatches: [{ headerName: 'x-a', ...match }] }] }],
      },
    ],
  });
  const differs = (a, b) => diffResources([map(a)], [map(b)]).length > 0;
  expect(differs({ exactMatch: '' }, { presentMatch: false })).toBe(true);
  expect(differs({ exactMatch: 'a' }, { exactMatch: 'a', presentMatch: false })).toBe(false);
});
