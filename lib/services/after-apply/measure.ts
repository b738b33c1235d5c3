import type { Period } from '@/lib/canary/compare';
import { watchStatusOf, type Findings, type WatchCheck, type WatchRecord } from '@/lib/change/watch';
import type { ChangeRow } from '@/lib/db/changes';
import type { ProjectRow } from '@/lib/db/projects';
import { GRACE_MS, spansOf } from './begin';
import { checkErrors } from './errors';
import { checkHealth } from './health';
import { reachOf } from './reach';

/** Compares the time that begins at `from` with the time before the change. */
export async function measure(
  change: ChangeRow,
  project: ProjectRow,
  record: WatchRecord,
  from: Date,
  since: Period['since'],
): Promise<Findings> {
  const spans = spansOf(record, from);
  const { loadBalancers, services, leftOut } = await reachOf(change);
  const period = {
    since,
    refusalsAreMeant: change.links.some((link) => link.includes('/securityPolicies/')),
    reroutesAreMeant: (change.proposal.impact ?? []).length > 0,
  };
  const health = await checkHealth(project.id, services, record, { ...spans.after, from }, period);
  const errors = await Promise.all(loadBalancers.map((one) => checkErrors(project, one, spans, period)));
  const checks = [
    ...errors.flatMap((one) => one.checks),
    ...health.checks,
    ...leftOut.map((detail): WatchCheck => ({ subject: 'Left out', verdict: 'too-little', detail })),
  ];
  const late = Date.now() - +spans.after.to;
  const isOver = late >= GRACE_MS || (late >= 0 && errors.every(({ isFinal }) => isFinal));
  return { status: watchStatusOf(checks, isOver), checks, healthAfter: health.healthAfter };
}
