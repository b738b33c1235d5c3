import { unstable_rethrow } from 'next/navigation';
import { ZodError } from 'zod';
import type { ActionResult } from '@/components/ui/use-action';
import { explainOutage } from '@/lib/services/health';
import { isRefusal } from '@/lib/services/refusal';

/** Runs a server action's body. Next hides a thrown message in production, so a refusal returns as data. */
export async function respond<Value>(work: () => Promise<Value>): Promise<ActionResult<Value>> {
  try {
    return { ok: true, value: await work() };
  } catch (thrown) {
    unstable_rethrow(thrown);
    const error = explainOutage(thrown);
    if (isRefusal(error)) return { ok: false, message: error.message, problems: error.problems };
    if (error instanceof ZodError)
      return { ok: false, message: error.issues.map(({ message }) => message).join(' ') };
    throw error;
  }
}
