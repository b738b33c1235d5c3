import { deleteAnnouncementsBefore, findProjectsWithAnnouncements } from '@/lib/db/announcements';
import { findDueBatchIds } from '@/lib/db/batches';
import { findDueWatchIds } from '@/lib/db/change-watches';
import { findUnattendedChangeIds } from '@/lib/db/changes';
import { findProjectsListeningTo } from '@/lib/db/channels';
import { vacuum } from '@/lib/db/client';
import { deleteDeliveriesBefore, findChannelsWithDueDeliveries } from '@/lib/db/deliveries';
import { findProjectsWithExpiries } from '@/lib/db/expiries';
import { findProjectsToWatch } from '@/lib/db/projects';
import { findProjectsToCheck } from '@/lib/db/findings';
import { deleteRateLimits } from '@/lib/db/rate-limits';
import { findDueScheduleIds } from '@/lib/db/schedules';
import { findDueRolloutIds } from '@/lib/db/rollouts';
import { deleteLapsedSessions } from '@/lib/db/users';
import type { Topic } from '@/lib/records/notifications';
import { lookAfterApply } from '@/lib/services/after-apply/look';
import { runChange } from '@/lib/services/apply/run';
import { collectHealth, HEALTH_ROUND_SECONDS } from '@/lib/services/backend-health/collect';
import { advanceBatch, wakeBatchesAround } from '@/lib/services/batches/advance';
import { pollProjects, projectsDueForScan, scanIfDue, watchIfAsked } from '@/lib/services/drift/schedule';
import { actOnExpiries, deleteOldHistory, historyHorizon } from '@/lib/services/drift/upkeep';
import { checkProject } from '@/lib/services/findings/check-project';
import {
  announceExpiringCertificates,
  announceFailedCertificates,
} from '@/lib/services/notifications/certificates';
import { deliverDue } from '@/lib/services/notifications/deliver';
import { dispatch } from '@/lib/services/notifications/dispatch';
import { projectsWithEndedAlerts, resolveEndedAlerts } from '@/lib/services/notifications/resolve';
import { advanceRollout, wakeRolloutOf } from '@/lib/services/rollouts/advance';
import { jobs, runtime } from '@/lib/services/runtime';
import { dailyBackupIsDue, takeDailyBackup } from '@/lib/services/upkeep/backups';
import { applyOnTime } from '@/lib/services/windows/on-time';
import type { Settings } from '@/lib/settings';

export const HOUR_SECONDS = 3_600;

/** One kind of job. Nothing is retried: whatever is still to do is due again. */
export interface Queue {
  work(id: string): Promise<unknown>;
  /** The ids to queue. Asked every few seconds, on each console that runs jobs. */
  due(): Iterable<string> | Promise<Iterable<string>>;
  /** An id is queued at most this often. */
  everySeconds?: number;
  /** `everySeconds` counts in fixed periods. This keeps an id whose job runs on into the next from being queued again. */
  notWhileRunning?: true;
  /** One unless it says. */
  workers?: number;
}

const hourly = (work: () => Promise<unknown>, isDue = (): unknown => true): Queue => ({
  work,
  due: () => (isDue() ? ['all'] : []),
  everySeconds: HOUR_SECONDS,
});

/** One job for all projects. It passes over those in which no certificate mentions `sign`. */
const forListeners = (topic: Topic, sign: string, work: (projectId: string) => Promise<void>) => async () => {
  for (const id of await findProjectsListeningTo(topic, ['sslCertificates', 'certificates'], sign))
    await work(id);
};

export const queuesFor = (settings: Settings): Record<string, Queue> => ({
  apply: { work: runAndWake, due: findUnattendedChangeIds, workers: 4 },
  'set-time': { work: applyOnTime, due: findDueScheduleIds, workers: 2 },
  batch: { work: advanceBatch, due: findDueBatchIds, workers: 2 },
  'after-apply': { work: lookAfterApply, due: findDueWatchIds, everySeconds: 20 },
  rollout: { work: advanceRollout, due: findDueRolloutIds, workers: 2 },
  scan: {
    work: scanIfDue,
    due: projectsDueForScan,
    everySeconds: settings.scanIntervalSeconds,
    notWhileRunning: true,
    workers: 2,
  },
  watch: { work: watchIfAsked, due: findProjectsToWatch, everySeconds: 60, workers: 2 },
  'poll-operations': { work: pollProjects, due: () => ['all'], everySeconds: settings.operationPollSeconds },
  health: {
    work: () => collectHealth(),
    due: () => (settings.healthRequestsPerMinute > 0 ? ['all'] : []),
    everySeconds: HEALTH_ROUND_SECONDS,
  },
  'drift-expiries': { work: actOnExpiries, due: findProjectsWithExpiries },
  findings: { work: checkProject, due: findProjectsToCheck },
  retention: hourly(deleteOldHistory, historyHorizon),
  dispatch: { work: dispatchAndQueue, due: findProjectsWithAnnouncements },
  deliver: { work: deliverDue, due: findChannelsWithDueDeliveries, workers: 3 },
  'resolve-alerts': { work: resolveEndedAlerts, due: projectsWithEndedAlerts },
  certificates: hourly(forListeners('certificate.expiring', 'expireTime', announceExpiringCertificates)),
  'failed-certificates': {
    work: forListeners('certificate.failed', 'FAILED', announceFailedCertificates),
    due: () => ['all'],
    everySeconds: 60,
  },
  'prune-notifications': hourly(pruneNotifications, historyHorizon),
  vacuum: hourly(tidyUp),
  backup: hourly(async () => dailyBackupIsDue() && takeDailyBackup(), dailyBackupIsDue),
});

async function runAndWake(changeId: string): Promise<void> {
  await runChange(changeId);
  await wakeBatchesAround(changeId);
  await wakeRolloutOf(changeId);
}

async function dispatchAndQueue(projectId: string): Promise<void> {
  for (const channelId of await dispatch(projectId)) await jobs().queue('deliver', channelId);
}

async function pruneNotifications(): Promise<void> {
  const horizon = historyHorizon();
  if (!horizon) return;
  await deleteAnnouncementsBefore(horizon);
  await deleteDeliveriesBefore(horizon);
}

async function tidyUp(): Promise<void> {
  await deleteRateLimits(new Date());
  await deleteLapsedSessions();
  if (!runtime().settings.databaseUrl) await vacuum();
}
