import { ACTIONS, canHappen, IN_REVIEW, type ChangeAction } from '@/lib/change/life';
import type { ChangeHead } from '@/lib/db/changes';
import type { ProjectRow } from '@/lib/db/projects';
import type { User } from '@/lib/records/accounts';
import { may } from '../access';
import type { Permission } from '../views/common';
import type { Timing } from '../views/windows';
import { closureView, freezeNow } from './freeze';
import { scheduleView } from './set-time';

type Permissions = Record<ChangeAction, Permission>;

/** A change's set time, and its permissions as a freeze leaves them, so that a button says why before it is pressed. */
export async function timingOf(
  user: User,
  change: ChangeHead,
  project: ProjectRow,
  permissions: Permissions,
): Promise<Timing & { may: Permissions }> {
  const action = canHappen('resume', change.status) ? 'resume' : 'apply';
  const canBeStopped = action === 'resume' ? !change.passesRules : IN_REVIEW.includes(change.status);
  const found = canBeStopped && (await freezeNow(project.id));
  const closure = found ? closureView(found) : undefined;
  const isStopped = closure && permissions[action].allowed;
  return {
    closure,
    schedule: await scheduleView(change, [project.id]),
    maySchedule: permissions.apply,
    mayUnschedule: change.applyAt
      ? may(user, project, ACTIONS.apply.role)
      : { allowed: false, reason: 'It is not scheduled.' },
    may: isStopped ? { ...permissions, [action]: { allowed: false, reason: closure.message } } : permissions,
  };
}
