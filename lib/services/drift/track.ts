import { outlineOf } from '@/lib/catalog/graph/outline';
import type { ChangeKind } from '@/lib/change/life';
import { deleteBaselines } from '@/lib/db/baselines';
import { inPiece, type ProjectTransaction } from '@/lib/db/client';
import { now } from '@/lib/db/clock';
import { findDrifts, storeShowing, updateDrift, type DriftRow } from '@/lib/db/drifts';
import { findWritersExpectedIn } from '@/lib/db/expected-writers';
import { sideBySide } from '@/lib/db/gather';
import { endIgnoreRules, findActiveIgnoreRules } from '@/lib/db/ignore-rules';
import {
  findHeld,
  findLoadBalancerHead,
  findUncompared,
  hasUncompared,
  loadLoadBalancer,
  markUncompared,
  storeCompared,
  type Holder,
  type LoadBalancerRow,
} from '@/lib/db/load-balancers';
import { withoutFields, type FieldAddress } from '@/lib/diff/diff';
import { ENDPOINTS } from '@/lib/diff/endpoints';
import { overlapping } from '@/lib/diff/merge';
import { PathSet } from '@/lib/diff/path-set';
import { searchTextOf } from '@/lib/journey/search-terms';
import { groupBy } from '@/lib/model/group-by';
import { isObject, sameJson, type Json } from '@/lib/model/json';
import type { Link } from '@/lib/model/link';
import type { Attribution, CloseReason } from '@/lib/records/drift';
import { PLUMBLINE, type Actor } from '../audit';
import { runtime } from '../runtime';
import { absorb } from './absorb';
import { accountsOf, attributor, isWhollyBy } from './attribution';
import { isUnknownField, type Difference } from './differences';
import { ignoredFields } from './ignored-fields';
import {
  changeDrift,
  closeDrift,
  decidedBy,
  differenceOf,
  holdersOf,
  owns,
  recordDrift,
  shownAs,
  suspectsOf,
  type Finding,
} from './ledger';
import { rateForAllUsers } from './rate';
import { placeStandIns } from './stand-ins';
import { reachOf, survey, type Survey } from './survey';

export interface Occasion {
  /** Given where live has moved. Without them, every difference is an alert. */
  expectedWriters?: string[];
  /** Why drift ends, where that is because a baseline has moved, and who moved it. */
  closeAs?: CloseReason;
  by?: Actor;
  /** Nothing has written to the load balancer since it was loaded. */
  isJustLoaded?: boolean;
}

type Cause = { id: string; kind: ChangeKind };

/** How many load balancers are compared one by one in the transaction that stored their news. */
const COMPARED_AT_ONCE = 2;

/** How many are compared side by side in one transaction. On the embedded database, pages wait for it. */
const COMPARED_TOGETHER = 40;

const keyOf = ({ resource, path }: FieldAddress): string => `${resource} ${path}`;

/**
 * Opens, changes and closes the drift in a load balancer's footprint until it matches live against the baselines.
 * `change` is the one whose step has just been read back.
 */
export async function trackDrift(
  tx: ProjectTransaction,
  loadBalancer: LoadBalancerRow,
  change?: Cause,
  occasion: Occasion = {},
): Promise<void> {
  const surveyed = await survey(tx, loadBalancer);
  await settle(tx, await recordFindings(tx, loadBalancer, surveyed, change, occasion), change, occasion);
  // Others may use what the change wrote.
  if (change) await compareWaiting(tx);
}

/** A comparison whose new drift is recorded. */
interface Recorded {
  surveyed: Survey;
  /** The drift that was open before, and that part of it which is no longer found. */
  rows: DriftRow[];
  ending: DriftRow[];
  /** Those that are not ignored. */
  differences: Difference[];
  findings: Finding[];
}

