'use server';

import { redirect } from 'next/navigation';
import type { ActionResult } from '@/components/ui/use-action';
import { createDraft } from '@/lib/services/drafts';
import { urls } from '@/lib/urls';
import { asSignedIn, Id } from '../../signed-in-action';

export async function createDraftAction(projectId: string, document: unknown): Promise<ActionResult> {
  return asSignedIn(async (user) =>
    redirect(urls.draft((await createDraft(user, Id.parse(projectId), document)).id)),
  );
}
