import type { Link } from '@/lib/model/link';
import type { Time } from '@/lib/model/time';

/** The numbers are those of the CIS Google Cloud Platform Foundation Benchmark, version 4.0.0. */
export const CHECKS = {
  'old-tls': { title: 'Old TLS or weak ciphers', cis: '3.9' },
  'no-cloud-armor': { title: 'No Cloud Armor' },
  'no-logging': { title: 'No logging', cis: '2.16' },
  'plain-http': { title: 'Plain HTTP' },
  'certificate-expiring': { title: 'Certificate near expiry' },
  'no-certificate': { title: 'Host with no certificate' },
  'guard-bypass': { title: 'Route bypasses a guard' },
  'single-zone': { title: 'One zone only' },
  'no-backend': { title: 'No backend' },
  'unused-address': { title: 'Unused address' },
  'unused-resource': { title: 'Unused resource' },
} satisfies Record<string, { title: string; cis?: string }>;

export type CheckName = keyof typeof CHECKS;

export const CHECK_NAMES = Object.keys(CHECKS) as CheckName[];

export const cisControlOf = (check: 'old-tls' | 'no-logging'): string =>
  `CIS Google Cloud Foundation 4.0.0, control ${CHECKS[check].cis}`;

/** Worst first. */
export const FINDING_SEVERITIES = ['high', 'medium', 'low'] as const;

export type FindingSeverity = (typeof FINDING_SEVERITIES)[number];

/** Something that is wrong with one resource. */
export type Finding = {
  check: CheckName;
  severity: FindingSeverity;
  resource: Link;
  /** The forwarding rules whose requests it happens to. */
  rules: Link[];
  message: string;
  fix: string;
  /** Where time alone decides, the period in which it holds. `until` is not included. */
  from?: Time;
  until?: Time;
};

/** What may hide a finding. With no `check`, it may hide any. */
export type Gap = Pick<Finding, 'resource' | 'rules' | 'message'> & {
  check?: CheckName;
  severity?: undefined;
};

/** Two checks that need the same thing report its absence once, under the second. */
export const GAPS_LISTED_UNDER: Partial<Record<CheckName, CheckName>> = {
  'no-certificate': 'certificate-expiring',
  'guard-bypass': 'no-cloud-armor',
  'single-zone': 'no-backend',
  'unused-address': 'unused-resource',
};

export const isFinding = (result: Finding | Gap): result is Finding => result.severity !== undefined;

export const holdsAt = ({ from, until }: Finding, now: Time): boolean =>
  (!from || from <= now) && (!until || now < until);
