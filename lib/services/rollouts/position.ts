import { isAt, stepBackTo } from '@/lib/canary/migration-stages';
import type { MigrationMove, RouteMove } from '@/lib/canary/rollout';
import {
  atShare,
  destinationInWords,
  isRestEdited,
  restOf,
  routeAt,
  shareOn,
} from '@/lib/canary/route-split';
import { RUNNING } from '@/lib/change/life';
import { changedFields } from '@/lib/diff/merge';
import { withResource, type LoadBalancerDocument } from '@/lib/model/document';
import { lastSegment, type Link } from '@/lib/model/link';
import { linkOf, type Resource } from '@/lib/model/resource';
import { atLiveStage, canMigrate, stageFieldsApart } from '@/lib/plan/migration';
import { currentPart } from '../batches/life';
import { stageEdit, titleOfStage } from '../changes/migrate';
import { PLANNER } from '../changes/planner';
import type { Intent } from '../changes/work-out';
import { gatewayFor } from '../gateways';
import { reachEditable, type Editable } from '../load-balancers/editable';
import { footprintOf } from '../load-balancers/footprint';
import { Refusal } from '../refusal';
import { stagesApplied, type State } from './state';

export type StepBack = Pick<Intent, 'kind' | 'document' | 'revert'> & { title: string };

/** What is live now, of all that a rollout moves. */
export interface Position {
  editable: Editable;
  /** As last seen, with what has just been read in its place. */
  footprint: Resource[];
  share?: number;
  /** Requests go elsewhere than the rollout sent them, in these words. */
  moved?: string;
  /** The route with another edit, such as a new timeout. */
  editedRest?: Resource;
  /** The desired state has other shares or stages than are live. */
  isDrifted: boolean;
  /** Nothing once it is back. It refuses where going back would undo somebody's own destination. */
  stepBack(): StepBack | undefined;
}

/** Asks Google. */
export async function readPosition(state: State): Promise<Position> {
  const { rollout, project } = state;
  const editable = await reachEditable(PLANNER, rollout.loadBalancerId);
  const { course } = rollout;
  const links =
    course.kind === 'route' ? [course.urlMap] : editable.desired.resources.filter(canMigrate).map(linkOf);
  const gateway = gatewayFor(project).brief();
  const live = (await Promise.all(links.map((link) => gateway.get(link)))).flatMap((one) => one ?? []);
  const rest = (await footprintOf(editable.loadBalancer)).filter((one) => !links.includes(linkOf(one)));
  const footprint = [...live, ...rest];

  // A stage that has a change may have been written, even if that failed.
  const [applied, change] = [stagesApplied(state), currentPart(state.batch)?.change];
  const expected = change ? [applied - 1, applied] : [applied - 1];
  const isMidway = Boolean(change && [...RUNNING, 'failed'].includes(change.status));
  return {
    editable,
    footprint,
    ...(course.kind === 'route'
      ? onRoute(course, editable.desired, live[0], expected)
      : onMigration(course, editable, footprint, isMidway ? undefined : expected)),
  };
}

type Found = Omit<Position, 'editable' | 'footprint'>;

export const titleOfShare = (service: Link, percent: number, label: string): string =>
  `Send ${percent}% of ${label} to ${lastSegment(service)}`;

export const titleOfReturn = ({ from, label }: RouteMove): string =>
  `Send ${label} back to ${lastSegment(from)}`;

function onRoute(
  move: RouteMove,
  desired: LoadBalancerDocument,
  live: Resource | undefined,
  expected: number[],
): Found {
  const share = live && shareOn(live, move);
  const now = `The route ${destinationInWords(live, move.route)}`;
  const isAsLeft = expected.some((index) => share === (move.stages[index]?.percent ?? 0));
  const wanted = desired.resources.find((one) => linkOf(one) === move.urlMap);
  return {
    share,
    isDrifted: Boolean(wanted && shareOn(wanted, move) !== share),
    moved: isAsLeft ? undefined : `${now}, which this rollout did not do.`,
    editedRest: live && isAsLeft && isRestEdited(live, move) ? restOf(live, move.route) : undefined,
    stepBack() {
      if (!live || share === undefined)
        throw new Refusal(
          'conflict',
          `${now}. The approved rollback plan does not cover that. Withdraw the rollout, and propose a change.`,
        );
      const revert = changedFields([live], [atShare(live, move, 0)], { intent: 'neither' });
      if (revert.length === 0) return undefined;
      if (!wanted || !routeAt(wanted, move.route))
        throw new Refusal(
          'conflict',
          'The desired state no longer has this route. Revert its drift instead.',
        );
      const document = withResource(desired, atShare(wanted, move, 0));
      return { kind: 'edit', title: titleOfReturn(move), document, revert };
    },
  };
}

/** With nothing `expected`, a stage is halfway, and its parts stand apart. */
function onMigration(
  { start, stages }: MigrationMove,
  { desired, loadBalancer }: Editable,
  footprint: Resource[],
  expected: number[] | undefined,
): Found {
  const now = atLiveStage(desired, footprint);
  const isAsLeft = expected?.some((index) => isAt(now, stages[index] ?? start, footprint)) ?? true;
  return {
    isDrifted: stageFieldsApart(desired, footprint).length > 0,
    moved: isAsLeft ? undefined : 'The migration is at a stage that this rollout did not set.',
    stepBack() {
      const place = stepBackTo(start, now, footprint);
      return (
        place && {
          kind: 'migrate',
          title: titleOfStage(loadBalancer.name, place, 'back'),
          ...stageEdit(desired, footprint, { ...place, direction: 'back' }),
        }
      );
    },
  };
}
