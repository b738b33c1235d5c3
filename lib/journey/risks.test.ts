import { describe, expect, it } from 'vitest';
import { ResourceGraph } from '@/lib/catalog/graph/graph';
import { diffResources } from '@/lib/diff/diff';
import { makeCertificate } from '@/test/certificates';
import { compareJourneys } from './compare';
import { rateDrift } from './drift';
import { Footprint } from './footprint';
import { trailOf } from './journey';
import { judgeLive } from './live';
import { entryStations, serviceStations } from './stations';

const at = (name) => `projects/p/${/^(zones|regions)\//.test(name) ? '' : 'global/'}${name}`;
const [US, US_B, EU] = ['us-central1-a', 'us-central1-b', 'europe-west1-b'];
const groupAt = (zone, name = 'app') => `zones/${zone}/instanceGroups/${name}`;
const group = (port = 8080) => ({
  network: at('networks/vpc'),
  namedPorts: [
    { name: 'http', port },
    { name: 'debug', port: 9090 },
  ],
});
const backend = (zone, rest = {}, name = 'app') => ({
  group: at(groupAt(zone, name)),
  balancingMode: 'RATE',
  maxRatePerInstance: 100,
  ...rest,
});
const service = (rest = {}) => ({
  loadBalancingScheme: 'EXTERNAL_MANAGED',
  protocol: 'HTTP',
  backends: [backend(US), backend(EU)],
  healthChecks: [at('healthChecks/http')],
  securityPolicy: at('securityPolicies/waf'),
  logConfig: { enable: true },
  ...rest,
});
const rule = (port, target, rest = {}) => ({
  loadBalancingScheme: 'EXTERNAL_MANAGED',
  IPAddress: at('addresses/shop'),
  portRange: port,
  target: at(target),
  ...rest,
});
const ips = (priority, action, ...srcIpRanges) => ({ priority, action, match: { config: { srcIpRanges } } });
const when = (priority, action, expression) => ({ priority, action, match: { expr: { expression } } });
const SQLI = when(1000, 'deny(403)', "evaluatePreconfiguredWaf('sqli-v33-stable')");
const armor = (...rules) => ({ [WAF]: { rules: [...rules, ips(2147483647, 'allow', '*')] } });
const allowList = (...ranges) => ({
  [WAF]: { rules: [ips(1, 'allow', ...ranges), ips(2147483647, 'deny(403)', '*')] },
});
const throttle = (count) => ({
  ...ips(2000, 'throttle', '*'),
  rateLimitOptions: { rateLimitThreshold: { count, intervalSec: 60 } },
});
const to = (name) => at(`backendServices/${name}`);
const route = (priority, prefixMatch, name, routeAction?) => ({
  priority,
  matchRules: [{ prefixMatch }],
  service: name && to(name),
  routeAction,
});
const split = (weights) => ({
  weightedBackendServices: Object.entries(weights).map(([name, weight]) => ({
    backendService: to(name),
    weight,
  })),
});
const ADMIN = route(50, '/admin/', 'admin');
const routes = (...routeRules) => ({
  [MAP]: { pathMatchers: [{ name: 'shop', defaultService: to('web'), routeRules }] },
});
const acting = (action) => routes(ADMIN, route(60, '/api/', 'web', action));
const probe = (rest) => ({
  'healthChecks/http': { httpHealthCheck: { port: 8080, requestPath: '/healthz', ...rest } },
});
const cached = (cdnPolicy) => ({ [WEB]: { enableCDN: true, cdnPolicy } });
const managed = (domains, status = 'ACTIVE') => ({ managed: { domains, status } });
const hosts = (...names) => ({ [MAP]: { hostRules: [{ hosts: names, pathMatcher: 'shop' }] } });
const opening = (sourceRanges, ports?, rest = {}) => ({
  network: at('networks/vpc'),
  sourceRanges,
  allowed: [{ IPProtocol: 'tcp', ports }],
  ...rest,
});
const [WEB, WAF, MAP, PROXY, CERT, TLS, FIREWALL] = [
  'backendServices/web',
  'securityPolicies/waf',
  'urlMaps/shop',
  'targetHttpsProxies/shop',
  'sslCertificates/shop',
  'sslPolicies/modern',
  'firewalls/google',
];
const [HTTPS, HTTP] = ['forwardingRules/https', 'forwardingRules/http'];
const GOOGLE = ['35.191.0.0/16', '130.211.0.0/22'];

const SHOP = {
  'addresses/shop': { address: '203.0.113.10' },
  [HTTPS]: rule('443', PROXY),
  [HTTP]: rule('80', 'targetHttpProxies/shop'),
  'targetHttpProxies/shop': { urlMap: at('urlMaps/redirect') },
  'urlMaps/redirect': { defaultUrlRedirect: { httpsRedirect: true } },
  [PROXY]: { urlMap: at(MAP), sslCertificates: [at(CERT)], sslPolicy: at(TLS) },
  [CERT]: managed(['shop.example.com']),
  [TLS]: { profile: 'RESTRICTED', minTlsVersion: 'TLS_1_2' },
  [MAP]: { defaultService: to('web'), ...hosts('shop.example.com')[MAP], ...routes(ADMIN)[MAP] },
  [WEB]: service(),
  'backendServices/admin': service({ iap: { enabled: true } }),
  'healthChecks/http': { type: 'HTTP', ...probe({})['healthChecks/http'] },
  ...armor(SQLI),
  [FIREWALL]: opening(GOOGLE),
  ...Object.fromEntries(
    [US, US_B, EU].flatMap((zone) => ['app', 'ops'].map((name) => [groupAt(zone, name), group()])),
  ),
};

const [QUEUE, BROKERS] = ['forwardingRules', 'backendServices'].map(
  (kind) => `regions/us-central1/${kind}/queue`,
);
const PASSTHROUGH = {
  [QUEUE]: {
    loadBalancingScheme: 'EXTERNAL',
    IPAddress: '203.0.113.40',
    ports: ['5671', '5672'],
    backendService: at(BROKERS),
  },
  [BROKERS]: { protocol: 'TCP', backends: [{ group: at(groupAt(US, 'ops')), balancingMode: 'CONNECTION' }] },
  'firewalls/clients': opening(['0.0.0.0/0'], ['5671', '5672']),
};
const INTERNAL = {
  ...PASSTHROUGH,
  [QUEUE]: { ...PASSTHROUGH[QUEUE], loadBalancingScheme: 'INTERNAL', IPAddress: '10.0.0.4' },
};

