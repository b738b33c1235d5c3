import { isDeepStrictEqual } from 'node:util';
import { beforeAll, expect, it } from 'vitest';
import { findProjects } from '@/lib/db/projects';
import { diffResources } from '@/lib/diff/diff';
import { importTexts } from '@/lib/formats/import';
import { inSandbox, useUnscheduledConsole } from '@/test/console';
import { isFull, SEED, shuffled } from '@/test/depth';
import { BOOKKEEPING, collectionOf, handEdits, linkOf, namedIn } from '@/test/hand-edits';
import { exportLoadBalancer } from '../exchange/export';
import { adoptAll } from '../load-balancers/adopt';
import { compareMoments } from '../load-balancers/moments';
import { at, PARTNER_PROJECT, SANDBOX_PROJECT, US } from '../sandbox/estate';
import { acceptDrift } from './decisions';
import { scanProject } from './scan';

const app = useUnscheduledConsole();
const hand = handEdits(app);
const { cloud } = hand;

const WEB_SITES = ['one', 'two', 'three'];
const SITES = [...WEB_SITES, 'proxy', 'passthrough', 'pool'];

/** Fields whose values are checked too. */
const PLAIN = ['timeoutSec', 'description', 'id', 'endpoints'];
const plainly = (value) => (Array.isArray(value) ? value.map(({ fqdn }) => fqdn) : value);

const among = (links, collection) => [...links].filter((link) => collectionOf(link) === collection);
const isAtHome = (link) => link.startsWith(`projects/${SANDBOX_PROJECT}/`);
const ownedBy = ({ document }) => document.resources.map(({ selfLink }) => selfLink);

/** It follows every link in the JSON, and so shares no code with the footprint under test. */
function reachedFrom(bodies, start) {
  const reached = new Set(start.filter((link) => bodies.has(link)));
  for (const link of reached)
    for (const other of namedIn(bodies, link))
      if (!['instanceGroups', 'networks', 'subnetworks'].includes(collectionOf(other))) reached.add(other);
  return reached;
}

/** A forwarding rule is a site's if it leads to its URL map or, where there is none, to anything of its own. */
function footprintIn(bodies, site) {
  const owned = ownedBy(site);
  const maps = among(owned, 'urlMaps');
  const leadsIn = (rule) =>
    (maps.length > 0 ? maps : owned).some((one) => reachedFrom(bodies, [rule]).has(one));
  return reachedFrom(bodies, [...among(bodies.keys(), 'forwardingRules').filter(leadsIn), ...owned]);
}

function fieldsChanged(link, before, after) {
  if (!before || !after) return before || after ? [`${link} `] : [];
  return Object.keys({ ...before, ...after })
    .filter((key) => !BOOKKEEPING.includes(key) && !isDeepStrictEqual(before[key], after[key]))
    .map((key) => `${link} ${key}`);
}

const described = (link, n) => app.emulator.patch(link, { description: `Edit ${n}` });
const remadeWithText = (link, n) => hand.replace(link, link, { description: `Edit ${n}` });
const proxyHeader = async (link) =>
  hand.post(link, 'setProxyHeader', {
    proxyHeader: (await app.emulator.get(link)).proxyHeader === 'NONE' ? 'PROXY_V1' : 'NONE',
  });

/** A way to change a field of each kind of resource in the footprints. Some kinds can only be made again. */
const FIELD_EDITS = {
  addresses: remadeWithText,
  forwardingRules: async (link, n) =>
    hand.post(link, 'setLabels', {
      labelFingerprint: (await app.emulator.get(link)).labelFingerprint,
      labels: { edit: `n${n}` },
    }),
  targetHttpProxies: (link, n) => app.emulator.patch(link, { httpKeepAliveTimeoutSec: 100 + n }),
  targetHttpsProxies: (link, n) => app.emulator.patch(link, { httpKeepAliveTimeoutSec: 100 + n }),
  targetTcpProxies: proxyHeader,
  targetSslProxies: proxyHeader,
  sslCertificates: remadeWithText,
  sslPolicies: async (link) =>
    app.emulator.patch(link, {
      minTlsVersion: (await app.emulator.get(link)).minTlsVersion === 'TLS_1_2' ? 'TLS_1_1' : 'TLS_1_2',
    }),
  urlMaps: described,
  backendServices: (link, n) => app.emulator.patch(link, { timeoutSec: 100 + n }),
  backendBuckets: described,
  targetPools: remadeWithText,
  healthChecks: described,
  httpHealthChecks: described,
  networkEndpointGroups: (link, n) => hand.swapEndpoint(link, `origin-${n}.example.com`),
  securityPolicies: (link, n) =>
    hand.post(link, 'addRule', {
      priority: n,
      action: 'allow',
      match: { versionedExpr: 'SRC_IPS_V1', config: { srcIpRanges: ['*'] } },
    }),
};

