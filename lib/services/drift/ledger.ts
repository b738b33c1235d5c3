import { labelOfPath } from '@/lib/catalog/describe-value';
import { now } from '@/lib/db/clock';
import { insertDriftEvent } from '@/lib/db/drift-events';
import { addToTally } from '@/lib/db/drift-tallies';
import {
  insertDrift,
  updateDrift,
  type DriftEventRow,
  type DriftPlace,
  type DriftRow,
  type DriftState,
  type EventDetails,
} from '@/lib/db/drifts';
import { partsOf } from '@/lib/model/link';
import { describeLink } from '@/lib/model/resource';
import { announce } from '../notifications/announce';
import type { CloseReason, Suspect } from '../views/drift';
import { assess, fieldKeyOf } from './assess';
import { accountsOf } from './attribution';
import type { Difference } from './differences';

// Every write to the history of drift. Call these in the project's transaction.

type Owner = { id: string; name: string; projectId: string };

export const differenceOf = ({ kind, link, path, values }: DriftRow): Difference => ({
  kind,
  resource: link,
  path,
  ...values,
});

/** The event that found the value that a drift has now. */
export const latestFinding = ({ events }: DriftRow): DriftEventRow =>
  events.findLast(({ kind }) => kind === 'changed') ?? events[0];

export const suspectsOf = (row: DriftRow): Suspect[] =>
  (row.events.findLast(({ kind }) => kind === 'changed' || kind === 'attributed') ?? row.events[0]).details
    .suspects;

function stateOf(name: string, difference: Difference, suspects: Suspect[]): DriftState {
  const { kind, resource, path, before, after } = difference;
  const { severity, consequence } = assess(difference);
  const words = [
    name,
    describeLink(resource),
    path,
    labelOfPath(partsOf(resource).collection, path),
    consequence,
  ];
  const searchText = [...words, ...accountsOf(suspects)].join(' ').toLowerCase();
  return { kind, values: { before, after }, severity, consequence, searchText };
}

const addEvent = (
  drift: DriftPlace,
  kind: DriftEventRow['kind'],
  details: Partial<EventDetails>,
  at = now(),
): Promise<string> => insertDriftEvent(drift, { kind, details: { suspects: [], ...details }, at });

function alert(
  eventId: string,
  { id, name }: Pick<Owner, 'id' | 'name'>,
  drift: DriftPlace,
  { severity, consequence }: DriftState,
  suspects: Suspect[],
): Promise<void> {
  return announce(drift.projectId, eventId, {
    type: 'drift.detected',
    loadBalancer: { id, name },
    resource: drift.link,
    path: drift.path,
    severity,
    consequence: consequence ?? undefined,
    suspects: accountsOf(suspects),
  });
}

const placeOf = ({ id, projectId }: Owner, difference: Difference): Omit<DriftPlace, 'id'> => ({
  projectId,
  loadBalancerId: id,
  link: difference.resource,
  path: difference.path,
  field: fieldKeyOf(difference),
});

export async function openDrift(owner: Owner, difference: Difference, suspects: Suspect[]): Promise<void> {
  const [state, at] = [stateOf(owner.name, difference, suspects), now()];
  const drift = await insertDrift({ ...placeOf(owner, difference), ...state, openedAt: at, closedAt: null });
  await addToTally(drift, 'opened', at);
  await alert(
    await addEvent(drift, 'opened', { ...state.values, suspects }, at),
    owner,
    drift,
    state,
    suspects,
  );
}

/** A change that is history and no alert. */
export async function recordQuietly(
  owner: Owner,
  difference: Difference,
  reason: 'noted' | 'expected',
  suspects: Suspect[],
): Promise<void> {
  const [state, at] = [stateOf(owner.name, difference, suspects), now()];
  const rating = reason === 'noted' && { severity: 'low' as const, consequence: null };
  const drift = await insertDrift({
    ...placeOf(owner, difference),
    ...state,
    ...rating,
    openedAt: at,
    closedAt: at,
  });
  await addEvent(drift, reason, { ...state.values, suspects, reason }, at);
}

const everyoneIn = (row: DriftRow, more: Suspect[]): Suspect[] => [
  ...row.events.flatMap(({ details }) => details.suspects),
  ...more,
];

/** A snooze was granted for the old value, so a new one ends it. */
export async function changeDrift(row: DriftRow, difference: Difference, suspects: Suspect[]): Promise<void> {
  const state = stateOf(row.loadBalancer.name, difference, everyoneIn(row, suspects));
  await updateDrift(row.id, { ...state, snoozedUntil: null });
  await alert(
    await addEvent(row, 'changed', { ...state.values, suspects }),
    row.loadBalancer,
    row,
    state,
    suspects,
  );
}

/** For operations that were listed only after the change was seen. */
export async function attributeDrift(row: DriftRow, suspects: Suspect[]): Promise<void> {
  const { searchText } = stateOf(row.loadBalancer.name, differenceOf(row), everyoneIn(row, suspects));
  await updateDrift(row.id, { searchText });
  await addEvent(row, 'attributed', { ...row.values, suspects });
}

export async function closeDrift(
  row: DriftRow,
  details: Partial<EventDetails> & { reason: CloseReason },
): Promise<void> {
  const at = now();
  await updateDrift(row.id, { closedAt: at, snoozedUntil: null });
  await addToTally(row, 'closed', at);
  await addEvent(row, 'closed', { ...row.values, ...details }, at);
}

export async function markSnoozed(row: DriftRow, until: Date, by: string, note?: string): Promise<void> {
  await updateDrift(row.id, { snoozedUntil: until });
  await addEvent(row, 'snoozed', { ...row.values, until: until.toISOString(), by, note });
}

/** A snooze that runs out is an alert again. One that somebody ends is not: they know. */
export async function markWoken(row: DriftRow, by?: string): Promise<void> {
  await updateDrift(row.id, { snoozedUntil: null });
  const eventId = await addEvent(row, 'woken', { ...row.values, by });
  if (!by) await alert(eventId, row.loadBalancer, row, row, suspectsOf(row));
}
