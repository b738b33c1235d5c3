import type { ReactNode } from 'react';
import { Mono } from '@/components/ui/mono';
import { Notice } from '@/components/ui/notice';
import { MARK_TITLES } from '@/lib/change/risk-marks';
import type { Risk } from '@/lib/plan/types';

const HEADINGS: Record<Risk['kind'], string> = {
  ...MARK_TITLES,
  'address-released': MARK_TITLES['cannot-restore'],
};
const GRAVE: Risk['kind'][] = ['traffic-stops', 'address-changes', 'protection-removed', 'certificate-gap'];

const NOT_FOLLOWED =
  'An earlier version of Plumbline made this plan, and did not check it for risks to traffic.';

const EXPECTED = 'The block ends';

const headingOf = ({ kind, isExpected }: Risk): string => (isExpected ? EXPECTED : HEADINGS[kind]);

export function Sentences({ sentences }: { sentences: ReactNode[] }): ReactNode {
  if (sentences.length === 1) return <div className="wrap-anywhere">{sentences[0]}</div>;
  return (
    <ul className="marker:text-faint grid list-disc gap-1 pl-4 wrap-anywhere">
      {sentences.map((sentence, index) => (
        <li key={index}>{sentence}</li>
      ))}
    </ul>
  );
}

export function UnreadNotice({ unread = [] }: { unread?: string[] }): ReactNode {
  return (
    unread.length > 0 && (
      <Notice tone="warning" title="Could not be read when this was planned">
        <Sentences sentences={unread} />
      </Notice>
    )
  );
}

/** With no list, the plan is from before Plumbline followed requests. */
export function UncheckedNotice({ unchecked = [NOT_FOLLOWED] }: { unchecked?: string[] }): ReactNode {
  return (
    unchecked.length > 0 && (
      <Notice tone="neutral" title="Not checked">
        <Sentences sentences={unchecked} />
      </Notice>
    )
  );
}

export function InferredNotice({ inferred = [] }: { inferred?: string[] }): ReactNode {
  return (
    inferred.length > 0 && (
      <Notice tone="neutral" title="Inferred, because the plan does not say">
        <Sentences sentences={inferred} />
      </Notice>
    )
  );
}

interface RiskNoticesProps {
  risks: Risk[];
  /** A way to avoid a risk, where the reader has one. */
  remedy?: (risk: Risk) => ReactNode;
}

/** One notice for each kind of harm, the gravest first. */
export function RiskNotices({ risks, remedy }: RiskNoticesProps): ReactNode {
  const grave = GRAVE.map((kind) => HEADINGS[kind]);
  return [...new Set([...grave, ...risks.map(headingOf)])].map((heading) => {
    const own = risks.filter((risk) => headingOf(risk) === heading);
    const sentences = own.map((risk) => (
      <>
        {risk.message}
        {risk.example && (
          <span className="block text-xs">
            For example <Mono>{risk.example}</Mono>
          </span>
        )}
        {remedy?.(risk)}
      </>
    ));
    return (
      own.length > 0 && (
        <Notice
          key={heading}
          tone={grave.includes(heading) ? 'danger' : heading === EXPECTED ? 'neutral' : 'warning'}
          title={heading}
        >
          <Sentences sentences={sentences} />
        </Notice>
      )
    );
  });
}
