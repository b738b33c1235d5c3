import { referencesOf } from '@/lib/catalog/graph/references';
import type { ProjectRow } from '@/lib/db/projects';
import type { LoadBalancerDocument } from '@/lib/model/document';
import { sameJson } from '@/lib/model/json';
import { partsOf, type Link } from '@/lib/model/link';
import { linkOf, type Resource } from '@/lib/model/resource';
import { unreadAt, type Unread } from '@/lib/model/unread';
import type { Plan } from '@/lib/plan/types';
import { COULD_NOT_READ } from '@/lib/plan/unread';
import { gatewayFor } from '../gateways';
import { readForEdit, type EditRead } from '../projects/read-for-edit';
import { readByName, readNow } from '../projects/read-now';
import { readHosts, unreadOf } from '../projects/shared-vpc';
import { referredTo } from '../projects/surroundings';
import { Refusal } from '../refusal';

type Documents = (LoadBalancerDocument | undefined)[];

export interface Surroundings {
  surroundings: Resource[];
  unread: Unread[];
  /** Given where `surroundings` has only the part of the project that the edit depends on. */
  whole?: () => Promise<Resource[]>;
}

/** The project as it is now, and what these documents use of other projects. */
export const freshSurroundings = (project: ProjectRow, documents: Documents): Promise<Surroundings> =>
  freshNeighbourhood(project, documents, []).then(widened);

export const widened = async ({ surroundings, unread, whole }: Surroundings): Promise<Surroundings> => ({
  surroundings: whole ? await whole() : surroundings,
  unread,
});

/** The same, but for an edit in place only its neighbourhood. `links` is all else that the edit may write to. */
export async function freshNeighbourhood(
  project: ProjectRow,
  documents: Documents,
  links: Link[],
): Promise<Surroundings> {
  const gateway = gatewayFor(project).brief();
  const resources = documents.flatMap((document) => document?.resources ?? []);
  async function readOwn(): Promise<{ resources: Resource[]; unread: Unread[]; stored?: EditRead }> {
    const stored = isEditInPlace(documents) && (await readForEdit(project, { resources, links }));
    return stored
      ? { resources: await stored.near([]), unread: [], stored }
      : readNow(project, () => resources);
  }
  const [own, outsideUsers] = await Promise.all([readOwn(), gateway.readOutsideUsers(project.name)]);
  const shared = await readHosts(project, [...resources, ...referredTo(resources, own.resources)]);
  const seen = new Set(shared.resources.map(linkOf));
  const named = new Set<Link>(resources.flatMap(referencesOf).map(({ link }) => link));
  const foreign = await readByName(
    gateway,
    [...named].filter((link) => partsOf(link).project !== project.name && !seen.has(link)),
  );
  const except = [...seen, ...foreign.found.map(linkOf)];
  const unread = [
    ...own.unread,
    ...unreadOf(project.name, outsideUsers.failures),
    ...shared.unread.map((part) => ({ ...part, except })),
    ...foreign.unread.filter((part) => !unreadAt(shared.unread, part as Required<Unread>)),
  ];
  const outside = [...outsideUsers.resources, ...shared.resources, ...foreign.found];
  const { stored } = own;
  if (!stored) return { surroundings: [...own.resources, ...outside], unread };
  return {
    surroundings: [...(await stored.near(outside)), ...outside],
    unread,
    whole: async () => [...(await stored.whole()), ...outside],
  };
}

/** To make or delete something depends on all else in the project: its names, its ports, and who uses what. */
function isEditInPlace([one, other]: Documents): boolean {
  const linksIn = ({ resources }: LoadBalancerDocument): Link[] => resources.map(linkOf).sort();
  return Boolean(one && other && sameJson(linksIn(one), linksIn(other)));
}

/** No override lifts this. */
export function refuseUnread({ problems }: Plan): void {
  const blocking = problems.filter(({ rule }) => rule === COULD_NOT_READ);
  if (blocking.length > 0) throw new Refusal('unavailable', blocking[0].message, blocking);
}
