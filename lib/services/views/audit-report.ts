import type { Time } from '@/lib/model/time';

/** In the order of the report. */
export const EXCEPTIONS = {
  emergency: 'Emergency',
  freeze: 'Overrode a freeze',
  rule: 'Team rule not met',
  override: 'Override',
  unapproved: 'No approval',
  'hand-edit': 'Hand edit',
  waiver: 'Waiver',
};

export type Exception = keyof typeof EXCEPTIONS;

/** The name is as it was then. A token, or Plumbline itself, has no address. */
export type Deed = { name: string; email?: string; at?: Time };

export const nameOfDoer = ({ name, email }: Deed): string =>
  email && email !== name ? `${name} (${email})` : name;

/** A change, a hand edit or a waiver. */
export type ReportRow = {
  id: string;
  /** Empty for an ordinary change. */
  exceptions: Exception[];
  project: string;
  /** The load balancers, or the resource that a waiver is about. */
  subject: string;
  title: string;
  ticket?: string;
  outcome: string;
  /** When it was proposed, found or waived. */
  at: Time;
  /** The author, all who may have made a hand edit, or whoever gave a waiver. */
  authors: Deed[];
  approvers: Deed[];
  appliedBy?: Deed;
  /** For a waiver, when it ends. */
  endedAt?: Time;
  /** What it does, in the words of its review. */
  effects: string[];
  risks: string[];
  /** The reasons that people gave. */
  notes: string[];
  url: string;
};

export type AuditReport = {
  /** The first and the last day, in `timeZone`. */
  from: string;
  to: string;
  timeZone: string;
  madeAt: Time;
  projects: string[];
  /** What the report cannot know about. */
  limits: string[];
  /** Exceptions first. Each change has one row. */
  rows: ReportRow[];
};
