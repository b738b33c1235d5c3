'use server';

import { redirect } from 'next/navigation';
import { z } from 'zod';
import type { FormValues } from '@/components/ui/action-form';
import type { ActionResult } from '@/components/ui/use-action';
import type { FieldAddress } from '@/lib/diff/diff';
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
import type { RollbackPreview } from '@/lib/services/views/changes';
import { urls } from '@/lib/urls';
import { asSignedIn, Id } from '../signed-in-action';

const Version = z.int();
const Note = z.object({ comment: z.string().default('') });
const Typed = z.object({ confirmation: z.string().optional(), reason: z.string().default('') });
const Field = z.object({ resource: z.string(), path: z.string() }).nullable();
const Share = z.object({ label: z.string(), days: z.coerce.number() });

export async function approveAction(id: string, version: number, values: FormValues): Promise<ActionResult> {
  return asSignedIn((user) =>
    approveChange(user, Id.parse(id), Note.parse(values).comment, Version.parse(version)),
  );
}

export async function rejectAction(id: string, version: number, values: FormValues): Promise<ActionResult> {
  return asSignedIn((user) =>
    rejectChange(user, Id.parse(id), Note.parse(values).comment, Version.parse(version)),
  );
}

export async function commentAction(
  id: string,
  field: FieldAddress | null,
  values: FormValues,
): Promise<ActionResult> {
  return asSignedIn((user) =>
    commentOnChange(user, Id.parse(id), Note.parse(values).comment, Field.parse(field) ?? undefined),
  );
}

export async function withdrawAction(id: string): Promise<ActionResult> {
  return asSignedIn((user) => withdrawChange(user, Id.parse(id)));
}

export async function reopenAction(id: string): Promise<ActionResult> {
  return asSignedIn(async (user) => redirect(urls.draft((await reopenChange(user, Id.parse(id))).id)));
}

export async function replanAction(id: string): Promise<ActionResult<unknown>> {
  return asSignedIn((user) => replanChange(user, Id.parse(id)));
}

export async function reserveAction(id: string, rule: string): Promise<ActionResult<unknown>> {
  return asSignedIn((user) => reserveAddress(user, Id.parse(id), z.string().parse(rule)));
}

export async function applyAction(id: string, version: number, values: FormValues): Promise<ActionResult> {
  return asSignedIn((user) =>
    applyChange(user, Id.parse(id), {
      confirmation: Typed.parse(values).confirmation,
      version: Version.parse(version),
    }),
  );
}

export async function emergencyAction(
  id: string,
  version: number,
  values: FormValues,
): Promise<ActionResult> {
  return asSignedIn((user) => {
    const { reason, confirmation } = Typed.parse(values);
    return applyInEmergency(user, Id.parse(id), reason, { confirmation, version: Version.parse(version) });
  });
}

export async function resumeAction(id: string): Promise<ActionResult> {
  return asSignedIn((user) => resumeChange(user, Id.parse(id)));
}

export async function previewRollbackAction(id: string): Promise<ActionResult<RollbackPreview>> {
  return asSignedIn((user) => previewRollback(user, Id.parse(id)));
}

export async function rollBackAction(id: string, values: FormValues): Promise<ActionResult> {
  return asSignedIn(async (user) =>
    redirect(urls.change((await rollBackChange(user, Id.parse(id), Typed.parse(values))).id)),
  );
}

export async function undoAction(id: string): Promise<ActionResult> {
  return asSignedIn(async (user) => redirect(urls.change((await proposeUndo(user, Id.parse(id))).id)));
}

/** Returns the link's path. */
export async function shareAction(id: string, values: FormValues): Promise<ActionResult<string>> {
  return asSignedIn(async (user) =>
    urls.sharedChange((await createShareLink(user, Id.parse(id), Share.parse(values))).token),
  );
}

export async function revokeAction(id: string, linkId: string): Promise<ActionResult> {
  return asSignedIn((user) => revokeShareLink(user, Id.parse(id), Id.parse(linkId)));
}
