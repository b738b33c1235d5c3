import { describe, expect, it } from 'vitest';
import { discover } from '@/lib/catalog/graph/discover';
import { ResourceGraph } from '@/lib/catalog/graph/graph';
import { documentOf } from '@/lib/model/document';
import { groupBy } from '@/lib/model/group-by';
import { sameJson } from '@/lib/model/json';
import { collectionOf, identityOf, linkOf } from '@/lib/model/resource';
import { judgeAgainst } from '@/lib/validation/verdict';
import { describeCorpus, readCorpus } from '@/test/corpus';
import { isFull, shuffled } from '@/test/depth.js';
import { certificate, edited, group, link, NETWORK, resource, service } from '@/test/plan-fixtures';
import { byLink } from './inputs';
import { journeysOf } from './journeys';
import { marksOf } from './marks';
import { needsWholeProject, neighbourhoodOf } from './neighbourhood';
import { planChange } from './plan';

/** All that a proposal works out from the project. */
function outcome(own, draft, surroundings) {
  const base = documentOf(own);
  const plan = planChange({ base, draft: documentOf(draft), live: own, surroundings });
  const graph = new ResourceGraph(surroundings);
  const { impact, questions } = journeysOf(plan.steps, graph);
  return {
    plan,
    impact,
    questions,
    verdict: judgeAgainst({ surroundings, live: own, base })(documentOf(draft)),
    users: plan.steps.flatMap(({ resource }) => graph.upstreamOf(graph.at(resource) ?? own[0]).map(linkOf)),
  };
}

function nearOf(own, draft, project) {
  const found = new Set(neighbourhoodOf({ resources: [...draft, ...own], links: [] }, project).resources);
  return project.filter((one) => found.has(one));
}

/** A load balancer whose resources all have one name. */
const site = (name, ip, edits = {}) =>
  edited(
    [
      resource(`forwardingRules/${name}`, {
        loadBalancingScheme: 'EXTERNAL_MANAGED',
        IPAddress: ip,
        portRange: '443',
        target: link(`targetHttpsProxies/${name}`),
      }),
      resource(`targetHttpsProxies/${name}`, {
        urlMap: link(`urlMaps/${name}`),
        sslCertificates: [link(`sslCertificates/${name}`)],
      }),
      certificate(name, [`${name}.example.com`]),
      resource(`urlMaps/${name}`, { defaultService: link(`backendServices/${name}`) }),
      service(name, { healthChecks: [link(`healthChecks/${name}`)] }),
      resource(`healthChecks/${name}`, { type: 'HTTP', httpHealthCheck: { port: 80 } }),
    ],
    edits,
  );

const REGION = 'regions/europe-west2';
const cloudRun = (name) =>
  resource(
    `networkEndpointGroups/${name}`,
    { networkEndpointType: 'SERVERLESS', cloudRun: { service: 'admin' } },
    REGION,
  );
const backends = (...groups) => ({ backends: groups.map(({ selfLink }) => ({ group: selfLink })) });
const redirect = (hostRedirect) => ({
  'urlMaps/shop': { defaultService: undefined, defaultUrlRedirect: { hostRedirect } },
});
const EMPTY = { 'backendServices/other': { backends: [] } };
const GUARDED = { iap: { enabled: true } };

const shop = site('shop', '203.0.113.1');
const bystander = [...site('bystander', '203.0.113.9'), group('bystander')];
const AROUND = [NETWORK, group('shop'), group('other'), cloudRun('one'), cloudRun('two')];

