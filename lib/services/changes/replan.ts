import { NOT_OURS } from '@/lib/change/gates';
import type { Asked, Override, Proposal } from '@/lib/change/stored';
import type { NewPart } from '@/lib/db/batches';
import { findChange, type ChangeRow } from '@/lib/db/changes';
import { replaceFollowUps } from '@/lib/db/follow-ups';
import type { ProjectRow } from '@/lib/db/projects';
import { findLive } from '@/lib/db/snapshots';
import { sameJson } from '@/lib/model/json';
import type { Link } from '@/lib/model/link';
import { withAddressReserved } from '@/lib/plan/reserve';
import type { User } from '@/lib/records/accounts';
import { reach } from '../access';
import { foreseeFollowUps } from '../batches/propose';
import { placeRuleJob } from '../policies';
import { isRefusal, Refusal } from '../refusal';
import { refusingFor } from '../visibility';
import { actOnChange, demandVersion, reachChangeFor, readOverrides } from './act';
import { revertedBy, stillOpen } from './pending-reverts';
import { recordVersion } from './record';
import { workOutReviewedUndo } from './reverse';
import { workOut } from './work-out';

/** The same aim, planned against what is live now. It becomes the next version at the same link, with no earlier override. */
export async function replanChange(user: User, id: string, overrides?: Override[]): Promise<{ id: string }> {
  const [change, project] = await reachChangeFor(user, id, 'replan');
  const asked = askedOf(change.proposal);
  if (!asked.job)
    return record(user, change, 'replan', await planAgain(user, change, project, asked, overrides));
  // The aim of a Cloud Armor job is its effect, and not the priorities that gave it that effect before.
  const { intent, later } = await placeRuleJob(user, change.loadBalancerId!, asked.job, {
    id,
    base: asked.base,
  });
  const proposal = await planAgain(user, change, project, intent, overrides);
  return record(user, change, 'replan', proposal, await foreseeFollowUps(user, intent, proposal.plan, later));
}

/** The next version, which first reserves the ephemeral IP of a rule that it replaces. */
export async function reserveAddress(user: User, id: string, rule: Link): Promise<{ id: string }> {
  const [change, project] = await reachChangeFor(user, id, 'reserve');
  if (!change.proposal.plan.risks.some(({ resource, reservable }) => reservable && resource === rule))
    throw new Refusal(
      'invalid',
      'This change does not release an ephemeral address of that forwarding rule.',
    );
  const asked = askedOf(change.proposal);
  const document = withAddressReserved(asked.document, rule, await findLive([project.id]));
  return record(user, change, 'reserve', await planAgain(user, change, project, { ...asked, document }));
}

const askedOf = ({ asked, before, plan }: Proposal): Asked => ({
  ...(asked ?? { document: plan.revision }),
  base: asked?.base ?? before,
});

async function planAgain(
  user: User,
  change: ChangeRow,
  project: ProjectRow,
  asked: Asked,
  overrides?: Override[],
): Promise<Proposal> {
  const { kind, loadBalancerId, loadBalancerName: name, proposal } = change;
  if (kind === 'undo' || kind === 'rollback') {
    const [original] = await reach(user, 'change', findChange, change.followsId ?? '');
    return workOutReviewedUndo(original, project).catch(refusingFor(user, project));
  }
  if (kind === 'terraform') throw new Refusal('conflict', NOT_OURS);
  // A deletion takes what has been added since too.
  const base = kind === 'delete' ? undefined : asked.base;
  const drift = loadBalancerId ? await stillOpen({ projectId: project.id, loadBalancerId }, asked) : {};
  if (kind === 'revert' && revertedBy(drift).length === 0)
    throw new Refusal(
      'conflict',
      'None of this drift is open any more, so there is nothing to revert. Withdraw the change.',
    );
  const intent = { ...asked, ...drift, base, kind, project, loadBalancerId, name };
  return workOut(user, intent, readOverrides(user, project, overrides)).catch((error: unknown) => {
    const wasOverridden = (rule: string): boolean => proposal.overrides.some((one) => one.rule === rule);
    if (!isRefusal(error) || !error.problems?.some(({ rule }) => wasOverridden(rule))) throw error;
    const message = `An override applies to one plan only. Fix the error, or have an administrator override it again. ${error.message}`;
    throw new Refusal(error.kind, message, error.problems);
  });
}

function record(
  user: User,
  read: ChangeRow,
  action: 'replan' | 'reserve',
  proposal: Proposal,
  followUps?: NewPart[],
): Promise<{ id: string }> {
  return actOnChange(user, read.id, action, async (change, _project, tx) => {
    demandVersion(change, read.version);
    const { kind, loadBalancerName, title, description, status } = change;
    // A new version would void the approvals for nothing.
    const isSame =
      proposal.plan.checksum === change.proposal.plan.checksum &&
      sameJson(revertedBy(proposal.asked), revertedBy(change.proposal.asked));
    // The findings are worked out anew, for a team rule that is newer than the plan or that could not be judged.
    const hasNews = proposal.introduced && !sameJson(proposal.introduced, change.proposal.introduced);
    if (status !== 'stale' && isSame && !hasNews)
      throw new Refusal(
        'conflict',
        'Nothing that this plan depends on has changed, so it needs no new plan.',
      );
    if (followUps && !(await replaceFollowUps(change.id, followUps)))
      throw new Refusal(
        'conflict',
        'The end of this block cannot move to a new plan. Withdraw this change, and block the addresses again.',
      );
    const content = {
      kind,
      loadBalancerName,
      title,
      description,
      proposal: { ...proposal, autoUndo: change.proposal.autoUndo },
    };
    return recordVersion(tx, user, change, content, action);
  });
}