const STEERED = 'regions/us-central1/forwardingRules/steered';
const SPARE = 'regions/us-central1/backendServices/spare';
const steering = (...sourceIpRanges) => ({
  [STEERED]: { ...PASSTHROUGH[QUEUE], sourceIpRanges, backendService: at(SPARE) },
});
const brokers = (failover) => ({
  [BROKERS]: {
    ...PASSTHROUGH[BROKERS],
    backends: [{ group: at(groupAt(US, 'ops')) }, { group: at(groupAt(US_B, 'ops')), failover }],
  },
});
const networkPolicy = (action, ...rules) => ({
  ...PASSTHROUGH,
  [BROKERS]: { ...PASSTHROUGH[BROKERS], securityPolicy: at('regions/us-central1/securityPolicies/edge') },
  'regions/us-central1/securityPolicies/edge': { rules: [...rules, { priority: 2147483647, action }] },
});
const excluding = (...requestQueryParamsToExclude) => ({
  ...SQLI,
  preconfiguredWafConfig: { exclusions: [{ targetRuleSet: 'sqli-v33-stable', requestQueryParamsToExclude }] },
});
const otherPolicy = (body) => ({
  [WEB]: { securityPolicy: at('securityPolicies/copy') },
  'securityPolicies/copy': body,
});
const trusting = (...allowOrigins) => acting({ corsPolicy: { allowCredentials: true, allowOrigins } });

/** The shop with fields set on its resources. `null` removes a resource. */
function shop(...edits) {
  const bodies = { ...SHOP };
  for (const [name, fields] of edits.flatMap(Object.entries))
    bodies[name] = fields && { ...bodies[name], ...fields };
  const resources = Object.entries(bodies).flatMap(([name, body]) =>
    body ? { kind: '', selfLink: at(name), ...body } : [],
  );
  return new Footprint(new ResourceGraph(JSON.parse(JSON.stringify(resources))));
}
const compare = (edit, start = {}) => compareJourneys(shop(start), shop(start, edit));
const kindsOf = ({ risks }) => [...new Set(risks.map(({ kind }) => kind))];

const OPEN = { 'backendServices/open': service({ securityPolicy: undefined }) };
const ADMIN_APART = {
  'backendServices/admin': { backends: [backend(US, {}, 'ops'), backend(EU, {}, 'ops')] },
};

const utilization = (maxUtilization, rest = {}) => ({
  [WEB]: {
    backends: [US, EU].map((zone) =>
      backend(zone, { balancingMode: 'UTILIZATION', maxUtilization, ...rest }),
    ),
  },
});
const SUBNETS = {
  'regions/us-central1/subnetworks/us': { network: at('networks/vpc'), ipCidrRange: '10.1.0.0/20' },
  'regions/europe-west1/subnetworks/eu': { network: at('networks/vpc'), ipCidrRange: '10.2.0.0/20' },
};
const answering = (...customResponseHeaders) => ({ [WEB]: { customResponseHeaders } });
const HSTS = 'Strict-Transport-Security: max-age=31536000';
const RUN = 'regions/us-central1/networkEndpointGroups/run';
const sized = (...sizes) => ({
  [WEB]: { backends: [backend(US), backend(US, {}, 'ops'), backend(EU)] },
  ...Object.fromEntries(
    [groupAt(US), groupAt(US, 'ops'), groupAt(EU)].map((name, index) => [name, { size: sizes[index] }]),
  ),
});

const mirroring = (name) => acting({ requestMirrorPolicy: { backendService: to(name) } });
const FORCED = { enableCDN: true, cdnPolicy: { cacheMode: 'FORCE_CACHE_ALL' } };
const NO_PROTOCOL = cached({ cacheKeyPolicy: { includeProtocol: false } });
const PLAIN_TOO = { 'targetHttpProxies/shop': { urlMap: at(MAP) } };
const OPS = { backends: [backend(US, {}, 'ops'), backend(EU, {}, 'ops')] };

