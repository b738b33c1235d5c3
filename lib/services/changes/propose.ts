import { z } from 'zod';
import { insertChange } from '@/lib/db/changes';
import { exclusively } from '@/lib/db/client';
import { deleteDraft } from '@/lib/db/drafts';
import { findDrifts } from '@/lib/db/drifts';
import { documentOf } from '@/lib/model/document';
import { mayAdminister } from '../access';
import { audit } from '../audit';
import { baseOf, draftMovedOn, reachOwnDraft } from '../drafts';
import { readInput, text } from '../input';
import { reachEditable } from '../load-balancers/editable';
import { Refusal } from '../refusal';
import type { User } from '../views/accounts';
import type { ChangeKind, Override } from '../views/changes';
import { workOut, type Intent } from './work-out';

type Notes = { title?: string; description?: string; overrides?: Override[] };

const notesSchema = z.object({
  title: text('The title', 200).default(''),
  description: text('The description', 10_000).default(''),
  overrides: z
    .array(
      z.object({
        rule: text('A rule’s name', 100),
        reason: text('The reason', 2_000).min(1, 'Give the reviewer a reason for each override.'),
      }),
    )
    .max(50, 'At most 50 rules can be overridden.')
    .default([]),
});

const nameSchema = text('The load balancer’s name', 100).min(1, 'Give the load balancer a name.');

const VERBS: Record<ChangeKind, string> = {
  create: 'Create',
  edit: 'Edit',
  delete: 'Delete',
  revert: 'Revert drift on',
};

/** The draft becomes the change. `version` guards against proposing edits that the author hasn't seen. */
export async function proposeDraft(
  user: User,
  draftId: string,
  { version, ...notes }: Notes & { version?: number } = {},
): Promise<{ id: string }> {
  const [draft, project] = await reachOwnDraft(user, draftId);
  if (version !== undefined && version !== draft.version) throw draftMovedOn();
  const { loadBalancerId, document } = draft;
  const name = readInput(nameSchema, document.name ?? '');
  const kind = !loadBalancerId ? 'create' : document.resources.length > 0 ? 'edit' : 'delete';
  const intent: Intent = { kind, project, loadBalancerId, name, base: await baseOf(draft), document };
  return propose(user, intent, notes, async () => {
    if (!(await deleteDraft(draftId, draft.version))) throw draftMovedOn();
  });
}

export async function proposeDeletion(
  user: User,
  loadBalancerId: string,
  notes: Notes = {},
): Promise<{ id: string }> {
  const { loadBalancer, project } = await reachEditable(user, loadBalancerId);
  const { name } = loadBalancer;
  return propose(
    user,
    { kind: 'delete', project, loadBalancerId, name, document: documentOf([], name) },
    notes,
  );
}

/** Puts drifted fields back: those named, or all that are open. */
export async function proposeRevert(
  user: User,
  loadBalancerId: string,
  driftIds?: string[],
  notes: Notes = {},
): Promise<{ id: string }> {
  const { loadBalancer, project, desired } = await reachEditable(user, loadBalancerId);
  const open = await findDrifts({ projectIds: [project.id], loadBalancerId, open: true });
  const revert = open
    .filter(({ id }) => driftIds?.includes(id) ?? true)
    .map(({ link, path }) => ({ resource: link, path }));
  if (revert.length === 0)
    throw new Refusal('conflict', 'That drift is no longer open, so there is nothing to revert.');
  const { name } = loadBalancer;
  return propose(
    user,
    { kind: 'revert', project, loadBalancerId, name, base: desired, document: desired, revert },
    notes,
  );
}

async function propose(
  user: User,
  intent: Intent,
  notes: Notes,
  alongside?: () => Promise<void>,
): Promise<{ id: string }> {
  const { kind, project, loadBalancerId, name } = intent;
  const { title: given, description, overrides } = readInput(notesSchema, notes);
  if (overrides.length > 0 && !mayAdminister(user, project))
    throw new Refusal('forbidden', 'Only an administrator can override a rule.');
  const proposal = await workOut(user, intent, overrides);
  const title = given || `${VERBS[kind]} ${name}`;
  return exclusively(project.id, async () => {
    await alongside?.();
    const change = { kind, title, description, proposal, loadBalancerId, loadBalancerName: name };
    const { id } = await insertChange({ ...change, projectId: project.id, authorId: user.id });
    const subject = { id, projectId: project.id };
    await audit(user, 'change.propose', `Proposed “${title}”.`, subject);
    for (const { rule, reason } of proposal.overrides)
      await audit(user, 'change.override', `Overrode the rule ${rule}: ${reason}`, subject);
    return { id };
  });
}
