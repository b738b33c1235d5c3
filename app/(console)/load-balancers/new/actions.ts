'use server';

import { redirect } from 'next/navigation';
import { z } from 'zod';
import type { ActionResult } from '@/components/ui/use-action';
import { createDraft, demandFreeName } from '@/lib/services/drafts';
import { urls } from '@/lib/urls';
import { asSignedIn, Id } from '../../signed-in-action';

const Named = z.object({ name: z.string() });

export async function createDraftAction(projectId: string, document: unknown): Promise<ActionResult> {
  return asSignedIn(async (user) => {
    await demandFreeName(user, Id.parse(projectId), Named.parse(document).name);
    redirect(urls.draft((await createDraft(user, projectId, document)).id));
  });
}
