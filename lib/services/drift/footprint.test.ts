import fs from 'node:fs';
import { beforeAll, describe, expect, it, vi } from 'vitest';
import { db, executeSql } from '@/lib/db/client';
import { claimRecording, findProject, findProjects, releaseRecording } from '@/lib/db/projects';
import { findLastScan } from '@/lib/db/scans';
import { storeSightings } from '@/lib/db/snapshots';
import { toLink } from '@/lib/model/link';
import { inSandbox, refusalOf, useUnscheduledConsole } from '@/test/console';
import { isFull } from '@/test/depth';
import { drifting } from '@/test/drifting';
import { handEdits } from '@/test/hand-edits';
import { handMade } from '@/test/hand-made';
import { person } from '@/test/people';
import { proposeRevert } from '../changes/propose';
import { getChange } from '../changes/queries';
import { exportLoadBalancer } from '../exchange/export';
import { exportHistory } from '../history/export';
import { adoptAll } from '../load-balancers/adopt';
import { forgetLoadBalancer } from '../load-balancers/custody';
import { compareMoments, proposeRestore } from '../load-balancers/moments';
import { getLoadBalancer, listLoadBalancers } from '../load-balancers/queries';
import { getTimeline } from '../load-balancers/timeline';
import { describeEvent } from '../notifications/wording';
import { armorPolicy, at, PARTNER_PROJECT, SANDBOX_PROJECT } from '../sandbox/estate';
import { acceptDrift } from './decisions';
import { ignoreField, removeIgnoreRule } from './ignore-rules';
import { catchUpOnOperations } from './operations';
import { pollProject } from './poll';
import { countAlerting, getDrift, getDriftDashboard, getDriftOfWrite } from './queries';
import { listProject } from './read-project';
import { recordScan, scanNow, scanProject } from './scan';
import { compareAllWaiting } from './track';

const app = useUnscheduledConsole();
const { scanned, rewrite } = drifting(app);
const loadBalancingScheme = 'EXTERNAL_MANAGED';
const shared = inSandbox('backendServices', 'shared');
const group = inSandbox('networkEndpointGroups', 'shared');
const origin = (fqdn) => ({ networkEndpoints: [{ fqdn, port: 443 }] });

const namesThatAre = async (state) =>
  (await listLoadBalancers(app.author, { state })).map(({ name }) => name);
const alertsOn = async (link) =>
  (await executeSql(`SELECT FROM "Announcement" WHERE event ->> 'resource' = $1`, [link])).rows.length;
const liveExportOf = async ({ id }) =>
  (await exportLoadBalancer(app.author, id, { target: 'plumbline', source: 'live' })).text;
const comparedSince = ({ id }, then, user = app.author) =>
  compareMoments(user, id, then, new Date().toISOString());
const changesSince = async (loadBalancer, then) => (await comparedSince(loadBalancer, then)).changes;

async function addFrontend(name, proxy = name) {
  const target = inSandbox('targetHttpProxies', proxy);
  await app.emulator.insert(inSandbox('forwardingRules', name), {
    loadBalancingScheme,
    target,
    portRange: '80',
  });
}