// Each is a name, the edit, and what the shop has besides on both sides.
const DANGEROUS = {
  'traffic-stops': [
    [
      'every weight of a split is 0',
      routes(ADMIN, route(60, '/api/', undefined, split({ web: 0, admin: 0 }))),
    ],
    ['a deny takes every path', armor(when(1, 'deny(403)', "request.path.startsWith('/')"), SQLI)],
    [
      'the firewall for clients is for another address',
      { 'firewalls/clients': { destinationRanges: ['10.1.0.0/20'] } },
      PASSTHROUGH,
    ],
    ['the redirect on port 80 goes', { [HTTP]: null }],
    ['every backend is drained', { [WEB]: { backends: [backend(US, { capacityScaler: 0 })] } }],
    ['a service that is still routed to is deleted', { 'backendServices/admin': null }],
    [
      'a canary has no backend',
      {
        ...routes(ADMIN, route(60, '/', undefined, split({ web: 99, idle: 1 }))),
        'backendServices/idle': service({ backends: [] }),
      },
    ],
    [
      'a fault aborts a tenth',
      acting({ faultInjectionPolicy: { abort: { httpStatus: 503, percentage: 10 } } }),
    ],
    ['HTTPS gets the map that redirects to HTTPS', { [PROXY]: { urlMap: at('urlMaps/redirect') } }],
    [
      'a redirect keeps lengthening the path',
      routes(ADMIN, { ...route(60, '/docs/'), urlRedirect: { prefixRedirect: '/docs/v2/' } }),
    ],
    [
      'an office leaves an allow list',
      allowList('192.0.2.0/24'),
      allowList('192.0.2.0/24', '198.51.100.0/24'),
    ],
    ['a deny for everybody comes first', armor(ips(1, 'deny(403)', '0.0.0.0/0'), SQLI)],
    ['a port leaves a passthrough rule', { [QUEUE]: { ports: ['5671'] } }, PASSTHROUGH],
    ['the firewall for clients goes', { 'firewalls/clients': null }, PASSTHROUGH],
    ['a network policy denies by default', networkPolicy('deny'), networkPolicy('allow')],
    [
      'a steering rule takes clients to a service with no backend',
      steering('192.0.2.0/24'),
      { ...PASSTHROUGH, [SPARE]: { protocol: 'TCP' } },
    ],
  ],
  'protection-removed': [
    ['HSTS goes', answering(), answering(HSTS)],
    [
      'an authorization policy goes',
      { [PROXY]: { authorizationPolicy: undefined } },
      { [PROXY]: { authorizationPolicy: 'staff' } },
    ],
    [
      'a WAF rule becomes less sensitive',
      armor(when(1000, 'deny(403)', "evaluatePreconfiguredWaf('sqli-v33-stable', {'sensitivity': 1})")),
    ],
    [
      'a WAF rule spares a path',
      armor(when(1000, 'deny(403)', `${SQLI.match.expr.expression} && !request.path.startsWith('/api')`)),
    ],
    ['a rate limit lets requests past the denies', armor({ ...throttle(100), priority: 1 }, SQLI)],
    ['a WAF rule gets an exclusion', armor(excluding({ op: 'EQUALS_ANY' }))],
    ['a copy of the policy has an exclusion', otherPolicy(armor(excluding({ op: 'EQUALS_ANY' }))[WAF])],
    [
      'a deny becomes a reCAPTCHA',
      armor({ ...SQLI, action: 'redirect', redirectOptions: { type: 'GOOGLE_RECAPTCHA' } }),
    ],
    [
      'a network policy denies a smaller range',
      networkPolicy('allow', {
        priority: 1,
        action: 'deny',
        networkMatch: { srcIpRanges: ['192.0.2.0/25'] },
      }),
      networkPolicy('allow', {
        priority: 1,
        action: 'deny',
        networkMatch: { srcIpRanges: ['192.0.2.0/24'] },
      }),
    ],
    ['a rate limit rises', armor(throttle(9000)), armor(throttle(100))],
    [
      'a denied range shrinks',
      armor(ips(1, 'deny(403)', '192.0.2.0/25')),
      armor(ips(1, 'deny(403)', '192.0.2.0/24')),
    ],
    [
      'a country is no longer denied',
      armor(when(1, 'deny(403)', "origin.region_code == 'AA'")),
      armor(when(1, 'deny(403)', "origin.region_code == 'AA' || origin.region_code == 'ZZ'")),
    ],
    ['an allow list grows', allowList('192.0.0.0/16'), allowList('192.0.2.0/24')],
    ['the cache answers before an allow list', cached({}), allowList('192.0.2.0/24')],
    [
      'more of a split goes to an unguarded twin',
      routes(ADMIN, route(60, '/', undefined, split({ web: 5, open: 5 }))),
      { ...OPEN, ...routes(ADMIN, route(60, '/', undefined, split({ web: 9, open: 1 }))) },
    ],
    [
      'a header leads round IAP',
      routes(ADMIN, {
        ...route(1, '/', 'web'),
        matchRules: [{ headerMatches: [{ headerName: 'x-beta', presentMatch: true }] }],
      }),
    ],
    [
      'another spelling leads round IAP',
      routes(ADMIN),
      routes({ ...ADMIN, matchRules: [{ prefixMatch: '/admin/', ignoreCase: true }] }),
    ],
    [
      'a template rewrites to the guarded path',
      routes(ADMIN, {
        ...route(60, '', 'web', { urlRewrite: { pathTemplateRewrite: '/{rest}' } }),
        matchRules: [{ pathTemplateMatch: '/v1/{rest=**}' }],
      }),
    ],
    [
      'a new path reaches groups that only IAP led to',
      {
        ...routes(ADMIN, route(60, '/status/', 'status')),
        'backendServices/status': service(ADMIN_APART['backendServices/admin']),
      },
      ADMIN_APART,
    ],
    [
      'client certificates are no longer asked for',
      { [PROXY]: { serverTlsPolicy: undefined } },
      { [PROXY]: { serverTlsPolicy: 'projects/p/locations/global/serverTlsPolicies/m' } },
    ],
    ['weaker ciphers', { [TLS]: { profile: 'COMPATIBLE' } }],
    [
      'a second frontend takes old TLS',
      {
        'forwardingRules/v6': rule('443', 'targetHttpsProxies/v6', { IPAddress: '2001:db8::1' }),
        'targetHttpsProxies/v6': { ...SHOP[PROXY], sslPolicy: undefined },
      },
    ],
    [
      'a route’s cache answers before an allow list',
      acting({ cachePolicy: { cacheMode: 'CACHE_ALL_STATIC' } }),
      allowList('192.0.2.0/24'),
    ],
    ['Cloud CDN is turned on beside IAP', { 'backendServices/admin': { enableCDN: true } }],
    [
      'a route caches a service with IAP',
      routes(route(50, '/admin/', 'admin', { cachePolicy: { cacheMode: 'CACHE_ALL_STATIC' } })),
    ],
    ['the last signed URL key goes', cached({}), cached({ signedUrlKeyNames: ['one'] })],
  ],
  'exposure-grows': [
    [
      'headers give credentials to any origin',
      answering(
        'Access-Control-Allow-Origin: {origin_request_header}',
        'Access-Control-Allow-Credentials: true',
      ),
    ],
    [
      'an internal firewall opens to every address',
      { 'firewalls/clients': { sourceRanges: ['0.0.0.0/0'] } },
      { ...INTERNAL, 'firewalls/clients': opening(['10.0.0.0/24']) },
    ],
    [
      'another port of the same groups is published',
      {
        ...routes(ADMIN, route(60, '/debug/', 'debug')),
        'backendServices/debug': service({ portName: 'debug' }),
      },
      {},
      ['health-at-risk'],
    ],
    [
      'an internal service’s group joins a public one',
      { [WEB]: { backends: [backend(US), backend(EU), backend(US, {}, 'ops')] } },
      INTERNAL,
    ],
    ['global access is turned on', { [QUEUE]: { allowGlobalAccess: true } }, INTERNAL],
    [
      'the firewall lets everybody in',
      { 'firewalls/clients': { sourceRanges: ['0.0.0.0/0'] } },
      { ...PASSTHROUGH, 'firewalls/clients': opening(['192.0.2.0/24']) },
    ],
    [
      'the cache key loses a cookie',
      cached({}),
      cached({ cacheKeyPolicy: { includeNamedCookies: ['session'] } }),
    ],
    [
      'CORS trusts another site under the same country’s domain',
      trusting('https://shop.co.uk', 'https://other.co.uk'),
      trusting('https://shop.co.uk'),
    ],
    ['IAP is turned on beside Cloud CDN', { [WEB]: { iap: { enabled: true } } }, cached({})],
    ['a mirror lacks Cloud Armor', mirroring('open'), OPEN],
    [
      'a mirror lacks IAP',
      routes(route(50, '/admin/', 'admin', { requestMirrorPolicy: { backendService: to('web') } })),
    ],
    ['a mirror loses Cloud Armor', OPEN, { 'backendServices/open': service(), ...mirroring('open') }],
    ['the cache key loses the protocol, and HTTP is served', NO_PROTOCOL, { ...PLAIN_TOO, ...cached({}) }],
    [
      'a forced cache gets the backends of an application',
      { [WEB]: OPS },
      { [WEB]: FORCED, 'backendServices/ops': service(OPS), ...routes(ADMIN, route(60, '/ops/', 'ops')) },
      ['protection-removed', 'health-at-risk'],
    ],
    [
      'a redirect becomes a route to a forced cache',
      routes(ADMIN, route(60, '/account/', 'forced')),
      {
        'backendServices/forced': service(FORCED),
        ...routes(ADMIN, { ...route(60, '/account/'), urlRedirect: { hostRedirect: 'elsewhere.test' } }),
      },
    ],
    ['a route caches everything', acting({ cachePolicy: { cacheMode: 'FORCE_CACHE_ALL' } })],
    [
      'a CORS pattern takes a stranger',
      acting({ corsPolicy: { allowCredentials: true, allowOriginRegexes: ['https://.*example.com'] } }),
    ],
  ],
  'certificate-gap': [
    [
      'a host that had only HTTP is redirected to HTTPS',
      { 'targetHttpProxies/shop': { urlMap: at('urlMaps/redirect') } },
      {
        'targetHttpProxies/shop': { urlMap: at('urlMaps/plain') },
        'urlMaps/plain': { ...SHOP[MAP], ...hosts('old.example.com')[MAP] },
      },
    ],
    [
      'a managed certificate is replaced to add a domain',
      {
        [CERT]: null,
        'sslCertificates/next': { managed: { domains: ['shop.example.com', 'b.example.com'] } },
        [PROXY]: { sslCertificates: [at('sslCertificates/next')] },
      },
    ],
    ['the only certificate is still provisioning', { [CERT]: managed(['shop.example.com'], 'PROVISIONING') }],
    ['a wildcard host has no wildcard certificate', hosts('shop.example.com', '*.example.com')],
    [
      'an uploaded certificate is for another name',
      {
        [CERT]: {
          managed: undefined,
          certificate: makeCertificate('shop.example.net', { namedIn: 'extension' }).certificate,
        },
      },
    ],
    [
      'one of two proxies lacks a new host',
      {
        ...hosts('shop.example.com', 'b.example.com'),
        [CERT]: managed(['shop.example.com', 'b.example.com']),
      },
      {
        'forwardingRules/v6': rule('443', 'targetHttpsProxies/v6', { IPAddress: '2001:db8::1' }),
        'targetHttpsProxies/v6': { ...SHOP[PROXY], sslCertificates: [at('sslCertificates/v6')] },
        'sslCertificates/v6': SHOP[CERT],
      },
    ],
  ],
  'capacity-drops': [
    ['utilization is cut beside a rate', utilization(0.2), utilization(0.8)],
    ['a rate is cut beside utilization', utilization(0.8, { maxRatePerInstance: 30 }), utilization(0.8)],
    [
      'a circuit breaker is cut',
      { [WEB]: { circuitBreakers: { maxRequests: 10 } } },
      { [WEB]: { circuitBreakers: { maxRequests: 1000 } } },
    ],
    [
      'the one large group of a zone goes',
      { [WEB]: { backends: [backend(US), backend(EU)] } },
      sized(1, 20, 1),
    ],
    [
      'every scaler is halved',
      { [WEB]: { backends: [US, EU].map((zone) => backend(zone, { capacityScaler: 0.5 })) } },
    ],
    ['a primary group becomes a failover group', brokers(true), { ...PASSTHROUGH, ...brokers(false) }],
    ['one group loses its named port', { [groupAt(EU)]: { namedPorts: [] } }],
  ],
  'health-at-risk': [
    [
      'the firewall rule is for other destinations',
      { [FIREWALL]: { destinationRanges: ['10.9.0.0/16'] } },
      SUBNETS,
    ],
    ['the backends are reached by IPv6 only', { [WEB]: { ipAddressSelectionPolicy: 'IPV6_ONLY' } }],
    [
      'a new service is probed on a port that no rule opens',
      {
        ...routes(ADMIN, route(60, '/api/', 'next')),
        'backendServices/next': service({
          ...ADMIN_APART['backendServices/admin'],
          healthChecks: [at('healthChecks/next')],
        }),
        'healthChecks/next': { type: 'TCP', tcpHealthCheck: { port: 7000 } },
      },
      { [FIREWALL]: opening(GOOGLE, ['8080']) },
      ['exposure-grows'],
    ],
    ['the port name is one that no group has', { [WEB]: { portName: 'web' } }],
    ['the backends are spoken to in HTTP/2', { [WEB]: { protocol: 'HTTP2' } }],
    ['the probe expects a reply', probe({ response: 'ok' })],
    ['the firewall rule is disabled', { [FIREWALL]: { disabled: true } }],
    ['the firewall loses the range of the proxies', { [FIREWALL]: { sourceRanges: [GOOGLE[0]] } }],
    [
      'a deny outranks the firewall rule',
      {
        'firewalls/deny': {
          ...opening(['0.0.0.0/0']),
          allowed: undefined,
          denied: [{ IPProtocol: 'all' }],
          priority: 10,
        },
      },
    ],
    [
      'the firewall rule gets another tag',
      { [FIREWALL]: { targetTags: ['wbe'] } },
      { [FIREWALL]: { targetTags: ['web'] } },
    ],
  ],
  'visibility-lost': [
    [
      'an unlogged service takes the place of a bucket',
      routes(ADMIN, route(60, '/static/', 'quiet')),
      {
        ...routes(ADMIN, { ...route(60, '/static/'), service: at('backendBuckets/files') }),
        'backendBuckets/files': { bucketName: 'files' },
        'backendServices/quiet': service({ logConfig: undefined }),
      },
    ],
    ['fewer requests are sampled', { [WEB]: { logConfig: { enable: true, sampleRate: 0.1 } } }],
    ...[
      ['gains', ['192.0.0.0/16'], true],
      ['loses', ['192.0.2.0/25'], false],
    ].map(([verb, ranges, enable]) => [
      `the clients that a steering rule ${verb} are no longer logged`,
      steering(...ranges),
      {
        ...PASSTHROUGH,
        ...steering('192.0.2.0/24'),
        [BROKERS]: { ...PASSTHROUGH[BROKERS], logConfig: { enable } },
        [SPARE]: { ...PASSTHROUGH[BROKERS], logConfig: { enable: !enable } },
      },
    ]),
  ],
  'address-changes': [
    ['a reserved address gets another IP', { 'addresses/shop': { address: '203.0.113.11' } }],
    [
      'a rule with an ephemeral IP is renamed',
      { [QUEUE]: null, [`${QUEUE}-2`]: { ...PASSTHROUGH[QUEUE], IPAddress: undefined } },
      PASSTHROUGH,
    ],
  ],
};

