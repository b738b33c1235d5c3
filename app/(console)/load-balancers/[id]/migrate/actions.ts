'use server';

import { redirect } from 'next/navigation';
import { z } from 'zod';
import { asSignedIn, Id } from '@/app/(console)/signed-in-action';
import type { FormValues } from '@/components/ui/action-form';
import type { ActionResult } from '@/components/ui/use-action';
import type { Stage } from '@/lib/plan/migration';
import { proposeMigrationStage } from '@/lib/services/changes/migrate';
import { urls } from '@/lib/urls';

const Share = z.object({ percentage: z.string().optional() });

export async function proposeStageAction(
  id: string,
  stage: Stage,
  values: FormValues,
): Promise<ActionResult> {
  return asSignedIn(async (user) => {
    const typed = Share.parse(values).percentage?.trim();
    const percentage = typed ? Number(typed) : undefined;
    redirect(urls.change((await proposeMigrationStage(user, Id.parse(id), { stage, percentage })).id));
  });
}
