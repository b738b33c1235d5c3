import { afterEach, beforeAll, expect, it, vi } from 'vitest';
import { db, executeSql } from '@/lib/db/client';
import { findProject } from '@/lib/db/projects';
import { findTrackedScopes } from '@/lib/db/tracked-scopes';
import { partsOf } from '@/lib/model/link';
import { linkOf } from '@/lib/model/resource';
import { inSandbox, setting, useUnscheduledConsole } from '@/test/console';
import { getChange } from '../changes/queries';
import { findTracked } from '../drift/operations';
import { scanNow } from '../drift/scan';
import { gatewayFor } from '../gateways';
import { StoredProject } from './read-stored';

const app = useUnscheduledConsole();
const WEB = inSandbox('backendServices', 'shop-web');
const loadBalancingScheme = 'EXTERNAL_MANAGED';
let timeoutSec = 40;

const propose = async (edit = setting(WEB, 'timeoutSec', timeoutSec++)) =>
  getChange(app.author, await app.proposeEdit('shop', edit));
const usersIn = ({ shared }) => shared.flatMap(({ users }) => users.map(({ name }) => name)).sort();
const briefGateway = async () => gatewayFor(await findProject(app.projectId)).brief();

/** A load balancer that nobody has adopted. */
async function byHand(name, defaultService) {
  const [map, proxy, rule] = ['urlMaps', 'targetHttpProxies', 'forwardingRules'].map((collection) =>
    inSandbox(collection, name),
  );
  await app.emulator.insert(map, { defaultService });
  await app.emulator.insert(proxy, { urlMap: map });
  await app.emulator.insert(rule, { loadBalancingScheme, target: proxy, portRange: '80' });
}

async function scanQuietly() {
  app.forgetOperations();
  await scanNow(app.author, app.projectId);
}

/** Makes each of these methods wait until all have been called, so that they can only end if they run together. */
function holdUntilAllBegin(...methods) {
  const waiting = new Set(methods);
  for (const method of methods) {
    const [gateway, name, isIt = () => true] = method;
    const original = vi.isMockFunction(gateway[name]) ? gateway[name].getMockImplementation() : gateway[name];
    vi.spyOn(gateway, name).mockImplementation(async (...args) => {
      if (isIt(...args)) {
        waiting.delete(method);
        await vi.waitUntil(() => waiting.size === 0, { timeout: 20_000, interval: 5 });
      }
      return original(...args);
    });
  }
  return waiting;
}

beforeAll(async () => {
  await app.emulator.insert(inSandbox('backendServices', 'apart'), { loadBalancingScheme });
  await byHand('borrower', WEB);
  await byHand('latecomer', inSandbox('backendServices', 'apart'));
  await scanQuietly();
});
afterEach(() => void vi.restoreAllMocks());

it('an edit finds a user that nobody has adopted, without loading the whole project', async () => {
  const whole = vi.spyOn(StoredProject.prototype, 'whole');
  expect(usersIn(await propose())).toEqual(['forwarding rule borrower']);
  expect(whole).not.toHaveBeenCalled();
});

it('an edit finds it among snapshots of an earlier release, and marks them for the next', async () => {
  const live = { projectId: app.projectId, goneAt: null };
  const marks = () =>
    db().snapshot.findMany({ where: live, select: { marks: true }, orderBy: { id: 'asc' } });
  const stored = await marks();
  await executeSql('UPDATE "Snapshot" SET marks = DEFAULT WHERE "goneAt" IS NULL');
  expect(await marks()).not.toEqual(stored);
  expect(usersIn(await propose())).toEqual(['forwarding rule borrower']);
  expect(await marks()).toEqual(stored);
});

it('an edit follows a hand edit since the scan to the stored frontend behind it, and away again', async () => {
  const map = inSandbox('urlMaps', 'latecomer');
  await app.emulator.patch(map, { defaultService: WEB });
  expect(usersIn(await propose())).toEqual(['forwarding rule borrower', 'forwarding rule latecomer']);
  await scanQuietly();
  await app.emulator.patch(map, { defaultService: inSandbox('backendServices', 'apart') });
  expect(usersIn(await propose())).toEqual(['forwarding rule borrower']);
});

it('a replacement avoids a name that only an unrelated resource has', async () => {
  const { document } = await app.loadBalancer('shop');
  const certificate = linkOf(document.resources.find(({ managed }) => managed));
  await app.emulator.insert(`${certificate}-r2`, {
    type: 'MANAGED',
    managed: { domains: ['a.example.org'] },
  });
  await scanQuietly();
  const { plan } = await propose(setting(certificate, 'managed.domains[0]', 'new.example.com'));
  expect(plan.steps.find(({ replaces }) => replaces === certificate).resource).toBe(`${certificate}-r3`);
});

it('an edit reads what it uses, and what is known to be written, while the operations are listed', async () => {
  const other = inSandbox('backendServices', 'apart');
  app.forgetOperations();
  await app.emulator.patch(other, { timeoutSec: 31 });
  await scanNow(app.author, app.projectId);
  const gateway = await briefGateway();
  const waiting = holdUntilAllBegin(
    [gateway, 'listOperations'],
    [gateway, 'readOutsideUsers'],
    [gateway, 'get', (link) => link === WEB],
    [gateway, 'get', (link) => link === other],
  );
  await propose();
  expect(waiting.size).toBe(0);
  const read = gateway.get.mock.calls.flat();
  expect(read).toEqual([...new Set(read)]);
});

it('a scan asks for the operations, the regions and the Shared VPC host together', async () => {
  const gateway = gatewayFor(await findProject(app.projectId));
  const waiting = holdUntilAllBegin(
    [gateway.background(), 'listOperations'],
    [gateway, 'listRegions'],
    [gateway.brief(), 'hostOf'],
  );
  await scanNow(app.author, app.projectId);
  expect(waiting.size).toBe(0);
});

it('the tracked scopes are those of the footprints, in any API', async () => {
  const { id } = await app.loadBalancer('shop');
  const more = ['global', 'asia-east1'].map((place) => `projects/p/locations/${place}/certificates/one`);
  await db().loadBalancer.update({ where: { id }, data: { footprint: { push: more } } });
  const scopes = new Set([...(await findTracked(app.projectId))].map((link) => partsOf(link).scope));
  expect((await findTrackedScopes(app.projectId)).sort()).toEqual([...scopes].sort());
});
