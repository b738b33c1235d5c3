import PgBoss from 'pg-boss';
import { executeSql, vacuum } from '@/lib/db/client';
import { log } from '@/lib/log';
import { runningJobs, runtime } from '@/lib/services/runtime';
import { APPLY_QUEUES } from './apply-queues';
import { NOTIFICATION_QUEUES } from './notification-queues';
import type { Queue } from './queue';
import { SCAN_QUEUES } from './scan-queues';

const TICK_MS = 5_000;
const HOUR_SECONDS = 3_600;

const VACUUM: Queue = {
  name: 'vacuum',
  workers: 1,
  work: vacuum,
  async schedule(send) {
    if (!runtime().settings.databaseUrl) await send('all', HOUR_SECONDS);
  },
};

const QUEUES = [...APPLY_QUEUES, ...SCAN_QUEUES, ...NOTIFICATION_QUEUES, VACUUM];

/** Starts the workers and the schedule, and returns what stops them. */
export async function startJobs(): Promise<() => Promise<void>> {
  const { settings, stopping } = runtime();
  const boss = new PgBoss({
    db: { executeSql },
    schedule: false,
    archiveCompletedAfterSeconds: HOUR_SECONDS,
    deleteAfterDays: 1,
  });
  const report = (error: unknown): void => {
    if (!stopping.aborted) log.error(error, 'A job failed.');
  };
  boss.on('error', report);
  await boss.start();

  const workerIds = new Map<string, string[]>();
  async function send(name: string, id: string, options: PgBoss.SendOptions = {}): Promise<void> {
    const sent = await boss.send(name, { id }, { singletonKey: id, ...options });
    if (sent) workerIds.get(name)?.forEach((workerId) => boss.notifyWorker(workerId));
  }
  runningJobs.set({ queue: (name, id, startAfter) => send(name, id, startAfter ? { startAfter } : {}) });

  for (const { name, workers, work } of QUEUES) {
    // `short` keeps one waiting job for each id.
    await boss.createQueue(name, {
      name,
      policy: 'short',
      retryLimit: 0,
      expireInSeconds: 12 * HOUR_SECONDS,
    });
    const start = (): Promise<string> =>
      boss.work<{ id: string }>(name, ([job]) => work(job.data.id).catch(report));
    workerIds.set(name, await Promise.all(Array.from({ length: workers }, start)));
  }

  async function tick(): Promise<void> {
    for (const { name, schedule } of QUEUES)
      await schedule((id, singletonSeconds) =>
        send(name, id, singletonSeconds ? { singletonSeconds } : {}),
      ).catch(report);
  }
  let ticking = tick();
  const timer = setInterval(
    () => (ticking = ticking.then(tick)),
    Math.min(TICK_MS, settings.scanIntervalSeconds * 1000),
  );

  return async () => {
    clearInterval(timer);
    await ticking;
    await boss.stop({ timeout: 10_000 });
    runningJobs.set(undefined);
  };
}
