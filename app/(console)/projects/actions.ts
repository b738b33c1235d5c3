'use server';

import { redirect } from 'next/navigation';
import { z } from 'zod';
import type { FormValues } from '@/components/ui/action-form';
import type { ActionResult } from '@/components/ui/use-action';
import { adoptLoadBalancer } from '@/lib/services/load-balancers/adopt';
import { addProject } from '@/lib/services/projects/connect';
import { setApprovalsNeeded } from '@/lib/services/projects/projects';
import { urls } from '@/lib/urls';
import { asSignedIn, Id } from '../signed-in-action';

const Approvals = z.object({
  approvalsNeeded: z.string().regex(/^\d+$/, 'Approvals needed must be a whole number.').transform(Number),
});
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
    redirect(urls.project((await addProject(user, NewProject.parse(values))).id)),
  );
}

export async function setApprovalsAction(id: string, values: FormValues): Promise<ActionResult> {
  return asSignedIn((user) =>
    setApprovalsNeeded(user, Id.parse(id), Approvals.parse(values).approvalsNeeded),
  );
}

export async function adoptAction(projectId: string, key: string): Promise<ActionResult<{ id: string }>> {
  return asSignedIn((user) => adoptLoadBalancer(user, Id.parse(projectId), z.string().parse(key)));
}
