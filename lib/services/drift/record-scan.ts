import { setImmediate as breathe, setTimeout as pause } from 'node:timers/promises';
import { inPiece, type ProjectTransaction } from '@/lib/db/client';
import { now } from '@/lib/db/clock';
import { findDrifts } from '@/lib/db/drifts';
import { storeEndpoints } from '@/lib/db/endpoint-lists';
import { sideBySide } from '@/lib/db/gather';
import { byHeldLink, findHolders, markUnknown, storeAttached } from '@/lib/db/load-balancers';
import {
  findUnspentOperations,
  spendOperations,
  storeOperations,
  type OperationRow,
} from '@/lib/db/operations';
import { endPollPause, findPoll, storeRereads, type PollRow } from '@/lib/db/polls';
import {
  claimRecording,
  findProject,
  releaseRecording,
  updateProject,
  type ProjectRow,
} from '@/lib/db/projects';
import { findLastScan, storeScan, type ScanRow } from '@/lib/db/scans';
import { digestOf, findLive, findLiveDigests, storeSightings } from '@/lib/db/snapshots';
import { findLinksInFlight } from '@/lib/db/step-runs';
import { withoutFields } from '@/lib/diff/diff';
import { holdsOwnEndpoints } from '@/lib/diff/endpoints';
import { EVERYWHERE } from '@/lib/gcp/lists';
import { batchesOf, groupBy } from '@/lib/model/group-by';
import { sameJson } from '@/lib/model/json';
import { partsOf, type Link, type Scope } from '@/lib/model/link';
import { linkOf, type Resource } from '@/lib/model/resource';
import { isBlind, isHidden, isOptional } from '@/lib/model/unread';
import type { Attribution } from '@/lib/records/drift';
import type { ScanFailure } from '@/lib/records/projects';
import { idsOf } from '../access';
import { noticeApplies } from '../published/notice';
import { Refusal } from '../refusal';
import { runtime } from '../runtime';
import { attachedAmong, isFrontend } from './attached';
import { suspectOf } from './attribution';
import { newDefaults } from './differences';
import { ignoredFields } from './ignored-fields';
import { attributeDrift, holdersOf, latestFinding, recordDrift, suspectsOf } from './ledger';
import { isMissed, missedSinceScan, OPERATIONS_KEPT_MS } from './operations';
import { recordIfQuiet } from './quiet-scan';
import type { Reading } from './read-project';
import { compareAllWaiting, compareMostWaiting } from './track';

/** How many resources one transaction stores, and how many rows are read, written or hashed at a stretch. */
const RESOURCES_AT_ONCE = 40;
/** Snapshots and operations share their statements, so they cost far less than endpoints. */
const SNAPSHOTS_AT_ONCE = 125;
const ROWS_AT_ONCE = 250;
const TURN_ASKED_FOR_MS = 100;

type Step = (tx: ProjectTransaction) => Promise<unknown>;

/** Runs one short transaction of a recording. */
type Piece = (work: Step) => Promise<unknown>;

type Sightings = Map<Link, Resource | undefined>;

/**
 * Stores what a reading of a whole project found changed, and brings drift up to date with it. It commits in pieces,
 * and counts as a scan only with the last: after a crash, the next scan finds again whatever was not stored.
 */
export async function recordScan({ id: projectId }: ProjectRow, reading: Reading): Promise<void> {
  if (await recordIfQuiet(projectId, reading)) return;
  const { startedAt, resources, failures, operations, operationsMissed = [], regions } = reading;
  return inTurn(projectId, startedAt, async (piece, project, previous) => {
    for (const batch of batchesOf(operations ?? [], ROWS_AT_ONCE))
      await piece(() => storeOperations(projectId, batch));
    const poll = await findPoll(projectId);
    const unread = new Set(reading.endpoints ? [] : resources.filter(holdsOwnEndpoints).map(linkOf));
    const status = failures.every(isOptional)
      ? 'complete'
      : resources.length === 0 && isBlind(failures)
        ? 'failed'
        : 'partial';
    const finish = async (): Promise<void> => {
      await updateProject(projectId, {
        regions,
        ...(operations && { operationsReadAt: startedAt, operationsMissed }),
        ...(reading.operationsByScope && { operationsByScope: true }),
      });
      if (operations && poll?.notBefore) await endPollPause(projectId);
      await markUnknown(
        projectId,
        await findUnseen(projectId, failures, unread),
        previous?.startedAt ?? startedAt,
      );
      await storeScan({ projectId, status, failures, startedAt }, previous);
    };
    await recordSightings(piece, projectId, reading, {
      missed: operations ? missedSinceScan(project, startedAt, operationsMissed) : [EVERYWHERE],
      wasRead: (link) => !isHidden(link, failures) && !unread.has(link),
      readLater: Object.keys(rereadsSince(startedAt, poll)),
      finish,
    });
  });
}

