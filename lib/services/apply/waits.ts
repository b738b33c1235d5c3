import pLimit from 'p-limit';
import { ResourceGraph } from '@/lib/catalog/graph/graph';
import { referencesOf } from '@/lib/catalog/graph/references';
import { loadLoadBalancer } from '@/lib/db/load-balancers';
import type { ProjectRow } from '@/lib/db/projects';
import { findHistory, findLive } from '@/lib/db/snapshots';
import type { Gateway } from '@/lib/gcp/gateway';
import type { LoadBalancerDocument } from '@/lib/model/document';
import { partsOf, type Link } from '@/lib/model/link';
import type { Resource } from '@/lib/model/resource';
import { byLink } from '@/lib/plan/inputs';
import type { Wait } from '@/lib/plan/types';
import { CERTIFICATE_HOLD_SECONDS, issuedSince } from '@/lib/plan/waits/certificate-active';
import type { Observation } from '@/lib/plan/waits/condition';
import { CONDITIONS } from '@/lib/plan/waits/wait';
import { readHealth } from '../backend-health/read';
import { findReferredTo } from '../projects/surroundings';
import { runtime } from '../runtime';
import type { Run } from './lease';

const READS_AT_ONCE = 8;

/** How long a hold lasts in a project. In the sandbox, a minute passes as fast as one of its operations. */
export function holdSecondsIn({ connection }: Pick<ProjectRow, 'connection'>, seconds: number): number {
  if (connection !== 'sandbox') return seconds;
  return Math.min(seconds, (seconds / 60) * (runtime().settings.sandboxOperationTimeMs / 1000));
}

export const waitIn = (project: ProjectRow, wait: Wait): Wait => ({
  ...wait,
  holdSeconds: holdSecondsIn(project, wait.holdSeconds),
});

/** All that a condition may look at. */
export async function observe({ project, change }: Run, gateway: Gateway, wait: Wait): Promise<Observation> {
  const found = await pLimit(READS_AT_ONCE).map(wait.watches, (link) => gateway.get(link));
  const owned = change.loadBalancerId ? (await loadLoadBalancer(change.loadBalancerId)).links : [];
  const health =
    CONDITIONS[wait.until].readsHealth && found[0] && (await healthOf(project, gateway, found[0]));
  const own = await findLive([project.id], { links: owned });
  const now = Date.now();
  return {
    health,
    watched: byLink(found.filter((resource) => resource !== undefined)),
    history: await findHistory(project.id, wait.watches, new Date(now - wait.holdSeconds * 1000)),
    around: new ResourceGraph([...own, ...(await findReferredTo(project.id, own))]),
    now,
  };
}

/** Google reports no health for an empty group, as for one that it does not probe. The group's size tells them apart. */
async function healthOf(
  project: ProjectRow,
  gateway: Gateway,
  service: Resource,
): Promise<Observation['health']> {
  const [health] = await readHealth(project, [service]);
  const serving = health.members.filter(({ drained }) => !drained);
  if (serving.some(({ total, error }) => total > 0 || error)) return { ...health, isEmpty: false };
  const groups = await pLimit(READS_AT_ONCE).map(serving, ({ member }) => gateway.get(member));
  return { ...health, isEmpty: groups.every((group) => group?.size === 0) };
}

/** The certificates in use by these documents that Google may not be serving everywhere yet. */
export async function findJustIssued(
  project: ProjectRow,
  documents: (LoadBalancerDocument | undefined)[],
): Promise<Link[]> {
  const links = documents
    .flatMap((document) => document?.resources.flatMap(referencesOf) ?? [])
    .map(({ link }) => link)
    .filter((link) => partsOf(link).collection === 'sslCertificates');
  if (links.length === 0) return [];
  const before = Date.now() - holdSecondsIn(project, CERTIFICATE_HOLD_SECONDS) * 1000;
  return issuedSince(before, await findHistory(project.id, links, new Date(before)));
}
