import { addToOpenEmergency, insertEmergency } from '@/lib/db/emergencies';
import type { User } from '@/lib/records/accounts';
import { readInput, text } from '../input';
import { announce } from '../notifications/announce';

const reasonSchema = text('The reason', 2_000).min(1, 'Give the reason why this cannot wait for approval.');

export const readReason = (given: string | undefined): string => readInput(reasonSchema, given ?? '');

type Deed = {
  projectIds: string[];
  /** The change, batch or rollout, and the path of its page. */
  subjectId: string;
  page: string;
  title: string;
  reason: string;
  /** What a notification names. Leave it out where the `emergency` event of a change has notified already. */
  about?: { change: { id: string; title: string; isBatch?: true }; loadBalancerName: string };
};

/** Asks for a review afterwards of what was done without approval. Call it in the transaction that does it. */
export async function recordOnCall(user: User, { projectIds, about, ...deed }: Deed): Promise<void> {
  const [id, reason] = [crypto.randomUUID(), readReason(deed.reason)];
  const emergency = { ...deed, id, reason, userId: user.id, userName: user.name };
  // A change that went stale and is tried again is one emergency.
  if (!(await addToOpenEmergency(emergency))) await insertEmergency(projectIds, emergency);
  if (!about) return;
  for (const projectId of projectIds)
    await announce(projectId, id, { type: 'emergency', ...about, appliedBy: user.name, reason });
}
