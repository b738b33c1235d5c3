'use server';

import { redirect } from 'next/navigation';
import { z } from 'zod';
import type { ActionResult } from '@/components/ui/use-action';
import { draftFromImport, previewImport } from '@/lib/services/exchange/import';
import type { ImportPreview } from '@/lib/services/views/exchange';
import { urls } from '@/lib/urls';
import { asSignedIn, Id } from '../../signed-in-action';

export async function previewImportAction(
  projectId: string,
  document: unknown,
): Promise<ActionResult<ImportPreview>> {
  return asSignedIn((user) => previewImport(user, Id.parse(projectId), document));
}

export async function draftFromImportAction(
  projectId: string,
  document: unknown,
  key: string,
): Promise<ActionResult> {
  return asSignedIn(async (user) => {
    const { id } = await draftFromImport(user, Id.parse(projectId), document, z.string().parse(key));
    redirect(urls.draft(id));
  });
}
