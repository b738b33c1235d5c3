import { STATUS_AS_REASON } from '@/lib/change/gates';
import { ACTIONS } from '@/lib/change/life';
import { insertChangeEvent } from '@/lib/db/change-events';
import { findChange, loadChangeHead } from '@/lib/db/changes';
import { inProject } from '@/lib/db/client';
import { writeSchedule } from '@/lib/db/schedules';
import type { User } from '@/lib/records/accounts';
import type { Schedule } from '@/lib/records/windows';
import { demand, may, reach } from '../access';
import { audit } from '../audit';
import {
  actOnChange,
  demandAcknowledged,
  demandConfirmation,
  demandVersion,
  reachChangeFor,
} from '../changes/act';
import { checkAgain } from '../changes/live';
import type { Consent } from '../changes/start';
import { Refusal } from '../refusal';
import { recordCancelled } from './on-transition';
import { demandOpen, isSetTo, readSetTime, whenSet, type SetTime } from './set-time';

/** Anyone who could apply it now, apart from a freeze, can schedule it. This replaces an earlier schedule. */
export async function scheduleChange(
  user: User,
  id: string,
  { version, confirmation, acknowledge, ...time }: Consent & SetTime,
): Promise<void> {
  const found = await reachChangeFor(user, id, 'apply');
  const given = readSetTime(user, time);
  await checkAgain(...found);
  await actOnChange(user, id, 'apply', async (change, project) => {
    demandVersion(change, version);
    await demandOpen([project.id], given.at);
    demandConfirmation(change.proposal.plan, change.loadBalancerName, confirmation);
    const acknowledged = await demandAcknowledged(user, 'apply', [change, project], acknowledge);
    const schedule: Schedule = {
      ...given,
      // Only what was there to be read: an id must not accept a risk that appears later.
      consent: {
        version: change.version,
        confirmation: confirmation && change.loadBalancerName,
        acknowledge: acknowledged.map((risk) => risk.id),
      },
    };
    // The second click of a double click is not an error: the apply has started.
    if (isSetTo(change, schedule)) return;
    await writeSchedule('change', id, schedule);
    const when = whenSet(schedule);
    await insertChangeEvent(change, { kind: 'scheduled', userName: user.name, text: when, acknowledged });
    await audit(
      user,
      'change.schedule',
      `Scheduled “${change.title}”, version ${change.version}, for ${when}.`,
      change,
    );
  });
}

/** Any editor may cancel, since that only prevents a write. The approvals stay. */
export async function unscheduleChange(user: User, id: string): Promise<void> {
  const [, project] = await reach(user, 'change', findChange, id);
  demand(may(user, project, ACTIONS.apply.role));
  await inProject(project.id, async () => {
    const change = await loadChangeHead(id);
    if (change.applyAt) return recordCancelled(user, change, change.schedule!);
    // Silence would read as "it has been stopped".
    if (change.appliedByName && change.status !== 'proposed')
      throw new Refusal('conflict', `It is too late to cancel. ${STATUS_AS_REASON[change.status]}`);
  });
}
