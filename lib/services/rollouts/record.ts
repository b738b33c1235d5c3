import { z } from 'zod';
import { LONGEST_STAGE_MINUTES, type Move } from '@/lib/canary/rollout';
import type { Aim } from '@/lib/change/covered';
import { insertBatch } from '@/lib/db/batches';
import { exclusively } from '@/lib/db/client';
import { findRollouts, insertRollout } from '@/lib/db/rollouts';
import type { LoadBalancerDocument } from '@/lib/model/document';
import type { Link } from '@/lib/model/link';
import type { User } from '@/lib/records/accounts';
import { traceProposal } from '../batches/life';
import { foresee } from '../batches/propose';
import { readNotes, type Notes } from '../changes/propose';
import type { Editable } from '../load-balancers/editable';
import { Refusal } from '../refusal';
import { delayOf } from '../traffic/metrics';
import { selectionsOf } from '../traffic/sources';

const MINUTES = `A stage’s time must be a whole number of minutes, from 1 to ${LONGEST_STAGE_MINUTES}. Leave it out to wait for Next.`;

export const minutesSchema = z.int(MINUTES).min(1, MINUTES).max(LONGEST_STAGE_MINUTES, MINUTES).optional();

export type RolloutNotes = Omit<Notes, 'overrides'>;

type Step = { title: string; document: LoadBalancerDocument };

interface Outline {
  move: Move;
  title: string;
  forward: Step[];
  /** From the last stage. */
  back: Step[];
  limits: string[];
}

type Target = { kind: 'route'; urlMap: Link; route: string } | { kind: 'migration' };

const keyOf = (move: Target): string => (move.kind === 'route' ? `${move.urlMap} ${move.route}` : move.kind);

export async function whyTaken(
  { project, loadBalancer }: Editable,
  move: Target,
): Promise<string | undefined> {
  const open = await findRollouts({ projectIds: [project.id], loadBalancerId: loadBalancer.id, open: true });
  if (!open.some(({ course }) => keyOf(course) === keyOf(move))) return undefined;
  return `This ${move.kind} has an open rollout already. Finish, abort or withdraw that first.`;
}

/** Plans every stage and the way back, for one review. It writes nothing to Google. */
export async function recordRollout(
  user: User,
  editable: Editable,
  { move, forward, back, limits, ...outline }: Outline,
  notes: RolloutNotes,
): Promise<{ id: string }> {
  const { project, loadBalancer, desired } = editable;
  const { title, description = '', ticket } = readNotes(notes);
  const demandFree = async (): Promise<void> => {
    const reason = await whyTaken(editable, move);
    if (reason) throw new Refusal('conflict', reason);
  };
  await demandFree();
  const steps = [...forward, ...back];
  const kind: Aim['kind'] = move.kind === 'migration' ? 'migrate' : undefined;
  const parts = await foresee(
    user,
    steps.map((step, index) => ({
      ...step,
      kind,
      project,
      loadBalancerId: loadBalancer.id,
      loadBalancerName: loadBalancer.name,
      base: steps[index - 1]?.document ?? desired,
      dueAt: null,
    })),
  );
  const course = {
    ...move,
    limits,
    wayBack: parts
      .slice(forward.length)
      .map((part) => ({ title: part.title, preview: part.content.preview })),
    delaySeconds: delayOf(selectionsOf(desired.resources)),
  };
  return exclusively(`rollouts of ${loadBalancer.id}`, async () => {
    await demandFree();
    const { id } = await insertBatch(
      { title: title || outline.title, description, ticket, authorId: user.id },
      parts.slice(0, forward.length),
    );
    await insertRollout({ id, projectId: project.id, loadBalancerId: loadBalancer.id, course });
    await traceProposal(user, id);
    return { id };
  });
}
