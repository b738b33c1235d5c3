import { canHappen, IN_REVIEW, OPEN } from '@/lib/change/life';
import { readStored } from '@/lib/change/stored';
import {
  factsOf,
  factsOfPreview,
  judgeRule,
  type Member,
  type PlanFacts,
  type RuleVerdict,
} from '@/lib/change/team-rules';
import { findFollowUp, findPartContents, type BatchRow } from '@/lib/db/batches';
import { findChange, type ChangeHead } from '@/lib/db/changes';
import { findProject, type ProjectRow } from '@/lib/db/projects';
import { findRules, type RuleRow } from '@/lib/db/team-rules';
import type { User } from '@/lib/records/accounts';
import { idsOf, isReal, may, mayReach } from '../access';
import { couldApprove } from '../changes/other-projects';
import { holdsIn } from '../scope';

type Place = Pick<ProjectRow, 'id' | 'connection'>;

type Approval = { userId: string; verdict: string; stands: boolean };

export const rulesOf = (projects: Place[]): Promise<RuleRow[]> =>
  findRules(idsOf(projects), projects.some(isReal));

const approvedBy = (reviews: Approval[]): string[] =>
  reviews.filter(({ stands, verdict }) => stands && verdict === 'approved').map(({ userId }) => userId);

async function approversByGroup(
  rules: RuleRow[],
  authorId: string,
  mayApprove: (user: User) => boolean | Promise<boolean>,
): Promise<(groupId: string) => Member[]> {
  const groups = new Map<string, Member[]>();
  for (const rule of rules) {
    if (rule.kind !== 'approval' || groups.has(rule.group.id)) continue;
    const approvers = [];
    for (const user of rule.members)
      if (user.id !== authorId && (await mayApprove(user)))
        approvers.push({ id: user.id, name: user.name, email: user.email });
    groups.set(rule.group.id, approvers);
  }
  return (groupId) => groups.get(groupId) ?? [];
}

async function factsOfParts({ id, parts }: BatchRow): Promise<(PlanFacts & { projectId: string })[]> {
  const contents = await findPartContents(id);
  return parts
    .filter(({ skipped }) => !skipped)
    .map(({ index, projectId }) => ({ ...factsOfPreview(contents[index].preview), projectId }));
}

/** A change as it is stored now, under the rules, groups and roles of now. With no rules this is one query. */
export async function judgeChange(id: string, place: Place): Promise<RuleVerdict[]> {
  const rules = await rulesOf([place]);
  if (rules.length === 0) return [];
  const [change, project] = [await findChange(id), await findProject(place.id)];
  // Terraform applies its own plans, so nothing here could hold one back.
  if (!change || !project || change.kind === 'terraform') return [];
  // Its approval also covers what follows it.
  const later = await findFollowUp(id);
  const judged = {
    plans: [
      factsOf({ ...change.proposal, live: change.live ?? undefined }),
      ...(later && OPEN.includes(later.status) ? await factsOfParts(later) : []),
    ],
    ticket: change.ticket,
    approvedBy: approvedBy(change.reviews),
    approversIn: await approversByGroup(rules, change.authorId, (user) =>
      couldApprove(user, change, project),
    ),
  };
  return rules.map((rule) => judgeRule(rule, judged));
}

/** What a reader is shown: the verdicts of now while it can still start, and afterwards those of its last start. */
export async function verdictsOn(change: ChangeHead, place: Place): Promise<RuleVerdict[]> {
  const { id, status, passesRules, rulesAtStart } = change;
  if (IN_REVIEW.includes(status) || (canHappen('resume', status) && !passesRules))
    return judgeChange(id, place);
  return rulesAtStart ? readStored('rules', rulesAtStart).verdicts : [];
}

/** `projectIds` are those of the batch in which the rule holds. */
export type BatchVerdict = RuleVerdict & { projectIds: string[] };

/** What a batch's previews show. Each part is judged again as a change when its turn comes. */
export async function judgeBatch(
  batch: BatchRow,
  projects: ProjectRow[],
  reviews: Approval[],
): Promise<BatchVerdict[]> {
  const rules = await rulesOf(projects);
  if (rules.length === 0) return [];
  const parts = await factsOfParts(batch);
  const approversIn = await approversByGroup(rules, batch.authorId, (user) =>
    projects.every((project) => may(user, project, 'approver').allowed),
  );
  return rules.map((rule) => {
    const projectIds = idsOf(projects.filter((project) => holdsIn(rule, project)));
    const plans = parts.filter(({ projectId }) => projectIds.includes(projectId));
    const judged = { plans, ticket: batch.ticket, approvedBy: approvedBy(reviews), approversIn };
    return { ...judgeRule(rule, judged), projectIds };
  });
}

/** A verdict tells of the parts in all projects where its rule holds, so its reader needs a role in each. */
export const rulesShownTo = (
  user: User,
  { rules, projects }: { rules: BatchVerdict[]; projects: ProjectRow[] },
): RuleVerdict[] =>
  rules.flatMap(({ projectIds, ...verdict }) =>
    projects.every((project) => !projectIds.includes(project.id) || mayReach(user, project)) ? verdict : [],
  );
