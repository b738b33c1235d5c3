'use server';

import { redirect } from 'next/navigation';
import { z } from 'zod';
import { checkChangeLive } from '@/lib/services/changes/live';
import { replanChange, reserveAddress } from '@/lib/services/changes/replan';
import { previewRollback, proposeUndo, rollBackChange } from '@/lib/services/changes/reverse';
import {
  approveChange,
  commentOnChange,
  rejectChange,
  reopenChange,
  withdrawChange,
} from '@/lib/services/changes/review';
import { createShareLink, revokeShareLink } from '@/lib/services/changes/share';
import { applyChange, applyInEmergency, resumeChange } from '@/lib/services/changes/start';
import { urls } from '@/lib/urls';
import { Acknowledged, action, Id } from '../signed-in-action';

const Version = z.int();
const Note = z.object({ comment: z.string().default('') });
const Typed = z.object({
  confirmation: z.string().optional(),
  acknowledge: Acknowledged,
  reason: z.string().default(''),
});
const Field = z.object({ resource: z.string(), path: z.string() }).nullable();
const Overrides = z.array(
  z.object({
    rule: z.string(),
    resource: z.string().optional(),
    path: z.string().optional(),
    reason: z.string(),
  }),
);
const Share = z.object({ label: z.string(), days: z.coerce.number() });

export const approveAction = action(
  [Id, Version, Note.extend({ acknowledge: Acknowledged })],
  (user, id, version, form) => approveChange(user, id, form.comment, version, form.acknowledge),
);

export const rejectAction = action([Id, Version, Note], (user, id, version, { comment }) =>
  rejectChange(user, id, comment, version),
);

export const commentAction = action([Id, Field, Note], (user, id, field, { comment }) =>
  commentOnChange(user, id, comment, field ?? undefined),
);

export const checkLiveAction = action([Id], checkChangeLive);

export const withdrawAction = action([Id], withdrawChange);

export const reopenAction = action([Id], async (user, id) =>
  redirect(urls.draft((await reopenChange(user, id)).id)),
);

export const replanAction = action([Id, Overrides], replanChange);

export const reserveAction = action([Id, z.string()], reserveAddress);

export const applyAction = action([Id, Version, Typed], (user, id, version, typed) =>
  applyChange(user, id, { ...typed, version }),
);

export const emergencyAction = action([Id, Version, Typed], (user, id, version, { reason, ...typed }) =>
  applyInEmergency(user, id, reason, { ...typed, version }),
);

export const resumeAction = action([Id, Version, Typed], (user, id, version, { acknowledge }) =>
  resumeChange(user, id, { version, acknowledge }),
);

export const previewRollbackAction = action([Id], previewRollback);

export const rollBackAction = action([Id, z.string(), Typed], async (user, id, checksum, { confirmation }) =>
  redirect(urls.change((await rollBackChange(user, id, { checksum, confirmation })).id)),
);

export const undoAction = action([Id], async (user, id) =>
  redirect(urls.change((await proposeUndo(user, id)).id)),
);

/** Returns the link's path. */
export const shareAction = action([Id, Share], async (user, id, share) =>
  urls.sharedChange((await createShareLink(user, id, share)).token),
);

export const revokeAction = action([Id, Id], revokeShareLink);
