import type { ReactNode } from 'react';
import { cn } from '@/components/ui/cn';
import { Time } from '@/components/ui/time';
import { TONE_TEXT, type Tone } from '@/components/ui/tone';
import { labelOfPath } from '@/lib/catalog/describe-value';
import { partsOf } from '@/lib/model/link';
import { countOf } from '@/lib/model/words';
import type { TrailEntry } from '@/lib/services/views/changes';
import { ResourceName } from './resource-name';
import { Sentences } from './risk-notices';

const DEEDS: Record<TrailEntry['kind'], [Tone, string]> = {
  proposed: ['neutral', 'proposed'],
  revised: ['info', 'proposed version'],
  replanned: ['info', 'planned again, as version'],
  approved: ['success', 'approved'],
  rejected: ['warning', 'requested changes'],
  commented: ['neutral', 'commented'],
  withdrew: ['neutral', 'withdrew it'],
  applied: ['info', 'started the apply'],
  emergency: ['danger', 'started the apply in an emergency'],
  scheduled: ['info', 'scheduled the apply'],
  unscheduled: ['neutral', 'cancelled the scheduled apply'],
  missed: ['danger', 'did not apply it at the scheduled time'],
  'passed-freeze': ['warning', 'overrode a freeze'],
  resumed: ['info', 'resumed the apply'],
  'rolled-back': ['warning', 'started a rollback'],
  ticket: ['neutral', 'set the ticket'],
  'passed-rules': ['danger', 'started it with team rules not met'],
  saw: ['info', 'saw it applied'],
};

/** Who did and said what, in order. */
export function ReviewTrail({ history }: { history: TrailEntry[] }): ReactNode {
  return (
    <ol aria-label="History">
      {history.map((moment, index) => (
        <Entry key={index} {...moment} />
      ))}
    </ol>
  );
}

function Entry({
  kind,
  userName,
  userEmail,
  version,
  text,
  at,
  field,
  voided,
  acknowledged = [],
}: TrailEntry): ReactNode {
  const [tone, deed] = DEEDS[kind];
  return (
    <li className="relative ml-1 break-inside-avoid border-l pb-3.5 pl-4 wrap-anywhere last:border-transparent last:pb-0">
      <span
        aria-hidden
        className={cn(
          'ring-surface absolute top-0 -left-[4.5px] size-2 rounded-full bg-current ring-4',
          TONE_TEXT[voided ? 'neutral' : tone],
        )}
      />
      <p className="-mt-1.5">
        <span className="font-medium">{userName}</span> {deed}
        {(kind === 'revised' || kind === 'replanned') && ` ${version}`}
      </p>
      <p className="text-muted text-xs">
        {userEmail && kind !== 'proposed' && `${userEmail} · `}
        <Time at={at} />
        {voided && ` · version ${version}, no longer counts`}
      </p>
      {field && (
        <p className="text-muted text-xs">
          On {labelOfPath(partsOf(field.resource).collection, field.path)} of{' '}
          <ResourceName link={field.resource} inSentence />
        </p>
      )}
      {acknowledged.length > 0 && (
        <details className="text-xs">
          <summary className="text-muted min-h-6 cursor-pointer content-center">
            Acknowledged {countOf(acknowledged.length, 'risk')}
          </summary>
          <Sentences sentences={acknowledged.map(({ message }) => message)} />
        </details>
      )}
      {text && <p className="bg-sunken mt-1.5 mb-1 rounded-md px-2.5 py-1.5 whitespace-pre-wrap">{text}</p>}
    </li>
  );
}
