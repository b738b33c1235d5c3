import { setTimeout as sleep } from 'node:timers/promises';
import { pingDatabase } from '@/lib/db/client';
import { outageOf, OUTAGES } from '@/lib/db/outage';
import { Refusal } from './refusal';
import { runningConsole, runningJobs } from './runtime';

const PATIENCE_MS = 5_000;

export async function checkHealth(): Promise<{ ok: boolean; message?: string }> {
  const running = runningConsole.peek();
  if (running?.draining || running?.stopping.aborted) return { ok: false, message: 'Plumbline is stopping.' };
  if (!runningJobs.peek()) return { ok: false, message: 'Plumbline is starting.' };
  const state = await Promise.race([
    pingDatabase().catch(() => undefined),
    // The embedded database can be busy, but never unreachable.
    ...(running?.settings.databaseUrl ? [sleep(PATIENCE_MS, undefined, { ref: false })] : []),
  ]);
  return state?.takesWrites ? { ok: true } : { ok: false, message: OUTAGES[state ? 'full' : 'away'] };
}

/** An outage of the database as a refusal that people can read. Any other error comes back as it is. */
export function explainOutage(error: unknown): unknown {
  const outage = outageOf(error);
  if (!outage) return error;
  const advice = outage === 'full' ? 'Free some disk space, then try again.' : 'Try again in a minute.';
  return new Refusal('unavailable', `${OUTAGES[outage]} Nothing stored is lost. ${advice}`);
}
