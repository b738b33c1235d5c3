import type { Json } from './json';
import type { Link } from './link';

/** One value to write into a resource. With no `value`, the field is removed. */
export type Edit = { resource: Link; path: string; value?: Json };

export type Problem = {
  /** An error is what a source forbids. Where sources disagree or are silent, it is a warning. */
  severity: 'error' | 'warning';
  /** A stable name, such as `global-rule-premium-tier`. */
  rule: string;
  resource: Link;
  /** As `formatPath` spells it; empty for the whole resource. */
  path: string;
  message: string;
  /** What to do about it, in words. */
  fix: string;
  /** The same fix as one click, where there is only one sensible way. */
  quickFix?: { label: string; edits: Edit[] };
};

export const isError = (problem: Problem): boolean => problem.severity === 'error';
