import type { LifeEvent } from '@/lib/change/life';
import type { EventKind } from '@/lib/change/stored';
import { insertChangeEvent } from '@/lib/db/change-events';
import type { ChangeHead } from '@/lib/db/changes';
import { named, some } from '@/lib/journey/finding';
import { groupBy } from '@/lib/model/group-by';
import { countOf } from '@/lib/model/words';
import type { Risk } from '@/lib/plan/types';
import { audit, type Actor } from '../audit';

type Facts = { title: string; version: number; reason: string };

/** The audit log's action and summary, and the line in the change's own history. */
type Trace = [action: string, summary: (facts: Facts) => string, history?: EventKind];

const newVersion = ({ title, version }: Facts): string => `Proposed version ${version} of ${title}.`;

const SEEN: Trace = ['seen', ({ title, reason }) => `Compared ${title} with Google Cloud. ${reason}`, 'saw'];

const TRACES: Partial<Record<LifeEvent, Trace>> = {
  approve: ['approve', ({ title }) => `Approved ${title}.`],
  reject: ['reject', ({ title }) => `Requested changes to ${title}.`],
  lapse: ['lapse', ({ title, reason }) => `The review of ${title} by ${reason} no longer counts.`],
  hold: ['hold', ({ title, reason }) => `${title} is back in review. ${reason}`],
  withdraw: ['withdraw', ({ title }) => `Withdrew ${title}.`, 'withdrew'],
  revise: ['revise', newVersion, 'revised'],
  reserve: ['revise', newVersion, 'revised'],
  replan: ['revise', newVersion, 'replanned'],
  supersede: ['supersede', ({ title }) => `Proposed another change to replace ${title}.`],
  apply: ['apply', ({ title }) => `Started to apply ${title}.`, 'applied'],
  emergency: [
    'emergency',
    ({ title, reason }) => `Started to apply ${title} in an emergency: ${reason}`,
    'emergency',
  ],
  cover: ['apply', ({ title }) => `Started to apply ${title} under an earlier approval.`, 'applied'],
  goBack: ['apply', ({ title, reason }) => `Started to apply ${title} as a rollback. ${reason}`, 'applied'],
  resume: ['resume', ({ title }) => `Resumed ${title}.`, 'resumed'],
  rollBack: ['rollback', ({ title }) => `Started to roll back ${title}.`, 'rolled-back'],
  finish: ['applied', ({ title }) => `${title} was applied.`],
  fail: ['failed', ({ title }) => `${title} failed.`],
  findStale: ['stale', ({ title }) => `${title} was stale, and nothing was written.`],
  finishRollback: ['rolled-back', ({ title }) => `${title} was rolled back.`],
  publish: ['publish', ({ title, version }) => `Published version ${version} of ${title}.`, 'revised'],
  seePart: SEEN,
  seeAll: SEEN,
  seeOther: SEEN,
  abandonRollback: ['failed', ({ title }) => `The rollback of ${title} was abandoned.`],
};

/** It leaves out the messages, which may tell of other projects. The change's history has them. */
function acknowledgement({ title, version }: ChangeHead, risks: Risk[]): string {
  const kinds = [...groupBy(risks, ({ kind }) => kind)].map(
    ([kind, alike]) =>
      `${kind} (${some(
        alike.map(({ resource }) => named(resource)),
        10,
      )})`,
  );
  return `Acknowledged ${countOf(risks.length, 'risk')} of “${title}”, version ${version}: ${kinds.join('; ')}.`;
}

/** Puts an event in the change's history and in the audit log. */
export async function traceEvent(
  actor: Actor,
  change: ChangeHead,
  event: LifeEvent,
  reason: string,
  acknowledged: Risk[],
): Promise<void> {
  const trace = TRACES[event];
  if (!trace) return;
  const [action, summary, kind] = trace;
  const { title, version } = change;
  if (kind) await insertChangeEvent(change, { kind, userName: actor.name, text: reason, acknowledged });
  if (acknowledged.length > 0)
    await audit(actor, 'change.acknowledge', acknowledgement(change, acknowledged), change);
  await audit(actor, `change.${action}`, summary({ title: `“${title}”`, version, reason }), change);
}