const HARMLESS = [
  [
    'the firewall rule names the backends’ subnets',
    { [FIREWALL]: { destinationRanges: ['10.0.0.0/8'] } },
    SUBNETS,
  ],
  [
    'a deny is for other destinations',
    {
      'firewalls/deny': {
        ...opening(['0.0.0.0/0']),
        allowed: undefined,
        denied: [{ IPProtocol: 'all' }],
        priority: 1,
        destinationRanges: ['10.9.0.0/16'],
      },
    },
    SUBNETS,
  ],
  [
    'a rate goes from beside utilization',
    utilization(0.8, { maxRatePerInstance: undefined }),
    utilization(0.8),
  ],
  [
    'HSTS moves to the URL map',
    {
      ...answering(),
      [MAP]: {
        headerAction: {
          responseHeadersToAdd: [{ headerName: 'strict-transport-security', headerValue: 'max-age=600' }],
        },
      },
    },
    answering(HSTS),
  ],
  [
    'a Cloud Run group gets a tag',
    { [RUN]: { cloudRun: { service: 'shop', tag: 'blue' } } },
    {
      [RUN]: { networkEndpointType: 'SERVERLESS', cloudRun: { service: 'shop' } },
      [WEB]: { healthChecks: undefined, backends: [{ group: at(RUN) }] },
    },
  ],
  [
    'one of two Cloud Run services takes the whole split',
    routes(ADMIN, route(60, '/api/', 'next')),
    {
      ...Object.fromEntries(
        ['now', 'next'].flatMap((name) => [
          [`${RUN}-${name}`, { networkEndpointType: 'SERVERLESS', cloudRun: { service: name } }],
          [
            `backendServices/${name}`,
            service({ healthChecks: undefined, backends: [{ group: at(`${RUN}-${name}`) }] }),
          ],
        ]),
      ),
      ...routes(ADMIN, route(60, '/api/', undefined, split({ now: 50, next: 50 }))),
    },
  ],
  ['a rule on a reserved address is renamed', { [HTTPS]: null, 'forwardingRules/tls': SHOP[HTTPS] }],
  ['a rule names its address by its IP', { [HTTPS]: { IPAddress: '203.0.113.10' } }],
  ['IPv6 is added', { 'forwardingRules/v6': rule('443', PROXY, { IPAddress: '2001:db8::1' }) }],
  ['a redirect to HTTPS is added', { [HTTP]: SHOP[HTTP] }, { [HTTP]: null }],
  [
    'one rule becomes two',
    { [QUEUE]: { ports: ['5671'] }, [`${QUEUE}-2`]: { ...PASSTHROUGH[QUEUE], ports: ['5672'] } },
    PASSTHROUGH,
  ],
  ['a zone is added', { [WEB]: { backends: [backend(US), backend(US_B), backend(EU)] } }],
  [
    'capacity falls by a fifth',
    { [WEB]: { backends: [US, EU].map((zone) => backend(zone, { capacityScaler: 0.8 })) } },
  ],
  [
    'an unguarded twin has weight 0',
    { ...OPEN, ...routes(ADMIN, route(60, '/', undefined, split({ web: 1, open: 0 }))) },
  ],
  [
    'less of a split goes to an unguarded twin',
    routes(ADMIN, route(60, '/', undefined, split({ web: 9, open: 1 }))),
    { ...OPEN, ...routes(ADMIN, route(60, '/', undefined, split({ web: 5, open: 5 }))) },
  ],
  ['a rewrite cannot reach the guarded path', acting({ urlRewrite: { pathPrefixRewrite: '/v2/' } })],
  ['IAP is turned on', { [WEB]: { iap: { enabled: true } } }],
  ['a range is denied', armor(ips(1, 'deny(403)', '192.0.2.0/24'), SQLI)],
  [
    'a denied range is split',
    armor(
      ips(1, 'deny(404)', '192.0.2.0/25'),
      when(2, 'deny(403)', "inIpRange(origin.ip, '192.0.2.128/25')"),
    ),
    armor(ips(1, 'deny(403)', '192.0.2.0/24')),
  ],
  [
    'two denies become one',
    armor(when(1, 'deny(403)', `(origin.region_code == "AA") || ${SQLI.match.expr.expression}`)),
    armor(SQLI, when(1, 'deny(403)', "origin.region_code == 'AA'")),
  ],
  ['a WAF exclusion goes', armor(SQLI), armor(excluding({ op: 'EQUALS_ANY' }))],
  ['a failover group becomes a primary one', brokers(false), { ...PASSTHROUGH, ...brokers(true) }],
  [
    'a steering rule leads to a twin',
    steering('192.0.2.0/24'),
    { ...PASSTHROUGH, [SPARE]: PASSTHROUGH[BROKERS] },
  ],
  ['CORS trusts another host of the site', trusting('https://www.example.com')],
  ['a rule in preview goes', armor(SQLI), armor(SQLI, { ...ips(1, 'deny(403)', '*'), preview: true })],
  ['the minimum falls where the ciphers need TLS 1.2', { [TLS]: { minTlsVersion: 'TLS_1_0' } }],
  [
    'a host goes with its certificate',
    { ...hosts('shop.example.com'), [CERT]: SHOP[CERT] },
    {
      [MAP]: { ...hosts('shop.example.com', 'b.example.com')[MAP], ...routes()[MAP] },
      [CERT]: managed(['shop.example.com', 'b.example.com']),
    },
  ],
  [
    'the probe only connects',
    { 'healthChecks/http': { type: 'TCP', httpHealthCheck: undefined, tcpHealthCheck: { port: 8080 } } },
  ],
  [
    'the firewall range is split',
    { [FIREWALL]: { sourceRanges: ['35.191.0.0/17', '35.191.128.0/17', GOOGLE[1]] } },
  ],
  [
    'the cache ignores a tracking parameter',
    cached({ cacheKeyPolicy: { queryStringBlacklist: ['utm_source'] } }),
    cached({}),
  ],
  ['CORS takes any origin, without credentials', acting({ corsPolicy: { allowOrigins: ['*'] } })],
  ['a mirror stays in the project', mirroring('admin')],
  ['a mirror has the same guards', mirroring('next'), { 'backendServices/next': service(OPS) }],
  [
    'a mirror gets no requests',
    acting({ requestMirrorPolicy: { backendService: to('open'), mirrorPercent: 0 } }),
    OPEN,
  ],
  [
    'a service with an old mirror gains IAP',
    { [WEB]: { iap: { enabled: true } } },
    { ...OPEN, ...mirroring('open') },
  ],
  ['the cache key loses the protocol, and HTTP only redirects', NO_PROTOCOL, cached({})],
  ['a cache key had no protocol before', { [WEB]: { timeoutSec: 40 } }, { ...PLAIN_TOO, ...NO_PROTOCOL }],
  [
    'a forced cache gets one more group',
    { [WEB]: { backends: [backend(US), backend(EU), backend(US_B)] } },
    { [WEB]: FORCED },
  ],
  [
    'a forced cache gets one more frontend',
    { 'forwardingRules/v6': rule('443', PROXY, { IPAddress: '2001:db8::1' }) },
    { [WEB]: FORCED },
  ],
];

