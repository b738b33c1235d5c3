import type { BatchRow } from '@/lib/db/batches';
import { insertChange, type ChangeContent } from '@/lib/db/changes';
import type { ProjectTransaction } from '@/lib/db/client';
import type { ProjectRow } from '@/lib/db/projects';
import { audit, PLUMBLINE } from '../audit';
import { demandWritable } from '../changes/ownership';
import { PLANNER } from '../changes/planner';
import { workOut, type Intent } from '../changes/work-out';
import { refusingFor } from '../visibility';

type Planned = Omit<ChangeContent, 'description'> & { loadBalancerId: string | null };

/** Plans, against what is live now, a change that Plumbline makes for a batch. */
export async function planForBatch(title: string, intent: Intent): Promise<Planned> {
  const { kind, project, loadBalancerId, name } = intent;
  // Everybody in the project reads why it cannot be planned.
  const proposal = await workOut(PLANNER, intent, []).catch(refusingFor(undefined, project));
  return { kind, loadBalancerId, loadBalancerName: name, title, proposal };
}

/** Records it as an ordinary change, with the batch's author and ticket. */
export async function recordForBatch(
  tx: ProjectTransaction,
  project: ProjectRow,
  batch: BatchRow,
  change: Planned,
  description = batch.description,
): Promise<{ id: string; projectId: string }> {
  await demandWritable(tx, project, change);
  const [{ ticket }, { authorId }, projectId] = [batch.follows ?? batch, batch, project.id];
  const { id } = await insertChange({ ...change, projectId, authorId, description, ticket });
  await audit(PLUMBLINE, 'change.propose', `Proposed “${change.title}” for “${batch.title}”.`, {
    id,
    projectId,
  });
  return { id, projectId };
}
