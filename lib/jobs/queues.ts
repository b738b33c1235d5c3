import PgBoss from 'pg-boss';
import { executeSql, vacuum } from '@/lib/db/client';
import { findProject, findProjects } from '@/lib/db/projects';
import { findLastScan } from '@/lib/db/scans';
import { log } from '@/lib/log';
import { queueUnattendedChanges, runChange } from '@/lib/services/apply/run';
import { scanProject } from '@/lib/services/drift/scan';
import { runningJobs, runtime } from '@/lib/services/runtime';

const TICK_MS = 5_000;
const HOUR_SECONDS = 3_600;

interface Queue {
  workers: number;
  work(id: string): Promise<unknown>;
}

const QUEUES = {
  apply: { workers: 4, work: runChange },
  scan: { workers: 2, work: scanIfDue },
  vacuum: { workers: 1, work: vacuum },
} satisfies Record<string, Queue>;

type QueueName = keyof typeof QUEUES;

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
  async function send(name: QueueName, id: string, options: PgBoss.SendOptions = {}): Promise<void> {
    const sent = await boss.send(name, { id }, { singletonKey: id, ...options });
    if (sent) workerIds.get(name)?.forEach((workerId) => boss.notifyWorker(workerId));
  }
  runningJobs.set({ queueApply: (id, startAfter) => send('apply', id, startAfter ? { startAfter } : {}) });

  for (const [name, { workers, work }] of Object.entries<Queue>(QUEUES)) {
    // `short` keeps one waiting job for each id. Nothing is retried here: the next tick queues what is still to do.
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
    await queueUnattendedChanges();
    for (const { id } of await findProjects())
      if (await scanIsDue(id)) await send('scan', id, { singletonSeconds: settings.scanIntervalSeconds });
    if (!settings.databaseUrl) await send('vacuum', 'all', { singletonSeconds: HOUR_SECONDS });
  }
  let ticking = tick().catch(report);
  const timer = setInterval(
    () => (ticking = ticking.then(tick).catch(report)),
    Math.min(TICK_MS, settings.scanIntervalSeconds * 1000),
  );

  return async () => {
    clearInterval(timer);
    await ticking;
    await boss.stop({ timeout: 10_000 });
    runningJobs.set(undefined);
  };
}

/** Proposals, applies and people scan too, and any scan puts the next one off. */
async function scanIsDue(projectId: string): Promise<boolean> {
  const last = await findLastScan(projectId);
  return !last || Math.abs(Date.now() - last.startedAt.getTime()) >= runtime().settings.scanIntervalSeconds * 1000;
}

async function scanIfDue(projectId: string): Promise<void> {
  const project = await findProject(projectId);
  if (project && (await scanIsDue(projectId))) await scanProject(project);
}
