import { randomUUID } from 'node:crypto';

const IN_ONE_MS = 0x1000;

let [lastMs, count] = [0, 0];

/**
 * What `@default(uuid(7))` gives a row that Prisma inserts: the time, a counter and random bits.
 * Each sorts after the one before, which orders rows that have the same time.
 */
export function newId(): string {
  const now = Date.now();
  if (now > lastMs) [lastMs, count] = [now, 0];
  else if (++count === IN_ONE_MS) [lastMs, count] = [lastMs + 1, 0];
  const time = lastMs.toString(16).padStart(12, '0');
  return `${time.slice(0, 8)}-${time.slice(8)}-7${count.toString(16).padStart(3, '0')}${randomUUID().slice(18)}`;
}
