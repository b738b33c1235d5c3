import { describe, expect, it, vi } from 'vitest';
import { executeSql } from '@/lib/db/client';
import { useConsole } from '@/test/console';
import { inFull } from '@/test/depth.js';

const seen = vi.hoisted(() => ({ ticks: 0, done: [], due: [], slow: [], fetches: 0, release: () => {} }));

vi.mock('@/lib/db/client', async (original) => {
  const client = await original<typeof import('@/lib/db/client')>();
  const executeSql = (sql, values) => {
    if (sql.includes('SKIP LOCKED')) seen.fetches++;
    return client.executeSql(sql, values);
  };
  return { ...client, executeSql };
});

vi.mock('./queues', async (original) => ({
  ...(await original()),
  queuesFor: () => ({
    plain: { work: async (id) => void seen.done.push(id), due: () => (seen.ticks++, seen.due.splice(0)) },
    slow: {
      work: (id) => new Promise((resolve) => (seen.done.push(id), (seen.release = resolve))),
      due: () => seen.slow,
      everySeconds: 3_600,
      notWhileRunning: true,
      workers: 2,
    },
  }),
}));

const until = (holds) => vi.waitUntil(holds, { timeout: 60_000 });

async function ticks(count) {
  const last = seen.ticks + count;
  await until(() => seen.ticks >= last);
}

describe('the workers', () => {
  useConsole(() => ({ PLUMBLINE_SCAN_INTERVAL_SECONDS: '1' }));

  inFull(it)('ask for nothing while no job waits', async () => {
    await ticks(2);
    const { fetches } = seen;
    await ticks(3);
    expect(seen.fetches).toBe(fetches);
  });

  it('take jobs in the order in which they fell due', async () => {
    const ids = [...'hcfagbed'];
    seen.due.push(...ids);
    await until(() => seen.done.length === ids.length);
    expect(seen.done.splice(0)).toEqual(ids);
  });

  it('take a job that another console sent', async () => {
    await executeSql(`INSERT INTO pgboss.job (name, data) VALUES ('plain', '{"id": "theirs"}')`);
    await until(() => seen.done.length > 0);
    expect(seen.done.splice(0)).toEqual(['theirs']);
  });

  inFull(it)('repeat no running job, unless it has run for a whole period', async () => {
    const moveBack = (column) =>
      executeSql(`UPDATE pgboss.job SET ${column} = ${column} - interval '1 hour' WHERE name = 'slow'`);
    seen.slow.push('one');
    await until(() => seen.done.length > 0);
    await moveBack('singleton_on');
    await ticks(3);
    expect(seen.done).toEqual(['one']);
    const { release } = seen;
    await moveBack('started_on');
    await until(() => seen.done.length === 2);
    seen.slow.length = 0;
    release();
    seen.release();
  });
});