const ofEachKind = (name, edit) =>
  Object.keys(FIELD_EDITS).map((collection) => [
    `${name} (${collection})`,
    ({ one, n }) => edit(one(collection), n, collection),
  ]);

const isWeb = (body) => body.loadBalancingScheme === 'EXTERNAL_MANAGED';
const isWebAtHome = (body) => isWeb(body) && isAtHome(linkOf(body.selfLink));
const isAbroad = (body) => !isAtHome(linkOf(body.selfLink));
const RENAMES = 'deleted, with a new one in its place';

/** Each gets a way to choose a resource in some footprint, and a number that no other edit has. */
const EDITS = Object.fromEntries([
  ...ofEachKind('a field', (link, n, collection) => FIELD_EDITS[collection](link, n)),
  ...ofEachKind('made again', (link) => hand.replace(link, link)),
  ...ofEachKind(RENAMES, (link, n) => hand.replace(link, link.replace(/[^/]+$/, `copy-${n}`))),
  ...Object.entries({
    'no backends': ({ one }) => app.emulator.patch(one('backendServices', isWebAtHome), { backends: [] }),
    'no endpoint': ({ one }) => hand.swapEndpoint(one('networkEndpointGroups')),
    async 'a policy on or off'({ one }) {
      const service = one('backendServices', (body) => isWebAtHome(body) && body.name !== 'shared');
      const isOn = (await app.emulator.get(service)).securityPolicy;
      await hand.post(service, 'setSecurityPolicy', isOn ? {} : { securityPolicy: one('securityPolicies') });
    },
    async 'another signed URL key'({ one, n }) {
      const bucket = one('backendBuckets');
      for (const name of (await app.emulator.get(bucket)).cdnPolicy.signedUrlKeyNames ?? [])
        await hand.post(bucket, `deleteSignedUrlKey?keyName=${name}`);
      await hand.addKey(bucket, `key-${n}`);
    },
    'a new service': async ({ one, n }) =>
      hand.host(one('urlMaps'), `new-${n}`, await hand.service(inSandbox('backendServices', `new-${n}`))),
    'another’s service': ({ one }) =>
      app.emulator.patch(one('urlMaps'), { defaultService: one('backendServices', isWeb) }),
    'an edit abroad': ({ one, n }) => FIELD_EDITS.backendServices(one('backendServices', isAbroad), n),
    'a new frontend': ({ one, n }) => hand.frontend(`new-${n}`, one('urlMaps')),
    async 'a frontend less'({ one }) {
      await app.emulator.remove(one('forwardingRules', ({ name }) => name.startsWith('new-')));
    },
  }),
]);

const OPERATIONS = {
  listed: () => {},
  forbidden: () => app.emulator.injectFault({ kind: 'missing-permission', path: 'operations' }),
  expired: hand.forgetOperations,
};

/** As the schedule does. The partner's project comes second, so that it learns what the first uses of it. */
async function scan() {
  for (const project of await findProjects()) await scanProject(project);
}

