'use client';

import { useSyncExternalStore, type ReactNode } from 'react';
import { inUtc, MINUTE_MS } from '@/lib/model/time';

const TICK_MS = 10_000;

function subscribe(onTick: () => void): () => void {
  const timer = setInterval(onTick, TICK_MS);
  return () => clearInterval(timer);
}

const currentTick = (): number => Math.ceil(Date.now() / TICK_MS) * TICK_MS;

function inWords(date: Date, now: number): string {
  const minutes = Math.floor((now - date.getTime()) / MINUTE_MS);
  if (minutes === 0 || minutes === -1) return 'just now';
  if (minutes > 0 && minutes < 60) return `${minutes} min ago`;
  return date.toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
}

/** A moment in the reader's zone, with UTC on hover. The server can't know the zone, so it renders UTC. */
export function Time({ at }: { at: string | Date }): ReactNode {
  const now = useSyncExternalStore(subscribe, currentTick, () => undefined);
  const date = new Date(at);
  const utc = inUtc(date);
  return (
    <time dateTime={date.toISOString()} title={utc} className="whitespace-nowrap">
      {now === undefined ? utc : inWords(date, now)}
    </time>
  );
}
