import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { ButtonLink } from '@/components/ui/button-link';
import { Card } from '@/components/ui/card';
import { Link } from '@/components/ui/link';
import { Mono } from '@/components/ui/mono';
import { Time } from '@/components/ui/time';
import { sharingInWords, unexpected } from '@/lib/change/covered';
import { countOf } from '@/lib/model/words';
import type { ChangeReport, PartView } from '@/lib/services/views/changes';
import { urls } from '@/lib/urls';
import { ChangeStatusBadge } from './change-status';
import { FieldChanges } from './field-changes';
import { RiskNotices, Sentences, UncheckedNotice } from './risk-notices';

interface BatchPartsProps {
  parts: PartView[];
  /** What to call a part whose turn has not come. */
  waiting: string;
  isOpen: (part: PartView) => boolean;
  /** A share link leads nowhere else. */
  hasLinks?: boolean;
}

export function BatchParts({ parts, waiting, isOpen, hasLinks = true }: BatchPartsProps): ReactNode {
  return (
    <ol aria-label="Changes, in order" className="divide-y">
      {parts.map((part) => {
        const { index, title, project, loadBalancerName, status, dueAt, changeId, message, preview } = part;
        const neighbours = preview.shared.map(sharingInWords);
        const risks = unexpected(preview.risks).length;
        return (
          <li key={index}>
            <details open={isOpen(part)} className="group/part">
              <summary className="flex items-start gap-2 px-4 py-2.5 -outline-offset-2">
                <ChevronRight
                  aria-hidden
                  className="text-faint mt-1 size-3.5 shrink-0 group-open/part:rotate-90"
                />
                <span className="min-w-0 flex-1 wrap-anywhere">
                  {title}
                  <span className="text-muted block text-xs">
                    <Mono>{loadBalancerName}</Mono> in <Mono>{project.name}</Mono>
                    {dueAt && status === 'waiting' && (
                      <>
                        {' '}
                        · due <Time at={dueAt} />
                      </>
                    )}
                  </span>
                </span>
                <span className="flex flex-wrap justify-end gap-1">
                  {risks > 0 && <Badge tone="warning">{countOf(risks, 'risk')}</Badge>}
                  {preview.unchecked.length > 0 && <Badge>Not fully checked</Badge>}
                  {status === 'waiting' || status === 'skipped' ? (
                    <Badge>{status === 'waiting' ? waiting : 'Skipped'}</Badge>
                  ) : (
                    <ChangeStatusBadge status={status} waitsFor={part.waitsFor} />
                  )}
                </span>
              </summary>
              <div className="grid grid-cols-1 gap-2 px-4 pb-1 sm:pl-9.5">
                {message && <p className="font-medium wrap-anywhere">{message}</p>}
                <Sentences sentences={[...preview.summary, ...neighbours]} />
                <RiskNotices risks={preview.risks} />
                <UncheckedNotice unchecked={preview.unchecked} />
                {changeId && hasLinks && (
                  <Link href={urls.change(changeId)} className="link min-h-6 justify-self-start">
                    Open the change to {loadBalancerName}
                  </Link>
                )}
              </div>
              <div className="sm:pl-5.5">
                <FieldChanges changes={preview.changes} />
              </div>
            </details>
          </li>
        );
      })}
    </ol>
  );
}

export function FollowUps({
  batchId,
  isWithdrawn,
  parts,
  hasLinks,
}: NonNullable<ChangeReport['followUps']> & { hasLinks: boolean }): ReactNode {
  return (
    <Card
      title="Later, under the same approval"
      description="Once this change is applied, Plumbline does this automatically. It stops if the plan would do anything more. If this change is unfinished at that time, Plumbline withdraws it and removes what it added."
      actions={
        hasLinks && (
          <ButtonLink size="sm" href={urls.batch(batchId)}>
            Manage
          </ButtonLink>
        )
      }
      flush
    >
      <BatchParts
        parts={parts}
        waiting={isWithdrawn ? 'Withdrawn' : 'Scheduled'}
        isOpen={() => !isWithdrawn}
        hasLinks={hasLinks}
      />
    </Card>
  );
}
