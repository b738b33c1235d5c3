import { sha256Of } from '@/lib/diff/secrets';
import type { LiveCheck } from '@/lib/journey/live';
import { canonicalJson } from '@/lib/model/json';
import type { Risk } from '@/lib/plan/types';
import type { Verdict } from './life';
import type { Outcome, Proposal } from './stored';

/** A risk that somebody has to accept. Its id is only good for one version of one plan. A live risk's id ends in its level. */
export type NamedRisk = Risk & { id: string; isLive?: true };

type Reviewed = {
  version: number;
  proposal: Pick<Proposal, 'plan'>;
  live: LiveCheck | null;
  outcome: Outcome;
  reviews: (Verdict & { acknowledged: NamedRisk[] })[];
};

export type Decision = 'approve' | 'apply' | 'emergency' | 'resume';

export const isGrave = ({ kind }: Pick<Risk, 'kind'>): boolean =>
  kind === 'traffic-stops' || kind === 'protection-removed';

/** An id is made without the message, which may tell of a project that its reader cannot see. */
function weightyRisks({ version, proposal: { plan }, live }: Reviewed): NamedRisk[] {
  const idOf = (...parts: (string | number)[]): string =>
    sha256Of(canonicalJson([plan.checksum, version, ...parts])).slice(0, 8);
  return [
    ...(live?.risks ?? []).map(({ topic, level, ...risk }): NamedRisk => ({
      ...risk,
      id: `${idOf(risk.resource, topic)}-${level}`,
      isLive: true,
    })),
    ...plan.risks.flatMap((risk, index) => (isGrave(risk) ? { ...risk, id: idOf(index) } : [])),
  ];
}

/** The risks that whoever does this takes on. An apply takes on those that no standing approval has. */
export function risksTakenOn(decision: Decision, change: Reviewed): NamedRisk[] {
  if (decision === 'resume')
    return change.outcome.hasLiveRisk ? weightyRisks(change).filter(({ isLive }) => isLive) : [];
  const approvals = change.reviews.filter(({ stands, verdict }) => stands && verdict === 'approved');
  const accepted = decision === 'apply' ? approvals.flatMap(({ acknowledged }) => acknowledged) : [];
  return notAmong(
    weightyRisks(change),
    accepted.map(({ id }) => id),
  );
}

/** Those that they must name by id. An apply acknowledges that the plan stops traffic by the name that is typed. */
export const risksToAcknowledge = (decision: Decision, change: Reviewed): NamedRisk[] =>
  risksTakenOn(decision, change).filter(
    ({ kind, isLive }) => decision === 'approve' || isLive || kind !== 'traffic-stops',
  );

/** Accepting a live risk also accepts the same risk at a lower level. */
export function notAmong(risks: NamedRisk[], ids: string[]): NamedRisk[] {
  const worst = new Map(ids.toSorted().map((id) => [id.split('-')[0], id]));
  return risks.filter(({ id }) => (worst.get(id.split('-')[0]) ?? '') < id);
}
