import { labelOfPath } from '@/lib/catalog/describe-value';
import { titleOf } from '@/lib/catalog/graph/outline';
import type { ProjectTransaction } from '@/lib/db/client';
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
import { findHolders, findLoadBalancerHead, type Holder } from '@/lib/db/load-balancers';
import type { Rating } from '@/lib/journey/drift';
import { RISK_TITLES } from '@/lib/journey/finding';
import { partsOf, type Link } from '@/lib/model/link';
import { describeLink } from '@/lib/model/resource';
import type { CloseReason, Suspect } from '@/lib/records/drift';
import type { Actor } from '../audit';
import { announce } from '../notifications/announce';
import { accountsOf } from './attribution';
import { fieldKeyOf, type Difference } from './differences';

// Every write to the history of drift.

/** A forwarding rule with no owner counts as part of the load balancer that it leads into. */
export const owns = ({ links, attached }: Pick<Holder, 'links' | 'attached'>, link: Link): boolean =>
  links.includes(link) || attached.includes(link);

/** The id of the load balancer that shows a holder's drift. */
export const shownAs = ({ id, standsForId }: Pick<Holder, 'id' | 'standsForId'>): string => standsForId ?? id;

/** The load balancers whose footprint holds a resource, its owner first. */
export const holdersOf = async ({ projectId }: ProjectTransaction, link: Link): Promise<Holder[]> =>
  (await findHolders(projectId, [link])).sort((a, b) => Number(owns(b, link)) - Number(owns(a, link)));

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

function stateOf(holders: Holder[], { difference, rating }: Finding, suspects: Suspect[]): DriftState {
  const { kind, resource, path, before, after } = difference;
  const { severity = 'low', consequence } = rating ?? {};
  const words = [
    ...holders.flatMap(({ name, facts }) => [name, facts?.title ?? []].flat()),
    describeLink(resource),
    path,
    labelOfPath(partsOf(resource).collection, path),
    consequence,
  ];
  const searchText = [...words, ...accountsOf(suspects)].join(' ').toLowerCase();
  return { kind, values: { before, after }, severity, consequence: consequence ?? null, searchText };
}

/** Names change, and two people can share one. */
export const decidedBy = (actor?: Actor): Pick<EventDetails, 'by' | 'byEmail'> => ({
  by: actor?.name,
  byEmail: actor?.email,
});

const addEvent = (
  drift: DriftPlace,
  kind: DriftEventRow['kind'],
  details: Partial<EventDetails>,
  at = now(),
): Promise<string> => insertDriftEvent(drift, { kind, details: { suspects: [], ...details }, at });

/**
 * One alert in the resource's project, and one in each other project that has a load balancer which uses it.
 * The drift's own sentence quotes values, so an alert names only its kind of risk.
 */
async function alert(
  { id: eventId, at }: { id: string; at: Date },
  holders: Holder[],
  drift: DriftPlace,
  { severity, risk }: Pick<Rating, 'severity' | 'risk'>,
  suspects: Suspect[],
): Promise<void> {
  const about = { type: 'drift.detected', resource: drift.link, severity } as const;
  await announce(drift.projectId, eventId, {
    ...about,
    driftId: drift.id,
    loadBalancer: { id: shownAs(holders[0]), name: titleOf(holders[0]) },
    path: drift.path,
    consequence: risk && `${RISK_TITLES[risk]}.`,
    suspects: accountsOf(suspects),
  });
  // Those who read a user's channels may have no role here. They learn which resource, and not how or by whom.
  const write = `${drift.link} ${severity} ${at.toISOString()}`;
  for (const { standsForId } of holders) {
    const user = standsForId && (await findLoadBalancerHead(standsForId));
    if (!user) continue;
    const loadBalancer = { id: user.id, name: titleOf(user) };
    await announce(user.projectId, write, { ...about, loadBalancer, path: '', suspects: [], isAbroad: true });
  }
}