async function makeSites() {
  const { insert } = app.emulator;
  async function made(link, body) {
    await insert(link, body);
    return link;
  }
  const global = (collection, name, body) => made(inSandbox(collection, name), body);
  const regional = (collection, name, body) => made(at(US, collection, name), body);
  const tcpCheck = { type: 'TCP', tcpHealthCheck: { port: 80 } };

  const shared = await hand.service(inSandbox('backendServices', 'shared'));
  await hand.post(shared, 'setSecurityPolicy', {
    securityPolicy: await global('securityPolicies', 'guard', {}),
  });
  const abroad = await hand.service(at('global', 'backendServices', 'abroad', PARTNER_PROJECT));
  for (const name of WEB_SITES) {
    await hand.site(name, await hand.service(inSandbox('backendServices', name)));
    await hand.host(inSandbox('urlMaps', name), 'more', name === 'three' ? abroad : shared);
  }

  const urlMap = inSandbox('urlMaps', 'one');
  const certificate = (name) =>
    global('sslCertificates', name, { type: 'MANAGED', managed: { domains: [`${name}.example.com`] } });
  const sslPolicy = await global('sslPolicies', 'one', { profile: 'MODERN', minTlsVersion: 'TLS_1_2' });
  await hand.host(
    urlMap,
    'files',
    await global('backendBuckets', 'one', { bucketName: 'files', enableCdn: true }),
  );
  await hand.addKey(inSandbox('backendBuckets', 'one'), 'first');
  await global('forwardingRules', 'one-https', {
    loadBalancingScheme: 'EXTERNAL_MANAGED',
    IPAddress: await global('addresses', 'one', {}),
    portRange: '443',
    target: await global('targetHttpsProxies', 'one', {
      urlMap,
      sslPolicy,
      sslCertificates: [await certificate('one')],
    }),
  });

  const service = await global('backendServices', 'proxy', {
    loadBalancingScheme: 'EXTERNAL',
    protocol: 'TCP',
    healthChecks: [await global('healthChecks', 'proxy', tcpCheck)],
  });
  for (const [name, portRange, target] of [
    ['proxy', '110', await global('targetTcpProxies', 'proxy', { service })],
    [
      'proxy-ssl',
      '443',
      await global('targetSslProxies', 'proxy', { service, sslCertificates: [await certificate('proxy')] }),
    ],
  ])
    await global('forwardingRules', name, { loadBalancingScheme: 'EXTERNAL', portRange, target });

  await regional('forwardingRules', 'passthrough', {
    loadBalancingScheme: 'EXTERNAL',
    ports: ['80'],
    backendService: await regional('backendServices', 'passthrough', {
      loadBalancingScheme: 'EXTERNAL',
      protocol: 'TCP',
      healthChecks: [await regional('healthChecks', 'passthrough', tcpCheck)],
    }),
  });
  await regional('forwardingRules', 'pool', {
    portRange: '80',
    target: await regional('targetPools', 'pool', {
      healthChecks: [await global('httpHealthChecks', 'pool', {})],
    }),
  });
}

beforeAll(async () => {
  await makeSites();
  expect((await adoptAll(app.author, app.projectId, 'managed')).refused).toEqual([]);
  await scan();
});

const SET = 8;
const NEW_RULE = `${RENAMES} (forwardingRules)`;

/**
 * Rounds that make every edit between them. Where a forwarding rule gets a new name, nothing else does: otherwise
 * nothing may be left that tells whose frontend it is.
 */
function roundsOf(seed) {
  const all = shuffled(
    Object.keys(EDITS).filter((kind) => kind !== NEW_RULE),
    seed,
  );
  const roundOf = (kind, index) => index % (kind.startsWith(RENAMES) ? SET - 1 : SET);
  return Array.from({ length: SET }, (_, round) => {
    const kinds = [
      ...all.filter((kind, index) => roundOf(kind, index) === round),
      ...(round === SET - 1 ? [NEW_RULE] : []),
    ];
    return { seed, round: round + 1, kinds: shuffled(kinds, `${seed} ${round}`) };
  });
}

// The rounds build on each other, so those with a fixed seed come first.
const ROUNDS = isFull ? [...roundsOf('fixed'), ...roundsOf(SEED)] : roundsOf('fixed').slice(0, 2);

/** Accepting a new URL map can bring to light a further frontend that leads into it. */
async function acceptAll(name, waiting = []) {
  const { id, openDrift } = await app.loadBalancer(name);
  if (openDrift.length === 0) return;
  const ofOneProject = openDrift.filter(({ project }) => project.id === openDrift[0].project.id);
  try {
    await acceptDrift(
      app.author,
      id,
      ofOneProject.map((drift) => drift.id),
    );
  } catch (error) {
    const owner = /It belongs to ([\w-]+):/.exec(error.message)?.[1];
    if (!owner || waiting.includes(owner)) throw error;
    await acceptAll(owner, [...waiting, name]);
  }
  await acceptAll(name, waiting);
}

let edits = 0;

