'use server';

import { z } from 'zod';
import { respond } from '@/app/action-result';
import type { ActionResult } from '@/components/ui/use-action';
import { requireUser } from '@/lib/auth/session';
import { search } from '@/lib/services/search';
import type { Found } from '@/lib/services/views/search';

export async function searchAction(text: string): Promise<ActionResult<Found>> {
  return respond(async () => search(await requireUser(), z.string().max(200).parse(text)));
}