export interface Reread extends Sighted {
  /** All that was read. A link with no resource is gone. */
  links: Set<Link>;
  /** What somebody has written to, and could not be read. */
  unread: Set<Link>;
}

/** The same for a few resources. It is no scan: it says nothing of the others, and the last scan's time stays. */
export function recordReread(projectId: string, reread: Reread): Promise<void> {
  const { startedAt, links, unread } = reread;
  return inTurn(projectId, startedAt, async (piece, project, lastScan) => {
    if (!lastScan) return;
    // First, so that a scan which read earlier can't undo what is stored next, even after a crash.
    await storeRereads(projectId, {
      ...rereadsSince(lastScan.startedAt, await findPoll(projectId)),
      ...Object.fromEntries([...links].map((link) => [link, startedAt.getTime()])),
    });
    await recordSightings(piece, projectId, reread, {
      missed: project.operationsMissed,
      wasRead: (link) => links.has(link),
      finish: async () =>
        markUnknown(projectId, await findUnseen(projectId, lastScan.failures, unread), lastScan.startedAt),
    });
  });
}

/** The project as last stored, and never halfway through a recording. Nothing before its first scan. */
export async function findRecorded(
  projectId: string,
): Promise<{ resources: Resource[]; failures: ScanFailure[] }> {
  const recorded = { resources: [] as Resource[], failures: [] as ScanFailure[] };
  await inTurn(projectId, new Date(), async (_piece, _project, lastScan) => {
    if (lastScan)
      Object.assign(recorded, { resources: await findLive([projectId]), failures: lastScan.failures });
  });
  return recorded;
}

/** A time in the future means that the clock has been put back. */
const isLater = (time: number, than: Date): boolean => time > than.getTime() && time <= Date.now();

const rereadsSince = (moment: Date, poll: PollRow | null): PollRow['rereads'] =>
  Object.fromEntries(Object.entries(poll?.rereads ?? {}).filter(([, at]) => isLater(at, moment)));

/** A project's readings are stored one at a time, on every console, and none after a scan that began later. */
async function inTurn(
  projectId: string,
  startedAt: Date,
  record: (piece: Piece, project: ProjectRow, lastScan: ScanRow | null) => Promise<void>,
): Promise<void> {
  const [recorder, { stopping }] = [crypto.randomUUID(), runtime()];
  while (!(await claimRecording(projectId, recorder))) {
    if (!(await findProject(projectId))) return;
    await pause(TURN_ASKED_FOR_MS, undefined, { signal: stopping });
  }
  const piece: Piece = (work) =>
    inPiece(projectId, async (tx) => {
      stopping.throwIfAborted();
      if (await claimRecording(projectId, recorder, true)) return work(tx);
      throw new Refusal('unavailable', 'Another scan started before this one was stored. Try again.');
    });
  try {
    const [project, lastScan] = [await findProject(projectId), await findLastScan(projectId)];
    if (project && !(lastScan && isLater(lastScan.startedAt.getTime(), startedAt)))
      await record(piece, project, lastScan);
  } finally {
    await releaseRecording(projectId, recorder);
  }
  await compareAllWaiting(projectId);
}

type Sighted = Pick<Reading, 'startedAt' | 'resources' | 'endpoints'>;

interface Coverage {
  /** The scopes in which operations may be missing. */
  missed: Scope[];
  /** Whether a link with no resource in the reading is gone. */
  wasRead(link: Link): boolean;
  /** What a poll has read since the reading began. */
  readLater?: Link[];
  /** Stores what was and was not covered, once all else is stored. */
  finish: Step;
}

