import { setTimeout as sleep } from 'node:timers/promises';
import { processWide } from '@/lib/process-wide';

const LONGEST_WAIT_MS = 2_000;
/** People are still there for this long after a page. */
const BROWSING_MS = 1_000;
/** Longer than one stage of a project's scan keeps the thread. */
const SPACING_MS = 200;

type Turns = { pages: number; lastPageAt: number; lastScanAt: number };

const shared = processWide<Turns>('turns of pages and scans');

function turns(): Turns {
  if (!shared.peek()) shared.set({ pages: 0, lastPageAt: 0, lastScanAt: 0 });
  return shared.get();
}

export function countPages(change: 1 | -1): void {
  turns().pages += change;
  turns().lastPageAt = Date.now();
}

/** While people browse, scans go on one by one, or the next page would queue behind all that had been waiting. */
function isScansTurn(): boolean {
  const { pages, lastPageAt, lastScanAt } = turns();
  return pages === 0 && (Date.now() - lastPageAt > BROWSING_MS || Date.now() - lastScanAt >= SPACING_MS);
}

/** Pages and scans share one thread. A scan waits here, for a while, so that a page does not queue behind it. */
export async function letPagesGoFirst(): Promise<void> {
  const deadline = Date.now() + LONGEST_WAIT_MS;
  // The embedded database never yields to the network, so the first pause also lets new requests in.
  do await sleep(2);
  while (!isScansTurn() && Date.now() < deadline);
  turns().lastScanAt = Date.now();
}
