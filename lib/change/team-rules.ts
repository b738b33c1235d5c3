import { listed } from '@/lib/catalog/values';
import { CHECKS, GAPS_LISTED_UNDER, type CheckName } from '@/lib/findings/checks';
import type { Introduced } from '@/lib/findings/introduced';
import { some } from '@/lib/journey/finding';
import type { Link } from '@/lib/model/link';
import { wordsOf } from '@/lib/model/words';
import type { Risk } from '@/lib/plan/types';
import type { Preview } from './covered';
import type { ChangeStatus } from './life';
import { MARK_TITLES, RISK_MARKS, riskMarksOf } from './risk-marks';
import type { Proposal } from './stored';

export const RULE_KINDS = ['approval', 'ticket', 'findings'] as const;

export const RULE_RISKS = RISK_MARKS.filter((mark) => mark !== 'unchecked');

/** What only a check of what is live can rule out. */
const LIVE_RISKS: Risk['kind'][] = ['traffic-stops', 'capacity-drops', 'health-at-risk', 'certificate-gap'];

export type Member = { id: string; name: string; email: string };

export type TeamRule = { id: string } & (
  | { kind: 'approval'; risks: Risk['kind'][]; group: { id: string; name: string } }
  | { kind: 'ticket'; prefix: string }
  | { kind: 'findings'; checks: CheckName[] }
);

/** What the rules ask about one plan. `hidden` are the risks that it may have in what was not checked. */
export type PlanFacts = { risks: Risk['kind'][]; hidden: Risk['kind'][]; introduced?: Introduced };

/** A change, or the parts of a batch in one project. */
export type Judged = {
  plans: PlanFacts[];
  ticket: string | null;
  /** The ids of those whose approval stands. */
  approvedBy: string[];
  /** The members of a group who may approve it now. Its author is never one. */
  approversIn(groupId: string): Member[];
};

export type RuleVerdict = {
  ruleId: string;
  kind: TeamRule['kind'];
  /** The rule in words, as it was when it was judged. */
  rule: string;
  state: 'met' | 'unmet' | 'not-needed';
  detail: string;
  /** Of an unmet approval rule: who can meet it. */
  approvers: Member[];
  /** Of an unmet findings rule: what it introduces, or what could not be checked. */
  findings: { resource: Link; message: string }[];
  /** It is unmet because the findings are not known. A new plan may tell. */
  isUnknown?: true;
};

export function factsOf(proposal: Pick<Proposal, 'plan' | 'unread' | 'live' | 'introduced'>): PlanFacts {
  const isWhole = !riskMarksOf({ ...proposal, live: undefined }).includes('unchecked');
  return {
    risks: riskMarksOf(proposal).filter((mark) => mark !== 'unchecked'),
    hidden: !isWhole ? RULE_RISKS : proposal.live?.unchecked.length ? LIVE_RISKS : [],
    introduced: proposal.introduced,
  };
}

export function factsOfPreview({
  risks,
  calls,
  unchecked,
  unread = [],
  isHealthUnknown,
  introduced,
}: Preview): PlanFacts {
  const stops = calls.some(({ traffic }) => traffic === 'interrupted');
  return {
    risks: [...risks.map(({ kind }) => kind), ...(stops ? ['traffic-stops' as const] : [])],
    hidden: unchecked.length + unread.length > 0 ? RULE_RISKS : isHealthUnknown ? LIVE_RISKS : [],
    introduced,
  };
}

const quoted = (titles: string[], last: 'and' | 'or'): string =>
  listed(
    titles.map((title) => `“${title}”`),
    last,
  );

const riskTitles = (risks: Risk['kind'][]): string[] => risks.map((risk) => MARK_TITLES[risk]);

const checkTitles = (checks: CheckName[]): string[] => checks.map((check) => CHECKS[check].title);

export function describeRule(rule: TeamRule): string {
  switch (rule.kind) {
    case 'approval':
      return `${quoted(riskTitles(rule.risks), 'or')} needs an approval from the group ${rule.group.name}.`;
    case 'ticket':
      return `Every change needs a ticket${rule.prefix && ` that starts with “${rule.prefix}”`}.`;
    case 'findings':
      return `No change may introduce the finding ${quoted(checkTitles(rule.checks), 'or')}.`;
  }
}

type Result = Pick<RuleVerdict, 'state' | 'detail'> &
  Partial<Pick<RuleVerdict, 'approvers' | 'findings' | 'isUnknown'>>;

type RuleOf<Kind> = Extract<TeamRule, { kind: Kind }>;

