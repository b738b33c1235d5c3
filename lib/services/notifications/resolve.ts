// Drift ends in many ways, down to the removal of its project, so its alerts follow its state and not an event.
import { findEndedDriftAlerts, insertDelivery, markAlertResolved } from '@/lib/db/deliveries';
import { withChannelsOf } from './dispatch';
import { pagerDutyResolve } from './pagerduty';

export const projectsWithEndedAlerts = async (): Promise<Set<string>> =>
  new Set((await findEndedDriftAlerts()).map(({ projectId }) => projectId));

/** Resolves a project's PagerDuty alerts about drift that is no longer open. */
export const resolveEndedAlerts = (projectId: string): Promise<void> =>
  withChannelsOf(projectId, async () => {
    for (const alert of await findEndedDriftAlerts(projectId)) {
      const message = pagerDutyResolve(alert.alertKey, `Resolved: ${alert.summary}`);
      await markAlertResolved(alert);
      await insertDelivery({ projectId, channelId: alert.channelId, dueAt: new Date(), ...message });
    }
  });
