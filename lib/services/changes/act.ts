import { z } from 'zod';
import {
  notAmong,
  risksTakenOn,
  risksToAcknowledge,
  type Decision,
  type NamedRisk,
} from '@/lib/change/acknowledge';
import type { ChangeAction } from '@/lib/change/life';
import { confirmationFor } from '@/lib/change/gates';
import type { Override } from '@/lib/change/stored';
import { findChange, type ChangeRow } from '@/lib/db/changes';
import { inProject, type ProjectTransaction } from '@/lib/db/client';
import type { ProjectRow } from '@/lib/db/projects';
import type { User } from '@/lib/records/accounts';
import type { Plan } from '@/lib/plan/types';
import { demand, mayAdminister, reach } from '../access';
import { readInput, text } from '../input';
import { Refusal } from '../refusal';
import { hidingFor } from '../visibility';
import { permissionsAcrossProjects } from './permissions';

/** A change that the user may do this to now. */
export async function reachChangeFor(
  user: User,
  id: string,
  action: ChangeAction,
): Promise<[ChangeRow, ProjectRow]> {
  const [change, project] = await reach(user, 'change', findChange, id);
  demand((await permissionsAcrossProjects(user, change, project))[action]);
  return [change, project];
}

/** Checks and does one action in a transaction, so that of two at once the second sees the first. */
export async function actOnChange<Result>(
  user: User,
  id: string,
  action: ChangeAction,
  work: (change: ChangeRow, project: ProjectRow, tx: ProjectTransaction) => Promise<Result>,
): Promise<Result> {
  const [{ projectId }] = await reach(user, 'change', findChange, id);
  return inProject(projectId, async (tx) => work(...(await reachChangeFor(user, id, action)), tx));
}

/** A decision covers only the version that the person read. With a single version, the change's id is enough. */
export function demandVersion({ version }: Pick<ChangeRow, 'version'>, seen: number | undefined): void {
  if ((seen ?? 1) === version) return;
  throw new Refusal(
    'conflict',
    seen === undefined
      ? `This change has been revised, and is at version ${version}. Read that version, then try again with its number.`
      : `This change is at version ${version} now, and you read version ${seen}. Read version ${version} first.`,
    undefined,
    'other-version',
  );
}

const overridesSchema = z
  .array(
    z.object({
      rule: text('A rule’s name', 100),
      resource: text('A resource', 2_000).optional(),
      path: text('A path', 2_000).optional(),
      reason: text('The reason', 2_000).min(1, 'Give the reviewer a reason for each override.'),
    }),
  )
  .max(50, 'At most 50 errors can be overridden.')
  .default([]);

export function readOverrides(user: User, project: ProjectRow, given: Override[] | undefined): Override[] {
  const overrides = readInput(overridesSchema, given);
  if (overrides.length > 0 && !mayAdminister(user, project))
    throw new Refusal('forbidden', 'Only an administrator can override a rule.');
  return overrides;
}

export function demandConfirmation(plan: Plan, loadBalancerName: string, typed: string | undefined): void {
  const wanted = confirmationFor(plan, loadBalancerName);
  if (wanted !== undefined && typed?.trim() !== wanted)
    throw new Refusal('invalid', `This stops traffic. To confirm, type the load balancer’s name: ${wanted}`);
}

/** Refuses unless `ids` name each risk that needs it. Gives the risks that the user takes on, for the record. */
export async function demandAcknowledged(
  user: User,
  action: Decision,
  [change, project]: [ChangeRow, ProjectRow],
  ids: string[] = [],
): Promise<NamedRisk[]> {
  const open = notAmong(risksToAcknowledge(action, change), ids);
  if (open.length === 0) return risksTakenOn(action, change);
  const { message } = (await hidingFor(user, project))(open[0]);
  const which = open.length === 1 ? 'this risk' : `${open.length} risks, such as this one`;
  const news = open[0].isLive ? 'Nothing was done, because a live check found a risk.' : 'Nothing was done.';
  throw new Refusal(
    'conflict',
    `${news} Read the change again, and acknowledge ${which}: ${message}`,
    undefined,
    'unacknowledged',
  );
}
