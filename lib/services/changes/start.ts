import { findChange, updateChange } from '@/lib/db/changes';
import { resetFailedSteps } from '@/lib/db/step-runs';
import { reach } from '../access';
import { isRefusal } from '../refusal';
import { jobs } from '../runtime';
import type { User } from '../views/accounts';
import type { ChangeStatus } from '../views/changes';
import { actOnChange } from './act';

const UNDER_WAY: ChangeStatus[] = ['queued', 'applying', 'applied'];

export const applyChange = (user: User, id: string): Promise<void> => queue(user, id, 'apply');

/** Carries on from the step that failed. */
export const resumeChange = (user: User, id: string): Promise<void> => queue(user, id, 'resume');

async function queue(user: User, id: string, action: 'apply' | 'resume'): Promise<void> {
  try {
    await actOnChange(user, id, action, async ({ outcome }) => {
      await resetFailedSteps(id);
      await updateChange(id, {
        status: 'queued',
        appliedByName: user.name,
        outcome: { revision: outcome.revision },
        finishedAt: null,
      });
    });
  } catch (error) {
    // The second click of a double click has got what it asked for.
    if (isRefusal(error) && UNDER_WAY.includes((await reach(user, 'change', findChange, id))[0].status))
      return;
    throw error;
  }
  await jobs().queue('apply', id);
}
