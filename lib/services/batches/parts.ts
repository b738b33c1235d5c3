import { statusOf } from '@/lib/change/life';
import { lackOf } from '@/lib/change/team-rules';
import { findBatchesAround, findPartContents, type BatchRow } from '@/lib/db/batches';
import type { ProjectRow } from '@/lib/db/projects';
import type { User } from '@/lib/records/accounts';
import { projectRef, withProjects } from '../access';
import type { ChangeReport, PartView } from '../views/changes';
import { hidingFor } from '../visibility';

/** Those that lie in `projects`. With no reader, they are for a share link. */
export async function partsOf(
  reader: User | undefined,
  batch: BatchRow,
  projects: ProjectRow[],
): Promise<PartView[]> {
  const contents = await findPartContents(batch.id);
  const parts = withProjects(batch.parts, projects);
  const hides = new Map<ProjectRow, Awaited<ReturnType<typeof hidingFor>>>();
  for (const [, project] of parts)
    if (!hides.has(project)) hides.set(project, await hidingFor(reader, project));
  return parts.map(([part, project]) => ({
    index: part.index,
    title: part.title,
    project: projectRef(project),
    loadBalancerId: part.loadBalancerId,
    loadBalancerName: part.loadBalancerName,
    status: part.skipped ? 'skipped' : part.change ? statusOf(part.change, project) : 'waiting',
    waitsFor: part.change ? lackOf(part.change, project) : undefined,
    dueAt: batch.followsId || part.awaySince ? part.dueAt?.toISOString() : undefined,
    changeId: part.changeId ?? undefined,
    message: part.change?.status === 'applied' ? undefined : (part.message ?? undefined),
    preview: hides.get(project)!(contents[part.index].preview),
  }));
}

/** The batch whose approval covers a change, and what the change's own approval covers. */
export async function coverOf(
  reader: User | undefined,
  changeId: string,
  project: ProjectRow,
): Promise<Pick<ChangeReport, 'partOf' | 'followUps'>> {
  const batches = await findBatchesAround(changeId);
  const [later, own] = [true, false].map((follows) =>
    batches.find((one) => (one.followsId === changeId) === follows),
  );
  const isOff = later?.status === 'withdrawn';
  return {
    partOf: own && { id: own.id, title: own.title },
    followUps: later && {
      batchId: later.id,
      isWithdrawn: isOff,
      parts: await partsOf(reader, later, [project]),
    },
  };
}