async function recordFindings(
  tx: ProjectTransaction,
  loadBalancer: LoadBalancerRow,
  surveyed: Survey,
  change: Cause | undefined,
  occasion: Occasion,
): Promise<Recorded> {
  const rows = await moveFootprint(tx, loadBalancer, surveyed, occasion);
  const open = new Map(rows.map((row) => [keyOf(differenceOf(row)), row]));
  const differences = withoutFields(surveyed.differences, await ignoredFields(loadBalancer.id));
  const [attribute, at] = [attributor(tx.projectId), now()];

  const current = new Set(differences.map(keyOf));
  const ending = rows.filter((one) => !current.has(keyOf(differenceOf(one))));

  const findings: Finding[] = [];
  for (const difference of differences) {
    const { kind, before, after } = difference;
    const row = open.get(keyOf(difference));
    const continues = row ? undefined : ending.find((one) => toldOf(one, difference));
    if (continues) findings.push({ difference, suspects: suspectsOf(continues), at, continues });
    else if (row?.kind !== kind || !sameJson(row.values.after, after)) {
      const attribution = await attribute(difference);
      const quiet = await whyQuiet(tx, occasion, difference, attribution, row);
      findings.push({ difference, suspects: attribution.suspects, at, quiet });
    } else if (!sameJson(row.values.before, before)) await updateDrift(row.id, { values: { before, after } });
  }

  for (const finding of await rated(loadBalancer, findings, differences, surveyed)) {
    const { difference, suspects, quiet } = finding;
    const row = open.get(keyOf(difference));
    if (row && quiet) await closeDrift(tx, row, { reason: quiet, suspects });
    // Endpoints are put right in two calls, so after the first they have a value that nobody needs to hear of.
    if (row && !quiet) await changeDrift(tx, row, finding, Boolean(change) && difference.path === ENDPOINTS);
    else await recordDrift(tx, finding);
  }
  return { surveyed, rows, ending, differences, findings };
}

/** Takes in what needs no alert, which can concern other load balancers, and closes what has ended. */
async function settle(
  tx: ProjectTransaction,
  { surveyed, rows, ending, differences, findings }: Recorded,
  change: Cause | undefined,
  occasion: Occasion,
): Promise<void> {
  await followQuietOnes(tx, findings);

  const attribute = attributor(tx.projectId);
  for (const row of ending) {
    const reason =
      whyClosed(row, rows, surveyed, differences) ??
      occasion.closeAs ??
      (change ? closedBy(change) : 'restored-by-hand');
    const suspects = reason === 'restored-by-hand' ? (await attribute(differenceOf(row))).suspects : [];
    await closeDrift(tx, row, { reason, changeId: change?.id, ...decidedBy(occasion.by), suspects });
  }
}

async function rated(
  loadBalancer: LoadBalancerRow,
  findings: Finding[],
  all: Difference[],
  { sides }: Survey,
): Promise<Finding[]> {
  const differences = findings.filter(({ quiet }) => quiet !== 'noted').map(({ difference }) => difference);
  if (differences.length === 0) return findings;
  const ratings = await rateForAllUsers(loadBalancer, differences, sides, all);
  return findings.map((finding) => ({ ...finding, rating: ratings.get(finding.difference) }));
}

/** Whether a drift of a rule's list has said just this of some of the rule's hosts or paths. */
function toldOf({ link, path, values }: DriftRow, difference: Difference): boolean {
  const effectOf = (rule: Json | undefined): Json | undefined =>
    isObject(rule) ? { ...rule, hosts: [], paths: [] } : rule;
  return (
    link === difference.resource &&
    new PathSet([path]).has(difference.path) &&
    (['before', 'after'] as const).every((side) =>
      sameJson(effectOf(values[side]), effectOf(difference[side])),
    )
  );
}

/** Compares a few of the load balancers whose footprint has news. */
export async function compareWaiting(tx: ProjectTransaction): Promise<void> {
  for (const { id } of await findUncompared(tx.projectId, COMPARED_AT_ONCE)) await compare(tx, id);
}

/** The same for as many as one transaction has room for. */
export async function compareMostWaiting(tx: ProjectTransaction): Promise<void> {
  for (const id of (await compareIndependent(tx)).slice(0, COMPARED_AT_ONCE)) await compare(tx, id);
}

