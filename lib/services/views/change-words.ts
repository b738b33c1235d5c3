import type { ChangeStatus } from '@/lib/change/life';
import type { Seen } from '@/lib/change/published';
import type { Lack, RuleVerdict } from '@/lib/change/team-rules';

export const STATUS_WORDS: Record<ChangeStatus, string> = {
  proposed: 'Awaiting review',
  approved: 'Approved',
  rejected: 'Changes requested',
  queued: 'Queued',
  applying: 'Applying',
  applied: 'Applied',
  failed: 'Failed',
  'rolling-back': 'Rolling back',
  'rolled-back': 'Rolled back',
  stale: 'Stale',
  withdrawn: 'Withdrawn',
  superseded: 'Superseded',
  published: 'Waits for Terraform',
  'partly-applied': 'Applied in part',
  matched: 'Applied as reviewed',
  diverged: 'Applied differently',
};

const LACK_WORDS: Record<Lack, string> = { ticket: 'Needs a ticket', findings: 'Blocked by findings' };

export const statusInWords = ({ status, waitsFor }: { status: ChangeStatus; waitsFor?: Lack }): string =>
  waitsFor ? LACK_WORDS[waitsFor] : STATUS_WORDS[status];

export const RULE_WORDS: Record<RuleVerdict['state'], string> = {
  met: 'Met',
  unmet: 'Not met',
  'not-needed': 'Not needed',
};

export const describeMatch = ({ match, version }: Pick<Seen, 'match' | 'version'>): string =>
  ({
    'as-reviewed': `What was applied matches version ${version} of the review.`,
    'in-part': `Only part of version ${version} of the review was applied.`,
    differs: `What was applied differs from version ${version} of the review.`,
    'older-version': `An older version of the review was applied: version ${version}.`,
    'other-values': 'Its fields were set to different values from those in the review.',
  })[match];