/** An edit to shop, and another load balancer that changes what the edit means. */
const TIES = {
  'uses its service': [
    { 'backendServices/shop': { timeoutSec: 5 } },
    site('other', '203.0.113.2', { 'urlMaps/other': { defaultService: link('backendServices/shop') } }),
  ],
  'uses its health check': [
    { 'healthChecks/shop': { httpHealthCheck: { port: 81 } } },
    site('other', '203.0.113.2', { 'backendServices/other': { healthChecks: [link('healthChecks/shop')] } }),
  ],
  'has its group in another balancing mode': [
    {
      'backendServices/shop': {
        backends: [{ group: group('shop').selfLink, balancingMode: 'RATE', maxRate: 9 }],
      },
    },
    site('other', '203.0.113.2', { 'backendServices/other': { backends: service('shop').backends } }),
  ],
  'listens on its IP': [
    {
      'urlMaps/shop': {
        defaultService: undefined,
        defaultUrlRedirect: { hostRedirect: 'shop.example.com:8443' },
      },
    },
    site('other', '203.0.113.1', { 'forwardingRules/other': { portRange: '8443' }, ...EMPTY }),
  ],
  'guards the group that it starts to use': [
    { 'backendServices/shop': backends(group('other')) },
    site('other', '203.0.113.2', { 'backendServices/other': GUARDED }),
  ],
  'guards the same Cloud Run service, through a group of its own': [
    { 'backendServices/shop': { ...backends(cloudRun('one')), healthChecks: undefined } },
    site('other', '203.0.113.2', { 'backendServices/other': { ...GUARDED, ...backends(cloudRun('two')) } }),
  ],
  'has a certificate for the host that it redirects to': [
    redirect('Other.example.com'),
    site('other', '203.0.113.2', EMPTY),
  ],
  'has a wildcard rule for the host that it redirects to': [
    redirect('www.example.org'),
    site('other', '203.0.113.2', {
      ...EMPTY,
      'urlMaps/other': {
        hostRules: [{ hosts: ['*.example.org'], pathMatcher: 'all' }],
        pathMatchers: [{ name: 'all', defaultService: link('backendServices/other') }],
      },
    }),
  ],
  'has the firewall rule that lets its probes in': [
    { 'healthChecks/shop': { httpHealthCheck: { port: 81 } } },
    [
      resource('firewalls/probes', {
        network: NETWORK.selfLink,
        sourceRanges: ['35.191.0.0/16', '130.211.0.0/22'],
        allowed: [{ IPProtocol: 'tcp', ports: ['80'] }],
      }),
    ],
  ],
};

describe('an edit’s neighbourhood', () => {
  it.each(Object.entries(TIES))('has a neighbour that %s, and no bystander', (_tie, [edits, other]) => {
    const draft = edited(shop, edits);
    const alone = [...shop, ...AROUND, ...bystander];
    const project = [...alone, ...other];
    const near = nearOf(shop, draft, project);
    const whole = outcome(shop, draft, project);
    expect(whole).not.toEqual(outcome(shop, draft, alone));
    expect(outcome(shop, draft, near)).toEqual(whole);
    expect(near.filter((one) => bystander.includes(one))).toEqual([]);
  });

  it('leaves out those that only share a health check which the edit cannot write to', () => {
    const own = shop.filter((one) => collectionOf(one) !== 'healthChecks');
    const [, other] = TIES['uses its health check'];
    expect(nearOf(own, own, [...shop, ...other])).toEqual(shop);
  });

  it('has the rules with no address only if a redirect may arrive at them', () => {
    const unplaced = site('other', undefined);
    expect(nearOf(shop, shop, [...shop, ...unplaced])).toEqual(shop);
    const draft = edited(shop, redirect(undefined));
    expect(nearOf(shop, draft, [...shop, ...unplaced])).toEqual([...shop, ...unplaced]);
  });

  it('follows a service attachment to the rule that connects through it', () => {
    const attachment = {
      kind: 'compute#serviceAttachment',
      selfLink: link('serviceAttachments/shop', REGION),
      targetService: link('forwardingRules/shop'),
    };
    const consumer = resource('forwardingRules/consumer', { target: attachment.selfLink }, REGION);
    expect(nearOf(shop, shop, [...shop, attachment, consumer])).toContain(consumer);
  });

  it('has the users of what is owned and in neither document', () => {
    const { resources } = neighbourhoodOf(
      { resources: shop, links: [link('healthChecks/bystander')] },
      bystander,
    );
    expect(new Set(resources)).toEqual(new Set(bystander));
  });
});

describe('a plan needs the whole project', () => {
  const firewall = TIES['has the firewall rule that lets its probes in'][1];
  const needsAll = (own, edits) => {
    const near = [...own, ...AROUND];
    return needsWholeProject(outcome(own, edited(own, edits), near).plan, near);
  };
  const timeout = { 'backendServices/shop': { timeoutSec: 5 } };

  it('not for an update', () => expect(needsAll([...shop, ...firewall], timeout)).toBe(false));

  it.each([
    ['to name a replacement', shop, { 'sslCertificates/shop': { managed: { domains: ['a.example.com'] } } }],
    ['to change a firewall rule', [...shop, ...firewall], { 'firewalls/probes': { disabled: true } }],
    ['where no frontend is near', shop.slice(3), timeout],
    ['to redirect from a rule with no address', site('shop', undefined), redirect('www.example.com')],
  ])('%s', (_why, own, edits) => expect(needsAll(own, edits)).toBe(true));
});

