import { expect, test } from 'vitest';
import { ResourceGraph } from '@/lib/catalog/graph/graph';
import { toDesired } from '@/lib/diff/writable';
import { buildBlueprint } from '@/lib/edit/blueprints';
import { addCertificateToMaps, addDomains, removeDomain } from '@/lib/edit/domains';
import { siteOf } from '@/lib/edit/site';
import { isError } from '@/lib/model/problem';
import { validateDocument } from '@/lib/validation/validate';
import { surroundings, valuesFor } from '@/test/blueprint-project';
import { entry, inManager, issued, SHARED, shopOnMap } from '@/test/certificate-map';
import { makeCertificate } from '@/test/certificates';
import { testEmulator } from '@/test/emulator';
import { callsOf, edit, find, group, NETWORK, PROJECT, shop, waitsFor } from '@/test/plan-fixtures';
import { expectSettled, NO_ISSUING, planRunner } from '@/test/plan-runner';
import { needsOf } from './permissions-needed';
import { planChange } from './plan';

const DOMAIN = 'www.example.org';
const NAME = 'www-example-org';
const upload = (host) => makeCertificate(host, { namedIn: 'extension' });

async function started(
  document,
  { project = PROJECT, resources = [NETWORK, group('shop'), ...SHARED] } = {},
) {
  const emulator = await testEmulator({ resources, ...NO_ISSUING });
  emulator.setProject({ project, enabledApis: ['certificatemanager'] });
  const runner = planRunner(emulator, project);
  await runner.apply(document);
  const edited = (edit, given) =>
    edit(runner.state.desired, siteOf(runner.state.desired, project, runner.state.surroundings), given);
  async function apply(edit, given) {
    const { document: draft, error } = edited(edit, given);
    expect(error).toBeUndefined();
    expect(validateDocument(draft, { surroundings: runner.state.surroundings }).filter(isError)).toEqual([]);
    const plan = await runner.plan(draft);
    const ran = await runner.run(plan);
    await expectSettled(runner);
    return { ...plan, ran };
  }
  const held = () =>
    emulator
      .exportState()
      .others.map(([name]) => name)
      .filter((name) => !name.includes('/operations/'))
      .sort();
  return { emulator, runner, edited, apply, held };
}

const kindsOf = ({ risks }) => risks.map(({ kind }) => kind);

test('a domain joins a shared map only once its certificate is issued, and leaves nothing behind', async () => {
  const { apply, held, runner } = await started(shopOnMap());
  const [before, desired] = [held(), runner.state.desired];
  const added = await apply(addDomains, { domains: ['WWW.Example.org.'] });
  expect(callsOf(added).toSorted()).toEqual([
    `insert certificateMapEntries/${NAME}`,
    `insert certificates/${NAME}`,
    `insert dnsAuthorizations/${NAME}`,
    'update urlMaps/shop',
    `wait certificateMapEntries/${NAME}`,
    `wait certificates/${NAME}`,
  ]);
  expect(waitsFor(added, `insert certificateMapEntries/${NAME}`, `wait certificates/${NAME}`)).toBe(true);
  // The URL map is free for other changes during the wait.
  expect(waitsFor(added, 'update urlMaps/shop', `wait certificates/${NAME}`)).toBe(false);
  expect([kindsOf(added), added.unchecked]).toEqual([['certificate-wait'], []]);
  expect(added.summary.join(' ')).toContain('Adds www.example.org to URL map shop.');
  const needs = added.steps
    .filter(({ wait }) => !wait)
    .flatMap((step) => needsOf(step, new ResourceGraph([])));
  expect(
    needs
      .map(({ permission }) => permission)
      .filter((one) => !one.startsWith('compute.'))
      .toSorted(),
  ).toEqual(
    [
      'certmapentries.create',
      'certs.create',
      'certs.use',
      'dnsauthorizations.create',
      'dnsauthorizations.use',
    ].map((one) => `certificatemanager.${one}`),
  );

  const removed = await apply(removeDomain, DOMAIN);
  expect(kindsOf(removed)).not.toContain('certificate-gap');
  expect([held(), runner.state.desired]).toEqual([before, desired]);
});

