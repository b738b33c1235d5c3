import { inProject } from '@/lib/db/client';
import { findDraft, updateDraft, type DraftRow } from '@/lib/db/drafts';
import { findLoadBalancerHead } from '@/lib/db/load-balancers';
import { findDesired } from '@/lib/db/revisions';
import type { FieldAddress } from '@/lib/diff/diff';
import type { LoadBalancerDocument } from '@/lib/model/document';
import { placeOf } from '@/lib/plan/problems';
import { rebase, type Rebased } from '@/lib/plan/rebase';
import type { User } from '@/lib/records/accounts';
import { reach } from '../access';
import { demandFinished } from '../draft-beside';
import { baseOf, draftMovedOn, reachOwnDraft } from '../drafts';
import { Refusal } from '../refusal';
import type { DraftConflicts } from '../views/drafts';

export type Choice = FieldAddress & { keep: 'draft' | 'latest' };

type Drafted = Pick<DraftRow, 'loadBalancerId' | 'baseRevision' | 'document'>;

/** Nothing where the draft began from the latest revision, or its load balancer is gone. */
async function ontoLatest(
  draft: Drafted,
  yields?: FieldAddress[],
): Promise<(Rebased & { revision: number }) | undefined> {
  const loadBalancer = draft.loadBalancerId ? await findLoadBalancerHead(draft.loadBalancerId) : null;
  if (!loadBalancer || loadBalancer.deletedAt || loadBalancer.revision === draft.baseRevision)
    return undefined;
  const [base, latest] = [await baseOf(draft), await findDesired(loadBalancer)];
  return (
    base && latest && { ...rebase([base, draft.document, latest], yields), revision: loadBalancer.revision }
  );
}

/** A new draft starts from the latest revision, unless its author has to choose first. */
export async function upToDate(
  draft: Drafted,
): Promise<{ document: LoadBalancerDocument; baseRevision: number | null }> {
  const moved = await ontoLatest(draft);
  return moved?.conflicts.length === 0
    ? { document: moved.document, baseRevision: moved.revision }
    : { document: draft.document, baseRevision: draft.baseRevision };
}

/** Where a draft and the revisions made since it began disagree. */
export async function getConflicts(user: User, draftId: string): Promise<DraftConflicts> {
  const [draft] = await reach(user, 'draft', findDraft, draftId);
  const moved = await ontoLatest(draft);
  return {
    version: draft.version,
    latestRevision: moved?.revision,
    conflicts: (moved?.conflicts ?? []).map(({ before, after, ...field }) => ({
      ...field,
      latest: before,
      draft: after,
    })),
  };
}

/** Moves a draft onto the latest revision, with one choice for each conflict that `getConflicts` showed. */
export async function mergeDraft(
  user: User,
  draftId: string,
  { version, latestRevision, choices }: { version: number; latestRevision: number; choices: Choice[] },
): Promise<void> {
  const [draft] = await reachOwnDraft(user, draftId);
  if (version !== draft.version) throw draftMovedOn();
  await demandFinished(draft);
  await inProject(draft.projectId, async () => {
    const moved = await ontoLatest(
      draft,
      choices.filter(({ keep }) => keep === 'latest'),
    );
    if (!moved) return;
    if (moved.revision !== latestRevision)
      throw new Refusal('conflict', 'Another revision has been made meanwhile. Look at the conflicts again.');
    const keyOf = ({ resource, path }: FieldAddress): string => `${resource} ${path}`;
    const unanswered = new Set(moved.conflicts.map(keyOf));
    const stray = choices.find((choice) => !unanswered.delete(keyOf(choice)));
    if (stray)
      throw new Refusal(
        'invalid',
        `Give exactly one choice for each conflict. Check this one: ${keyOf(stray)}`,
      );
    const open = moved.conflicts.find((conflict) => unanswered.has(keyOf(conflict)));
    if (open) throw new Refusal('invalid', `Choose a value for ${placeOf(open)}.`);
    if (!(await updateDraft(draftId, version, moved.document, moved.revision))) throw draftMovedOn();
  });
}