it('marks stay as they are stored: to change them, reset the stored ones in a migration', () => {
  const [rule, , secured, map, web] = edited(shop, {
    'urlMaps/shop': { hostRules: [{ hosts: ['*.Example.com:443', '*'] }] },
  });
  const others = [
    resource('forwardingRules/named', { IPAddress: 'shop' }),
    resource('forwardingRules/unplaced'),
    resource('addresses/six', { address: '2600:1901:0:1:0:0:0:0' }),
    resource('backendBuckets/assets', { bucketName: 'files' }),
    cloudRun('one'),
    NETWORK,
  ];
  const text = [rule, secured, map, web, ...others].map((one) => marksOf(one).join(', '));
  expect(text.map((line) => line.replaceAll('projects/harbour/', ''))).toEqual([
    'global/forwardingRules/shop, uses global/targetHttpsProxies/shop, on 203.0.113.1',
    'global/sslCertificates/shop, host shop.example.com',
    'global/urlMaps/shop, uses global/backendServices/shop, host *.example.com',
    'global/backendServices/shop, uses global/healthChecks/shop, uses zones/europe-west2-a/instanceGroups/shop, runs harbour shop',
    'global/forwardingRules/named, uses global/addresses/shop, on shop',
    'global/forwardingRules/unplaced, no address',
    'global/addresses/six, on 2600:1901:0:1::',
    'global/backendBuckets/assets, runs bucket files',
    'regions/europe-west2/networkEndpointGroups/one, runs harbour {"service":"admin"}',
    'global/networks/main, network',
  ]);
});

/** Whether the neighbourhood was enough. Where it was, it must give what the whole project gives. */
function expectSame(own, draft, project) {
  const near = nearOf(own, draft, project);
  const found = outcome(own, draft, near);
  const whole = outcome(own, draft, project);
  // Validation comes first, and is not repeated.
  expect(found.verdict).toEqual(whole.verdict);
  if (needsWholeProject(found.plan, near)) return false;
  expect(found).toEqual(whole);
  return near.length < project.length;
}

describeCorpus('a plan on the neighbourhood is the plan on the whole project', () => {
  it('for each hazard, where the document has only the resources that change', () => {
    const planned = readCorpus('hazards/changes.json').filter(({ before, after }) => {
      const [was, is] = [byLink(before), byLink(after)];
      const changed = [...was.keys()].filter((one) => is.has(one) && !sameJson(was.get(one), is.get(one)));
      const added = after.filter((one) => !was.has(linkOf(one)));
      const [own, draft] = [was, is].map((side) => changed.map((one) => side.get(one)));
      return changed.length > 0 && expectSame(own, draft, [...before, ...added, ...bystander]);
    });
    expect(planned.length).toBeGreaterThan(30);
  });

  it('for edits to the fleet that lead into a neighbour', () => {
    const estate = readCorpus('fleet/estate.json').resources;
    const projects = [...groupBy(estate, (one) => identityOf(one).project).values()];
    const planned = shuffled(projects)
      .slice(0, isFull ? 10 : 1)
      .flatMap((project) => {
        const all = byLink(project);
        return discover(project).loadBalancers.flatMap(({ resources }, index) => {
          const own = resources.map((one) => all.get(one));
          const strangers = (collection) =>
            project.filter((one) => collectionOf(one) === collection && !own.includes(one));
          const another = (collection) => strangers(collection)[index % strangers(collection).length];
          const host = another('urlMaps')?.hostRules?.[0].hosts[0].replace('*', 'www');
          return [
            ['backendServices', { timeoutSec: 77, securityPolicy: undefined }],
            ['backendServices', { backends: another('backendServices')?.backends }],
            [
              'urlMaps',
              { defaultService: another('backendServices')?.selfLink, defaultUrlRedirect: undefined },
            ],
            ['urlMaps', { defaultService: undefined, defaultUrlRedirect: { hostRedirect: host } }],
            ['targetHttpsProxies', { urlMap: another('urlMaps')?.selfLink }],
          ].filter(([collection, fields]) => {
            const draft = own.map((one) => (collectionOf(one) === collection ? { ...one, ...fields } : one));
            return expectSame(own, JSON.parse(JSON.stringify(draft)), project);
          });
        });
      });
    expect(planned.length).toBeGreaterThan(0);
  }, 120_000);
});
