import { findDriftEvents } from '@/lib/db/drift-events';
import { findHealthEvents } from '@/lib/db/health';
import { findWithStandIns } from '@/lib/db/load-balancers';
import { findChangeTitles, findRevisionHeads, type RevisionHead } from '@/lib/db/revisions';
import type { User } from '@/lib/records/accounts';
import { filterableProjects, idsOf, reach, withProjects } from '../access';
import { cursorOf, readCursor } from '../drift/cursor';
import { historyEntry } from '../drift/drift-view';
import { withReviews } from '../published/links';
import type { RevisionSummary, TimelineEntry, TimelinePage } from '../views/load-balancers';

const TIMELINE_PAGE = 40;

export const revisionSummary = ({
  number,
  cause,
  authorName,
  changeId,
  createdAt,
}: RevisionHead): RevisionSummary => ({
  number,
  cause,
  authorName,
  changeId: changeId ?? undefined,
  at: createdAt.toISOString(),
});

const eventIdOf = (entry: TimelineEntry): string =>
  entry.kind === 'revision' ? '' : entry.kind === 'drift' ? entry.event.id : entry.health.id;

/** Revisions, drift and health in one timeline. Within one millisecond, events count as the later. */
export async function getTimeline(user: User, id: string, cursor?: string): Promise<TimelinePage> {
  const [{ standIns }, project] = await reach(user, 'load balancer', findWithStandIns, id);
  // Also the projects that it no longer uses.
  const others = standIns.length > 0 ? await filterableProjects(user) : [];
  const projects = [
    project,
    ...others.filter((one) => standIns.some(({ projectId }) => projectId === one.id)),
  ];
  const past = readCursor(cursor);
  const below = past && /^\d{1,9}$/.test(past.id) ? Number(past.id) : undefined;
  const take = TIMELINE_PAGE + 1;
  const page = { take, ...(below ? { to: past?.at } : { past }) };
  const [events, health, revisions] = await Promise.all([
    findDriftEvents({ projectIds: idsOf(projects), loadBalancerId: id }, { order: 'desc', ...page }),
    findHealthEvents(idsOf(projects), id, page),
    findRevisionHeads(id, { limit: take, below, until: past?.at }),
  ]);
  const titles = await findChangeTitles(revisions.flatMap(({ changeId }) => changeId ?? []));
  const happenings = await withReviews(
    withProjects(events, projects).map(([row, where]) => historyEntry(row, where, id)),
    ({ at }) => at,
  );
  const entries: TimelineEntry[] = [
    ...happenings.map((event) => ({ kind: 'drift' as const, at: event.at, event })),
    ...health.map(({ id: eventId, link: service, state, detail, at }) => ({
      kind: 'health' as const,
      at: at.toISOString(),
      health: { id: eventId, service, state, detail },
    })),
    ...revisions.map(revisionSummary).map((revision) => ({
      kind: 'revision' as const,
      at: revision.at,
      revision,
      changeTitle: titles.get(revision.changeId ?? ''),
    })),
  ].sort((a, b) => b.at.localeCompare(a.at) || eventIdOf(b).localeCompare(eventIdOf(a)));
  if (entries.length <= TIMELINE_PAGE) return { entries };
  const last = entries[TIMELINE_PAGE - 1];
  const lastId = last.kind === 'revision' ? String(last.revision.number) : eventIdOf(last);
  return { entries: entries.slice(0, TIMELINE_PAGE), next: cursorOf({ at: new Date(last.at), id: lastId }) };
}
