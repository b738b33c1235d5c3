import { titleOf } from '@/lib/catalog/graph/outline';
import { exclusively } from '@/lib/db/client';
import {
  findHealth,
  findHealthOfLoadBalancers,
  insertHealthEvent,
  storeHealth,
  type Alerted,
} from '@/lib/db/health';
import { findHolders, findLoadBalancerHead } from '@/lib/db/load-balancers';
import { groupBy } from '@/lib/model/group-by';
import {
  aged,
  isGatewayDefault,
  NOT_CHECKED,
  overallHealth,
  withHiddenServices,
  type OverallHealth,
  type ServiceHealth,
} from '@/lib/model/health';
import { isUnsettled, takeCheck, type HealthNews } from '@/lib/model/health-news';
import { lastSegment, type Link } from '@/lib/model/link';
import type { User } from '@/lib/records/accounts';
import type { AboutHealth } from '@/lib/records/notifications';
import { mayReach } from '../access';
import { announce } from '../notifications/announce';

/** The latest result of each of these services of one project. One with none is unknown. */
export async function storedHealthOf(
  project: { id: string },
  links: Link[],
): Promise<Map<Link, ServiceHealth>> {
  const rows = new Map((await findHealth(project.id, links)).map((row) => [row.link, row]));
  return new Map(
    links.map((service): [Link, ServiceHealth] => {
      const row = rows.get(service);
      if (!row) return [service, { service, ...NOT_CHECKED, healthy: 0, total: 0, members: [] }];
      const { state, detail, healthy, total, members, checkedAt } = row;
      const result = { service, state, detail, healthy, total, members, checkedAt: checkedAt?.toISOString() };
      return [service, aged(result)];
    }),
  );
}

/** One query, however many load balancers. A service in a project that is closed to the user is left out. */
export async function overallHealthOf(user: User, ids: string[]): Promise<Map<string, OverallHealth>> {
  const rows = (await findHealthOfLoadBalancers(ids)).filter(({ link }) => !isGatewayDefault(link));
  const held = groupBy(rows, ({ id }) => id);
  return new Map(
    ids.map((id) => {
      const all = held.get(id) ?? [];
      const services = all
        .filter(({ projectId, connection }) => projectId && mayReach(user, { id: projectId, connection }))
        .map((row) => {
          const name = lastSegment(row.link);
          if (!row.state) return { ...NOT_CHECKED, name };
          return aged({
            name,
            state: row.state,
            detail: row.detail,
            checkedAt: row.checkedAt?.toISOString(),
          });
        });
      const health = overallHealth(services.sort((a, b) => a.name.localeCompare(b.name)));
      return [id, services.length < all.length ? withHiddenServices(health) : health];
    }),
  );
}

/** Stores results, and announces the changes of health that have lasted. A result that a later check has overtaken is dropped. */
export function recordHealth(projectId: string, results: ServiceHealth[]): Promise<void> {
  return exclusively(`health ${projectId}`, async () => {
    const links = results.map(({ service }) => service);
    const known = new Map((await findHealth(projectId, links)).map((row) => [row.link, row]));
    const rows = [];
    for (const result of results) {
      const { service: link, checkedAt, ...rest } = result;
      const [last, at] = [known.get(link), checkedAt ? new Date(checkedAt) : new Date()];
      if (last?.checkedAt && last.checkedAt > at) continue;
      const isProbed = result.state !== 'unprobed';
      const { memory, news } = takeCheck((isProbed && last?.memory) || {}, result.state, at.getTime());
      let alerted = last?.alerted ?? [];
      if (news) alerted = await tell(projectId, result, news, alerted);
      else if (!isProbed) await endAlerts(link, alerted.splice(0));
      const unsettled = isUnsettled(memory);
      rows.push({ projectId, link, ...rest, checkedAt: checkedAt ? at : null, memory, unsettled, alerted });
    }
    await storeHealth(rows);
  });
}

/** Tells the service's project, and each other project that uses it. Returns the alerts that are open afterwards. */
async function tell(
  projectId: string,
  { service, detail, healthy, total }: ServiceHealth,
  { state, since, alert }: HealthNews,
  alerted: Alerted[],
): Promise<Alerted[]> {
  const users: Alerted[] = [];
  for (const holder of await findHolders(projectId, [service])) {
    users.push({ projectId, id: holder.standsForId ?? holder.id, name: titleOf(holder) });
    const user = holder.standsForId && (await findLoadBalancerHead(holder.standsForId));
    if (user) users.push({ projectId: user.projectId, id: user.id, name: titleOf(user), isAbroad: true });
  }
  const loadBalancerIds = [...new Set(users.map(({ id }) => id))];
  await insertHealthEvent({ projectId, link: service, loadBalancerIds, state, detail, at: new Date(since) });
  if (!alert) return alerted;
  for (const one of alert === 'unhealthy' ? users : alerted)
    await announce(one.projectId, `${one.id} ${service} ${since}`, {
      type: alert,
      ...about(one, service, { healthy, total }),
    });
  return alert === 'unhealthy' ? users : [];
}

/** Those who read another project's channels may have no role in the service's, so they get no count. */
const about = (
  { id, name, isAbroad }: Alerted,
  resource: Link,
  counts: { healthy: number; total: number },
): AboutHealth => ({ loadBalancer: { id, name }, resource, ...(isAbroad ? { isAbroad } : counts) });

/** For a service that is no longer checked, whose incident would otherwise stay open for ever. */
export async function endAlerts(resource: Link, alerted: Alerted[]): Promise<void> {
  for (const one of alerted)
    await announce(one.projectId, `${one.id} ${resource} ${Date.now()}`, {
      type: 'recovered',
      gone: true,
      ...about(one, resource, { healthy: 0, total: 0 }),
    });
}