describe('a backend service that two load balancers use', () => {
  it('drifts once, on both', async () => {
    await app.emulator.insert(group, { networkEndpointType: 'INTERNET_FQDN_PORT', defaultPort: 443 });
    await app.emulator.write('POST', `${group}/attachNetworkEndpoints`, origin('old.example.com'));
    await app.emulator.insert(shared, { loadBalancingScheme, protocol: 'HTTPS', backends: [{ group }] });
    for (const name of ['owner', 'user']) {
      await app.emulator.insert(inSandbox('urlMaps', name), { defaultService: shared });
      await app.emulator.insert(inSandbox('targetHttpProxies', name), { urlMap: inSandbox('urlMaps', name) });
      await addFrontend(name);
    }
    await adoptAll(app.author, app.projectId, 'managed');
    await app.emulator.patch(shared, { timeoutSec: 61 });

    const { id, openDrift } = await scanned('user');
    expect(openDrift).toMatchObject([{ path: 'timeoutSec', loadBalancer: { id }, whyNoRevert: undefined }]);
    expect(await namesThatAre('drifted')).toEqual(['owner', 'user']);
    expect((await getDriftDashboard(app.author)).open).toMatchObject([
      {
        loadBalancer: { name: 'owner' },
        loadBalancers: [{ name: 'owner' }, { name: 'user' }],
        whyNoRevert: undefined,
      },
    ]);
    expect((await getTimeline(app.author, id)).entries[0].event).toMatchObject({ kind: 'opened', after: 61 });
    expect(await alertsOn(shared)).toBe(1);
  });

  it('is ignored and accepted once, from either', async () => {
    const { id } = await app.loadBalancer('user');
    const rule = await ignoreField(app.author, id, {
      resource: shared,
      path: 'timeoutSec',
      reason: 'Tuned.',
    });
    await app.emulator.patch(shared, { timeoutSec: 62 });
    expect(await scanned('owner')).toMatchObject({ openDrift: [], ignoreRules: [rule] });
    await removeIgnoreRule(app.author, rule.id);
    expect(await namesThatAre('drifted')).toEqual(['owner', 'user']);

    await acceptDrift(app.author, id);
    expect((await scanned('owner')).document.resources).toContainEqual(
      expect.objectContaining({ timeoutSec: 62 }),
    );
    expect(await namesThatAre('drifted')).toEqual([]);
  });

  it('is unknown, never in sync, between being stored and being compared', async () => {
    await app.emulator.patch(shared, { timeoutSec: 63 });
    await storeSightings(app.projectId, new Map([[shared, await app.emulator.get(shared)]]), new Map());
    expect(await namesThatAre('unknown')).toEqual(['owner', 'user']);
    await pollProject(await findProject(app.projectId));
    expect([await namesThatAre('unknown'), await namesThatAre('drifted')]).toEqual([[], ['owner', 'user']]);
  });

  it('is in the comparison and the live export of both, with a new frontend and a new endpoint', async () => {
    const then = new Date().toISOString();
    await addFrontend('side-door', 'user');
    await app.emulator.write('POST', `${group}/detachNetworkEndpoints`, origin('old.example.com'));
    await app.emulator.write('POST', `${group}/attachNetworkEndpoints`, origin('new.example.com'));
    const user = await scanned('user');
    expect(user.openDrift.map(({ path }) => path).sort()).toEqual(['', 'endpoints', 'timeoutSec']);
    expect((await changesSince(user, then)).map(({ resource }) => resource)).toEqual([
      inSandbox('forwardingRules', 'side-door'),
      group,
    ]);
    const text = await liveExportOf(user);
    for (const part of ['side-door', 'timeoutSec: 63', 'new.example.com']) expect(text).toContain(part);
    expect(text).not.toContain('old.example.com');
  });

  it('passes on with its endpoints, and its drift stays the same drift', async () => {
    const before = await app.loadBalancer('user');
    await forgetLoadBalancer(app.author, (await app.loadBalancer('owner')).id);
    const { document, openDrift } = await scanned('user');
    expect(document.endpoints[group]).toMatchObject([{ fqdn: 'old.example.com' }]);
    expect(openDrift.map(({ id }) => id)).toEqual(before.openDrift.map(({ id }) => id));
    expect(openDrift.find(({ path }) => path === 'timeoutSec').whyNoRevert).toBeUndefined();
    await acceptDrift(app.author, before.id);
  });
});

describe('a scan that breaks off between two pieces', () => {
  it('loses no drift, and calls nothing in sync that it has stored and not compared', async () => {
    const services = ['api', 'blog'].map((name) => inSandbox('backendServices', name));
    for (const service of services) await app.emulator.patch(service, { description: 'By hand' });
    // With these, the first piece ends between the two services.
    for (let index = 0; index < 124; index++)
      await app.emulator.insert(inSandbox('backendServices', `filler-${index}`), { loadBalancingScheme });
    await executeSql(`CREATE FUNCTION is_half_stored() RETURNS boolean LANGUAGE sql
      AS 'SELECT EXISTS (SELECT FROM "LoadBalancer" WHERE "uncomparedSince" IS NOT NULL)'`);
    // The first scan fails in its second piece. The next stores the other edit, and fails as it compares.
    for (const [table, stored] of Object.entries({ Snapshot: 1, Drift: 2 })) {
      await executeSql(`CREATE TRIGGER broken BEFORE INSERT ON "${table}"
        FOR EACH STATEMENT WHEN (is_half_stored()) EXECUTE FUNCTION refuse_rewrite()`);
      await expect(scanned('blog')).rejects.toThrow('append-only');
      await executeSql(`DROP TRIGGER broken ON "${table}"`);
      expect(await namesThatAre('unknown')).toHaveLength(stored);
    }

    // As a console that died leaves it.
    await executeSql(`UPDATE "Project" SET recorder = 'dead', "recorderUntil" = '2020-01-01'`);
    await scanned('blog');
    expect([await namesThatAre('unknown'), await namesThatAre('drifted')]).toEqual([[], ['api', 'blog']]);
    for (const name of ['api', 'blog']) await acceptDrift(app.author, (await app.loadBalancer(name)).id);
  });
});

