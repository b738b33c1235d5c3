import { ALL_COLLECTIONS, type Collection } from '@/lib/model/collections';
import { partsOf } from '@/lib/model/link';
import type { Action } from './action';
import type { Step } from './types';

function dependsOn(action: Action, other: Action): boolean {
  const reached = new Set([action]);
  for (const next of reached) for (const needed of next.needs) reached.add(needed);
  return reached.has(other);
}

/** Puts `action` after `needed`, unless that would make a circle. */
export function putAfter(action: Action, needed: Action): boolean {
  if (dependsOn(needed, action)) return false;
  action.needs.add(needed);
  return true;
}

/** How a person would read them: writes from the backends outwards, then deletes from the frontend inwards. */
function readingOrder({ method, resource, incidental }: Action): number {
  const depth = ALL_COLLECTIONS.indexOf(partsOf(resource).collection as Collection);
  if (method === 'delete') return 1000 + depth;
  return incidental && method !== 'setLabels' ? 500 : -depth;
}

/** Numbers the actions, and leaves in each `after` only what nothing else in it implies. */
export function toSteps(actions: Action[]): Step[] {
  const indexes = new Map<Action, number>();
  const ancestors: bigint[] = [];
  const steps: Step[] = [];
  const inReadingOrder = (list: Iterable<Action>): Action[] =>
    [...list].sort((a, b) => readingOrder(a) - readingOrder(b));
  const place = (action: Action): number => {
    const known = indexes.get(action);
    if (known !== undefined) return known;
    const needed = inReadingOrder(action.needs).map(place);
    const implied = needed.reduce((bits, index) => bits | ancestors[index], 0n);
    const after = needed.filter((index) => !((implied >> BigInt(index)) & 1n)).sort((a, b) => a - b);
    const step: Step & Partial<Action> = { ...action, after };
    delete step.needs;
    delete step.incidental;
    indexes.set(action, steps.length);
    ancestors.push(after.reduce((bits, index) => bits | (1n << BigInt(index)), implied));
    return steps.push(step) - 1;
  };
  inReadingOrder(actions).forEach(place);
  return steps;
}
