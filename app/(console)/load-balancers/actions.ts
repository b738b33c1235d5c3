'use server';

import { redirect } from 'next/navigation';
import { z } from 'zod';
import { proposeDeletion } from '@/lib/services/changes/propose';
import { draftFromLoadBalancer, openForEditing } from '@/lib/services/drafts';
import { adoptSubject } from '@/lib/services/load-balancers/adopt';
import { adoptWatched, forgetLoadBalancer, setMode } from '@/lib/services/load-balancers/custody';
import { getBackendHealth } from '@/lib/services/load-balancers/health';
import { proposeRestore } from '@/lib/services/load-balancers/moments';
import { urls } from '@/lib/urls';
import { action, Id } from '../signed-in-action';

const RevisionNumber = z.int32().positive();
const Notes = z.object({ description: z.string() });

export const editAction = action([Id, RevisionNumber.optional()], async (user, id, revision) => {
  const draft = await (revision ? draftFromLoadBalancer(user, id, revision) : openForEditing(user, id));
  redirect(urls.draft(draft.id));
});

export const proposeDeletionAction = action([Id, Notes], async (user, id, notes) =>
  redirect(urls.change((await proposeDeletion(user, id, notes)).id)),
);

export const restoreAction = action([Id, z.string(), Notes], async (user, id, at, notes) =>
  redirect(urls.change((await proposeRestore(user, id, at, notes)).id)),
);

export const setModeAction = action([Id, z.enum(['managed', 'watched'])], setMode);

export const adoptWatchedAction = action([z.array(Id)], adoptWatched);

export const checkHealthAction = action([Id], async (user, id) => void (await getBackendHealth(user, id)));

export const forgetAction = action([Id], forgetLoadBalancer);

export const adoptSubjectAction = action(
  [Id, z.string(), z.enum(['managed', 'watched'])],
  async (user, projectId, link, mode) => {
    const { id, kind } = await adoptSubject(user, projectId, link, mode);
    redirect(urls.subject(kind, id));
  },
);
