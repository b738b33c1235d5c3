'use server';

import { redirect } from 'next/navigation';
import { z } from 'zod';
import { setExpectedWriters, setWritersExpectedEverywhere } from '@/lib/services/drift/expected-writers';
import { adoptAll, adoptLoadBalancer } from '@/lib/services/load-balancers/adopt';
import { discoverProject } from '@/lib/services/load-balancers/discovery';
import { addProject, addProjects, removeProject, setWatching } from '@/lib/services/projects/connect';
import { setApprovalsNeeded } from '@/lib/services/projects/projects';
import { Refusal } from '@/lib/services/refusal';
import { eraseProjectSecrets } from '@/lib/services/secrets/erase';
import { urls } from '@/lib/urls';
import { action, Id } from '../signed-in-action';

const Approvals = z.object({
  approvalsNeeded: z.string().regex(/^\d+$/, 'Approvals needed must be a whole number.').transform(Number),
});
const Mode = z.enum(['managed', 'watched']);
const Writers = z.object({ writers: z.string().transform((text) => text.split(/[\s,;]+/).filter(Boolean)) });
const Terms = Approvals.extend({
  connection: z.enum(['google', 'endpoint']),
  impersonate: z.string().trim().optional(),
  watch: z.string().optional().transform(Boolean),
});

/** It returns only where some were refused. */
export const addProjectsAction = action([z.array(z.string()), Terms], async (user, names, terms) => {
  if (names.length === 1)
    redirect(urls.project((await addProject(user, { ...terms, name: names[0] })).id, { show: 'connection' }));
  const outcome = await addProjects(user, { ...terms, names });
  if (outcome.refused.length === 0) redirect(urls.projects({ show: 'progress' }));
  return outcome;
});

export const setWatchingAction = action([Id, z.boolean()], setWatching);

export const setApprovalsAction = action([Id, Approvals], (user, id, { approvalsNeeded }) =>
  setApprovalsNeeded(user, id, approvalsNeeded),
);

export const setExpectedWritersAction = action([Id, Writers], (user, id, { writers }) =>
  setExpectedWriters(user, id, writers),
);

export const setWritersEverywhereAction = action([Writers], (user, { writers }) =>
  setWritersExpectedEverywhere(user, writers),
);

export const eraseSecretsAction = action([Id], eraseProjectSecrets);

export const adoptAction = action([Id, z.string(), Mode], adoptLoadBalancer);

function demandAllAdded(...outcomes: Awaited<ReturnType<typeof adoptAll>>[]): void {
  const added = outcomes.flatMap(({ ids }) => ids).length;
  const reasons = outcomes
    .flatMap(({ refused }) => refused)
    .map(({ name, message }) => `${name}: ${message}`);
  if (reasons.length > 0)
    throw new Refusal('conflict', `${added} of ${added + reasons.length} were added. ${reasons.join(' ')}`);
}

export const watchAllAction = action([Id], async (user, projectId) =>
  demandAllAdded(await adoptAll(user, projectId, 'watched')),
);

/** The form has a box for each load balancer, named by its key. Those that are not ticked are watched. */
export const adoptAllAction = action([Id, z.looseObject({})], async (user, projectId, ticked) => {
  const rest = (await discoverProject(user, projectId)).loadBalancers
    .filter(({ key, mode, isLeftOut }) => !mode && !isLeftOut && !ticked[key])
    .map(({ key }) => key);
  const adopted = await adoptAll(user, projectId, 'managed', Object.keys(ticked));
  demandAllAdded(adopted, ...(rest.length > 0 ? [await adoptAll(user, projectId, 'watched', rest)] : []));
});

export const removeProjectAction = action(
  [Id, z.object({ confirmation: z.string() })],
  (user, id, { confirmation }) => removeProject(user, id, confirmation),
);
