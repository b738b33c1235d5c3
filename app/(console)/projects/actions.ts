'use server';

import { redirect } from 'next/navigation';
import { z } from 'zod';
import type { FormValues } from '@/components/ui/action-form';
import type { ActionResult } from '@/components/ui/use-action';
import { adoptAll, adoptLoadBalancer } from '@/lib/services/load-balancers/adopt';
import { addProject } from '@/lib/services/projects/connect';
import { setApprovalsNeeded, setExpectedWriters } from '@/lib/services/projects/projects';
import { Refusal } from '@/lib/services/refusal';
import { eraseProjectSecrets } from '@/lib/services/secrets/erase';
import { urls } from '@/lib/urls';
import { asSignedIn, Id } from '../signed-in-action';

const Approvals = z.object({
  approvalsNeeded: z.string().regex(/^\d+$/, 'Approvals needed must be a whole number.').transform(Number),
});
const Mode = z.enum(['managed', 'watched']);
const Writers = z.object({ writers: z.string().transform((text) => text.split(/[\s,;]+/).filter(Boolean)) });
const NewProject = Approvals.extend({
  name: z.string(),
  connection: z.enum(['google', 'endpoint']),
  impersonate: z
    .string()
    .trim()
    .optional()
    .transform((account) => account || undefined),
});

export async function addProjectAction(values: FormValues): Promise<ActionResult> {
  return asSignedIn(async (user) =>
    redirect(urls.project((await addProject(user, NewProject.parse(values))).id, { show: 'connection' })),
  );
}

export async function setApprovalsAction(id: string, values: FormValues): Promise<ActionResult> {
  return asSignedIn((user) =>
    setApprovalsNeeded(user, Id.parse(id), Approvals.parse(values).approvalsNeeded),
  );
}

export async function setExpectedWritersAction(id: string, values: FormValues): Promise<ActionResult> {
  return asSignedIn((user) => setExpectedWriters(user, Id.parse(id), Writers.parse(values).writers));
}

export async function eraseSecretsAction(id: string): Promise<ActionResult> {
  return asSignedIn((user) => eraseProjectSecrets(user, Id.parse(id)));
}

export async function adoptAction(
  projectId: string,
  key: string,
  mode: string,
): Promise<ActionResult<{ id: string }>> {
  return asSignedIn((user) =>
    adoptLoadBalancer(user, Id.parse(projectId), z.string().parse(key), Mode.parse(mode)),
  );
}

export async function adoptAllAction(projectId: string, mode: string): Promise<ActionResult> {
  return asSignedIn(async (user) => {
    const { ids, refused } = await adoptAll(user, Id.parse(projectId), Mode.parse(mode));
    const reasons = refused.map(({ name, message }) => `${name}: ${message}`).join(' ');
    if (reasons)
      throw new Refusal(
        'conflict',
        `${ids.length} of ${ids.length + refused.length} were taken in. ${reasons}`,
      );
  });
}
