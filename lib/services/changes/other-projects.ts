import { findProjects, type ProjectRow } from '@/lib/db/projects';
import type { LoadBalancerDocument } from '@/lib/model/document';
import { partsOf, type Link } from '@/lib/model/link';
import { referencesOf } from '@/lib/model/references';
import { demand, may } from '../access';
import type { ProjectRole, User } from '../views/accounts';

/** Sending traffic to these exposes them. Anything else, such as a Shared VPC's subnet, is only used. */
const DESTINATIONS = ['backendServices', 'backendBuckets'];

const linksIn = (document?: LoadBalancerDocument): Link[] =>
  (document?.resources ?? []).flatMap(referencesOf).map(({ link }) => link);

/**
 * A change needs `role` also in another of the console's projects that it writes to or starts to send traffic to,
 * and the viewer role in one that it starts to use. For a project that the console doesn't know, IAM alone decides.
 */
export async function demandInOtherProjects(
  user: User,
  project: ProjectRow,
  role: ProjectRole,
  change: { before?: LoadBalancerDocument; after: LoadBalancerDocument; written?: Link[] },
): Promise<void> {
  const known = new Set(linksIn(change.before));
  const used = linksIn(change.after)
    .filter((link) => !known.has(link))
    .map(partsOf);
  const touched = [
    ...(change.written ?? []).map(partsOf),
    ...used.filter(({ collection }) => DESTINATIONS.includes(collection)),
  ];
  for (const other of await findProjects()) {
    if (other.connection !== project.connection || other.id === project.id) continue;
    if (touched.some((parts) => parts.project === other.name)) demand(may(user, other, role));
    else if (used.some((parts) => parts.project === other.name)) demand(may(user, other, 'viewer'));
  }
}
