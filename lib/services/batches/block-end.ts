// What makes sure that a temporary block ends on time, or that somebody hears why not.
import { pathOfRule, ruleName, rulesOf } from '@/lib/armor/rules';
import type { PartContent } from '@/lib/change/covered';
import { AT_REST, OPEN } from '@/lib/change/life';
import { UNFINISHED, type BatchRow } from '@/lib/db/batches';
import { findChange, findChangeHeads } from '@/lib/db/changes';
import { inProject } from '@/lib/db/client';
import type { ProjectRow } from '@/lib/db/projects';
import type { FieldAddress } from '@/lib/diff/diff';
import { some } from '@/lib/journey/finding';
import { PLUMBLINE } from '../audit';
import { withdraw } from '../changes/review';
import { gatewayFor } from '../gateways';
import { Refusal } from '../refusal';

const TOO_LATE = 'It was temporary, and its end has come before it was fully applied.';

/**
 * Withdraws an unfinished change whose follow-up is due. To resume it later would block for good, and to apply it
 * would block for seconds. True if it was withdrawn.
 */
export async function withdrawAtEnd({ status, followsId, follows, parts }: BatchRow): Promise<boolean> {
  const [{ projectId, dueAt }] = parts;
  const isDue = OPEN.includes(status) && dueAt !== null && dueAt <= new Date();
  if (!followsId || !isDue || !UNFINISHED.includes(follows!.status)) return false;
  return inProject(projectId, async () => {
    const stuck = { projectIds: [projectId], followsId, kind: 'rollback' as const, statuses: AT_REST };
    for (const { id } of await findChangeHeads(stuck))
      await withdraw(PLUMBLINE, (await findChange(id))!, TOO_LATE);
    const change = (await findChange(followsId))!;
    if (!AT_REST.includes(change.status)) return false;
    await withdraw(PLUMBLINE, change, TOO_LATE);
    return true;
  });
}

/** Refuses a plan that leaves one of a block's rules live. "Nothing to change" does not mean that they have gone. */
export async function demandLifted(
  project: ProjectRow,
  { purpose, preview }: PartContent,
  planned: FieldAddress[],
): Promise<void> {
  const left = preview.changes.filter(({ path }) => !planned.some((one) => one.path === path));
  const policy = purpose && left.length > 0 && (await gatewayFor(project).brief().get(purpose.resource));
  const live = policy && rulesOf(policy).filter((rule) => left.some(({ path }) => path === pathOfRule(rule)));
  if (live && live.length > 0)
    throw new Refusal(
      'conflict',
      `The block is still live: Plumbline would not remove ${some(live.map(ruleName))}. An ignore rule may cover it.`,
    );
}
