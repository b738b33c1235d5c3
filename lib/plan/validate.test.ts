import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { documentOf, withResource } from '@/lib/model/document';
import { ALL_TYPES } from '@/lib/model/load-balancer-types';
import { parsePath, withValue } from '@/lib/model/path';
import { isError } from '@/lib/model/problem';
import { linkOf } from '@/lib/model/resource';
import {
  endpointGroup,
  instanceGroup,
  link,
  loadBalancer,
  matching,
  REGION,
  resource,
  routeRule,
  summarise,
  ZONE,
} from '@/test/fixtures';
import { refuses } from '@/test/rule-cases';
import { validateDocument } from './validate';

const service = (type, body, rest = {}) => loadBalancer(type, { service: body, ...rest });
const portCheck = (httpHealthCheck) => loadBalancer('GA', { check: { httpHealthCheck } });
const serverless = { groups: [endpointGroup('cloudRun')] };
const fromManager = '//certificatemanager.googleapis.com/projects/demo/locations/global/certificates/web';
const bucket = (cdnPolicy) =>
  resource(link('global', 'backendBuckets', 'files'), { bucketName: 'files', enableCdn: true, cdnPolicy });
const sharer = resource(link('global', 'backendServices', 'theirs'), {
  backends: [{ group: link(ZONE, 'instanceGroups', 'vms'), balancingMode: 'RATE', maxRate: 5 }],
});
const otherProject = link('global', 'backendServices', 'web', 'other');

/** Mistakes that other tools leave for the API to find, after some resources already exist. */
const LATE_REFUSALS = [
  [
    'UTILIZATION on internal passthrough',
    loadBalancer('IN', { backend: { balancingMode: 'UTILIZATION' } }),
    'backends[0].balancingMode',
  ],
  [
    'a scaler on internal passthrough',
    loadBalancer('IN', { backend: { capacityScaler: 1 } }),
    'backends[0].capacityScaler',
  ],
  [
    'a scaler on external passthrough',
    loadBalancer('EN', { backend: { capacityScaler: 1 } }),
    'backends[0].capacityScaler',
  ],
  [
    'CONNECTION with no limit',
    loadBalancer('CP', { backend: { balancingMode: 'CONNECTION' } }),
    'backends[0].balancingMode',
  ],
  [
    'a rate of zero',
    loadBalancer('GA', { backend: { balancingMode: 'RATE', maxRate: 0 } }),
    'backends[0].balancingMode',
  ],
  ['a timeout on serverless backends', service('GA', { timeoutSec: 120 }, serverless), 'timeoutSec'],
  [
    'outlier detection on classic serverless',
    service('CA', { outlierDetection: { consecutiveGatewayFailure: 2 } }, serverless),
    'outlierDetection',
  ],
  [
    'outlier detection on external passthrough',
    service('EN', { outlierDetection: { consecutiveErrors: 2 } }),
    'outlierDetection',
  ],
  [
    'logging options with logging off',
    service('GA', { logConfig: { enable: false, optionalMode: 'INCLUDE_ALL_OPTIONAL' } }),
    'logConfig.optionalMode',
  ],
  [
    'a TTL with origin headers',
    service('GA', { enableCDN: true, cdnPolicy: { cacheMode: 'USE_ORIGIN_HEADERS', defaultTtl: 3600 } }),
    'cdnPolicy.defaultTtl',
  ],
  [
    'a maximum TTL when all is cached',
    loadBalancer('GA', { extra: [bucket({ cacheMode: 'FORCE_CACHE_ALL', maxTtl: 86_400 })] }),
    'cdnPolicy.maxTtl',
  ],
  [
    'an emptied list of certificates',
    loadBalancer('RA', { https: true, proxy: { sslCertificates: [] } }),
    'sslCertificates',
  ],
  [
    'a Certificate Manager certificate on a global proxy',
    loadBalancer('GA', { https: true, proxy: { sslCertificates: [fromManager] } }),
    'sslCertificates[0]',
  ],
  ['a certificate on a mesh proxy', loadBalancer('SM', { https: true }), 'sslCertificates'],
  ['an instance group shared in another mode', loadBalancer('GA'), 'backends[0].balancingMode', [sharer]],
  [
    'a new managed service on a classic load balancer',
    service('CA', { loadBalancingScheme: 'EXTERNAL_MANAGED' }),
    'loadBalancingScheme',
    [],
  ],
  [
    'the Standard tier on an internal rule',
    loadBalancer('IN', { rule: { networkTier: 'STANDARD' } }),
    'networkTier',
  ],
  [
    'the Standard tier on a global rule',
    loadBalancer('GA', { rule: { networkTier: 'STANDARD' } }),
    'networkTier',
  ],
  [
    'a remote backend in the Standard tier',
    loadBalancer('CP', {
      rule: { selfLink: link(REGION, 'forwardingRules', 'web'), networkTier: 'STANDARD' },
      groups: [instanceGroup('far', 'zones/us-east1-b')],
    }),
    'backends[0].group',
  ],
  ['a mesh rule with no network', loadBalancer('SM', { rule: { network: undefined } }), 'network', []],
  ['no proxy-only subnet', loadBalancer('IA', { proxySubnet: null }), 'network'],
  [
    'the serving port with a port',
    portCheck({ portSpecification: 'USE_SERVING_PORT', port: 80 }),
    'httpHealthCheck.port',
  ],
  [
    'a named port with no name',
    portCheck({ portSpecification: 'USE_NAMED_PORT' }),
    'httpHealthCheck.portName',
  ],
  [
    'a classic service in another project, with no rule in sight',
    documentOf([
      resource(link('global', 'urlMaps', 'web'), { defaultService: otherProject }),
      resource(otherProject, { loadBalancingScheme: 'EXTERNAL' }),
    ]),
    'defaultService',
  ],
  [
    'a timeout longer than the interval',
    loadBalancer('GA', { check: { timeoutSec: 10, checkIntervalSec: 5 } }),
    'timeoutSec',
  ],
  [
    'an external rule over an internal service',
    service('GA', { loadBalancingScheme: 'INTERNAL_MANAGED' }),
    'loadBalancingScheme',
  ],
  [
    'an internal rule on an external service',
    service('IN', { loadBalancingScheme: 'EXTERNAL' }),
    'loadBalancingScheme',
  ],
  ['a misspelt scheme', service('GA', { loadBalancingScheme: 'EXTERNAL_MANGED' }), 'loadBalancingScheme'],
];

