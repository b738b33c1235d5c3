import type { StepError } from '@/lib/change/stored';
import { outageOf, OUTAGES } from '@/lib/db/outage';
import { isComputeError } from '@/lib/gcp/errors';
import { log } from '@/lib/log';
import { isRefusal } from './refusal';

/** Words for an error that a job met. An unexpected one goes to the log, not to the page. */
export function describeFailure(error: unknown): StepError {
  if (isComputeError(error)) return { message: error.message, field: error.field };
  if (isRefusal(error)) return { message: error.message };
  const outage = outageOf(error);
  if (outage) return { message: OUTAGES[outage] };
  if (error instanceof Error && error.name === 'AbortError') return { message: 'Plumbline was stopping.' };
  log.error(error, 'A job met an unexpected error.');
  return { message: 'Plumbline met an unexpected error. Its log has the details.' };
}

/** The same, with the first of a refusal's problems. */
export function failureInFull(error: unknown): string {
  const { message } = describeFailure(error);
  const problem = isRefusal(error) ? error.problems?.[0]?.message : undefined;
  return problem && !message.includes(problem) ? `${message} ${problem}` : message;
}
