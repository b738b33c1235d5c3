import { findListed } from '@/lib/db/load-balancer-lists';
import { findHoldersOf } from '@/lib/db/load-balancers';
import { findLiveByProject } from '@/lib/db/snapshots';
import { lastSegment, type Link } from '@/lib/model/link';
import { linkOf } from '@/lib/model/resource';
import { SUBJECTS, type SubjectKind } from '@/lib/model/subjects';
import type { User } from '@/lib/records/accounts';
import { idsOf, listedProjects, projectRef } from '../access';
import type { SubjectListing } from '../views/load-balancers';
import { summariesOf } from './summary';

/** Every Cloud Armor policy or certificate map, by name, whether Plumbline has it or has only seen it. */
export async function listSubjects(
  user: User,
  kind: Exclude<SubjectKind, 'load-balancer'>,
  filter: { projectId?: string; link?: Link } = {},
): Promise<SubjectListing[]> {
  const projects = await listedProjects(user, filter);
  const [projectIds, root] = [idsOf(projects), SUBJECTS[kind].root!];
  const [seen, holders, rows] = await Promise.all([
    findLiveByProject(projectIds, root, filter.link),
    findHoldersOf(projectIds, root, filter.link),
    findListed({ projectIds, kind }),
  ]);
  const summaries = new Map((await summariesOf(user, rows, projects)).map((one) => [one.id, one]));
  const refs = new Map(projects.map((project) => [project.id, projectRef(project)]));
  const listings = new Map<string, SubjectListing>();
  for (const { projectId, resource } of seen) {
    const link = linkOf(resource);
    listings.set(`${projectId} ${link}`, { link, project: refs.get(projectId)!, live: resource, users: [] });
  }
  for (const { projectId, link, id, name, title, kind: held } of holders) {
    const key = `${projectId} ${link}`;
    if (held === kind)
      listings.set(key, {
        link,
        project: refs.get(projectId)!,
        users: [],
        ...listings.get(key),
        subject: summaries.get(id),
      });
    else listings.get(key)?.users.push({ id, name, title });
  }
  return [...listings.values()].sort((a, b) => lastSegment(a.link).localeCompare(lastSegment(b.link)));
}