test('a host under the wildcard needs only its host rule, and a wildcard shares its domain’s DNS record', async () => {
  const { apply, edited } = await started(shopOnMap());
  expect(callsOf(await apply(addDomains, { domains: ['new.example.com'], pathMatcher: 'shop' }))).toEqual([
    'update urlMaps/shop',
  ]);
  expect(edited(addDomains, { domains: ['new.example.com'] }).error).toMatch(/served already/);
  const both = await apply(addDomains, { domains: ['example.org', '*.example.org'] });
  expect(callsOf(both).filter((call) => call.includes('dnsAuth'))).toEqual([
    'insert dnsAuthorizations/example-org',
  ]);
  expect(callsOf(await apply(removeDomain, 'example.org')).join()).not.toContain('dnsAuth');
  expect(callsOf(await apply(removeDomain, '*.example.org'))).toContain(
    'delete dnsAuthorizations/example-org',
  );
});

test('an upload replaces a certificate in its entry, and the old one goes only when the entry has spread', async () => {
  const { apply, runner, held } = await started(shopOnMap());
  await apply(addDomains, { domains: [DOMAIN], upload: upload(DOMAIN) });
  const before = held();
  const replaced = await apply(addDomains, { domains: [DOMAIN], upload: upload(DOMAIN) });
  expect(callsOf(replaced)).toEqual([
    `insert certificates/${NAME}-2`,
    `patch certificateMapEntries/${NAME}`,
    `wait certificateMapEntries/${NAME}`,
    `delete certificates/${NAME}`,
  ]);
  expect(kindsOf(replaced)).toEqual([]);
  await runner.run(await runner.planBack(replaced.ran));
  expect(held()).toEqual(before);
});

test('an upload takes over each own entry of the certificate that it replaces', async () => {
  const { apply } = await started(shopOnMap());
  await apply(addDomains, { domains: ['a.example.org', 'b.example.org'], upload: upload('*.example.org') });
  const narrower = await apply(addDomains, { domains: ['c.example.org'], upload: upload('c.example.org') });
  expect(callsOf(narrower).join()).not.toContain('patch');
  const replaced = await apply(addDomains, { domains: ['a.example.org'], upload: upload('*.example.org') });
  expect(
    callsOf(replaced)
      .filter((call) => /^(patch|delete)/.test(call))
      .toSorted(),
  ).toEqual([
    'delete certificates/a-example-org',
    'patch certificateMapEntries/a-example-org',
    'patch certificateMapEntries/b-example-org',
  ]);
});

test('an entry stays while a host of another load balancer has no certificate without it', () => {
  const mine = [...issued(NAME, [DOMAIN]), entry(NAME, DOMAIN)];
  const base = edit(shopOnMap(['shop.example.com', DOMAIN]), {}, ...mine.map(toDesired));
  const neighbour = (host) =>
    JSON.parse(JSON.stringify(shopOnMap([host]).resources).replaceAll('shop', 'next'));
  const planOf = (draft, host) => {
    const live = [...shopOnMap(['shop.example.com', DOMAIN]).resources, ...mine];
    return planChange({ base, draft, live, surroundings: [...live, ...SHARED, ...neighbour(host)] });
  };
  const deletesOf = (plan) =>
    callsOf(plan).filter((call) => call.startsWith('delete') && call.endsWith(NAME));
  for (const draft of [
    removeDomain(base, siteOf(base, PROJECT, SHARED), DOMAIN).document,
    { ...base, resources: [] },
  ]) {
    expect(deletesOf(planOf(draft, 'next.example.com'))).toHaveLength(3);
    const plan = planOf(draft, DOMAIN);
    expect([plan.steps.length > 0, deletesOf(plan)]).toEqual([true, []]);
    expect(kindsOf(plan)).not.toContain('certificate-gap');
    expect(plan.problems.map(({ message }) => message).join()).toMatch(
      /entry www-example-org is not deleted.*next/,
    );
  }
});

test('a certificate that needs the load balancer to be issued serves beside the old one meanwhile', async () => {
  const { apply, runner } = await started(shopOnMap());
  await apply(addDomains, { domains: [DOMAIN], upload: upload(DOMAIN) });
  const next = inManager('certificates/next', { managed: { domains: [DOMAIN] } });
  const plan = await runner.apply(
    edit(
      runner.state.desired,
      {
        [`certificates/${NAME}`]: null,
        [`certificateMapEntries/${NAME}`]: { certificates: [next.selfLink] },
      },
      next,
    ),
  );
  expect(plan.steps.map(({ method, result }) => result?.certificates?.length ?? method)).toEqual([
    'insert',
    2,
    'wait',
    1,
    'wait',
    'delete',
  ]);
});