describe('a Cloud Armor policy', () => {
  const blog = inSandbox('backendServices', 'blog');

  it('has one drift and one alert for a new rule, however many use it', async () => {
    await app.emulator.write('POST', `${blog}/setSecurityPolicy`, { securityPolicy: armorPolicy });
    await acceptDrift(app.author, (await scanned('blog')).id);
    const match = { versionedExpr: 'SRC_IPS_V1', config: { srcIpRanges: ['*'] } };
    await app.emulator.write('POST', `${armorPolicy}/addRule`, { priority: 1, action: 'allow', match });
    const { id } = await scanned('blog');
    expect(await namesThatAre('drifted')).toEqual(['blog', 'shop']);
    expect([(await getDriftDashboard(app.author)).totals.alerting, await alertsOn(armorPolicy)]).toEqual([
      1, 1,
    ]);
    expect(await countAlerting(app.author)).toBe(1);
    await acceptDrift(app.author, id);
    await scanned('blog');
    expect(await namesThatAre('drifted')).toEqual([]);
  });

  it('shows its open drift on a load balancer that begins to use it', async () => {
    await app.emulator.write('POST', `${armorPolicy}/removeRule?priority=1`, {});
    await scanned('blog');
    await app.emulator.write('POST', `${shared}/setSecurityPolicy`, { securityPolicy: armorPolicy });
    await scanned('user');
    const { open } = await getDriftDashboard(app.author, { search: 'user edge-protection' });
    expect(open.filter(({ resource }) => resource === armorPolicy)).toMatchObject([
      { loadBalancers: { length: 3 } },
    ]);
  });

  it('is not shown as deleted where it was only detached', async () => {
    const then = new Date().toISOString();
    await app.emulator.write('POST', `${blog}/setSecurityPolicy`, {});
    expect(await changesSince(await scanned('blog'), then)).toMatchObject([
      { resource: blog, path: 'securityPolicy' },
    ]);
  });
});

const hand = handMade(app);
const idOf = async (name) => (await app.loadBalancer(name)).id;
const exportOf = async (name, request) =>
  exportLoadBalancer(app.author, await idOf(name), { target: 'plumbline', ...request });
const [first, firstGroup, secondMap] = [
  inSandbox('backendServices', 'first'),
  inSandbox('networkEndpointGroups', 'first'),
  inSandbox('urlMaps', 'second'),
];
const originOf = async (service) => hand.endpointsOf((await app.emulator.get(service)).backends[0].group);
const groupOf = async (service) => toLink((await app.emulator.get(service)).backends[0].group);

