import { beforeAll, expect, it } from 'vitest';
import { db } from '@/lib/db/client';
import { withResource } from '@/lib/model/document';
import { toUrl } from '@/lib/model/link';
import { makeCertificate } from '@/test/certificates';
import { refusalOf, useUnscheduledConsole } from '@/test/console';
import { inFull } from '@/test/depth.js';
import { proposeDeletion, proposeRevert } from '../changes/propose';
import { getChange } from '../changes/queries';
import { scanNow } from '../drift/scan';
import { exportLoadBalancer } from '../exchange/export';
import { checkProject } from '../findings/check-project';
import { adoptSubject } from '../load-balancers/adopt';
import { getLoadBalancer } from '../load-balancers/queries';
import { announceExpiringCertificates, announceFailedCertificates } from '../notifications/certificates';
import { runningSandbox } from '../sandbox/emulator';
import { SANDBOX_PROJECT } from '../sandbox/estate';
import { getDomains } from './domains';
import { listCertificates } from './list';
import { proposeCertificateMap, proposeDomainRemoval, proposeDomains } from './propose';

const app = useUnscheduledConsole();
const inManager = (path) => `projects/${SANDBOX_PROJECT}/locations/global/${path}`;
const MAP = inManager('certificateMaps/public');
const DOMAIN = 'www.example.org';
const [CERTIFICATE, ENTRY] = [
  inManager('certificates/www-example-org'),
  `${MAP}/certificateMapEntries/www-example-org`,
];

let api, requestsWithoutMap;

const statesOf = async (id) =>
  Object.fromEntries((await getDomains(app.author, id)).domains.map(({ host, state }) => [host, state]));

async function requestsOfScan() {
  const before = app.emulator.stats().requests;
  await scanNow(app.author, app.projectId);
  return app.emulator.stats().requests - before;
}

async function byHand(write) {
  const { gateway } = runningSandbox.get();
  await gateway.awaitOperation(await gateway.start(write, ''));
  await scanNow(app.author, app.projectId);
}

beforeAll(async () => {
  await scanNow(app.author, app.projectId);
  requestsWithoutMap = await requestsOfScan();
  api = (await app.loadBalancer('api')).id;
  const onMap = (document) =>
    withResource(document, {
      ...document.resources.find(({ kind }) => kind.endsWith('HttpsProxy')),
      certificateMap: toUrl(MAP),
    });
  await app.land(await app.proposeEdit('api', onMap));
});

it('a map costs each scan four requests, and without the role it is not checked and the rest works', async () => {
  expect((await requestsOfScan()) - requestsWithoutMap).toBe(4);
  expect(await statesOf(api)).toEqual({ 'portal.example.com': 'active', '*.portal.example.com': 'active' });

  app.emulator.injectFault({
    kind: 'missing-permission',
    permission: 'certificatemanager.certmapentries.list',
  });
  await scanNow(app.author, app.projectId);
  expect(await getDomains(app.author, api)).toMatchObject({
    domains: [{ state: 'unchecked' }, { state: 'unchecked' }],
    notChecked: expect.stringContaining('roles/certificatemanager.viewer'),
  });
  const { certificates, notChecked } = await listCertificates(app.author);
  expect(notChecked).toHaveLength(1);
  expect(certificates.find(({ link }) => link === inManager('certificates/portal')).status).toBe('unchecked');
  await checkProject(app.projectId);
  const gaps = await db().finding.findMany({ where: { projectId: app.projectId, severity: 'unchecked' } });
  expect(gaps.map(({ details }) => details.message)).toContainEqual(
    expect.stringMatching(/not checked.*roles\/certificatemanager.viewer/),
  );
  expect(await app.loadBalancer('shop')).toMatchObject({
    drift: { state: 'in-sync' },
    lastScan: { status: 'complete' },
  });
  expect((await refusalOf(proposeDomains(app.author, api, { domains: [DOMAIN] }))).message).toMatch(
    /could not be read/,
  );
});

