import { setTimeout as sleep } from 'node:timers/promises';
import { processWide } from '@/lib/process-wide';

const LONGEST_WAIT_MS = 1_000;

const pages = processWide<number>('count of pages being made');

export const countPages = (change: 1 | -1): void => pages.set((pages.peek() ?? 0) + change);

/** Pages and scans share one thread. A scan waits here, for a while, so that a page does not queue behind it. */
export async function letPagesGoFirst(): Promise<void> {
  const deadline = Date.now() + LONGEST_WAIT_MS;
  // The embedded database never yields to the network, so the first pause also lets new requests in.
  do await sleep(2);
  while (pages.peek() && Date.now() < deadline);
}
