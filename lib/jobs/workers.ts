import PgBoss from 'pg-boss';
import { Histogram, Registry } from 'prom-client';
import { exclusively, executeSql } from '@/lib/db/client';
import { findQueuesWithWork, findUnfinishedIds } from '@/lib/db/jobs';
import { outageOf } from '@/lib/db/outage';
import { log } from '@/lib/log';
import { runningJobs, runtime } from '@/lib/services/runtime';
import { HOUR_SECONDS, queuesFor, type Queue } from './queues';
import { repeat } from './repeat';

const TICK_MS = 5_000;
/** How often one query looks for jobs that another console has sent. This console's own wake their workers. */
const LOOK_MS = 2_000;
/** Workers are woken, so pg-boss's polling, which takes a query for each of them, is only a safety net. */
const pollingIntervalSeconds = 600;
/** A timer can fire a moment before the database finds its job due. */
const WAKE_LATE_MS = 50;

async function makeQueues(boss: PgBoss, names: string[]): Promise<void> {
  await boss.start();
  // `short` keeps one waiting job for each id.
  const options = { policy: 'short', retryLimit: 0, expireInSeconds: 12 * HOUR_SECONDS } as const;
  for (const name of names) await boss.createQueue(name, { name, ...options });
}

async function dueJobs(
  name: string,
  { due, everySeconds, notWhileRunning }: Queue,
): Promise<PgBoss.JobInsert[]> {
  const ids = [...(await due())];
  // pg-boss remembers a job only until it is archived.
  const singletonSeconds = everySeconds && Math.min(everySeconds, HOUR_SECONDS);
  const unfinished =
    notWhileRunning && singletonSeconds && ids.length > 0
      ? await findUnfinishedIds(name, singletonSeconds)
      : undefined;
  // Jobs that are inserted together are taken in the order of their own ids.
  const stem = crypto.randomUUID().slice(0, -8);
  const jobs = ids.map((id, place) => ({
    id: stem + place.toString(16).padStart(8, '0'),
    name,
    data: { id },
    singletonKey: id,
    singletonSeconds,
  }));
  // Two consoles that insert the same jobs in different orders could deadlock.
  return jobs
    .filter(({ data }) => !unfinished?.has(data.id))
    .sort((a, b) => (a.data.id < b.data.id ? -1 : 1));
}

/** Starts the workers and the schedule, and returns what stops them. A web-only console only sends jobs. */
export async function startJobs(): Promise<() => Promise<void>> {
  const { settings, stopping } = runtime();
  const runsJobs = settings.only !== 'web';
  let hasStopped = false;
  const boss = new PgBoss({
    // pg-boss stops without waiting for a fetch in flight, or for its own note that a job is complete.
    db: {
      executeSql: async (sql, values) =>
        hasStopped ? new Promise(() => undefined) : executeSql(sql, values),
    },
    schedule: false,
    supervise: runsJobs,
    archiveCompletedAfterSeconds: HOUR_SECONDS,
    deleteAfterDays: 1,
  });
  // The heartbeat reports an outage, once.
  const report = (error: unknown, about: object = {}): void => {
    if (!stopping.aborted && !outageOf(error)) log.error({ ...about, err: error }, 'A job failed.');
  };
  boss.on('error', report);
  const queues = queuesFor(settings);
  const make = (): Promise<void> => makeQueues(boss, Object.keys(queues));
  // Two consoles that make the queues' tables at the same moment deadlock. The embedded database has one console.
  await (settings.databaseUrl ? exclusively('job queues', make) : make());

  const workerIds = new Map<string, string[]>();
  const wake = (name: string): void => workerIds.get(name)?.forEach((id) => boss.notifyWorker(id));
  const registry = new Registry();
  const durations = new Histogram({
    name: 'plumbline_job_duration_seconds',
    help: 'Time to run a job.',
    labelNames: ['queue', 'outcome'],
    buckets: [0.1, 1, 5, 15, 60, 300, 1_800],
    registers: [registry],
  });
  runningJobs.set({
    async queue(name, id, startAfter) {
      await boss.send(name, { id }, { singletonKey: id, ...(startAfter ? { startAfter } : {}) });
      // Also if that job was there already: a worker may have looked too early to see it.
      wake(name);
      if (startAfter) setTimeout(wake, startAfter * 1000 + WAKE_LATE_MS, name).unref();
    },
    metrics: () => registry.metrics(),
  });

  async function perform(name: string, { work }: Queue, id: string): Promise<void> {
    const finish = durations.startTimer({ queue: name });
    try {
      await work(id);
      finish({ outcome: 'done' });
    } catch (error) {
      finish({ outcome: 'failed' });
      report(error, { queue: name, id });
    }
    // More may be waiting.
    wake(name);
  }

  const ownQueues = runsJobs ? Object.entries(queues) : [];
  for (const [name, queue] of ownQueues) {
    const start = (): Promise<string> =>
      boss.work<{ id: string }>(name, { pollingIntervalSeconds }, ([job]) =>
        perform(name, queue, job.data.id),
      );
    workerIds.set(name, await Promise.all(Array.from({ length: queue.workers ?? 1 }, start)));
  }
  const look = async (): Promise<void> => (await findQueuesWithWork()).forEach(wake);
  async function queueDue(): Promise<void> {
    const due: PgBoss.JobInsert[] = [];
    for (const [name, queue] of ownQueues)
      await dueJobs(name, queue).then(
        (own) => due.push(...own),
        (error: unknown) => report(error, { queue: name }),
      );
    if (due.length > 0) await boss.insert(due).catch(report);
    await look();
  }
  const tickMs = Math.min(TICK_MS, settings.scanIntervalSeconds * 1000);
  const repeating = [
    ...(runsJobs ? [repeat(tickMs, () => queueDue().catch(report))] : []),
    ...(runsJobs && settings.databaseUrl ? [repeat(LOOK_MS, () => look().catch(report))] : []),
  ];

  return async () => {
    await Promise.all(repeating.map((stop) => stop()));
    await boss.stop({ timeout: 10_000 });
    hasStopped = true;
    runningJobs.set(undefined);
  };
}
