import { referencesOf } from '@/lib/catalog/graph/references';
import type { ChangeRow } from '@/lib/db/changes';
import { findProjects, type ProjectRow } from '@/lib/db/projects';
import type { LoadBalancerDocument } from '@/lib/model/document';
import { partsOf, type Link } from '@/lib/model/link';
import type { ProjectRole, User } from '@/lib/records/accounts';
import { may } from '../access';
import type { Permission } from '../views/common';

/** Sending traffic to these exposes them. Anything else, such as a Shared VPC's subnet, is only used. */
const DESTINATIONS = ['backendServices', 'backendBuckets'];

const linksIn = (document?: LoadBalancerDocument): Link[] =>
  (document?.resources ?? []).flatMap(referencesOf).map(({ link }) => link);

type Effect = { before?: LoadBalancerDocument; after: LoadBalancerDocument; written?: Link[] };

export const effectOf = ({ proposal: { before, plan } }: ChangeRow): Effect => ({
  before,
  after: plan.revision,
  written: plan.steps.map(({ resource }) => resource),
});

/**
 * A change needs `role` also in another of the console's projects that it writes to or starts to send traffic to,
 * and the viewer role in one that it starts to use. For a project that the console doesn't know, IAM alone decides.
 */
export async function mayInOtherProjects(
  user: User,
  project: ProjectRow,
  role: ProjectRole,
  change: Effect,
): Promise<Permission> {
  const known = new Set(linksIn(change.before));
  const used = linksIn(change.after)
    .filter((link) => !known.has(link))
    .map(partsOf);
  const touched = [
    ...(change.written ?? []).map(partsOf),
    ...used.filter(({ collection }) => DESTINATIONS.includes(collection)),
  ];
  if ([...touched, ...used].every((parts) => parts.project === project.name)) return { allowed: true };
  const permissions = (await findProjects())
    .filter(({ id, connection }) => connection === project.connection && id !== project.id)
    .flatMap((other) => {
      if (touched.some((parts) => parts.project === other.name)) return may(user, other, role);
      return used.some((parts) => parts.project === other.name) ? may(user, other, 'viewer') : [];
    });
  return permissions.find(({ allowed }) => !allowed) ?? { allowed: true };
}

/** Whether the user has the roles that an approval of this change takes. */
export const couldApprove = async (user: User, change: ChangeRow, project: ProjectRow): Promise<boolean> =>
  may(user, project, 'approver').allowed &&
  (await mayInOtherProjects(user, project, 'approver', effectOf(change))).allowed;