describe('an endpoint that was swapped by hand', () => {
  beforeAll(async () => {
    await hand.service(first);
    for (const name of ['first', 'second']) await hand.site(name, first);
    await adoptAll(app.author, app.projectId, 'managed');
  });

  it('is unknown while it cannot be read', async () => {
    app.emulator.injectFault({ kind: 'missing-permission', method: 'listNetworkEndpoints' });
    const [then, second] = [new Date().toISOString(), await scanned('second')];
    expect(second.drift.state).toBe('unknown');
    expect((await comparedSince(second, then)).unchecked.at(-1)).toMatch(/scans could not read all/);

    const during = new Date().toISOString();
    app.emulator.clearFaults();
    await scanned('second');
    expect((await comparedSince(second, during)).unchecked).toEqual([
      expect.stringMatching(/scans could not/),
    ]);
    expect(await comparedSince(second, new Date().toISOString())).toEqual({ changes: [], unchecked: [] });
    expect(
      (await compareMoments(app.author, second.id, then, '2099-01-01T00:00:00Z')).unchecked.at(-1),
    ).toMatch(/future/);
  });

  it('is found with no operation, and reverted from a load balancer that only uses it', async () => {
    await hand.swapEndpoint(firstGroup, 'new.example.com');
    hand.forgetOperations();
    await scanProject(await findProject(app.projectId));
    const { id, openDrift } = await app.loadBalancer('second');
    expect(openDrift).toMatchObject([{ path: 'endpoints', after: [{ fqdn: 'new.example.com' }] }]);

    const change = await proposeRevert(app.author, id, [openDrift[0].id]);
    expect((await getDrift(app.author, openDrift[0].id)).revert).toEqual({
      ...change,
      title: 'Revert drift on first',
    });
    await app.land(change.id);
    expect(await originOf(first)).toEqual(['old.example.com']);
    expect([(await scanned('first')).openDrift, (await app.loadBalancer('second')).openDrift]).toEqual([
      [],
      [],
    ]);
  });

  it('comes back with a restore, and no alert is raised on the way', async () => {
    const [then, group] = [new Date().toISOString(), await groupOf(first)];
    await hand.swapEndpoint(group);
    const { id } = await scanned('first');
    await app.land((await proposeRestore(app.author, id, then)).id);
    expect(await originOf(first)).toEqual(['old.example.com']);
    expect([(await scanned('first')).openDrift, await alertsOn(group)]).toEqual([[], 1]);
  });

  it('is left to the next poll by a scan that had no time to read endpoints', async () => {
    const [project, group] = [await findProject(app.projectId), await groupOf(first)];
    await hand.swapEndpoint(group, 'late.example.com');
    await catchUpOnOperations(project.id);
    await recordScan(project, await listProject(project));
    await pollProject(project);
    expect((await app.loadBalancer('first')).openDrift).toMatchObject([{ path: 'endpoints' }]);
    await hand.swapEndpoint(group, 'old.example.com');
    await scanned('first');
  });

  it('is found again by the migration, from revisions and drift', async () => {
    const values = async () =>
      (
        await executeSql(
          `SELECT link, endpoints -> 0 ->> 'fqdn' AS fqdn, bool_or("goneAt" IS NULL) AS live
        FROM "EndpointList" WHERE endpoints ->> 0 IS NOT NULL AND (link = $1 OR "goneAt" IS NULL) AND link <> $2 GROUP BY 1, 2 ORDER BY 1, 2`,
          [group, firstGroup],
        )
      ).rows;
    const stored = await values();
    const migration = fs.readFileSync(
      'prisma/migrations/20261229171100_endpoints_and_other_projects/migration.sql',
      'utf8',
    );
    await executeSql('DELETE FROM "EndpointList"');
    await executeSql(/WITH seen AS.*?FROM seen/s.exec(migration)[0]);
    expect(stored).toContainEqual({ link: group, fqdn: 'old.example.com', live: false });
    expect(await values()).toEqual(stored);
  });

  it('is in comparisons and exports while a rule ignores it', async () => {
    const [then, group] = [new Date().toISOString(), await groupOf(first)];
    await ignoreField(app.author, await idOf('first'), {
      resource: group,
      path: 'endpoints',
      reason: 'Failover.',
    });
    await hand.swapEndpoint(group, 'standby.example.com');
    expect(await changesSince(await scanned('first'), then)).toMatchObject([{ path: 'endpoints' }]);
    for (const source of ['desired', 'live'])
      expect((await exportOf('first', { source })).text).toContain('standby.example.com');
  });
});

