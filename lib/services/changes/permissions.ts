import { objectionTo } from '@/lib/change/gates';
import { ACTIONS, type ChangeAction } from '@/lib/change/life';
import { whyHeld, type RuleVerdict } from '@/lib/change/team-rules';
import { countChanges, type ChangeRow } from '@/lib/db/changes';
import type { ProjectRow } from '@/lib/db/projects';
import type { ProjectRole, User } from '@/lib/records/accounts';
import { may } from '../access';
import { whyNoEmergency } from '../on-call/right';
import { verdictsOn } from '../team-rules/judge';
import type { Permission } from '../views/common';
import { lapsedApprovers } from './lapse';
import { effectOf, mayInOtherProjects } from './other-projects';
import { whyNotRevisable } from './revising';

const ACROSS_PROJECTS: ChangeAction[] = ['approve', 'apply', 'resume', 'rollBack', 'emergency'];

/** What the user may do to a change, given their roles in every project that it concerns. */
export async function permissionsAcrossProjects(
  user: User,
  change: ChangeRow,
  project: ProjectRow,
  verdicts?: RuleVerdict[],
): Promise<Record<ChangeAction, Permission>> {
  const lacks = (role: ProjectRole): string | false => {
    const permission = may(user, project, role);
    return !permission.allowed && permission.reason;
  };
  const effect = effectOf(change);
  const isExempt = change.status === 'failed' && change.passesRules;
  const held = isExempt ? undefined : whyHeld(verdicts ?? (await verdictsOn(change, project)));
  const lapsed = await lapsedApprovers(change, project);
  const gated = { ...change, lapsed, heldByRules: held !== undefined, whyHeld: held };
  const noEmergency = await whyNoEmergency(user, change, project);
  const permissions = {} as Record<ChangeAction, Permission>;
  for (const action of Object.keys(ACTIONS) as ChangeAction[]) {
    const person = { id: user.id, lacks: action === 'emergency' ? () => noEmergency : lacks };
    const reason = objectionTo(action, gated, project, person);
    permissions[action] = reason ? { allowed: false, reason } : { allowed: true };
    if (!reason && ACROSS_PROJECTS.includes(action))
      permissions[action] = await mayInOtherProjects(user, project, ACTIONS[action].role, effect);
  }
  const undos = { projectIds: [project.id], followsId: change.id, kind: 'undo' as const };
  if (permissions.undo.allowed && (await countChanges({ ...undos, statuses: ['applied'] })) > 0)
    permissions.undo = { allowed: false, reason: 'It has been undone.' };
  const unrevisable = permissions.reopen.allowed && (await whyNotRevisable(user, change));
  if (unrevisable) permissions.reopen = { allowed: false, reason: unrevisable };
  return permissions;
}
