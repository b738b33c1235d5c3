import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { Mono } from '@/components/ui/mono';
import type { Tone } from '@/components/ui/tone';
import { IN_REVIEW, type ChangeStatus } from '@/lib/change/life';
import { unmetAmong, type RuleVerdict } from '@/lib/change/team-rules';
import { RULE_WORDS } from '@/lib/services/views/change-words';

export type Ruled = { status: ChangeStatus; rules: RuleVerdict[]; ticket?: string };

const TONES: Record<RuleVerdict['state'], Tone> = {
  met: 'success',
  unmet: 'warning',
  'not-needed': 'neutral',
};

const MOST_FINDINGS = 10;

interface TeamRulesCardProps {
  of: Ruled;
  /** The control that sets the ticket. */
  editTicket?: ReactNode;
  /** What to do where the findings are not known. */
  recheck?: ReactNode;
}

/** Each rule with its verdict, and the ticket. Nothing where there is neither. */
export function TeamRulesCard({
  of: { status, rules, ticket },
  editTicket,
  recheck,
}: TeamRulesCardProps): ReactNode {
  if (rules.length === 0 && !ticket) return null;
  const isOpen = IN_REVIEW.includes(status) || status === 'failed';
  const unmet = unmetAmong(rules);
  return (
    <Card
      flush
      title={rules.length > 0 ? 'Team rules' : 'Ticket'}
      description={rules.length > 0 && !isOpen && 'As checked when the apply started.'}
    >
      <ul className="divide-y wrap-anywhere">
        {[...unmet, ...rules.filter((verdict) => !unmet.includes(verdict))].map((verdict) => (
          <Verdict key={verdict.ruleId} {...verdict} isOpen={isOpen} recheck={recheck} />
        ))}
        {(ticket || rules.some(({ kind }) => kind === 'ticket')) && (
          <li className="flex flex-wrap items-center justify-between gap-2 px-4 py-3">
            <p className="min-w-0">
              {rules.length > 0 && <span className="text-muted">Ticket: </span>}
              {ticket ? <Mono>{ticket}</Mono> : 'none'}
            </p>
            <span className="print:hidden">{editTicket}</span>
          </li>
        )}
      </ul>
    </Card>
  );
}

function Verdict(verdict: RuleVerdict & { isOpen: boolean; recheck?: ReactNode }): ReactNode {
  const { state, rule, detail, approvers, findings, isUnknown, isOpen, recheck } = verdict;
  return (
    <li className="grid justify-items-start gap-1.5 px-4 py-3">
      <Badge tone={TONES[state]} dot>
        {RULE_WORDS[state]}
      </Badge>
      <p>{rule}</p>
      <p className="text-muted text-xs">{detail}</p>
      {isOpen && approvers.length > 0 && (
        <div className="text-xs">
          <p className="font-medium">Who can approve it</p>
          <ul>
            {approvers.map(({ id, name, email }) => (
              <li key={id}>
                {name} <span className="text-muted">{email}</span>
              </li>
            ))}
          </ul>
        </div>
      )}
      {findings.length > 0 && (
        <ul className="grid list-disc gap-1 pl-4 text-xs">
          {findings.slice(0, MOST_FINDINGS).map(({ message }, index) => (
            <li key={index}>{message}</li>
          ))}
          {findings.length > MOST_FINDINGS && <li>And {findings.length - MOST_FINDINGS} more.</li>}
        </ul>
      )}
      {isOpen && isUnknown && <div className="print:hidden">{recheck}</div>}
    </li>
  );
}
