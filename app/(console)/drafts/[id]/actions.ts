'use server';

import { refresh } from 'next/cache';
import { redirect } from 'next/navigation';
import { z } from 'zod';
import { respond } from '@/app/action-result';
import type { SaveReply } from '@/components/load-balancer/editor/draft-session';
import type { ActionFailure, ActionResult } from '@/components/ui/use-action';
import { currentUser, requireUser } from '@/lib/auth/session';
import { proposeDraft } from '@/lib/services/changes/propose';
import { discardDraft, saveDraft } from '@/lib/services/drafts';
import { isRefusal } from '@/lib/services/refusal';
import { urls } from '@/lib/urls';
import { Id } from '../../signed-in-action';

const SIGNED_OUT: ActionFailure = { ok: false, message: 'Your session has ended.', cause: 'signed-out' };

const Save = z.object({
  version: z.int(),
  document: z.unknown(),
  beside: z.unknown().optional(),
  stamp: z.object({ run: z.string().max(64), attempt: z.int() }).optional(),
});
const Proposal = z.object({
  version: z.int(),
  title: z.string(),
  description: z.string(),
  ticket: z.string().optional(),
  autoUndo: z.boolean().optional(),
  overrides: z.array(
    z.object({ rule: z.string(), resource: z.string(), path: z.string(), reason: z.string() }),
  ),
});

// A save doesn't render the page again: the browser holds the document while it is edited.

/** It never redirects, since that would take the person away from work that is not saved. */
export async function saveAction(id: string, input: unknown): Promise<ActionResult<SaveReply>> {
  let isGone = false;
  const reply = await respond(async () => {
    const user = await currentUser();
    return (
      user &&
      saveDraft(user, Id.parse(id), Save.parse(input)).catch((error: unknown) => {
        if (isRefusal(error) && error.kind === 'conflict') return 'conflict' as const;
        isGone = isRefusal(error) && error.kind === 'not-found';
        throw error;
      })
    );
  });
  if (!reply.ok) return isGone ? { ...reply, cause: 'gone' } : reply;
  return reply.value ? { ok: true, value: reply.value } : SIGNED_OUT;
}

export async function proposeAction(id: string, input: unknown): Promise<ActionResult> {
  return respond(async () => {
    const change = await proposeDraft(await requireUser(), Id.parse(id), Proposal.parse(input)).catch(
      (error: unknown) => {
        if (isRefusal(error) && error.code === 'draft-behind') redirect(urls.draft(id, { merge: '1' }));
        throw error;
      },
    );
    refresh();
    redirect(urls.change(change.id));
  });
}

export async function discardAction(id: string): Promise<ActionResult> {
  return respond(async () => {
    const { loadBalancerId, kind } = await discardDraft(await requireUser(), Id.parse(id));
    refresh();
    redirect(loadBalancerId ? urls.subject(kind, loadBalancerId) : urls.loadBalancers());
  });
}
