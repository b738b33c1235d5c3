'use server';

import { redirect } from 'next/navigation';
import type { ActionResult } from '@/components/ui/use-action';
import { proposeRevert } from '@/lib/services/changes/propose';
import { scanNow } from '@/lib/services/drift/scan';
import { simulateHandEdit } from '@/lib/services/sandbox/hand-edit';
import { urls } from '@/lib/urls';
import { asSignedIn, Id } from '../signed-in-action';

export async function scanAction(projectId: string | undefined): Promise<ActionResult> {
  return asSignedIn((user) => scanNow(user, Id.optional().parse(projectId)));
}

export async function revertAction(loadBalancerId: string, driftIds: string[]): Promise<ActionResult> {
  return asSignedIn(async (user) => {
    const change = await proposeRevert(user, Id.parse(loadBalancerId), Id.array().parse(driftIds));
    redirect(urls.change(change.id));
  });
}

export async function handEditAction(loadBalancerId: string): Promise<ActionResult<{ message: string }>> {
  return asSignedIn((user) => simulateHandEdit(user, Id.parse(loadBalancerId)));
}