it.each(ROUNDS)('hand edits show truly, in round $round of seed $seed', async ({ seed, round, kinds }) => {
  const operations = Object.keys(OPERATIONS)[round % 3];
  const sites = await Promise.all(SITES.map(app.loadBalancer));
  expect(sites.map(({ drift }) => drift.state)).toEqual(SITES.map(() => 'in-sync'));
  const [then, before] = [new Date().toISOString(), await cloud()];
  const told = [];
  for (const kind of kinds) {
    const [n, bodies] = [++edits, await cloud()];
    const links = new Set(sites.flatMap((site) => [...footprintIn(bodies, site)]));
    const NONE = new Error('Earlier rounds have left nothing of this kind.');
    function one(collection, fits = (_body) => true) {
      const fitting = among(links, collection).filter((link) => fits(bodies.get(link)));
      const [link] = shuffled(fitting.sort(), `${seed} ${n} ${collection}`);
      if (!link) throw NONE;
      told.push(`${kind}: ${link}`);
      return link;
    }
    try {
      await EDITS[kind]({ one, n });
    } catch (error) {
      if (error !== NONE) throw error;
    }
  }
  const story = `${told.join('; ')}, with operations ${operations}`;
  const after = await cloud();
  expect(after, story).not.toEqual(before);
  OPERATIONS[operations]();
  await scan();

  for (const site of sites) {
    const about = `${site.name} after ${story}`;
    const links = new Set([...footprintIn(before, site), ...footprintIn(after, site)]);
    const expected = [...links]
      .flatMap((link) => fieldsChanged(link, before.get(link), after.get(link)))
      .sort();
    const { drift, openDrift } = await app.loadBalancer(site.name);
    expect([drift.state, drift.unknownSince], about).toEqual([
      expected.length > 0 ? 'drifted' : 'in-sync',
      undefined,
    ]);
    const fieldsOf = (changes) =>
      [...new Set(changes.map(({ resource, path }) => `${resource} ${path.split(/[.[]/)[0]}`))].sort();
    const { changes, unchecked } = await compareMoments(app.author, site.id, then, new Date().toISOString());
    expect([fieldsOf(changes), unchecked], about).toEqual([expected, []]);
    for (const { resource, path, ...sides } of [
      ...changes,
      ...openDrift.filter(({ resource }) => before.has(resource)),
    ].filter(({ path }) => PLAIN.includes(path)))
      expect([sides.before, sides.after].map(plainly), `${path} on ${about}`).toEqual(
        [before, after].map((bodies) => bodies.get(resource)[path] || undefined),
      );
    const kept = footprintIn(after, site);
    // What only joins or leaves a footprint shows in the reference to it. Nothing refers to a frontend.
    const due = expected.filter(
      (field) =>
        field.includes('/forwardingRules/') ||
        ownedBy(site).includes(field.split(' ')[0]) ||
        [footprintIn(before, site), kept].every((one) => one.has(field.split(' ')[0])),
    );
    expect(fieldsOf(openDrift), about).toEqual(expect.arrayContaining(due));
    expect(expected, about).toEqual(expect.arrayContaining(fieldsOf(openDrift)));

    const { text } = await exportLoadBalancer(app.author, site.id, { target: 'plumbline', source: 'live' });
    const { resources, endpoints, signedUrlKeys } = importTexts([{ name: 'live.yaml', text }]).document;
    const live = [...kept].filter((link) => isAtHome(link) && collectionOf(link) !== 'securityPolicies');
    expect(
      diffResources(
        resources,
        live.map((link) => ({ ...after.get(link), endpoints: undefined, signedUrlKeys: undefined })),
      ),
      about,
    ).toEqual([]);
    // Again without the product's own diff, to which an unset field can be no difference.
    const plainOf = (body) => [linkOf(body.selfLink), body.description || undefined, body.timeoutSec ?? 30];
    expect(resources.map(plainOf).sort(), about).toEqual(live.map((link) => plainOf(after.get(link))).sort());
    for (const link of live)
      expect(
        signedUrlKeys?.[link]?.map(({ keyName }) => keyName),
        about,
      ).toEqual(after.get(link).signedUrlKeys);
    for (const group of among(live, 'networkEndpointGroups'))
      expect(
        endpoints[group].map(({ fqdn }) => fqdn),
        about,
      ).toEqual(after.get(group).endpoints);
  }

  for (const { name } of sites) await acceptAll(name);
  await scan();
});