export async function compareAllWaiting(projectId: string): Promise<void> {
  const { stopping } = runtime();
  while (!stopping.aborted && (await hasUncompared(projectId)))
    for (const id of await inPiece(projectId, compareIndependent))
      if (!stopping.aborted)
        await inPiece(projectId, async (tx) => {
          if ((await findLoadBalancerHead(id))?.uncomparedSince) await compare(tx, id);
        });
}

/**
 * Compares many at once, with shared statements. That is only for those whose comparisons cannot affect each other:
 * the footprint stays as it is, and all drift is in what the load balancer itself owns. Returns the other ones' ids.
 */
async function compareIndependent(tx: ProjectTransaction): Promise<string[]> {
  const waiting = (await findUncompared(tx.projectId, COMPARED_TOGETHER)).map(({ id }) => id);
  if (waiting.length <= COMPARED_AT_ONCE) return waiting;
  const occasion = { expectedWriters: await findWritersExpectedIn(tx.projectId), isJustLoaded: true };
  const results = await sideBySide(waiting, async (id) => {
    const loadBalancer = await loadLoadBalancer(id);
    const { links, footprint, attached, foreign } = loadBalancer;
    if (links.length === 0 || attached.length + foreign.length > 0) return undefined;
    const reach = await reachOf(loadBalancer);
    if (!sameJson(reach.footprint.toSorted(), footprint.toSorted())) return undefined;
    const surveyed = await survey(tx, loadBalancer, reach);
    const drifted = [
      ...surveyed.differences.map(({ resource }) => resource),
      ...surveyed.open.map(({ link }) => link),
    ];
    if (surveyed.foreign.length > 0 || !drifted.every((link) => links.includes(link))) return undefined;
    return recordFindings(tx, loadBalancer, surveyed, undefined, occasion);
  });
  // To take in a quiet finding can concern other load balancers. To close drift concerns only its owner.
  const byKind = groupBy(
    results.flatMap((recorded) => recorded ?? []),
    ({ findings }) => findings.some(({ quiet }) => quiet),
  );
  await sideBySide(byKind.get(false) ?? [], (recorded) => settle(tx, recorded, undefined, occasion));
  for (const recorded of byKind.get(true) ?? []) await settle(tx, recorded, undefined, occasion);
  return waiting.filter((_, place) => !results[place]);
}

/** Tracks drift because live has moved. */
export async function compare(tx: ProjectTransaction, id: string): Promise<void> {
  const expectedWriters = await findWritersExpectedIn(tx.projectId);
  await trackDrift(tx, await loadLoadBalancer(id), undefined, { expectedWriters });
}

/** Takes in the open drift that only expected writers made, as if they had been expected then. Returns its ids. */
export async function followExpectedWriters(
  tx: ProjectTransaction,
  holder: Holder,
  by: Actor,
): Promise<string[]> {
  const { id } = holder;
  // A scan may have stored values that no drift shows yet.
  await compare(tx, id);
  const writers = await findWritersExpectedIn(tx.projectId);
  const attribute = attributor(tx.projectId);
  const findings: (Finding & { row: DriftRow })[] = [];
  for (const row of await findDrifts({
    projectIds: [tx.projectId],
    loadBalancerId: shownAs(holder),
    open: true,
  })) {
    const difference = differenceOf(row);
    const attribution = await attribute(difference);
    if (isWhollyBy(writers, attribution) && (await isOnlyWatched(tx, row.link)))
      findings.push({ row, difference, suspects: attribution.suspects, at: now(), quiet: 'expected' });
  }
  for (const { row, suspects } of findings)
    await closeDrift(tx, row, { reason: 'expected', suspects, ...decidedBy(by) });
  await followQuietOnes(tx, findings);
  if (findings.length > 0) await compare(tx, id);
  return findings.map(({ row }) => row.id);
}

