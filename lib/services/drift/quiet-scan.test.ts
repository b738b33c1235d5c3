// `recordIfQuiet` is a short cut through `recordScan`. Wherever it is taken, the long way must store the same.
import { beforeAll, expect, test } from 'vitest';
import { db, transaction } from '@/lib/db/client';
import { findProject } from '@/lib/db/projects';
import { findLastScan } from '@/lib/db/scans';
import { linkOf } from '@/lib/model/resource';
import { inSandbox, useUnscheduledConsole } from '@/test/console';
import { recordIfQuiet } from './quiet-scan';
import { completeReading, listProject } from './read-project';
import { recordScan, scanProject } from './scan';

const app = useUnscheduledConsole();
const BLOG = inSandbox('backendServices', 'blog');
const LONG_AGO = new Date(Date.now() - 86_400_000);
const FAILURE = { collection: 'urlMaps', scope: 'regions/us-east1', message: 'Unreachable.' };
let project, unchanged;

beforeAll(async () => {
  app.forgetOperations();
  project = await findProject(app.projectId);
  await scanProject(project);
  unchanged = await completeReading(project, await listProject(project));
});

const ours = () => ({ projectId: project.id });
const setProject = (data) => db().project.update({ where: { id: project.id }, data });
const setScan = async (data) =>
  db().scan.update({ where: { id: (await findLastScan(project.id)).id }, data });
const setShop = (data) => db().loadBalancer.updateMany({ where: { ...ours(), name: 'shop' }, data });
const setPoll = (data) => db().poll.upsert({ where: ours(), create: { ...ours(), ...data }, update: data });
const operation = (more) => ({
  ...ours(),
  name: 'operation-1',
  link: BLOG,
  method: 'patch',
  at: LONG_AGO,
  seenAt: LONG_AGO,
  done: true,
  ...more,
});
const editing = (edit) => ({
  resources: unchanged.resources.flatMap((one) => (linkOf(one) === BLOG ? edit(one) : one)),
});

/** Each has whether the short cut is taken, what the reading has, and what is stored beforehand. */
const CASES = [
  ['nothing is new', true],
  ['resources come in another order', true, () => ({ resources: unchanged.resources.toReversed() })],
  ['there is a new region', true, () => ({ regions: [...unchanged.regions, 'mars-north1'] })],
  ['a poll missed operations', true, undefined, () => setProject({ operationsMissed: ['global'] })],
  ['operations were last listed long ago', true, undefined, () => setProject({ operationsReadAt: LONG_AGO })],
  ['a poll has read a resource since', true, undefined, () => setPoll({ rereads: { [BLOG]: Date.now() } })],
  [
    'an operation is spent',
    true,
    undefined,
    () => db().operation.create({ data: operation({ spent: true }) }),
  ],

  ['a resource is edited', false, () => editing((blog) => ({ ...blog, timeoutSec: 77 }))],
  ['a resource is gone', false, () => editing(() => [])],
  ['a resource is new', false, () => editing((blog) => [blog, { ...blog, selfLink: `${blog.selfLink}-2` }])],
  ['a list failed', false, () => ({ failures: [FAILURE] })],
  ['there is an operation', false, () => ({ operations: [operation({ failed: false })] })],
  ['operations were not listed', false, () => ({ operations: undefined })],
  ['some operations were missed', false, () => ({ operationsMissed: ['global'] })],
  ['operations are ordered by scope', false, () => ({ operationsByScope: true })],
  ['regions were not listed', false, () => ({ regions: undefined })],
  [
    'endpoints were read',
    false,
    () => ({ endpoints: new Map([[inSandbox('networkEndpointGroups', 'x'), []]]) }),
  ],
  ['endpoints were not read', false, () => ({ endpoints: undefined })],
  ['a later scan is stored', false, () => ({ startedAt: LONG_AGO })],
  ['there is no scan yet', false, undefined, () => db().scan.deleteMany({ where: ours() })],
  ['the last scan was partial', false, undefined, () => setScan({ status: 'partial' })],
  ['the last scan lacked an optional list', false, undefined, () => setScan({ failures: [FAILURE] })],
  ['an operation is unspent', false, undefined, () => db().operation.create({ data: operation() })],
  ['polls are paused', false, undefined, () => setPoll({ notBefore: new Date(Date.now() + 60_000) })],
  ['a load balancer is unknown', false, undefined, () => setShop({ unknownSince: LONG_AGO })],
  ['a load balancer is not compared', false, undefined, () => setShop({ uncomparedSince: LONG_AGO })],
];

/** By table, the rows that this transaction has written. Those of jobs are not among them. */
const countWrites = () =>
  db().$queryRaw`SELECT relname::text AS name, n_tup_ins + n_tup_upd + n_tup_del AS rows
    FROM pg_stat_xact_user_tables ORDER BY relid`;

/** What `work` stores, which is then taken back. */
async function effectOf(work) {
  await db().$executeRaw`SAVEPOINT before`;
  const before = await countWrites();
  const result = await work();
  const tables = (await countWrites()).filter(({ rows }, place) => rows !== before[place].rows);
  const stored = {
    tables: tables.map(({ name }) => name),
    project: { ...(await findProject(project.id)), recorderUntil: null },
    scans: await db().scan.findMany({ where: ours(), omit: { finishedAt: true }, orderBy: { id: 'asc' } }),
  };
  await db().$executeRaw`ROLLBACK TO before`;
  await db().$executeRaw`RELEASE before`;
  return { result, stored };
}

test.each(CASES)('where %s, the short cut is taken: %s', (_, isQuiet, read, store) =>
  transaction(() =>
    effectOf(async () => {
      await store?.();
      const reading = { ...unchanged, ...read?.() };
      const short = await effectOf(() => recordIfQuiet(project.id, reading));
      if (short.result) {
        const long = await effectOf(async () => {
          // A turn that has lapsed closes the short cut, and changes nothing else.
          await setProject({ recorder: 'crashed', recorderUntil: LONG_AGO });
          expect(await recordIfQuiet(project.id, reading)).toBe(false);
          await recordScan(project, reading);
        });
        expect(short.stored).toEqual(long.stored);
      } else expect(short.stored.tables).toEqual([]);
      expect(short.result).toBe(isQuiet);
    }),
  ),
);
