import { pingDatabase } from '@/lib/db/client';
import { runningConsole, runningJobs } from './runtime';

export async function checkHealth(): Promise<{ ok: boolean; message?: string }> {
  if (runningConsole.peek()?.stopping.aborted) return { ok: false, message: 'Plumbline is stopping.' };
  if (!runningJobs.peek()) return { ok: false, message: 'Plumbline is starting.' };
  return pingDatabase().then(
    () => ({ ok: true }),
    () => ({ ok: false, message: 'The database does not answer.' }),
  );
}