function judgeApproval({ risks, group }: RuleOf<'approval'>, judged: Judged): Result {
  const [found, hidden] = (['risks', 'hidden'] as const).map((key) =>
    risks.filter((risk) => judged.plans.some((plan) => plan[key].includes(risk))),
  );
  if (found.length + hidden.length === 0)
    return { state: 'not-needed', detail: 'No such risk was found in it.' };
  const approvers = judged.approversIn(group.id);
  const given = approvers.filter(({ id }) => judged.approvedBy.includes(id));
  if (given.length > 0)
    return { state: 'met', detail: `Approved by ${some(given.map(({ name }) => name))}.` };
  const why =
    found.length > 0
      ? `It has the ${found.length > 1 ? 'risks' : 'risk'} ${quoted(riskTitles(found), 'and')}.`
      : 'Part of it was not checked, and may hide such a risk.';
  const nobody =
    approvers.length === 0
      ? ` Nobody in ${group.name} can approve it. Ask an administrator to add an approver who is not its author.`
      : '';
  return { state: 'unmet', detail: why + nobody, approvers };
}

/** Several tickets may be named, so that two rules with different prefixes can both be met. */
function judgeTicket({ prefix }: RuleOf<'ticket'>, { ticket }: Judged): Result {
  const words = wordsOf(ticket ?? '');
  if (words.length === 0) return { state: 'unmet', detail: 'It has no ticket.' };
  if (words.some((word) => word.startsWith(prefix) && word !== prefix))
    return { state: 'met', detail: 'It has a ticket.' };
  return { state: 'unmet', detail: `Its ticket must be “${prefix}” followed by a number or a name.` };
}

function judgeFindings({ checks }: RuleOf<'findings'>, { plans }: Judged): Result {
  const findings = plans
    .flatMap(({ introduced }) => introduced?.findings ?? [])
    .filter(({ check }) => checks.includes(check));
  if (findings.length > 0) {
    const failed = checks.filter((check) => findings.some((finding) => finding.check === check));
    return { state: 'unmet', detail: `It introduces ${quoted(checkTitles(failed), 'and')}.`, findings };
  }
  if (plans.some(({ introduced }) => !introduced))
    return {
      state: 'unmet',
      detail: 'It was planned before this rule, so its findings are not known.',
      isUnknown: true,
    };
  const gaps = plans
    .flatMap(({ introduced }) => introduced?.gaps ?? [])
    .filter(({ check }) => !check || checks.some((one) => one === check || GAPS_LISTED_UNDER[one] === check));
  if (gaps.length > 0)
    return {
      state: 'unmet',
      detail: 'Its findings could not all be checked.',
      findings: gaps,
      isUnknown: true,
    };
  return { state: 'met', detail: 'It introduces no such finding.' };
}

export function judgeRule(rule: TeamRule, judged: Judged): RuleVerdict {
  const result =
    rule.kind === 'approval'
      ? judgeApproval(rule, judged)
      : rule.kind === 'ticket'
        ? judgeTicket(rule, judged)
        : judgeFindings(rule, judged);
  return {
    ruleId: rule.id,
    kind: rule.kind,
    rule: describeRule(rule),
    approvers: [],
    findings: [],
    ...result,
  };
}

export const unmetAmong = <Verdict extends Pick<RuleVerdict, 'state'>>(verdicts: Verdict[]): Verdict[] =>
  verdicts.filter(({ state }) => state === 'unmet');

export const unmetKinds = (verdicts: RuleVerdict[]): TeamRule['kind'][] => [
  ...new Set(unmetAmong(verdicts).map(({ kind }) => kind)),
];

export type Lack = Exclude<TeamRule['kind'], 'approval'>;

/** The kind of rule that holds a change which needs no more review. A ticket is named last, being the easier to give. */
export function lackOf(
  { status, approvals, unmetRules }: { status: ChangeStatus; approvals: number; unmetRules: string[] },
  { approvalsNeeded }: { approvalsNeeded: number },
): Lack | undefined {
  if (status !== 'proposed' || approvals < approvalsNeeded || unmetRules.includes('approval'))
    return undefined;
  return (['findings', 'ticket'] as const).find((kind) => unmetRules.includes(kind));
}

/** Who must act next: the group for an approval, and the author for anything else. */
export const awaitedBy = (verdicts: RuleVerdict[], authorId: string): string[] => [
  ...new Set(
    unmetAmong(verdicts).flatMap(({ approvers }) =>
      approvers.length > 0 ? approvers.map(({ id }) => id) : authorId,
    ),
  ),
];

/** Why it may not start. It leaves out the findings' own words, which may tell of other projects. */
export function whyHeld(verdicts: Pick<RuleVerdict, 'state' | 'rule' | 'detail'>[]): string | undefined {
  const unmet = unmetAmong(verdicts);
  if (unmet.length === 0) return undefined;
  const count = unmet.length === 1 ? 'A team rule is not met.' : `${unmet.length} team rules are not met.`;
  return [count, ...unmet.slice(0, 3).map(({ rule, detail }) => `${rule} ${detail}`)].join(' ');
}