describe.each(Object.entries(DANGEROUS))('%s', (kind, cases) => {
  it.each(cases.map(([name, ...rest]) => [name, rest]))('%s', (_, [edit, start, alsoFair = []]) => {
    expect(kindsOf(compare(edit, start)).filter((one) => !alsoFair.includes(one))).toEqual([kind]);
  });
});

it('names the zones that remain in a region that loses one', () => {
  const inZones = (...zones) => ({ [WEB]: { backends: zones.map((zone) => backend(zone)) } });
  expect(compare(inZones(US_B, EU), inZones(US, US_B, EU)).risks[0].message).toContain(
    'no capacity left in us-central1-a. All its traffic goes to us-central1-b and europe-west1.',
  );
});

describe('the last stage of a split', () => {
  const lastStage = (oldSize, newSize, zones = [US, EU]) =>
    compare(routes(ADMIN, route(60, '/api/', 'next')), {
      'backendServices/next': service({ backends: zones.map((zone) => backend(zone, {}, 'ops')) }),
      ...Object.fromEntries(
        [US, EU].flatMap((zone) => [
          [groupAt(zone), { size: oldSize }],
          [groupAt(zone, 'ops'), { size: newSize }],
        ]),
      ),
      ...routes(ADMIN, route(60, '/api/', undefined, split({ web: 50, next: 50 }))),
    });
  const messagesOf = ({ risks }) => risks.map(({ message }) => message);

  it.each([undefined, 4])('loses no capacity between like services of size %s', (size) => {
    expect(lastStage(size, size)).toMatchObject({
      risks: [],
      unchecked: [expect.stringContaining('next can carry the requests of web')],
    });
  });

  it('loses capacity where the service that stays is cut in the same change', () => {
    const next = (more) => ({
      'backendServices/next': service({ backends: [US, EU].map((zone) => backend(zone, more, 'ops')) }),
    });
    const comparison = compare(
      { ...routes(ADMIN, route(60, '/api/', 'next')), ...next({ capacityScaler: 0.6 }) },
      { ...next({}), ...routes(ADMIN, route(60, '/api/', undefined, split({ web: 50, next: 50 }))) },
    );
    expect(messagesOf(comparison)).toEqual([
      expect.stringMatching(
        /^Compared with (web and next|next and web) together, .* next keeps 30% of the capacity/,
      ),
    ]);
  });

  it('loses capacity where the service that stays is much smaller, or lacks a region', () => {
    expect(messagesOf(lastStage(10, 2))).toEqual([
      expect.stringMatching(/^Compared with web, backend service next keeps 20% of the capacity/),
    ]);
    expect(messagesOf(lastStage(4, 4, [US]))).toEqual([
      expect.stringMatching(/^Compared with web, backend service next has no capacity left in europe-west1/),
    ]);
  });
});