it('a domain shows its DNS record, waits, is served, is warned of, and drifts', async () => {
  app.emulator.setTiming({ certificateTimeMs: 86_400_000 });
  const { id } = await proposeDomains(app.author, api, { domains: [DOMAIN] });
  await app.start(id);
  // The wait shows a moment before the revision that holds the new certificate.
  const waiting = await app.until(
    id,
    ({ progress, outcome }) => outcome.revision && progress.some(({ wait }) => wait?.trouble),
  );
  const { records } = waiting.progress.find(({ wait }) => wait?.trouble).wait.trouble.causes[0];
  expect(records).toEqual([
    expect.stringMatching(/^_acme-challenge_\w+\.www\.example\.org\. CNAME \S+\.goog\.$/),
    expect.stringMatching(/^www\.example\.org\. A [\d.]+$/),
  ]);
  expect(await statesOf(api)).toEqual({ [DOMAIN]: 'pending' });

  app.emulator.setIssuance({ certificate: CERTIFICATE, state: 'ACTIVE' });
  expect(await app.ended(id)).toMatchObject({ status: 'applied', outcome: { notKept: [] } });
  expect(await statesOf(api)).toEqual({ [DOMAIN]: 'active' });
  expect((await getLoadBalancer(app.author, api)).drift.state).toBe('in-sync');

  const expireTime = new Date(Date.now() + 10 * 86_400_000).toISOString();
  app.emulator.setIssuance({
    certificate: CERTIFICATE,
    state: 'ACTIVE',
    failures: { [DOMAIN]: 'CONFIG' },
    expireTime,
  });
  await scanNow(app.author, app.projectId);
  await announceExpiringCertificates(app.projectId);
  await announceFailedCertificates(app.projectId);
  const events = (await db().announcement.findMany())
    .map(({ event }) => event)
    .filter(({ resource }) => resource === CERTIFICATE);
  expect(events.toSorted((a, b) => a.type.localeCompare(b.type))).toMatchObject([
    { type: 'certificate.expiring', loadBalancer: { name: 'api' } },
    { type: 'certificate.failed', cause: { records: [records[0]] } },
  ]);
  expect((await listCertificates(app.author)).certificates[0]).toMatchObject({
    link: CERTIFICATE,
    status: 'cannot-renew',
    users: [{ name: 'api' }],
  });

  await byHand({ method: 'delete', link: ENTRY });
  expect((await getLoadBalancer(app.author, api)).openDrift).toMatchObject([
    { resource: ENTRY, kind: 'deleted', suspects: [] },
  ]);
  expect(await statesOf(api)).toEqual({ [DOMAIN]: 'none' });
  await app.land((await proposeRevert(app.author, api)).id);
  await app.land((await proposeDomainRemoval(app.author, api, { domain: DOMAIN })).id);
  expect(await runningSandbox.get().gateway.get(CERTIFICATE)).toBeUndefined();
});

inFull(it)(
  'an adopted map takes an upload, whose key is in no change or export, and drifts on its users too',
  async () => {
    const { id } = await adoptSubject(app.author, app.projectId, MAP);
    const upload = makeCertificate(DOMAIN, { namedIn: 'extension' });
    const wrongKey = { ...upload, privateKey: makeCertificate(DOMAIN).privateKey };
    expect(
      (await refusalOf(proposeDomains(app.author, id, { domains: [DOMAIN], upload: wrongKey }))).problems,
    ).toMatchObject([{ rule: 'private-key' }]);
    const change = await app.land((await proposeDomains(app.author, id, { domains: [DOMAIN], upload })).id);
    expect(change.outcome.notKept).toEqual([]);
    expect(await statesOf(id)).toMatchObject({ [DOMAIN]: 'active' });
    const exported = await exportLoadBalancer(app.author, id, { target: 'terraform' });
    expect(exported.text).toContain('resource "google_certificate_manager_certificate_map" "public"');
    const shown = JSON.stringify([
      await getChange(app.author, change.id),
      await getLoadBalancer(app.author, id),
      exported,
    ]);
    expect(shown).not.toContain(upload.privateKey.split('\n')[1]);

    await byHand({
      method: 'patch',
      link: ENTRY,
      body: { certificates: [inManager('certificates/portal')] },
      query: { updateMask: 'certificates' },
    });
    for (const holder of [id, api])
      expect((await getLoadBalancer(app.author, holder)).openDrift).toMatchObject([
        { resource: ENTRY, severity: 'critical' },
      ]);
    await app.land((await proposeRevert(app.author, id)).id);
    expect((await refusalOf(proposeDeletion(app.author, id))).problems).toMatchObject([
      { rule: 'subject-in-use' },
    ]);
  },
);

inFull(it)('a map is made, filled and deleted', async () => {
  app.emulator.setTiming({ certificateTimeMs: 0 });
  const { loadBalancerId: id } = await app.land(
    (await proposeCertificateMap(app.author, app.projectId, { name: 'second' })).id,
  );
  await app.land((await proposeDomains(app.author, id, { domains: ['*.example.net'] })).id);
  await scanNow(app.author, app.projectId);
  expect(await statesOf(id)).toEqual({ '*.example.net': 'active' });
  const stray = { hostname: 'portal.example.com', certificates: [inManager('certificates/portal')] };
  await byHand({
    method: 'insert',
    link: inManager('certificateMaps/second/certificateMapEntries/stray'),
    body: stray,
  });
  await app.land((await proposeDomainRemoval(app.author, id, { domain: stray.hostname })).id);
  await app.land((await proposeDeletion(app.author, id)).id);
  expect(app.emulator.exportState().others.filter(([name]) => /second|example-net/.test(name))).toEqual([]);
});
