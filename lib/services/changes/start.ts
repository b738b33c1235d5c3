import { ACTIONS, RUNNING } from '@/lib/change/life';
import { findChange, type ChangeRow } from '@/lib/db/changes';
import type { ProjectRow } from '@/lib/db/projects';
import { resetFailedSteps } from '@/lib/db/step-runs';
import type { User } from '@/lib/records/accounts';
import { urls } from '@/lib/urls';
import { demand, may, reach } from '../access';
import { readReason, recordOnCall } from '../on-call/record';
import { whyNoEmergency } from '../on-call/right';
import { isRefusal } from '../refusal';
import { jobs } from '../runtime';
import { actOnChange, demandAcknowledged, demandConfirmation, demandVersion, reachChangeFor } from './act';
import { recountReviews } from './lapse';
import { checkAgain } from './live';
import { transition } from './transition';

export type Consent = {
  /** The load balancer's name, typed. A plan that stops traffic needs it. */
  confirmation?: string;
  /** The version that was read. A change that has several needs it. */
  version?: number;
  /** The ids of the risks that no approval has accepted. */
  acknowledge?: string[];
};

interface Start {
  action: 'apply' | 'emergency' | 'resume';
  consent: Consent;
  /** Whoever first started it has named its version and typed the confirmation. */
  wasConfirmed?: boolean;
  /** It runs under the project's lock, may refuse, and gives a note for the history. */
  claim?: (change: ChangeRow) => Promise<string>;
  /** Whether the user may ask for it without the action's role. */
  hasRight?: (change: ChangeRow, project: ProjectRow) => Promise<boolean>;
}

/** `claim` is for an apply at a set time. */
export async function applyChange(
  user: User,
  id: string,
  consent: Consent = {},
  claim?: Start['claim'],
): Promise<void> {
  // An approval can arrive just as its reviewer is being disabled.
  await recountReviews((await reach(user, 'change', findChange, id))[0]);
  return queue(user, id, { action: 'apply', consent, claim });
}

/** Without the approvals that the project asks for. Every other guard stays, and it is reviewed afterwards. */
export const applyInEmergency = (user: User, id: string, why: string, consent: Consent = {}): Promise<void> =>
  queue(user, id, {
    action: 'emergency',
    consent,
    hasRight: async (change, project) => !(await whyNoEmergency(user, change, project)),
    async claim({ projectId, title }) {
      const reason = readReason(why);
      await recordOnCall(user, {
        projectIds: [projectId],
        subjectId: id,
        page: urls.change(id),
        title,
        reason,
      });
      return reason;
    },
  });

/** Carries on from the step that failed. */
export const resumeChange = (
  user: User,
  id: string,
  consent: Omit<Consent, 'confirmation'> = {},
): Promise<void> => queue(user, id, { action: 'resume', consent, wasConfirmed: true });

async function queue(
  user: User,
  id: string,
  { action, consent, wasConfirmed, claim, hasRight }: Start,
): Promise<void> {
  const demandSeen = (change: ChangeRow): void =>
    demandVersion(change, consent.version ?? (wasConfirmed ? change.version : undefined));
  try {
    await checkAgain(...(await reachChangeFor(user, id, action)));
    await actOnChange(user, id, action, async (change, project) => {
      demandSeen(change);
      const reason = await claim?.(change);
      if (!wasConfirmed)
        demandConfirmation(change.proposal.plan, change.loadBalancerName, consent.confirmation);
      const acknowledged = await demandAcknowledged(user, action, [change, project], consent.acknowledge);
      await resetFailedSteps(id);
      await transition(user, change, action, {
        reason,
        acknowledged,
        outcome: { revision: change.outcome.revision },
        finishedAt: null,
      });
    });
  } catch (error) {
    if (!isRefusal(error)) throw error;
    const [change, project] = await reach(user, 'change', findChange, id);
    if (change.status !== 'applied' && !RUNNING.includes(change.status)) throw error;
    // The second click of a double click is not an error: the apply has started.
    if (!(await hasRight?.(change, project))) demand(may(user, project, ACTIONS[action].role));
    return demandSeen(change);
  }
  await jobs().queue('apply', id);
}
