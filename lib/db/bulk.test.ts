import { expect, it } from 'vitest';
import { useUnscheduledConsole } from '@/test/console';
import { bulkInsert, bulkSelect, bulkUpdate } from './bulk';
import { db, transaction } from './client';
import { Prisma } from './generated/client';
import { newId } from './ids';
import { findHoldersOf } from './load-balancers';
import { findProject, findProjects } from './projects';

const app = useUnscheduledConsole();

const CHANGING = { facts: 'json', searchText: 'text', links: 'text[]', unknownSince: 'timestamp' } as const;
const COLUMNS = { id: 'text', projectId: 'text', name: 'text', createdAt: 'timestamp', ...CHANGING } as const;
const insert = bulkInsert('LoadBalancer', COLUMNS);
const update = bulkUpdate('LoadBalancer', CHANGING);

const createdAt = new Date('2026-03-29T01:30:00.123Z');
const rowOf = (fields = {}) => ({
  ...{ id: newId(), projectId: app.projectId, name: 'row', createdAt, searchText: '', links: [] },
  ...fields,
});
const stored = ({ id }) => db().loadBalancer.findUnique({ where: { id } });
const AWKWARD = `'); -- "quoted" \\ {a,b} $1 NULL é 🙂`;

it('stores any text, any JSON and a time as they are, in any time zone', async () => {
  const facts = { z: AWKWARD, a: [1.5, null, false], 'nul\0': 'half \uD83D' };
  const row = rowOf({ facts, searchText: AWKWARD, links: [AWKWARD, '', 'NULL'] });
  await transaction(async () => {
    await db().$executeRaw`SET LOCAL TIME ZONE 'Pacific/Auckland'`;
    await insert([row]);
  });
  const [read] = await bulkSelect(Prisma.sql`SELECT facts, links FROM "LoadBalancer" WHERE id = ${row.id}`);
  expect(JSON.stringify(read)).toBe(JSON.stringify({ facts, links: row.links }));
  expect(await stored(row)).toMatchObject({ ...row, unknownSince: null, mode: 'managed', attached: [] });
});

it('marks the characters that a text column cannot hold', async () => {
  const row = rowOf({ searchText: 'a\0b\uD83D', links: ['\0'] });
  await insert([row]);
  expect(await stored(row)).toMatchObject({ searchText: 'a\uFFFDb\uFFFD', links: ['\uFFFD'] });
});

it.each([
  ['a\0', 'a\uFFFD'],
  ['a\uD83D', 'a\uFFFD'],
  ['a\\udb', 'a\\udb'],
])('lists a load balancer whose title is %j', async (title, listed) => {
  const row = rowOf({ facts: { title } });
  const link = `projects/example/global/sslCertificates/${row.id}`;
  await insert([row]);
  await db().loadBalancer.update({ where: { id: row.id }, data: { footprint: [link] } });
  expect(await findHoldersOf([app.projectId], 'sslCertificates', link)).toMatchObject([{ title: listed }]);
});

it('refuses all rows for one duplicate, unless told to skip it', async () => {
  const [first, second] = [rowOf(), rowOf()];
  await insert([first]);
  await expect(insert([second, first])).rejects.toThrow(/duplicate key|unique constraint/i);
  expect(await stored(second)).toBeNull();
  await bulkInsert('LoadBalancer', COLUMNS, { skipDuplicates: true })([{ ...first, name: 'other' }, second]);
  expect([await stored(first), await stored(second)]).toMatchObject([{ name: 'row' }, { name: 'row' }]);
});

it('updates only what each row gives, and takes null as a value', async () => {
  const [a, b, c] = [1, 2, 3].map(() => rowOf({ searchText: 'old', unknownSince: createdAt }));
  await insert([a, b, c]);
  await update([
    { id: a.id, searchText: 'first', links: ['kept'] },
    { id: b.id, searchText: undefined, unknownSince: null },
    { id: a.id, searchText: 'second' },
    { id: c.id },
  ]);
  expect(await Promise.all([a, b, c].map(stored))).toMatchObject([
    { searchText: 'second', links: ['kept'], unknownSince: createdAt },
    { searchText: 'old', unknownSince: null },
    c,
  ]);
});

it('updates only the rows that meet its condition', async () => {
  const [live, deleted] = [rowOf(), rowOf()];
  await insert([live, deleted]);
  await db().loadBalancer.update({ where: { id: deleted.id }, data: { deletedAt: createdAt } });
  const where = Prisma.sql`stored."deletedAt" IS NULL OR stored.name = 'other'`;
  await bulkUpdate('LoadBalancer', CHANGING, { where })(
    [live, deleted].map(({ id }) => ({ id, searchText: 'new' })),
  );
  expect([await stored(live), await stored(deleted)]).toMatchObject([
    { searchText: 'new' },
    { searchText: '' },
  ]);
  expect(await db().loadBalancer.count({ where: { searchText: 'new' } })).toBe(1);
});

it('reads rows in the order of the query, and none as none', async () => {
  const downFrom = (top) =>
    bulkSelect(Prisma.sql`SELECT n FROM generate_series(1, ${top}::int) AS n ORDER BY n DESC`);
  expect([await downFrom(3), await downFrom(0)]).toEqual([[{ n: 3 }, { n: 2 }, { n: 1 }], []]);
});

it('lists projects exactly as Prisma reads them, in any time zone', async () => {
  const times = { watchingSince: createdAt, watchAskedAt: createdAt, operationsReadAt: createdAt };
  const data = { ...times, recorderUntil: createdAt, removedAt: new Date('2026-01-01T00:00:00Z') };
  const watchReport = { done: 0, total: 1, refused: [{ name: AWKWARD, message: 'nul\0' }] };
  const { id } = await db().project.create({
    data: { connection: 'sandbox', name: 'gone', watchReport, ...data },
  });
  await transaction(async () => {
    await db().$executeRaw`SET LOCAL TIME ZONE 'Pacific/Auckland'`;
    const listed = await findProjects({ removedToo: true });
    expect(listed.find((one) => one.id === id)).toStrictEqual(await findProject(id));
    expect(await findProjects()).toMatchObject(
      listed.filter((one) => one.id !== id).map(({ name }) => ({ name })),
    );
  });
});

it('makes ids that sort in the order in which they were made', () => {
  const ids = Array.from({ length: 10_000 }, newId);
  expect([...new Set(ids)].sort()).toEqual(ids);
  expect(ids[0]).toMatch(/^[\da-f]{8}-[\da-f]{4}-7[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/);
});
