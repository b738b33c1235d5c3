import { RISK_TITLES } from '@/lib/journey/finding';
import { isError } from '@/lib/model/problem';
import type { Risk } from '@/lib/plan/types';
import type { Proposal } from './stored';

/** What a list says of a change. With none, everything was checked and no risk was found. */
export type RiskMark = Risk['kind'] | 'unchecked';

/** The gravest first. */
export const MARK_TITLES: Record<RiskMark, string> = {
  ...RISK_TITLES,
  'rule-shadowed': 'A rule has no effect',
  'address-released': 'An address is released',
  'cannot-restore': 'Cannot be restored',
  'certificate-wait': 'Waits for a certificate',
  unchecked: 'Not fully checked',
};

export const RISK_MARKS = Object.keys(MARK_TITLES) as RiskMark[];

export function riskMarksOf({
  plan,
  unread = [],
  live,
  terraform,
}: Pick<Proposal, 'plan' | 'unread' | 'live' | 'terraform'>): RiskMark[] {
  const marks = new Set<RiskMark>([...plan.risks, ...(live?.risks ?? [])].map(({ kind }) => kind));
  if (plan.steps.some(({ traffic }) => traffic === 'interrupted')) marks.add('traffic-stops');
  if (!plan.unchecked || plan.unchecked.length + unread.length > 0 || live?.unchecked.length)
    marks.add('unchecked');
  // A Terraform plan's review is right only if its inferred links are, and if Google accepts it.
  if (terraform && (terraform.inferred.length > 0 || plan.problems.some(isError))) marks.add('unchecked');
  return RISK_MARKS.filter((mark) => marks.has(mark));
}

/** `any` is a risk of any kind. `none` is no risk, with nothing left unchecked. */
export type RiskFilter = RiskMark | 'any' | 'none';

export const RISK_FILTERS: RiskFilter[] = ['any', 'none', ...RISK_MARKS];
