import pLimit from 'p-limit';
import { insertBatch, type NewPart } from '@/lib/db/batches';
import type { ProjectRow } from '@/lib/db/projects';
import type { FieldAddress } from '@/lib/diff/diff';
import { groupBy } from '@/lib/model/group-by';
import type { Link } from '@/lib/model/link';
import { countOf } from '@/lib/model/words';
import { withScaler, type Slot } from '@/lib/plan/drain';
import type { User } from '@/lib/records/accounts';
import type { LeftOut } from '@/lib/records/on-call';
import { urls } from '@/lib/urls';
import { inBatch, moveBatch, traceProposal } from '../batches/life';
import { foresee, MOST_PARTS } from '../batches/propose';
import { failureInFull } from '../failure';
import { reachEditable } from '../load-balancers/editable';
import { recordOnCall } from './record';

const PLANS_AT_ONCE = 4;

export type Setting = Slot & { project: ProjectRow; loadBalancerId: string; to: number };

const leaving = (settings: Setting[], reason: string): LeftOut[] =>
  settings.map(({ project, service, group }) => ({ projectId: project.id, service, group, reason }));

type Planned = { parts: NewPart[]; leftOut: LeftOut[] };

/** One part for each load balancer. One that cannot be planned is left out, and does not hold up the rest. */
export async function planScalers(
  user: User,
  title: string,
  settings: Setting[],
  mayGoDown?: Link[],
): Promise<Planned> {
  const groups = [...groupBy(settings, ({ loadBalancerId }) => loadBalancerId).values()];
  const planned = await pLimit(PLANS_AT_ONCE).map(groups.slice(0, MOST_PARTS), (own) =>
    planOne(user, title, own, mayGoDown).catch((error: unknown): Planned => ({
      parts: [],
      leftOut: leaving(own, failureInFull(error)),
    })),
  );
  const tooMany = `At most ${MOST_PARTS} load balancers change at once. Do this again for the rest.`;
  return {
    parts: planned.flatMap(({ parts }) => parts),
    leftOut: [
      ...planned.flatMap(({ leftOut }) => leftOut),
      ...leaving(groups.slice(MOST_PARTS).flat(), tooMany),
    ],
  };
}

async function planOne(user: User, title: string, settings: Setting[], mayGoDown?: Link[]): Promise<Planned> {
  const { loadBalancer, project, desired } = await reachEditable(user, settings[0].loadBalancerId);
  const fields = new Map<Setting, FieldAddress>();
  let document = desired;
  for (const setting of settings) {
    const edited = withScaler(document, setting, setting.to);
    if (edited) fields.set(setting, edited.field);
    document = edited?.document ?? document;
  }
  const byHand = leaving(
    settings.filter((setting) => !fields.has(setting)),
    'This backend was added outside Plumbline. Accept that drift first.',
  );
  if (fields.size === 0) return { parts: [], leftOut: byHand };
  const subject = { project, loadBalancerId: loadBalancer.id, loadBalancerName: loadBalancer.name, title };
  const revert = [...fields.values()];
  const parts = await foresee(user, [{ ...subject, base: desired, document, revert, mayGoDown }]);
  const { changes } = parts[0].content.preview;
  const unwritten = [...fields].flatMap(([setting, { resource, path }]) =>
    changes.some((change) => change.resource === resource && change.path === path) ? [] : setting,
  );
  const ignored = 'Plumbline would not write this capacity scaler. An ignore rule may cover it.';
  return { parts, leftOut: [...byHand, ...leaving(unwritten, ignored)] };
}

/** Call it in a transaction, and queue the batch job afterwards. With `atOnce`, the caller has checked the right. */
export async function recordScalers(
  user: User,
  { title, reason, atOnce }: { title: string; reason: string; atOnce: boolean },
  parts: NewPart[],
): Promise<string> {
  const onCall = atOnce ? { onCallId: user.id, onCallReason: reason } : {};
  const { id } = await insertBatch(
    { title, description: reason, authorId: user.id, together: true, ...onCall },
    parts,
  );
  if (!atOnce) return traceProposal(user, id).then(() => id);
  await inBatch(id, (batch) => moveBatch(user, batch, 'emergency'));
  await recordOnCall(user, {
    projectIds: [...new Set(parts.map(({ projectId }) => projectId))],
    subjectId: id,
    page: urls.batch(id),
    title,
    reason,
    about: {
      change: { id, title, isBatch: true },
      loadBalancerName:
        parts.length === 1 ? parts[0].loadBalancerName : countOf(parts.length, 'load balancer'),
    },
  });
  return id;
}