it('does not know whether a managed certificate that exists already is active', () => {
  const start = { 'sslCertificates/next': { managed: { domains: ['shop.example.com'] } } };
  expect(compare({ [PROXY]: { sslCertificates: [at('sslCertificates/next')] } }, start)).toMatchObject({
    risks: [],
    unchecked: [expect.stringContaining('is active')],
  });
});

it.each(HARMLESS.map(([name, ...rest]) => [name, rest]))('is quiet when %s', (_, [edit, start]) => {
  expect(compare(edit, start)).toMatchObject({ risks: [], unchecked: [] });
});

it.each(
  [
    ['destination ranges, with no subnet in view', { [FIREWALL]: { destinationRanges: ['10.0.0.0/8'] } }],
    ['a much shorter probe', { 'healthChecks/http': { timeoutSec: 1 } }],
    [
      'a fault for a test header',
      routes(ADMIN, {
        ...route(60, '/', 'web', { faultInjectionPolicy: { abort: { httpStatus: 503, percentage: 100 } } }),
        matchRules: [{ prefixMatch: '/', headerMatches: [{ headerName: 'x-chaos', exactMatch: '1' }] }],
      }),
    ],
    ['a mirror that is not in view', mirroring('elsewhere')],
    ['a mirror to other, guarded backends', mirroring('admin'), ADMIN_APART],
    ['a policy that is not in view', { [WEB]: { securityPolicy: at('securityPolicies/other') } }],
    ['a service that is not in view', routes(route(50, '/admin/', 'elsewhere'))],
    [
      'a certificate map',
      {
        [PROXY]: {
          certificateMap: '//certificatemanager.googleapis.com/projects/p/locations/global/certificateMaps/m',
        },
      },
    ],
    [
      'a rewritten expression',
      armor(when(1, 'deny(403)', "request.path.lower() == '/b'")),
      armor(when(1, 'deny(403)', "request.path.lower() == '/a'")),
    ],
    [
      'a rewritten WAF exclusion',
      armor(excluding({ op: 'EQUALS', val: 'q' })),
      armor(excluding({ op: 'EQUALS_ANY' })),
    ],
    [
      'a rate limit with another key',
      armor({
        ...throttle(9),
        rateLimitOptions: { ...throttle(9).rateLimitOptions, enforceOnKey: 'XFF_IP' },
      }),
      armor(throttle(9)),
    ],
    [
      'a copy of the policy without Adaptive Protection',
      otherPolicy(SHOP[WAF]),
      { [WAF]: { adaptiveProtectionConfig: { layer7DdosDefenseConfig: { enable: true } } } },
    ],
    ['a firewall rule that leads round the proxy', { 'firewalls/open': opening(['0.0.0.0/0'], ['8080']) }],
    [
      'an IP in place of an address that is not in view',
      { [HTTPS]: { IPAddress: '203.0.113.99' } },
      { 'addresses/shop': null, [HTTP]: null },
    ],
    [
      'CORS for a neighbour on a hosting platform',
      trusting('https://shop.web.app', 'https://other.web.app'),
      trusting('https://shop.web.app'),
    ],
    [
      'a new service attachment',
      { 'regions/us-central1/serviceAttachments/queue': { targetService: at(QUEUE) } },
      INTERNAL,
    ],
    ['a field that is newer than Plumbline', { [WEB]: { somethingNew: true } }],
    [
      'ports that only the firewall keeps closed',
      { [QUEUE]: { ports: undefined, allPorts: true } },
      PASSTHROUGH,
    ],
    [
      'a redirect to another site',
      routes(ADMIN, { ...route(60, '/blog/'), urlRedirect: { hostRedirect: 'blog.example.org' } }),
    ],
  ].map(([name, ...rest]) => [name, rest]),
)('does not call %s safe, or a risk', (_, [edit, start]) => {
  const { risks, unchecked } = compare(edit, start);
  expect(risks).toEqual([]);
  expect(unchecked).not.toEqual([]);
});

it('counts the endpoints that a document lists', () => {
  const link = at(`zones/${US}/networkEndpointGroups/site`);
  const { graph } = shop({
    [link.slice('projects/p/'.length)]: { networkEndpointType: 'NON_GCP_PRIVATE_IP_PORT' },
    [WEB]: { backends: [{ group: link, balancingMode: 'RATE', maxRatePerEndpoint: 100 }] },
  });
  const side = (...numbers) =>
    new Footprint(graph, {
      endpoints: { [link]: numbers.map((number) => ({ ipAddress: `10.0.0.${number}`, port: 80 })) },
    });
  expect(kindsOf(compareJourneys(side(1, 2, 3, 4), side(1)))).toEqual(['capacity-drops']);
  expect(compareJourneys(side(1, 2, 3), side(1, 2))).toMatchObject({ risks: [], unchecked: [] });
  expect(compareJourneys(side(1), side(2)).unchecked.join()).toContain('every endpoint of site is new');
});