/** Stores a footprint and shows its open drift on it. Returns that drift, and any that no footprint holds any more. */
async function moveFootprint(
  { projectId }: ProjectTransaction,
  loadBalancer: LoadBalancerRow,
  { footprint, resources, attached, foreign, isPartlyUnread, open }: Survey,
  { isJustLoaded }: Occasion,
): Promise<DriftRow[]> {
  const { id, name, links, applied } = loadBalancer;
  const isCovered = (await placeStandIns(loadBalancer, foreign)) && !isPartlyUnread;
  const outsideSince = isCovered ? null : (loadBalancer.outsideSince ?? new Date());
  const listed = { facts: outlineOf(applied), searchText: searchTextOf([...resources, ...applied]) };
  await storeCompared(
    id,
    { footprint, attached, foreign, outsideSince, ...listed },
    isJustLoaded ? loadBalancer : undefined,
  );
  const kept = new Set(footprint);
  const dropped = loadBalancer.footprint.filter((link) => !kept.has(link));
  const rules = links.length === 0 ? await findActiveIgnoreRules(id) : [];
  const held = await findHeld(projectId, [...dropped, ...rules.map(({ link }) => link)]);
  await deleteBaselines(
    projectId,
    dropped.filter((link) => !held.includes(link)),
  );
  if (rules.length > 0)
    await endIgnoreRules(rules.filter(({ link }) => !held.includes(link)).map((rule) => rule.id));

  for (const { id: driftId, link, showings, searchText } of open) {
    if (!footprint.includes(link) && !held.includes(link)) continue;
    const [was, is] = [showings.at(0), { owns: owns({ links, attached }, link), ended: held.includes(link) }];
    if (was?.owns !== is.owns || was.ended !== is.ended)
      await storeShowing({ driftId, loadBalancerId: shownAs(loadBalancer), ...is });
    if (!was) await updateDrift(driftId, { searchText: `${searchText} ${name.toLowerCase()}` });
    // Those that still use it must find out what it means to have lost its owner.
    if (was?.owns && is.ended) await markUncompared(projectId, [link]);
  }
  return open.filter(({ link }) => !held.includes(link));
}

async function whyQuiet(
  tx: ProjectTransaction,
  { expectedWriters }: Occasion,
  difference: Difference,
  attribution: Attribution,
  open: DriftRow | undefined,
): Promise<Finding['quiet']> {
  if (!expectedWriters) return undefined;
  if (isWhollyBy(expectedWriters, attribution) && (await isOnlyWatched(tx, difference.resource)))
    return 'expected';
  const appeared = !open && difference.kind === 'changed' && difference.before === undefined;
  const untouched = attribution.exhaustive && attribution.suspects.length === 0;
  return appeared && untouched && isUnknownField(difference) ? 'noted' : undefined;
}

/** Its owner's mode decides. Where it has none, all its users must be watched. */
async function isOnlyWatched(tx: ProjectTransaction, link: Link): Promise<boolean> {
  const holders = await holdersOf(tx, link);
  return (owns(holders[0], link) ? [holders[0]] : holders).every(({ mode }) => mode === 'watched');
}

async function followQuietOnes(tx: ProjectTransaction, findings: Finding[]): Promise<void> {
  const quiet = findings.filter((finding) => finding.quiet);
  if (quiet.length === 0) return;
  const writers = accountsOf(quiet.flatMap(({ suspects }) => suspects));
  const differences = quiet.map(({ difference }) => difference);
  await absorb(tx, differences, { cause: 'followed', authorName: writers.join(', ') || PLUMBLINE.name });
}

function whyClosed(
  row: DriftRow,
  open: DriftRow[],
  { compared, differences: all }: Survey,
  unignored: Difference[],
): CloseReason | undefined {
  // The first release stored a host added to a rule as two drifts: the old list gone, and the new one come.
  const own = overlapping(open.map(differenceOf), [differenceOf(row)]);
  if (overlapping(own, unignored).length > 0) return 'superseded';
  if (all.some((difference) => keyOf(difference) === keyOf(differenceOf(row)))) return 'ignored';
  return row.kind === 'attached' || compared.has(row.link) ? undefined : 'released';
}

const closedBy = ({ kind }: { kind: ChangeKind }): CloseReason =>
  kind === 'revert' ? 'reverted' : 'overwritten';
