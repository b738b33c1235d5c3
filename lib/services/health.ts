import { setTimeout as sleep } from 'node:timers/promises';
import { pingDatabase } from '@/lib/db/client';
import { isDatabaseAway } from '@/lib/db/outage';
import { Refusal } from './refusal';
import { runningConsole, runningJobs } from './runtime';

const PATIENCE_MS = 5_000;
const AWAY = 'The database does not answer.';

export async function checkHealth(): Promise<{ ok: boolean; message?: string }> {
  const running = runningConsole.peek();
  if (running?.draining || running?.stopping.aborted) return { ok: false, message: 'Plumbline is stopping.' };
  if (!runningJobs.peek()) return { ok: false, message: 'Plumbline is starting.' };
  const answers = await Promise.race([
    pingDatabase().then(
      () => true,
      () => false,
    ),
    // The embedded database is never away, only busy.
    ...(running?.settings.databaseUrl ? [sleep(PATIENCE_MS, false, { ref: false })] : []),
  ]);
  return answers ? { ok: true } : { ok: false, message: AWAY };
}

/** An outage of the database as a refusal that people can read. Any other error comes back as it is. */
export const explainOutage = (error: unknown): unknown =>
  isDatabaseAway(error)
    ? new Refusal('unavailable', `${AWAY} Nothing stored is lost. Try again in a minute.`)
    : error;