describe('what one write changed', () => {
  const added = inSandbox('backendServices', 'added');
  let drifts;
  beforeAll(async () => {
    await hand.host(secondMap, 'added', await hand.service(added));
    drifts = (await scanned('second')).openDrift.toSorted((a, b) => a.path.localeCompare(b.path));
  });

  it('is shown together, and an alert leads to it', async () => {
    expect(drifts.map(({ changedAt }) => changedAt)).toEqual([drifts[0].changedAt, drifts[0].changedAt]);
    const { open } = await getDriftDashboard(app.author, { search: 'hostRules' });
    expect(open.map(({ id }) => id)).toEqual(drifts.map(({ id }) => id));
    const { rows } = await executeSql(`SELECT event FROM "Announcement" WHERE event ->> 'path' = $1`, [
      drifts[0].path,
    ]);
    expect(describeEvent(rows[0].event, new Date()).page).toBe(`/drift/${drifts[0].id}`);
  });

  it('is exported with the service that it newly leads to, and with a note on the shared one', async () => {
    const { text, resourceCount } = await exportOf('second', { source: 'drifted' });
    expect([resourceCount, text.includes('old.example.com')]).toEqual([3, true]);
    const desired = await exportOf('second', { target: 'gcloud' });
    expect(desired.warnings).toContainEqual({
      subject: first,
      path: '',
      message: expect.stringContaining('belongs to first'),
    });
    expect(desired.text).toMatch(/^#!.*\n# .*belongs to first/);
  });

  it('is not accepted or reverted in a part that cannot stand alone', async () => {
    const [id, [hostRule, matcher]] = [await idOf('second'), drifts];
    expect((await refusalOf(acceptDrift(app.author, id, [hostRule.id]))).message).toMatch(
      /cannot be accepted alone/,
    );
    expect((await refusalOf(proposeRevert(app.author, id, [matcher.id]))).message).toMatch(
      /cannot be reverted alone/,
    );
    await acceptDrift(app.author, id, [hostRule.id, matcher.id]);
    const { document, openDrift } = await scanned('second');
    expect([openDrift, Object.values(document.endpoints)]).toMatchObject([
      [],
      [[{ fqdn: 'old.example.com' }]],
    ]);
    expect(await getDriftOfWrite(app.author, hostRule.id)).toMatchObject([
      { closeReason: 'accepted' },
      { closeReason: 'accepted' },
    ]);
  });
});

describe('a backend service in another project', () => {
  const abroad = at('global', 'backendServices', 'abroad', PARTNER_PROJECT);
  const partnerProject = async () => (await findProjects()).find(({ name }) => name === PARTNER_PROJECT);
  const statusOf = async (name) => (await app.loadBalancer(name)).drift.state;

  it('leaves its load balancer unknown until that project has looked at it', async () => {
    await hand.site('front', await hand.service(abroad));
    await adoptAll(app.author, app.projectId, 'managed');
    await compareAllWaiting((await partnerProject()).id);
    expect([await statusOf('front'), await namesThatAre('unknown')]).toEqual(['unknown', ['front']]);
    await scanNow(app.author);
    expect(await namesThatAre('in-sync')).toContain('front');
  });

  if (isFull)
    it('is unknown until its endpoints have been read, and a swap after that is drift', async () => {
      const service = await hand.service(at('global', 'backendServices', 'later', PARTNER_PROJECT));
      const partner = await partnerProject();
      await scanProject(partner);
      await hand.site('later', service);
      await adoptAll(app.author, app.projectId, 'managed');
      await compareAllWaiting(partner.id);
      expect([await statusOf('later'), await namesThatAre('unknown')]).toEqual(['unknown', ['later']]);
      await scanProject(partner);
      expect(await statusOf('later')).toBe('in-sync');

      const then = new Date().toISOString();
      await hand.swapEndpoint(await groupOf(service), 'other.example.com');
      await scanProject(partner);
      const later = await app.loadBalancer('later');
      expect(later.openDrift).toMatchObject([{ path: 'endpoints' }]);

      // Every reader of this project can read a change's description.
      await app.emulator.patch(inSandbox('urlMaps', 'later'), { description: 'By hand' });
      await scanned('later');
      const { description } = await getChange(
        app.author,
        (await proposeRestore(app.author, later.id, then)).id,
      );
      expect(description).toBe(
        `This does not restore:\nIts resources in ${PARTNER_PROJECT}: A restore does not change other projects.`,
      );
    });

  it.each([
    ['that project', PARTNER_PROJECT, false],
    ['its own', SANDBOX_PROJECT, true],
  ])('is unknown once scans of %s have stopped', async (_, name, isAll) => {
    const { id: projectId } = (await findProjects()).find((project) => project.name === name);
    const startedAt = new Date(Date.now() - 16 * 60_000);
    // While this test has the project's turn, no scan can be stored.
    await vi.waitUntil(() => claimRecording(projectId, 'test'));
    await db().scan.deleteMany({ where: { projectId, NOT: { id: (await findLastScan(projectId)).id } } });
    await db().scan.updateMany({ where: { projectId }, data: { startedAt } });
    const front = await app.loadBalancer('front');
    const [inSync, unknown] = [await namesThatAre('in-sync'), await namesThatAre('unknown')];
    const { counts, scans } = await getDriftDashboard(app.author);
    const [exported, other] = [await liveExportOf(front), (await app.loadBalancer('shop')).drift];
    await releaseRecording(projectId, 'test');

    expect(front.drift).toMatchObject({ state: 'unknown', unknownSince: startedAt.toISOString() });
    expect([inSync.includes('front'), unknown.includes('front'), Boolean(other.unknownSince)]).toEqual([
      false,
      true,
      isAll,
    ]);
    expect(counts).toMatchObject({ 'in-sync': inSync.length, unknown: unknown.length });
    expect(scans.filter(({ lastScan }) => lastScan.isOverdue)).toMatchObject([{ project: { name } }]);
    expect(exported).toContain('may be out of date');
    await scanNow(app.author);
    expect(await statusOf('front')).toBe('in-sync');
  });

  it('drifts on it, and shows its values only to those with a role there', async () => {
    const then = new Date().toISOString();
    await app.emulator.patch(abroad, { description: 'Private' });
    await scanNow(app.author);
    const { id, openDrift } = await app.loadBalancer('front');
    expect(openDrift).toMatchObject([
      { after: 'Private', project: { name: PARTNER_PROJECT }, loadBalancer: { id } },
    ]);
    expect((await getTimeline(app.author, id)).entries[0].event).toMatchObject({ after: 'Private' });

    const outsider = await person({ [app.projectId]: 'administrator' });
    expect(await getLoadBalancer(outsider, id)).toMatchObject({ drift: { state: 'drifted' }, openDrift: [] });
    expect(JSON.stringify(await getTimeline(outsider, id))).not.toContain('Private');
    expect((await refusalOf(acceptDrift(outsider, id, [openDrift[0].id]))).kind).toBe('not-found');

    expect(await comparedSince({ id }, then)).toMatchObject({
      changes: [{ after: 'Private' }],
      unchecked: [],
    });
    expect(await comparedSince({ id }, then, outsider)).toEqual({
      changes: [],
      unchecked: [expect.stringContaining(`${PARTNER_PROJECT} were not compared`)],
    });
    const exported = await exportLoadBalancer(outsider, id, { target: 'plumbline', source: 'drifted' });
    expect(exported.warnings).toMatchObject([
      { message: expect.stringContaining('another project has drifted') },
    ]);
    const history = await (await exportHistory(outsider, { loadBalancerId: id })).text();
    expect(JSON.stringify([exported, history, await getDriftDashboard(outsider)])).not.toContain('Private');
  });

  it('is announced in both projects, and in its user’s without the field or who changed it', async () => {
    const { rows } = await executeSql(
      `SELECT "projectId", event FROM "Announcement" WHERE event ->> 'resource' = $1 ORDER BY id`,
      [abroad],
    );
    expect(rows).toMatchObject([
      { projectId: (await partnerProject()).id, event: { path: 'description' } },
      { projectId: app.projectId, event: { path: '', suspects: [] } },
    ]);
    expect(describeEvent(rows[1].event, new Date())).toEqual({
      summary: `front: abroad, which it uses in the project ${PARTNER_PROJECT}, has drifted (low).`,
      page: `/load-balancers/${await idOf('front')}`,
    });
  });

  it('is let go with the load balancer', async () => {
    const id = await idOf('front');
    await forgetLoadBalancer(app.author, id);
    await scanNow(app.author);
    expect((await getTimeline(app.author, id)).entries[0].event).toMatchObject({ reason: 'released' });
    expect((await getDriftDashboard(app.author, { search: 'abroad' })).open).toEqual([]);
  });

  it('is never in sync where Plumbline does not have that project', async () => {
    await hand.site('far', await hand.service(at('global', 'backendServices', 'far', 'somebody-elses')));
    await adoptAll(app.author, app.projectId, 'watched');
    expect(await scanned('far')).toMatchObject({
      drift: { state: 'unknown' },
      otherProjects: ['somebody-elses'],
    });
    expect((await comparedSince(await scanned('far'), new Date().toISOString())).unchecked).toEqual([
      expect.stringContaining('somebody-elses were not compared'),
    ]);
  });

  it('is never in sync where a link names its project by number', async () => {
    const defaultService = at('global', 'backendServices', 'abroad', '123456789013');
    await hand.site('numbered', first);
    rewrite(inSandbox('urlMaps', 'numbered'), { defaultService });
    await adoptAll(app.author, app.projectId, 'watched');
    const numbered = await scanned('numbered');
    expect(numbered).toMatchObject({ drift: { state: 'unknown' }, otherProjects: ['123456789013'] });
    expect((await comparedSince(numbered, new Date().toISOString())).unchecked).toEqual([
      expect.stringContaining('use the project’s number'),
    ]);
  });
});

it('a URL map that joins a load balancer brings its other frontends to light', async () => {
  await hand.site('moving', first);
  await adoptAll(app.author, app.projectId, 'managed');
  await hand.site('newer', first);
  await app.emulator.patch(inSandbox('targetHttpProxies', 'moving'), {
    urlMap: inSandbox('urlMaps', 'newer'),
  });
  await acceptDrift(app.author, (await scanned('moving')).id);
  expect((await app.loadBalancer('moving')).openDrift).toMatchObject([
    { kind: 'attached', resource: inSandbox('forwardingRules', 'newer') },
  ]);
});

describe('a signed URL key', () => {
  const bucket = inSandbox('backendBuckets', 'signed');
  const { addKey, post } = handEdits(app);
  const heldNow = async () => (await app.emulator.get(bucket)).cdnPolicy.signedUrlKeyNames;
  const driftNow = async () => (await scanned('signed')).openDrift;

  it('that is added by hand is drift, and stays so through a change to its bucket’s keys', async () => {
    await app.emulator.insert(bucket, { bucketName: 'files', enableCdn: true });
    await addKey(bucket, 'adopted');
    await hand.site('signed', bucket);
    await adoptAll(app.author, app.projectId, 'managed');
    await addKey(bucket, 'stray');
    const stray = { path: 'signedUrlKeys[keyName=stray]', severity: 'critical' };
    expect(await driftNow()).toMatchObject([{ ...stray, suspects: [{ method: expect.any(String) }] }]);

    const signedUrlKeys = { [bucket]: [{ keyName: 'own', keyValue: 'BBBBBBBBBBBBBBBBBBBBBA==' }] };
    await app.land(await app.proposeEdit('signed', (document) => ({ ...document, signedUrlKeys })));
    expect(await driftNow()).toMatchObject([stray]);
  });

  it('is deleted by a revert, which leaves the other keys', async () => {
    await app.land((await proposeRevert(app.author, await idOf('signed'))).id);
    expect([await heldNow(), await driftNow()]).toEqual([['adopted', 'own'], []]);
  });

  it('that is deleted by hand can be accepted, and is not brought back', async () => {
    await post(bucket, 'deleteSignedUrlKey?keyName=own');
    expect(await driftNow()).toMatchObject([{ whyNoRevert: expect.stringContaining('cannot be restored') }]);
    await acceptDrift(app.author, await idOf('signed'));
    expect(await scanned('signed')).toMatchObject({
      openDrift: [],
      document: { signedUrlKeys: { [bucket]: [] } },
    });
  });

  it('can be left to another tool', async () => {
    const rule = { resource: bucket, path: 'signedUrlKeys', reason: 'Rotated each night.' };
    await ignoreField(app.author, await idOf('signed'), rule);
    await addKey(bucket, 'nightly');
    expect(await driftNow()).toEqual([]);
  });
});

describe('many internet groups', () => {
  const names = Array.from({ length: 11 }, (_, index) => `many-${index}`);
  async function swapAllUnseen(fqdn?) {
    for (const name of names) await hand.swapEndpoint(inSandbox('networkEndpointGroups', name), fqdn);
    hand.forgetOperations();
  }
  async function driftAfterScan() {
    await scanProject(await findProject(app.projectId));
    return (await app.loadBalancer('many')).openDrift.length;
  }

  it('are all read by a scheduled scan, though no operation names them', async () => {
    await hand.site('many', first);
    for (const name of names)
      await hand.host(
        inSandbox('urlMaps', 'many'),
        name,
        await hand.service(inSandbox('backendServices', name)),
      );
    await adoptAll(app.author, app.projectId, 'watched');
    await swapAllUnseen();
    expect(await driftAfterScan()).toBe(11);
  });

  it('are all read after a scan that could not read them', async () => {
    await swapAllUnseen('old.example.com');
    app.emulator.injectFault({ kind: 'missing-permission', method: 'listNetworkEndpoints' });
    expect(await driftAfterScan()).toBe(11);
    app.emulator.clearFaults();
    expect(await driftAfterScan()).toBe(0);
  });
});