it('says what happens, to whom, and what to do', () => {
  expect(compare({ [WEB]: { backends: [backend(US), backend(EU, { capacityScaler: 0 })] } }).summary).toEqual(
    ['Drains europe-west1 from web. us-central1 takes all its traffic.'],
  );
  expect(
    compare(routes(ADMIN, route(60, '/api/', undefined, split({ web: 9, open: 1 }))), OPEN),
  ).toMatchObject({
    summary: ['10% of shop.example.com/api/* moves from web to open, which has no Cloud Armor policy.'],
    risks: [
      {
        resource: to('open'),
        message: expect.stringContaining('This affects 10% of shop.example.com/api/*. Attach waf to open.'),
        example: 'https://shop.example.com/api/example',
      },
    ],
  });
});

it('says that a feature is turned off, by its name', () => {
  expect(
    compareJourneys(shop({ [WEB]: { iap: { enabled: true } } }), shop({ [WEB]: { iap: { enabled: false } } }))
      .summary,
  ).toEqual(['Turns off Identity-Aware Proxy for backend service web.']);
});

it.each([
  [{ timeoutSec: 60 }, 'Raises the timeout of backend service web from 30s to 1m.'],
  [{ timeoutSec: 10 }, 'Lowers the timeout of backend service web from 30s to 10s.'],
  [{ enableCDN: true }, 'Turns on Cloud CDN for backend service web.'],
  [{ securityPolicy: undefined }, 'Detaches Cloud Armor policy waf from backend service web.'],
  [
    { securityPolicy: at('securityPolicies/new') },
    'Switches backend service web from Cloud Armor policy waf to Cloud Armor policy new.',
  ],
  [
    { sessionAffinity: 'CLIENT_IP' },
    'Changes the session affinity of backend service web from None to Client IP.',
  ],
  [
    { edgeSecurityPolicy: at('securityPolicies/edge') },
    'Sets “Edge security policy” of backend service web to edge.',
  ],
])('says what %j does', (edit, sentence) => {
  expect(compare({ [WEB]: edit }).summary).toContain(sentence);
});

it('gives no values of a project that the readers may not see', () => {
  const { summary } = compareJourneys(shop(), shop({ [WEB]: { timeoutSec: 77 } }), { readIn: 'other' });
  expect(summary).toEqual(['Changes backend service web in project p.']);

  const sides = [
    shop({ [WAF]: null }),
    shop({ [WAF]: null, [WEB]: { securityPolicy: at('securityPolicies/new') } }),
  ];
  expect(compareJourneys(...sides).unchecked.join()).toContain('waf');
  expect(compareJourneys(...sides, { readIn: 'other' }).unchecked).toEqual([
    'Some settings of backend service web, in another project, could not be compared.',
  ]);
});

it('follows one URL from port 80 to its guards', () => {
  const request = { url: 'http://shop.example.com/admin/users' };
  const { journeys, end } = trailOf(shop(), request);
  expect([end, journeys[0].route.redirect.url]).toEqual(['arrives', 'https://shop.example.com/admin/users']);
  expect(journeys[1].shares).toMatchObject([{ percent: 100, service: { link: to('admin'), iap: true } }]);
  expect(trailOf(shop({ [HTTPS]: null }), request).end).toBe('no-listener');
  expect(() => trailOf(shop(), { url: 'https://shop.example.com:8443/' })).toThrow('port 8443');
});

describe('what is live', () => {
  /** Google's answer is the same for each group that it is asked about. */
  function live(edit, start, answer, certificates = [], earlier = []) {
    const { questions } = compare(edit, start);
    const members = questions
      .flatMap(({ groups = [] }) => groups.filter(({ probedBy }) => probedBy))
      .map(({ link, probedBy }) => ({
        service: probedBy,
        member: link,
        undecided: 0,
        failing: [],
        ...answer,
      }));
    return judgeLive(questions, {
      members,
      certificates: new Map(certificates),
      now: Date.UTC(2027, 0),
      earlier,
    });
  }
  const DRAIN = { [WEB]: { backends: [backend(US), backend(EU, { capacityScaler: 0 })] } };
  const CANARY = routes(ADMIN, route(60, '/api/', undefined, split({ web: 9, open: 1 })));
  const QUIET = { risks: [], facts: [], unchecked: [] };

  it.each([
    [0, 'traffic-stops', 3],
    [2, 'capacity-drops', 2],
    [4, 'capacity-drops', 1],
  ])('counts only what remains: %i of 8', (healthy, kind, level) => {
    expect(live(DRAIN, {}, { healthy, total: 8 }).risks).toMatchObject([
      { kind, level, message: expect.stringContaining(`${healthy} of 8 remaining instances are healthy`) },
    ]);
  });

  it('is a fact where most are healthy, and is not asked for a change that moves nothing', () => {
    expect(live(DRAIN, {}, { healthy: 7, total: 8 })).toMatchObject({
      ...QUIET,
      facts: [{ resource: at(WEB) }],
    });
    expect(live({ [WEB]: { timeoutSec: 5 } }, {}, { healthy: 0, total: 8 })).toMatchObject(QUIET);
  });

  it('tells an empty group from one that gave no answer', () => {
    expect(live(DRAIN, {}, { healthy: 0, total: 0 }).risks[0].message).toContain(
      'has no remaining instances',
    );
    for (const answer of [
      { total: 0, error: 'Forbidden.' },
      { total: 8, undecided: 8 },
    ])
      expect(live(DRAIN, {}, { healthy: 0, ...answer })).toMatchObject({ ...QUIET, unchecked: [{}] });
  });

  it('keeps a risk until Google answers again', () => {
    const unread = { healthy: 0, total: 0, error: 'Too many requests.' };
    let { risks } = live(DRAIN, {}, { healthy: 0, total: 8 });
    for (let round = 0; round < 2; round++) ({ risks } = live(DRAIN, {}, unread, [], risks));
    expect(risks).toMatchObject([
      { level: 3, message: expect.stringMatching(/^At an earlier check: 0 of 8/) },
    ]);
    expect(live(DRAIN, {}, { healthy: 8, total: 8 }, [], risks).risks).toEqual([]);
  });

  it('does not count an endpoint that is removed as one that remains', () => {
    const link = at(`zones/${US}/networkEndpointGroups/site`);
    const { graph } = shop({
      [`zones/${US}/networkEndpointGroups/site`]: { networkEndpointType: 'NON_GCP_PRIVATE_IP_PORT' },
      [WEB]: { backends: [{ group: link }] },
    });
    const [before, after] = [[1, 2, 3], [3]].map(
      (all) =>
        new Footprint(graph, { endpoints: { [link]: all.map((one) => ({ ipAddress: `10.0.0.${one}` })) } }),
    );
    const check = (healthy) =>
      judgeLive(compareJourneys(before, after).questions, {
        members: [{ service: at(WEB), member: link, healthy, total: 3, undecided: 0, failing: [] }],
        certificates: new Map(),
        now: 0,
      });
    expect(check(2)).toMatchObject({ ...QUIET, unchecked: [{ message: expect.stringContaining('2 of 3') }] });
    expect(check(0).risks).toMatchObject([{ kind: 'traffic-stops' }]);
  });

  it('judges a new service by another that sends the same probe, and by no other', () => {
    const down = { healthy: 0, total: 4 };
    expect(live({ ...CANARY, ...OPEN }, {}, down).risks).toMatchObject([
      { resource: to('open'), message: expect.stringMatching(/0 of 8 instances.*same probe from/) },
    ]);
    const other = {
      'backendServices/open': service({ healthChecks: [at('healthChecks/tcp')] }),
      'healthChecks/tcp': { type: 'TCP', tcpHealthCheck: { port: 9090 } },
    };
    expect(live({ ...CANARY, ...other }, {}, down)).toMatchObject({ ...QUIET, unchecked: [{}] });
  });

  it.each([
    [managed(['shop.example.com'], 'PROVISIONING'), 'is not active yet'],
    [{ ...managed(['shop.example.com']), expireTime: '2026-12-01T00:00:00Z' }, 'expired on 2026-12-01'],
  ])('reads again the certificate that a host is left with, case %#', (body, words) => {
    const next = at('sslCertificates/next');
    const swap = [{ [PROXY]: { sslCertificates: [next] } }, { 'sslCertificates/next': SHOP[CERT] }];
    const answer = (now) => live(...swap, {}, [[next, { selfLink: next, ...now }]]);
    expect(answer(body).risks).toMatchObject([
      { kind: 'certificate-gap', message: expect.stringContaining(words) },
    ]);
    expect(live(...swap, {}, [[next, 'No answer.']], answer(body).risks).risks).toHaveLength(1);
    expect(answer(SHOP[CERT])).toMatchObject({
      ...QUIET,
      facts: [{ message: expect.stringContaining('is active') }],
    });
  });
});