async function recordSightings(
  piece: Piece,
  projectId: string,
  { startedAt, resources, endpoints = new Map() }: Sighted,
  { missed, wasRead, readLater = [], finish }: Coverage,
): Promise<void> {
  const unspent = await findUnspentOperations(projectId);
  const byLink = groupBy(unspent, ({ link }) => link);
  const attributionOf = (link: Link): Attribution => ({
    suspects: (byLink.get(link) ?? []).map(suspectOf),
    // Only Compute's operations say who made them.
    exhaustive: !isMissed(link, missed) && !partsOf(link).api,
  });
  // An apply reads back what it writes. The reading may have seen those resources before or halfway.
  const outdated = new Set(readLater);
  const isCurrent = ([link]: [Link, unknown]): boolean => !outdated.has(link);
  const afterApplies: Piece = (work) =>
    piece(async (tx) => {
      for (const link of await findLinksInFlight(projectId, startedAt)) outdated.add(link);
      return work(tx);
    });

  const known = await findLiveDigests(projectId);
  const gone = [...known.keys()].filter(wasRead).map((link): [Link, undefined] => [link, undefined]);
  const seen = resources.map((resource): [Link, Resource] => [linkOf(resource), resource]);
  const sightings: Sightings = new Map([...gone, ...seen].filter(isCurrent));
  const news = await newsAmong(sightings, known);
  if (news.some(([link]) => isFrontend(link))) {
    for (const link of await findLinksInFlight(projectId, startedAt)) sightings.delete(link);
    await recordAttached(piece, projectId, sightings, known);
  }

  for (const batch of batchesOf([...endpoints], RESOURCES_AT_ONCE))
    await afterApplies(() => storeEndpoints(projectId, new Map(batch.filter(isCurrent)), attributionOf));

  const storing = batchesOf(news, SNAPSHOTS_AT_ONCE).map((batch): Step => async (tx) => {
    const current = new Map(batch.filter(isCurrent));
    await noteNewDefaults(tx, current, attributionOf);
    await storeSightings(projectId, current, known, attributionOf);
  });
  const over = groupBy(
    unspent.filter((operation) => wasRead(operation.link) && isOver(operation, startedAt)),
    ({ link }) => link,
  );
  const settling = batchesOf([...over], SNAPSHOTS_AT_ONCE).map(
    (batch): Step =>
      (tx) =>
        settleOperations(tx, new Map(batch.filter(isCurrent))),
  );
  const most = Math.max(news.length, over.size);
  // Little news, which is the usual case, is stored and compared in one transaction.
  if (most > 0 && most <= RESOURCES_AT_ONCE)
    await afterApplies(async (tx) => {
      for (const step of [...storing, compareMostWaiting, ...settling, finish]) await step(tx);
    });
  else {
    for (const step of [...storing, ...settling]) await afterApplies(step);
    await piece(finish);
  }

  if (news.length > 0)
    await noticeApplies(
      projectId,
      news.map(([link]) => link),
    );
}

/** New resources come first, so that whatever is compared between two pieces finds all that it refers to. */
async function newsAmong(
  sightings: Sightings,
  known: Map<Link, string>,
): Promise<[Link, Resource | undefined][]> {
  const news = [];
  for (const batch of batchesOf([...sightings], ROWS_AT_ONCE)) {
    news.push(...batch.filter(([link, resource]) => digestOf(resource) !== known.get(link)));
    await breathe();
  }
  return news.sort(([a], [b]) => Number(known.has(a)) - Number(known.has(b)));
}

/** Before the frontends themselves are stored, since after that no scan would look at them again. */
async function recordAttached(
  piece: Piece,
  projectId: string,
  sightings: Sightings,
  known: Map<Link, string>,
): Promise<void> {
  const holders = await findHolders(projectId);
  if (holders.length === 0) return;
  const live = [...sightings.values()].flatMap((resource) => resource ?? []);
  const unread = [...known.keys()].filter((link) => isFrontend(link) && !sightings.has(link));
  for (const links of batchesOf(unread, ROWS_AT_ONCE)) live.push(...(await findLive([projectId], { links })));
  const found = attachedAmong(live, byHeldLink(holders));
  for (const { id, attached } of holders)
    if (!sameJson(attached, found.get(id) ?? [])) await piece(() => storeAttached(id, found.get(id) ?? []));
}

/** The load balancers of which something could not be read. */
async function findUnseen(projectId: string, failures: ScanFailure[], unread: Set<Link>): Promise<string[]> {
  const holders = failures.length > 0 || unread.size > 0 ? await findHolders(projectId) : [];
  return idsOf(
    holders.filter(({ footprint }) => footprint.some((link) => unread.has(link) || isHidden(link, failures))),
  );
}

/** Before the sightings are stored. */
async function noteNewDefaults(
  tx: ProjectTransaction,
  sightings: Sightings,
  attributionOf: (link: Link) => Attribution,
): Promise<void> {
  for (const earlier of await findLive([tx.projectId], { links: [...sightings.keys()] })) {
    const link = linkOf(earlier);
    const appeared = newDefaults(earlier, sightings.get(link) ?? earlier);
    const [holder] = appeared.length > 0 ? await holdersOf(tx, link) : [];
    for (const field of holder ? withoutFields(appeared, await ignoredFields(holder.id)) : [])
      await recordDrift(tx, {
        difference: field,
        suspects: attributionOf(link).suspects,
        at: now(),
        quiet: 'noted',
      });
  }
}

/** An operation that had ended before the read began has shown its effect, and can explain no later change. */
const isOver = ({ done, at, seenAt }: OperationRow, readAt: Date): boolean =>
  done ? at <= readAt || seenAt <= readAt : readAt.getTime() - at.getTime() > OPERATIONS_KEPT_MS;

async function settleOperations(tx: ProjectTransaction, over: Map<Link, OperationRow[]>): Promise<void> {
  const open = await findDrifts({ projectIds: [tx.projectId], links: [...over.keys()], open: true });
  await sideBySide(open, async (row) => {
    const earlier = over.get(row.link)?.filter(({ at }) => at <= latestFinding(row).at) ?? [];
    if (earlier.length > 0 && suspectsOf(row).length === 0)
      await attributeDrift(tx, row, earlier.map(suspectOf));
  });
  await spendOperations(
    tx.projectId,
    [...over.values()].flat().map(({ name }) => name),
  );
}