/** Everything that one comparison finds gets the same time, which groups the fields of one write. */
export type Finding = {
  difference: Difference;
  /** A note has none. */
  rating?: Rating;
  suspects: Suspect[];
  at: Date;
  /** It is recorded in the history but sends no alert: it opens and closes at once. */
  quiet?: 'noted' | 'expected';
  /** The open drift that told of this already, under a longer list of hosts or paths. */
  continues?: DriftRow;
};

export async function recordDrift(tx: ProjectTransaction, finding: Finding): Promise<void> {
  const { difference, suspects, at, quiet, continues } = finding;
  const { resource: link, path } = difference;
  const holders = await holdersOf(tx, link);
  const state = stateOf(holders, finding, suspects);
  const drift = await insertDrift({
    projectId: tx.projectId,
    link,
    path,
    field: fieldKeyOf(difference),
    ...state,
    openedAt: at,
    closedAt: quiet ? at : null,
    snoozedUntil: continues?.snoozedUntil ?? null,
    showings: holders.map((holder) => ({ loadBalancerId: shownAs(holder), owns: owns(holder, link) })),
  });
  const eventId = await addEvent(drift, quiet ?? 'opened', { ...state.values, suspects, reason: quiet }, at);
  if (quiet) return;
  await addToTally(drift, 'opened', at);
  if (!continues) await alert({ id: eventId, at }, holders, drift, finding.rating ?? state, suspects);
}

const everyoneIn = (row: DriftRow, more: Suspect[]): Suspect[] => [
  ...row.events.flatMap(({ details }) => details.suspects),
  ...more,
];

/** A snooze was granted for the old value, so a new one ends it. */
export async function changeDrift(
  tx: ProjectTransaction,
  row: DriftRow,
  finding: Finding,
  isOwnWrite: boolean,
): Promise<void> {
  const { suspects, at } = finding;
  const holders = await holdersOf(tx, row.link);
  const state = stateOf(holders, finding, everyoneIn(row, suspects));
  await updateDrift(row.id, { ...state, snoozedUntil: null });
  const eventId = await addEvent(row, 'changed', { ...state.values, suspects }, at);
  if (!isOwnWrite) await alert({ id: eventId, at }, holders, row, finding.rating ?? state, suspects);
}

/** For operations that were listed only after the change was seen. */
export async function attributeDrift(
  _tx: ProjectTransaction,
  row: DriftRow,
  suspects: Suspect[],
): Promise<void> {
  await updateDrift(row.id, {
    searchText: [row.searchText, ...accountsOf(suspects)].join(' ').toLowerCase(),
  });
  await addEvent(row, 'attributed', { ...row.values, suspects });
}

export async function closeDrift(
  _tx: ProjectTransaction,
  row: DriftRow,
  details: Partial<EventDetails> & { reason: CloseReason },
): Promise<void> {
  const at = now();
  await updateDrift(row.id, { closedAt: at, snoozedUntil: null });
  await addToTally(row, 'closed', at);
  await addEvent(row, 'closed', { ...row.values, ...details }, at);
}

export async function markSnoozed(
  _tx: ProjectTransaction,
  row: DriftRow,
  until: Date,
  by: Actor,
  note?: string,
): Promise<void> {
  await updateDrift(row.id, { snoozedUntil: until });
  await addEvent(row, 'snoozed', { ...row.values, until: until.toISOString(), ...decidedBy(by), note });
}

/** An expired snooze sends an alert again. A snooze that a person ends does not: they know about the drift. */
export async function markWoken(tx: ProjectTransaction, row: DriftRow, by?: Actor): Promise<void> {
  await updateDrift(row.id, { snoozedUntil: null });
  const eventId = await addEvent(row, 'woken', { ...row.values, ...decidedBy(by) });
  const holders = by ? [] : await holdersOf(tx, row.link);
  if (holders.length > 0) await alert({ id: eventId, at: now() }, holders, row, row, suspectsOf(row));
}
