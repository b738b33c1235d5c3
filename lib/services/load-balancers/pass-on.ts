import { ResourceGraph } from '@/lib/catalog/graph/graph';
import type { ProjectTransaction } from '@/lib/db/client';
import { byHeldLink, findHolders, loadLoadBalancer, storeApplied } from '@/lib/db/load-balancers';
import { appendRevision, findDesired } from '@/lib/db/revisions';
import { toDesired } from '@/lib/diff/writable';
import { withResource, type LoadBalancerDocument } from '@/lib/model/document';
import { groupBy } from '@/lib/model/group-by';
import { collectionOf, linkOf, type Resource } from '@/lib/model/resource';
import { canOwn } from '@/lib/model/subjects';
import { PLUMBLINE } from '../audit';
import { trackDrift } from '../drift/track';
import { extrasOf } from '../exchange/split';

/**
 * Passes the resources that a load balancer has released to another that uses them. Each resource goes as it was applied and
 * desired, not as it is live, so that its drift goes along.
 */
export async function passOn(
  tx: ProjectTransaction,
  formerId: string,
  released: Resource[],
  desired: LoadBalancerDocument | undefined,
  changeId?: string,
): Promise<void> {
  if (released.length === 0) return;
  const written = new ResourceGraph(desired?.resources ?? []);
  const users = (await findHolders(tx.projectId, released.map(linkOf))).filter(({ id }) => id !== formerId);
  const owners = byHeldLink(users);
  const byHeir = groupBy(
    released.filter((resource) => !owners.has(linkOf(resource))),
    (resource) =>
      users.find(
        ({ kind, footprint, revision }) =>
          revision > 0 && canOwn(kind, collectionOf(resource)) && footprint.includes(linkOf(resource)),
      )?.id,
  );
  for (const [heirId, resources] of byHeir) {
    const heir = heirId ? await loadLoadBalancer(heirId) : undefined;
    const own = heir && (await findDesired(heir));
    if (!heir || !own) continue;
    const { endpoints, signedUrlKeys } = extrasOf(desired ?? {}, new Set(resources.map(linkOf)));
    const document = resources
      .map((resource) => written.get(resource.selfLink) ?? toDesired(resource))
      .reduce(withResource, {
        ...own,
        ...(endpoints && { endpoints: { ...own.endpoints, ...endpoints } }),
        ...(signedUrlKeys && { signedUrlKeys: { ...own.signedUrlKeys, ...signedUrlKeys } }),
      });
    await appendRevision({
      loadBalancerId: heir.id,
      document,
      cause: 'inherited',
      authorName: PLUMBLINE.name,
      changeId,
    });
    await trackDrift(tx, await storeApplied(heir.id, [...heir.applied, ...resources]));
  }
}
