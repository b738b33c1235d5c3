import pLimit from 'p-limit';
import { previewOf, type Aim } from '@/lib/change/covered';
import { insertBatch, type NewPart } from '@/lib/db/batches';
import { inProject, transaction } from '@/lib/db/client';
import type { ProjectRow } from '@/lib/db/projects';
import { groupBy } from '@/lib/model/group-by';
import type { Plan } from '@/lib/plan/types';
import type { User } from '@/lib/records/accounts';
import { demand, may } from '../access';
import { readOverrides } from '../changes/act';
import { requestReview } from '../changes/news';
import { readNotes, type Notes } from '../changes/propose';
import { recordChange } from '../changes/record';
import { workOut, type Intent, type Planned } from '../changes/work-out';
import { isRefusal, Refusal } from '../refusal';
import { intentOf } from './aim';
import { traceProposal } from './life';

export type WantedPart = Aim & {
  project: ProjectRow;
  loadBalancerId: string;
  loadBalancerName: string;
  title: string;
  dueAt?: Date | null;
};

/** Each part is planned while the proposer waits. */
export const MOST_PARTS = 100;
const PROJECTS_AT_ONCE = 4;

/** Plans each part as if those before it had been applied. It writes nothing to Google. */
export async function foresee(user: User, parts: WantedPart[], done: Planned[] = []): Promise<NewPart[]> {
  const earlier = [...done];
  const foreseen: NewPart[] = [];
  for (const { project, kind, base, document, common, purpose, revert, mayGoDown, ...part } of parts) {
    const aim = { kind, base, document, common, purpose, revert, mayGoDown };
    const steps = earlier.flatMap(({ plan }) => plan.steps);
    const proposal = await intentOf(project, part, aim, steps)
      .then((intent) => workOut(user, intent, [], earlier))
      .catch((error: unknown) => {
        if (!isRefusal(error)) throw error;
        throw new Refusal(error.kind, `${part.loadBalancerName}: ${error.message}`, error.problems);
      });
    earlier.push({ loadBalancerId: part.loadBalancerId, plan: proposal.plan });
    const preview = previewOf(proposal);
    // Poor health will not hold this part up, so its approver has to see it.
    if (mayGoDown) preview.risks = [...(proposal.live?.risks ?? []), ...preview.risks];
    foreseen.push({ ...part, projectId: project.id, content: { ...aim, preview } });
  }
  return foreseen;
}

/** Several changes for one review. They run one at a time, project by project. */
export async function proposeBatch(
  user: User,
  notes: Pick<Notes, 'description' | 'ticket'> & { title: string },
  parts: WantedPart[],
): Promise<{ id: string }> {
  if (parts.length > MOST_PARTS)
    throw new Refusal('invalid', `A batch can change at most ${MOST_PARTS} load balancers. Choose fewer.`);
  for (const { project } of parts) demand(may(user, project, 'editor'));
  const { title, description = '', ticket } = readNotes(notes);
  const byProject = [...groupBy(parts, ({ project }) => project.id).values()];
  const foreseen = await pLimit(PROJECTS_AT_ONCE).map(byProject, (own) => foresee(user, own));
  return transaction(async () => {
    const { id } = await insertBatch({ title, description, ticket, authorId: user.id }, foreseen.flat());
    await traceProposal(user, id);
    return { id };
  });
}

/** `document` is the subject as it should be after this follow-up. */
export type FollowUp = Pick<Aim, 'document' | 'purpose' | 'revert'> & { title: string; dueAt: Date | null };

/** An ordinary change, whose approval also covers what Plumbline does to the same subject later. */
export async function proposeWithFollowUps(
  user: User,
  intent: Intent & { loadBalancerId: string },
  notes: Notes & { title: string },
  followUps: FollowUp[],
): Promise<{ id: string }> {
  const { kind, project, loadBalancerId, name: loadBalancerName } = intent;
  demand(may(user, project, 'editor'));
  const { title, description = '', ticket } = readNotes(notes);
  const proposal = await workOut(user, intent, readOverrides(user, project, notes.overrides));
  const subject = { loadBalancerId, loadBalancerName };
  const parts = await foreseeFollowUps(user, intent, proposal.plan, followUps);
  return inProject(project.id, async (tx) => {
    const change = await recordChange(tx, user, project, {
      ...subject,
      kind,
      title,
      description,
      ticket,
      proposal,
    });
    if (parts.length > 0)
      await insertBatch(
        { title: `After “${title}”`, description: '', authorId: user.id, followsId: change.id },
        parts,
      );
    // The team rules also judge what follows it.
    await requestReview(user, project, { ...change, version: 1, title, loadBalancerName });
    return change;
  });
}

/** Plans what follows a change as if `plan` had been applied. */
export function foreseeFollowUps(
  user: User,
  { project, loadBalancerId, name, document }: Intent & { loadBalancerId: string },
  plan: Plan,
  followUps: FollowUp[],
): Promise<NewPart[]> {
  const parts = followUps.map((followUp, index) => ({
    ...followUp,
    loadBalancerId,
    loadBalancerName: name,
    project,
    base: followUps[index - 1]?.document ?? document,
  }));
  return foresee(user, parts, [{ loadBalancerId, plan }]);
}
