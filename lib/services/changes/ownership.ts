import type { ChangeRow } from '@/lib/db/changes';
import type { ProjectTransaction } from '@/lib/db/client';
import { findLoadBalancerHead, findOwners, isNameTaken } from '@/lib/db/load-balancers';
import type { ProjectRow } from '@/lib/db/projects';
import { ownedResources, subjectOf, type LoadBalancerDocument } from '@/lib/model/document';
import type { Problem } from '@/lib/model/problem';
import { describeLink, identityOf, linkOf } from '@/lib/model/resource';
import { kindRootedAt, SUBJECTS, type SubjectKind } from '@/lib/model/subjects';
import { Refusal } from '../refusal';

export const nameTaken = (project: ProjectRow, kind: SubjectKind, name: string): string =>
  `${project.name} has a ${SUBJECTS[kind].noun} named ${name} already. Choose another name.`;

/** Why a change may not write to its load balancer, if that has come about since it was planned. */
export async function whyNotWritable(
  project: ProjectRow,
  { kind, loadBalancerId, proposal }: Pick<ChangeRow, 'kind' | 'loadBalancerId' | 'proposal'>,
): Promise<string | undefined> {
  const own = loadBalancerId ? await findLoadBalancerHead(loadBalancerId) : null;
  if (own?.forgotten) return `${own.name} has been forgotten.`;
  if (own?.mode === 'watched') return `Plumbline only watches ${own.name}. Adopt it to change it here.`;
  const name = proposal.plan.revision.name?.trim();
  const takesName =
    name && kind !== 'rollback' && kind !== 'delete' && (own?.deletedAt || own?.name !== name);
  const subject = subjectOf(proposal.plan.revision);
  const isTaken = takesName && (await isNameTaken(project.id, subject, name));
  return isTaken ? nameTaken(project, subject, name) : undefined;
}

/** Setting a load balancer to watched takes its turn too, so the answer holds until the transaction ends. */
export async function demandWritable(
  _tx: ProjectTransaction,
  ...args: Parameters<typeof whyNotWritable>
): Promise<void> {
  const reason = await whyNotWritable(...args);
  if (reason) throw new Refusal('conflict', reason);
}

/** Refuses a name or a resource that is not this load balancer's to have. No override lifts this. */
export async function checkOwnership(
  project: ProjectRow,
  loadBalancerId: string | null,
  name: string,
  document: LoadBalancerDocument,
): Promise<void> {
  const kind = subjectOf(document);
  const own = loadBalancerId ? await findLoadBalancerHead(loadBalancerId) : null;
  if (own && own.kind !== kind)
    throw new Refusal(
      'invalid',
      `${own.name} is a ${SUBJECTS[own.kind].noun}, but this document describes a ${SUBJECTS[kind].noun}.`,
    );
  demandOneRoot(document);
  if (await isNameTaken(project.id, kind, name, loadBalancerId))
    throw new Refusal('conflict', nameTaken(project, kind, name));

  const owners = await findOwners(project.id, ownedResources(document).map(linkOf));
  const problems = ownedResources(document).flatMap((resource): Problem[] => {
    const link = linkOf(resource);
    const owner = owners.get(link);
    const problem = (rule: string, message: string, fix: string): Problem[] => [
      {
        severity: 'error',
        rule,
        resource: link,
        path: '',
        message: `The ${describeLink(link)} ${message}`,
        fix,
      },
    ];
    if (identityOf(resource).project !== project.name)
      return problem(
        'resource-in-another-project',
        `is in ${identityOf(resource).project}, and this ${SUBJECTS[kind].noun} is in ${project.name}.`,
        'Remove it from the resources and only refer to it, or move it to this project.',
      );
    if (owner && owner.id !== loadBalancerId)
      return problem(
        'resource-has-an-owner',
        `belongs to the ${SUBJECTS[owner.kind].noun} ${owner.name}.`,
        'Give this one another name, or remove it from the resources and only refer to it.',
      );
    return [];
  });
  if (problems.length > 0) throw new Refusal('conflict', problems[0].message, problems);
}

/** A subject that is one resource holds that, and nothing that it cannot own. An empty document deletes it. */
function demandOneRoot(document: LoadBalancerDocument): void {
  const { subject, resources } = document;
  if (!subject || resources.length === 0) return;
  const roots = resources.filter((resource) => kindRootedAt(linkOf(resource)));
  if (roots.length !== 1 || ownedResources(document).length < resources.length)
    throw new Refusal(
      'invalid',
      `The document of a ${SUBJECTS[subject].noun} holds exactly one ${SUBJECTS[subject].noun}, and no part of a load balancer. Propose the rest separately.`,
    );
}
