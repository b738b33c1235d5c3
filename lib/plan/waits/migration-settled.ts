import { collectionOf, linkOf, type Resource } from '@/lib/model/resource';
import type { Action } from '../action';
import type { PlanInputs } from '../inputs';
import { canMigrate, hasLeftClassic, stageOfPart } from '../migration';
import { putAfter } from '../sequence';
import { unchangedSince, type Condition, type Observation } from './condition';

/** Google asks for this long after each stage of a migration, forward or back. */
export const MIGRATION_HOLD_SECONDS = 6 * 60;

const DEADLINE_SECONDS = 3_600;

const setsStage = ({ expected, result }: Action): boolean =>
  Boolean(expected && result && canMigrate(expected) && stageOfPart(expected) !== stageOfPart(result));

/**
 * Puts a wait before the calls that set a stage. It comes before and not after them, so that it also follows a stage
 * that was set by hand. Services and forwarding rules take their stages in turn, so each kind has its own.
 */
export function migrationWaits(actions: Action[], { liveOwned }: PlanInputs): Action[] {
  const staging = actions.filter(setsStage);
  const watches = [...liveOwned.values()].filter(canMigrate).map(linkOf);
  const turns = ['forwardingRules', 'backendServices']
    .map((collection) => staging.filter(({ expected }) => expected && collectionOf(expected) === collection))
    .filter((calls) => calls.length > 0);
  return turns.map((calls) => {
    const wait: Action = {
      method: 'wait',
      resource: calls[0].resource,
      wait: {
        until: 'migration-settled',
        watches,
        holdSeconds: MIGRATION_HOLD_SECONDS,
        deadlineSeconds: DEADLINE_SECONDS,
        onDeadline: 'fail',
      },
      traffic: 'unaffected',
      reason: 'Waits until six minutes have passed since the last migration stage, as Google advises.',
      changes: [],
      needs: new Set(),
    };
    for (const call of calls) putAfter(call, wait);
    // Only the kind that goes second can follow the other.
    for (const other of staging) if (!calls.includes(other)) putAfter(wait, other);
    return wait;
  });
}

/** When a stage was last set, by anyone, as far as Plumbline has seen. 0 if it knows of none. */
export function lastStageAt(parts: Resource[], seen: Pick<Observation, 'history' | 'now'>): number {
  return parts.filter(canMigrate).reduce((latest, part) => {
    const { since, isFirst } = unchangedSince(part, stageOfPart, seen);
    return isFirst && !hasLeftClassic(part) ? latest : Math.max(latest, since);
  }, 0);
}

export const migrationSettled: Condition = {
  check(_resource, observation) {
    const parts = [...observation.watched.values()];
    return { isMet: true, since: lastStageAt(parts, observation), state: parts.map(stageOfPart).join() };
  },
  describe: () => 'The last stage of the migration is still taking effect at Google.',
};
