import { describeLink } from '@/lib/model/resource';
import { lastSegment, parseLink, type Link } from '@/lib/model/link';
import { capitalised } from '@/lib/model/words';
import { listed } from '@/lib/catalog/values';

/** The gravest first. */
export const RISK_TITLES = {
  'traffic-stops': 'Traffic stops',
  'protection-removed': 'Protection is removed',
  'exposure-grows': 'More is exposed',
  'certificate-gap': 'A host has no certificate',
  'capacity-drops': 'Capacity drops',
  'health-at-risk': 'Backends may fail',
  'visibility-lost': 'Logs are lost',
  'address-changes': 'The address changes',
};

export type RiskKind = keyof typeof RISK_TITLES;

export const RISK_KINDS = Object.keys(RISK_TITLES) as RiskKind[];

/** Something that gets worse. `topic` is what, so that two ways of losing one thing can be compared. */
export type Harm = {
  kind: RiskKind;
  topic: string;
  resource: Link;
  cause: string;
  fix: string;
  /** The services in other projects whose settings it reveals. */
  quotes?: Link[];
};

/** A harm, or a sentence on what could not be checked. */
export type Finding = Harm | string;

export const isHarm = (finding: Finding): finding is Harm => typeof finding !== 'string';

/** "backend service web", also for a reference that is no link. */
export const named = (link: string): string => (parseLink(link) ? describeLink(link) : lastSegment(link));

export const Named = (link: string): string => capitalised(named(link));

/** "a, b and 3 more" */
export function some(words: string[], most = 3): string {
  const all = [...new Set(words)];
  return listed(all.length > most + 1 ? [...all.slice(0, most), `${all.length - most} more`] : all, 'and');
}

export const percentText = (percent: number): string => `${Number(percent.toFixed(2))}%`;