it.each([
  [
    { [WEB]: { securityPolicy: undefined } },
    'critical',
    /^Backend service web loses its Cloud Armor policy waf.*default route\.$/,
  ],
  [armor(), 'critical', /default rule of waf now allows requests that rule 1000 .* blocked/],
  [{ [HTTP]: null }, 'critical', /^Nothing listens/],
  [
    { [WEB]: { backends: [backend(US), backend(EU, { capacityScaler: 0 })] } },
    'high',
    /no capacity left in europe-west1/,
  ],
  [routes(ADMIN, route(60, '/api/', 'admin')), 'high', /api\/\* moves from web to admin/],
  [armor(SQLI, ips(1, 'deny(403)', '192.0.2.0/24')), 'medium', /waf/],
  [{ [WEB]: { timeoutSec: 60 } }, 'medium', /from 30s to 1m/],
  [{ [WEB]: { somethingNew: 1 } }, 'medium', /doesn’t know/],
  [{ [WEB]: { description: 'Ours' } }, 'low', /description.*no effect on traffic/],
])('rates drift by what it does to requests, case %#', (edit, severity, words) => {
  const [expected, live] = [shop(), shop(edit)].map(({ graph }) => graph.resources);
  expect([...rateDrift(diffResources(expected, live), { expected, live }).values()]).toMatchObject([
    { severity, consequence: expect.stringMatching(words) },
  ]);
});

it('rates each field of one hand edit by itself', () => {
  const edited = shop({ [WEB]: { timeoutSec: 60, securityPolicy: undefined } });
  const [expected, live] = [shop(), edited].map(({ graph }) => graph.resources);
  const ratings = [...rateDrift(diffResources(expected, live), { expected, live })];
  expect(Object.fromEntries(ratings.map(([{ path }, { severity }]) => [path, severity]))).toEqual({
    securityPolicy: 'critical',
    timeoutSec: 'medium',
  });
});

it.each([
  [
    'each lead round Cloud Armor',
    { ...OPEN, ...routes() },
    {
      [WEB]: { securityPolicy: undefined },
      ...routes(route(60, '/', 'open')),
      'healthChecks/http': { checkIntervalSec: 6 },
    },
    [/^critical .*open lacks the Cloud Armor/, /^critical .*web loses its Cloud Armor/, /^medium /],
  ],
  [
    'turn a route into a split',
    routes(ADMIN, route(60, '/api/', 'web')),
    routes(ADMIN, route(60, '/api/', undefined, split({ web: 9, admin: 1 }))),
    Array(3).fill(/^high 10% of .* moves from web to admin/),
  ],
  [
    'renumber a rule',
    { ...OPEN, ...routes(ADMIN, route(60, '/api/', 'open')) },
    routes(ADMIN, route(70, '/api/', 'open')),
    Array(2).fill(/^medium /),
  ],
  [
    'swap a group for another',
    { [WEB]: { backends: [backend(US)] } },
    { [WEB]: { backends: [backend(US_B)] }, [HTTP]: null },
    [/^critical Nothing listens/, /^high /, /^high /],
  ],
])('rates the edits that %s', (_words, start, edit, wanted) => {
  const [expected, live] = [shop(start), shop(start, edit)].map(({ graph }) => graph.resources);
  const all = diffResources(expected, live);
  // Each may be found by a scan of its own.
  const ratings = all.map((one) => rateDrift([one], { expected, live }, all).get(one));
  expect(ratings.map(({ severity, consequence }) => `${severity} ${consequence}`).sort()).toEqual(
    wanted.map((words) => expect.stringMatching(words)),
  );
});

it('tells the stations of a journey in the order that a request meets them', () => {
  const footprint = shop({ 'backendServices/admin': { enableCDN: true, logConfig: undefined } });
  const [journey] = trailOf(footprint, { url: 'https://shop.example.com/admin/' }).journeys;
  const stations = [...entryStations(journey), ...serviceStations(journey, journey.shares[0].service)];
  expect(stations.map(({ name }) => name)).toEqual([
    'Listener',
    'TLS',
    'Cache',
    'Cloud Armor',
    'IAP',
    'Backends',
    'Probes',
    'Logging',
  ]);
  expect(stations.flatMap(({ lines }) => lines).join('\n')).toMatch(
    /203\.0\.113\.10, port 443[^]*TLS 1\.2[^]*waf.*1 rule[^]*app \(us-central1-a\).*8080.*100[^]*\/healthz[^]*not logged/,
  );
  const [stranger] = trailOf(footprint, { url: 'https://other.example.com/' }).journeys;
  expect(entryStations(stranger)[1]).toMatchObject({ tone: 'danger' });
});
