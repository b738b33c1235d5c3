'use client';

import { useSyncExternalStore, type ReactNode } from 'react';
import { inUtc, MINUTE_MS } from '@/lib/model/time';

const TICK_MS = 10_000;

function subscribe(onTick: () => void): () => void {
  const timer = setInterval(onTick, TICK_MS);
  return () => clearInterval(timer);
}

const currentTick = (): number => Math.ceil(Date.now() / TICK_MS) * TICK_MS;

function lately(date: Date, now: number): string | undefined {
  const minutes = Math.floor((now - date.getTime()) / MINUTE_MS);
  if (minutes === 0 || minutes === -1) return 'just now';
  return minutes > 0 && minutes < 60 ? `${minutes} min ago` : undefined;
}

/**
 * A moment in the reader's zone, with UTC on hover. The server can't know the zone, so it renders UTC. It does render
 * "2 min ago", or a table's rows would move under the pointer when the scripts have loaded.
 */
export function Time({ at }: { at: string | Date }): ReactNode {
  const now = useSyncExternalStore(subscribe, currentTick, () => undefined);
  const date = new Date(at);
  const utc = inUtc(date);
  const exactly = (): string =>
    now === undefined ? utc : date.toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
  return (
    <time dateTime={date.toISOString()} title={utc} className="whitespace-nowrap" suppressHydrationWarning>
      {lately(date, now ?? currentTick()) ?? exactly()}
    </time>
  );
}