test('with no map, a domain gets a certificate of its own, and the change waits for it', async () => {
  const { apply, edited } = await started({ ...shop(), name: 'shop' });
  const added = await apply(addDomains, { domains: [DOMAIN] });
  expect(waitsFor(added, `wait sslCertificates/${NAME}`, 'setSslCertificates targetHttpsProxies/shop')).toBe(
    true,
  );
  expect(kindsOf(added)).toEqual(['certificate-wait']);
  expect(callsOf(await apply(removeDomain, DOMAIN))).toContain(`delete sslCertificates/${NAME}`);
  expect(edited(removeDomain, 'shop.example.com').error).toMatch(/last domain/);
  expect(edited(addDomains, { domains: ['*.example.org'] }).error).toMatch(/only through a certificate map/);
});

test.each(['XA', 'IA'])(
  '%s gets its certificates from Certificate Manager, and changes their domains with no gap',
  async (type) => {
    const document = buildBlueprint('https-certificate-manager', {
      ...valuesFor(type),
      domains: ['a.example.com', 'b.example.com'],
    });
    const { apply, runner } = await started(document, { project: 'demo', resources: surroundings });
    await expectSettled(runner);
    expect(find(runner.state.applied, 'certificates/shop').scope).toBe(
      type === 'XA' ? 'ALL_REGIONS' : undefined,
    );
    await apply(addDomains, { domains: [DOMAIN] });
    const removed = await apply(removeDomain, 'b.example.com');
    expect(waitsFor(removed, 'delete certificates/shop', 'wait certificates/shop-r2')).toBe(true);
    expect(callsOf(removed)).toContain('delete dnsAuthorizations/b-example-com');
  },
);

test('a certificate that is added in the editor gets an entry for each host', async () => {
  const { apply } = await started(shopOnMap());
  const calls = callsOf(await apply(addCertificateToMaps, { domains: [DOMAIN, 'example.org'] }));
  expect(calls.filter((call) => call.startsWith('insert certificateMapEntries'))).toHaveLength(2);
});

const site = (others = SHARED) => siteOf(shopOnMap(), PROJECT, others);

test.each([
  [{ domains: [] }, /Give a domain/],
  [{ domains: ['localhost'] }, /not a domain/],
  [{ domains: ['192.0.2.1'] }, /not a domain/],
  [{ domains: ['*.com'] }, /not a domain/],
  [{ domains: ['bücher.example'] }, /ASCII/],
  [{ domains: [DOMAIN], pathMatcher: 'other' }, /no path matcher/],
  [{ domains: [DOMAIN], upload: upload('example.org') }, /does not cover www.example.org/],
  [{ domains: [DOMAIN], upload: { certificate: 'text', privateKey: '' } }, /cannot be read/],
  [{ domains: ['*.example.com'], upload: upload('*.example.com') }, /not part of shop/],
])('adding is refused, case %#', (wanted, error) => {
  expect(addDomains(shopOnMap(), site(), wanted).error).toMatch(error);
});

test('nothing is added to a map that could not be read, and another owner’s entry is left and named', () => {
  expect(addDomains(shopOnMap(), site([]), { domains: [DOMAIN] }).error).toMatch(/could not be read/);
  const theirs = [...SHARED, ...issued('theirs', [DOMAIN]), entry('theirs', DOMAIN)];
  expect(removeDomain(shopOnMap([DOMAIN]), site(theirs), DOMAIN).notes).toEqual([
    expect.stringContaining('theirs stays'),
  ]);
});

test.each([
  ['entry-once', [entry('second', '*.EXAMPLE.com', 'wildcard')]],
  ['entry-host', [{ ...entry('both', 'a.example.com', 'wildcard'), matcher: 'PRIMARY' }]],
  ['entry-not-covered', [entry('other', DOMAIN, 'wildcard')]],
  ['certificate-authorization', [inManager('certificates/a', { managed: { domains: ['*.example.org'] } })]],
  ['certificate-authorization', issued('a', ['example.org', DOMAIN])],
  ['authorization-wildcard', [inManager('dnsAuthorizations/a', { domain: '*.example.org' })]],
  [
    'certificate-incomplete',
    [inManager('certificates/a', { selfManaged: { pemCertificate: upload(DOMAIN).certificate } })],
  ],
])('validation finds %s', (rule, resources) => {
  const rulesIn = (document) =>
    validateDocument(document, { surroundings: [NETWORK, group('shop'), ...SHARED] }).map((one) => one.rule);
  expect(rulesIn(shopOnMap())).not.toContain(rule);
  expect(rulesIn(edit(shopOnMap(), {}, ...resources))).toContain(rule);
});
