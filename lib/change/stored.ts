import type { Look } from '@/lib/canary/rollout';
import type { FieldAddress, FieldChange } from '@/lib/diff/diff';
import type { Introduced } from '@/lib/findings/introduced';
import type { LoadBalancerDocument } from '@/lib/model/document';
import type { JsonObject } from '@/lib/model/json';
import type { Link } from '@/lib/model/link';
import type { Problem } from '@/lib/model/problem';
import type { Resource } from '@/lib/model/resource';
import type { Plan } from '@/lib/plan/types';
import { certificateWait } from '@/lib/plan/waits/certificate-active';
import type { WaitClock } from '@/lib/plan/waits/wait';
import type { LiveCheck } from '@/lib/journey/live';
import type { LiveQuestion } from '@/lib/journey/questions';
import type { FrontendImpact } from '@/lib/journey/reroutes';
import type { Course } from './course';
import type { PartContent } from './covered';
import type { Published, Seen } from './published';
import type { RuleVerdict } from './team-rules';
import type { WatchRecord } from './watch';

/** For one error of one plan. `resource` and `path` say which, where its rule has several. */
export type Override = { rule: string; reason: string; resource?: Link; path?: string };

/** Something that only Google can tell. One that fails refuses the proposal, unless it is overridden. */
export type Check = { subject: string; result: 'passed' | 'failed' | 'unknown'; detail: string };

/** A resource that the change writes, and the other load balancers that it serves. */
export type SharedResource = {
  resource: Link;
  users: { name: string; title?: string; loadBalancerId?: string }[];
};

/** How a version differs from the one before it. */
export type VersionDifference = {
  fields: FieldChange[];
  calls: { method: string; resource: Link; effect: 'added' | 'removed' }[];
  /** What changed in Google Cloud between the two. */
  moved: FieldChange[];
  /** Present where it now asks for an automatic undo, or no longer does. */
  autoUndo?: boolean;
};

export type Asked = {
  /** The revision that `document` began from. Left out, it is the desired state. */
  base?: LoadBalancerDocument;
  document: LoadBalancerDocument;
  /** Drifted fields to put back. */
  revert?: FieldAddress[];
  /** What somebody attached by hand, to be deleted. */
  remove?: Link[];
  /** The Cloud Armor job that made `document`, as it was asked for. A new plan places its rules anew. */
  job?: JsonObject;
};

export type Proposal = {
  plan: Plan;
  /** The desired state when it was proposed, and that revision's number; the one after is `plan.revision`. */
  before?: LoadBalancerDocument;
  baseRevision?: number;
  /** What either document refers to and doesn't own. */
  surroundings: Resource[];
  /** What could not be read when it was planned, and what that leaves unchecked: a sentence or two for each. */
  unread?: string[];
  warnings: Problem[];
  /** Errors that were live already, and that this change doesn't touch. */
  alreadyLive: Problem[];
  overrides: (Override & { problems: Problem[] })[];
  /** Kept so that it can be planned again. */
  asked?: Asked;
  /** The id of the change that this one undoes or rolls back. */
  undoes?: string;
  impact?: FrontendImpact[];
  shared?: SharedResource[];
  checks?: Check[];
  /** What it relies on that is not in any configuration, and what Google said of that when it was proposed. */
  questions?: LiveQuestion[];
  live?: LiveCheck;
  /** Worked out only where a team rule asks about findings. */
  introduced?: Introduced;
  sinceLast?: VersionDifference;
  /** Its author asks that it be undone if the watch after its apply finds things worse. */
  autoUndo?: boolean;
  /** Present in the review of a Terraform plan, which has no steps. */
  terraform?: Published;
};

export type EventKind =
  | 'commented'
  | 'revised'
  | 'replanned'
  | 'withdrew'
  | 'applied'
  | 'emergency'
  | 'resumed'
  | 'scheduled'
  | 'unscheduled'
  | 'missed'
  | 'passed-freeze'
  | 'rolled-back'
  | 'ticket'
  | 'passed-rules'
  | 'saw';

export type StepStatus = 'pending' | 'running' | 'waiting' | 'done' | 'failed';

export type StepError = { message: string; field?: string; moved?: FieldChange[] };

export type Outcome = {
  /** Why it is stale, failed or held up. */
  message?: string;
  /** It was running in a backup that has been restored, so it stops, and its journal may be behind. */
  restored?: boolean;
  /** It was stopped for a live risk that nobody had accepted, so a resume has to. */
  hasLiveRisk?: boolean;
  /** Since when Google has not been answering. */
  awaySince?: string;
  /** What changed between the proposal and the apply. */
  moved?: FieldChange[];
  /** `before` is what was asked for and `after` is what Google kept. */
  notKept?: FieldChange[];
  /** The number of the revision that it made. */
  revision?: number;
  /** Whether and how a Terraform plan was applied. */
  seen?: Seen;
};

export type Journal = {
  /** The resource just before the call. */
  found?: Resource;
  error?: StepError;
  /** The step failed, and the result of its call is not known. */
  unconfirmed?: boolean;
  /** Google accepted the call, and the read-back showed that it had not taken effect. */
  ineffective?: boolean;
  /** A wait's progress. */
  clock?: WaitClock;
  /** A revision holds what the step did, so later changes may build on it. */
  revised?: boolean;
};

type Shapes = {
  proposal: Proposal;
  outcome: Outcome;
  journal: Journal;
  part: PartContent;
  course: Course;
  look: Look;
  watch: WatchRecord;
  rules: { verdicts: RuleVerdict[] };
};

/** For each shape, what takes version 1 to 2, 2 to 3, and so on. The first version has no number. */
const UPGRADES: { [Name in keyof Shapes]: ((earlier: Shapes[Name]) => Shapes[Name])[] } = {
  proposal: [(proposal) => ({ ...proposal, plan: withGeneralWaits(proposal.plan) })],
  outcome: [],
  journal: [],
  part: [],
  course: [],
  look: [],
  watch: [],
  rules: [],
};

export const toStored = <Name extends keyof Shapes>(name: Name, value: Shapes[Name]): object => ({
  ...value,
  version: UPGRADES[name].length + 1,
});

/** What was stored in any version, as today's shape. */
export function readStored<Name extends keyof Shapes>(name: Name, stored: unknown): Shapes[Name] {
  const { version = 1, ...value } = stored as { version?: number };
  if (version > UPGRADES[name].length + 1)
    throw new Error(`A newer Plumbline stored this change’s ${name}. Upgrade this console.`);
  return UPGRADES[name]
    .slice(version - 1)
    .reduce((earlier, upgrade) => upgrade(earlier), value as Shapes[Name]);
}

/** The first plans waited only for certificates. Steps keep their places, so the checksum and the journal still fit. */
function withGeneralWaits(plan: Plan): Plan {
  if (plan.version) return plan;
  const steps = plan.steps.map((step) =>
    step.method === 'wait' ? { ...step, ...certificateWait(step.resource) } : step,
  );
  return { ...plan, version: 2, steps };
}