function applyQuickFix(document, { edits }) {
  return edits.reduce((result, { resource: target, path, value }) => {
    const found = result.resources.find((each) => linkOf(each) === target);
    return withResource(result, withValue(found, parsePath(path), value));
  }, document);
}

test.each(ALL_TYPES)('a plain %s load balancer has no problem at all', (type) => {
  expect(validateDocument(loadBalancer(type))).toEqual([]);
});

describe('a late refusal is caught early', () => {
  test.each(LATE_REFUSALS)('%s', (_, document, path, surroundings) => {
    const errors = validateDocument(document, { surroundings }).filter(isError);
    expect(errors.map((problem) => problem.path)).toEqual([path]);
    const [{ quickFix }] = errors;
    if (quickFix)
      expect(summarise(validateDocument(applyQuickFix(document, quickFix), { surroundings }))).toEqual([]);
  });

  test.each(['GA', 'IN'])("a %s rule that leaves its tier to the project's default", (type) => {
    const problems = validateDocument(loadBalancer(type, { rule: { networkTier: undefined } }));
    expect(problems).toMatchObject([{ path: 'networkTier', quickFix: { edits: [{ value: 'PREMIUM' }] } }]);
  });
});

describe('identity', () => {
  const check = resource(link('global', 'healthChecks', 'web'), { type: 'TCP', tcpHealthCheck: {} });
  refuses([
    [
      'one link twice, however it is spelt',
      documentOf([
        check,
        { ...check, selfLink: `https://www.googleapis.com/compute/beta/${check.selfLink}` },
      ]),
      'duplicate-link healthChecks/web selfLink',
    ],
    [
      'a name that is not that of the link',
      documentOf([{ ...check, name: 'other' }]),
      'name-matches-link healthChecks/web name',
    ],
  ]);
});

test("what is wrong with context or surroundings is not the document's problem", () => {
  const broken = loadBalancer('GA', {
    check: { timeoutSec: 60 },
    service: { enableCDN: true, iap: { enabled: true } },
  }).resources;
  expect(
    summarise(validateDocument({ ...documentOf(broken.slice(0, 3)), context: broken.slice(3) })),
  ).toEqual([]);
  expect(summarise(validateDocument(documentOf(broken.slice(0, 3)), { surroundings: broken }))).toEqual([]);
});

test('no value in any place makes validation throw', () => {
  const web = link('global', 'backendServices', 'web');
  const rich = routeRule(
    {
      pathTemplateMatch: '/{a}',
      headerMatches: [{ headerName: 'a', rangeMatch: { rangeEnd: '5' } }],
      queryParameterMatches: [{ name: 'a', regexMatch: 'b' }],
    },
    {
      routeAction: {
        urlRewrite: { pathTemplateRewrite: '/{a}' },
        requestMirrorPolicy: { backendService: web },
      },
    },
  );
  const tests = [
    {
      host: 'h',
      path: '/a?a=b',
      headers: [{ name: 'a', value: '1' }],
      service: web,
      expectedOutputUrl: 'http://h/a',
    },
  ];
  const documents = [
    ...ALL_TYPES.map((type) => loadBalancer(type, { rule: { IPAddress: '10.0.0.5' } })),
    loadBalancer('GA', {
      https: true,
      map: { ...matching({ routeRules: [rich] }), tests },
      service: { enableCDN: true, cdnPolicy: { defaultTtl: 1, maxTtl: 0 }, customRequestHeaders: ['a:b'] },
    }),
  ];
  const pathsIn = (value, path = []) =>
    typeof value === 'object'
      ? Object.entries(value).flatMap(([key, inner]) => {
          const deeper = [...path, Array.isArray(value) ? Number(key) : key];
          return [deeper, ...pathsIn(inner, deeper)];
        })
      : [];
  const places = documents.flatMap((document) =>
    document.resources.flatMap((target) =>
      pathsIn(target)
        .filter(([key]) => key !== 'selfLink')
        .map((path) => ({ document, target, path })),
    ),
  );
  const awkward = fc.constantFrom(
    undefined,
    null,
    '',
    '__proto__',
    'constructor',
    -1,
    [null],
    [[]],
    {},
    { toString: 1 },
    web,
    otherProject,
  );
  fc.assert(
    fc.property(
      fc.constantFrom(...places),
      fc.oneof(awkward, fc.jsonValue({ maxDepth: 2 })),
      fc.boolean(),
      ({ document, target, path }, value, live) => {
        const changed = withResource(document, withValue(target, path, value));
        for (const problem of validateDocument(changed, {
          surroundings: live ? document.resources : undefined,
        }))
          expect(problem.message && problem.fix).toBeTruthy();
      },
    ),
    { seed: 3, numRuns: 1500 },
  );
});
