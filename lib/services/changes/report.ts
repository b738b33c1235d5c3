import { IN_REVIEW, statusOf } from '@/lib/change/life';
import { lackOf, unmetAmong, unmetKinds } from '@/lib/change/team-rules';
import { findChangeEvents } from '@/lib/db/change-events';
import type { ChangeRow } from '@/lib/db/changes';
import type { ProjectRow } from '@/lib/db/projects';
import type { User } from '@/lib/records/accounts';
import { projectRef } from '../access';
import { watchOf } from '../after-apply/view';
import { progressOf } from '../apply/progress';
import { coverOf } from '../batches/parts';
import { verdictsOn } from '../team-rules/judge';
import type { ChangeReport, TrailEntry } from '../views/changes';
import { hidingFor } from '../visibility';

/** With no reader, it is for a share link. */
export async function reportOf(
  reader: User | undefined,
  change: ChangeRow,
  project: ProjectRow,
): Promise<ChangeReport> {
  const { asked, questions, introduced, ...proposal } = change.proposal;
  const [rules, hide, history, progress, watch, cover] = await Promise.all([
    verdictsOn(change, project),
    hidingFor(reader, project),
    historyOf(change),
    progressOf(change, project),
    watchOf(change),
    coverOf(reader, change.id, project),
  ]);
  const heldByRules = IN_REVIEW.includes(change.status) && unmetAmong(rules).length > 0;
  return hide({
    ...proposal,
    live: change.live ?? undefined,
    title: change.title,
    description: change.description,
    kind: change.kind,
    status: statusOf({ ...change, heldByRules }, project),
    version: change.version,
    project: projectRef(project),
    loadBalancerName: change.loadBalancerName,
    authorName: change.author.name,
    createdAt: change.createdAt.toISOString(),
    approvals: change.approvals,
    approvalsNeeded: project.approvalsNeeded,
    heldByRules,
    waitsFor: lackOf({ ...change, unmetRules: unmetKinds(rules) }, project),
    ticket: change.ticket ?? undefined,
    // A share link does not tell who is in a group.
    rules: reader ? rules : rules.map((verdict) => ({ ...verdict, approvers: [] })),
    history,
    progress,
    outcome: change.outcome,
    watch,
    ...cover,
  });
}

async function historyOf({ id, authorName, author, createdAt, reviews }: ChangeRow): Promise<TrailEntry[]> {
  const events = await findChangeEvents(id);
  const moments: TrailEntry[] = [
    {
      kind: 'proposed',
      userName: authorName,
      userEmail: author.email,
      version: 1,
      text: '',
      at: createdAt.toISOString(),
    },
    ...reviews.map((review) => ({
      kind: review.verdict,
      userName: review.userName,
      userEmail: review.user.email,
      version: review.version,
      text: review.comment,
      at: review.createdAt.toISOString(),
      voided: !review.stands,
      acknowledged: review.acknowledged,
    })),
    ...events.map(({ kind, userName, version, text, resource, path, acknowledged, createdAt: at }) => ({
      kind,
      userName,
      version,
      text,
      acknowledged,
      at: at.toISOString(),
      field: resource === null ? undefined : { resource, path: path ?? '' },
    })),
  ];
  return moments.sort((a, b) => a.at.localeCompare(b.at));
}
