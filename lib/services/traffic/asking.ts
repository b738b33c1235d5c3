import { z } from 'zod';
import { findLoadBalancerHead, type LoadBalancerHead } from '@/lib/db/load-balancers';
import type { ProjectRow } from '@/lib/db/projects';
import { isComputeError } from '@/lib/gcp/errors';
import type { Gateway } from '@/lib/gcp/gateway';
import { linkOf, type Resource } from '@/lib/model/resource';
import { MINUTE_MS } from '@/lib/model/time';
import { ALL_RANGES, RANGES } from '@/lib/model/traffic';
import type { User } from '@/lib/records/accounts';
import { reach } from '../access';
import { describeFailure } from '../failure';
import { gatewayFor } from '../gateways';
import { readInput } from '../input';
import { footprintOf } from '../load-balancers/footprint';
import type { Unavailable } from '../views/traffic';
import type { Span } from './sources';

const MOST_CACHED = 100;

const periodSchema = z.object({
  range: z.enum(ALL_RANGES, `The range must be one of ${ALL_RANGES.join(', ')}.`).default('1h'),
  until: z.iso
    .datetime({ offset: true, error: 'The end must be a time such as 2026-03-01T12:00:00Z.' })
    .optional(),
});

export type Period = { range?: string; until?: string };

export interface Subject extends Span {
  loadBalancer: LoadBalancerHead;
  project: ProjectRow;
  stepSeconds: number;
  /** Its footprint, and what it had when the period began: traffic stays with a rule that has been replaced. */
  resources: Resource[];
}

export async function subjectOf(user: User, id: string, period: Period): Promise<Subject> {
  const [loadBalancer, project] = await reach(user, 'load balancer', findLoadBalancerHead, id);
  const { range, until } = readInput(periodSchema, period);
  const to = new Date(Math.min(until ? Date.parse(until) : Infinity, Date.now()));
  const from = new Date(+to - RANGES[range].minutes * MINUTE_MS);
  const [then, now] = await Promise.all([footprintOf(loadBalancer, from), footprintOf(loadBalancer)]);
  const resources = [...new Map([...then, ...now].map((resource) => [linkOf(resource), resource])).values()];
  return { loadBalancer, project, from, to, stepSeconds: RANGES[range].step * 60, resources };
}

const cache = new Map<string, { until: number; answer: Promise<unknown> }>();

/** Viewers of the same thing share one call. A failure is kept for a minute at most, and names what to grant. */
export function askOnce<Answer>(
  api: 'monitoring' | 'logging',
  project: ProjectRow,
  { question, keptSeconds }: { question: unknown; keptSeconds: number },
  ask: (gateway: Gateway) => Promise<Answer>,
): Promise<Answer | Unavailable> {
  const [key, now] = [JSON.stringify([api, project.id, project.impersonate, question]), Date.now()];
  for (const [other, { until }] of cache) if (until <= now || cache.size > MOST_CACHED) cache.delete(other);
  if (!cache.has(key)) {
    // That gateway never retries a refusal, and gives up within seconds.
    const call = async (): Promise<Answer> => ask(gatewayFor(project).brief().background());
    const entry = {
      until: now + keptSeconds * 1000,
      answer: call().catch((error: unknown) => {
        entry.until = Math.min(entry.until, now + MINUTE_MS);
        return explain(api, project.name, error);
      }),
    };
    cache.set(key, entry);
  }
  return cache.get(key)!.answer as Promise<Answer | Unavailable>;
}

function explain(api: 'monitoring' | 'logging', project: string, error: unknown): Unavailable {
  const name = api === 'monitoring' ? 'Cloud Monitoring' : 'Cloud Logging';
  if (isComputeError(error) && error.reason === 'accessNotConfigured')
    return {
      unavailable: `${name} is not enabled. To enable it: gcloud services enable ${api}.googleapis.com --project ${error.disabledIn ?? project}`,
    };
  if (!isComputeError(error) || error.reason !== 'forbidden')
    return { unavailable: `${name} could not be read. ${describeFailure(error).message}` };
  const role = `roles/${api}.viewer`;
  return { unavailable: `Plumbline may not read ${name}. Grant its account ${role} in ${project}.`, role };
}
