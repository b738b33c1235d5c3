import type { ReactNode } from 'react';
import { cn } from '@/components/ui/cn';
import { Time } from '@/components/ui/time';
import { TONE_TEXT, type Tone } from '@/components/ui/tone';
import type { ChangeView } from '@/lib/services/views/changes';

type Moment = { who: string; did: string; at: string; tone: Tone; comment?: string };

/** Who proposed, reviewed and applied a change, in order. */
export function ReviewTrail({ change }: { change: ChangeView }): ReactNode {
  const { authorName, createdAt, reviews, appliedByName, startedAt } = change;
  const moments: Moment[] = [
    { who: authorName, did: 'proposed', at: createdAt, tone: 'neutral' },
    ...reviews.map(({ userName, verdict, at, comment }): Moment => ({
      who: userName,
      did: verdict,
      at,
      comment,
      tone: verdict === 'approved' ? 'success' : 'danger',
    })),
  ];
  if (appliedByName && startedAt)
    moments.push({ who: appliedByName, did: 'started the apply', at: startedAt, tone: 'info' });
  return (
    <ol className="grid gap-3">
      {moments.map(({ who, did, at, tone, comment }, index) => (
        <li key={index} className="flex gap-2.5">
          <span
            aria-hidden
            className={cn('mt-1.5 size-2 shrink-0 rounded-full bg-current', TONE_TEXT[tone])}
          />
          <div className="min-w-0 wrap-anywhere">
            <p>
              <span className="font-medium">{who}</span> {did}
            </p>
            <p className="text-muted text-xs">
              <Time at={at} />
            </p>
            {comment && <p className="bg-sunken mt-1 rounded px-2 py-1 whitespace-pre-wrap">{comment}</p>}
          </div>
        </li>
      ))}
    </ol>
  );
}
