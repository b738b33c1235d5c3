import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { Mono } from '@/components/ui/mono';
import { inTimeZone } from '@/lib/model/time-zone';
import { EXCEPTIONS, nameOfDoer, type ReportRow } from '@/lib/services/views/audit-report';

export const clockTime = (at: string, timeZone: string): string =>
  inTimeZone(new Date(at), timeZone).slice(0, 16).replace('T', ' ');

type Line = [label: string, who?: string, at?: string];

function linesOf({ exceptions: [kind], at, authors, approvers, appliedBy, endedAt }: ReportRow): Line[] {
  const author = authors.map(nameOfDoer).join(' or ');
  const end: Line[] = endedAt ? [[kind === 'waiver' ? 'Until' : 'Ended', undefined, endedAt]] : [];
  if (kind === 'hand-edit') return [['Found', undefined, at], ['Made by', author || 'Not known'], ...end];
  if (kind === 'waiver') return [['Waived', author, at], ...end];
  return [
    ['Proposed', author, at],
    ...(approvers.length > 0
      ? approvers.map((one): Line => ['Approved', nameOfDoer(one), one.at])
      : [['Approval', 'Not approved in Plumbline'] as Line]),
    ...(appliedBy ? [['Started', nameOfDoer(appliedBy), appliedBy.at] as Line] : []),
    ...end,
  ];
}

export function ReportRows({ rows, timeZone }: { rows: ReportRow[]; timeZone: string }): ReactNode {
  return (
    <ul className="divide-y">
      {rows.map((row) => (
        <li
          key={row.id}
          className="grid break-inside-avoid grid-cols-1 gap-x-6 gap-y-2 px-4 py-3 md:grid-cols-2 print:grid-cols-2 print:py-2"
        >
          <div className="grid grid-cols-1 content-start gap-1 wrap-anywhere">
            <p className="flex flex-wrap items-center gap-x-2 gap-y-1">
              {row.exceptions.map((exception) => (
                <Badge key={exception} tone={exception === 'emergency' ? 'danger' : 'warning'}>
                  {EXCEPTIONS[exception]}
                </Badge>
              ))}
              <a href={row.url} className="link font-medium">
                {row.title}
              </a>
            </p>
            <p className="text-muted">
              <Mono>{row.subject}</Mono> in <Mono>{row.project}</Mono> ·{' '}
              <span className="text-ink">{row.outcome}</span>
            </p>
            {row.ticket && (
              <p>
                <span className="text-muted">Ticket:</span> <Mono>{row.ticket}</Mono>
              </p>
            )}
            {row.effects.map((effect, index) => (
              <p key={index}>{effect}</p>
            ))}
            {row.notes.map((note, index) => (
              <p key={index} className="whitespace-pre-wrap">
                {note}
              </p>
            ))}
            {row.risks.map((risk, index) => (
              <p key={index}>
                <span className="text-warning font-medium">Risk:</span> {risk}
              </p>
            ))}
            <p className="text-muted hidden text-[10px] print:block">{row.url}</p>
          </div>
          <dl className="grid grid-cols-[4.5rem_minmax(0,1fr)] content-start gap-x-2 gap-y-0.5">
            {linesOf(row).map(([label, who, at], index) => (
              <div key={index} className="contents">
                <dt className="text-muted">{label}</dt>
                <dd className="wrap-anywhere">
                  {at && (
                    <time dateTime={at} className="mr-2 whitespace-nowrap tabular-nums">
                      {clockTime(at, timeZone)}
                    </time>
                  )}
                  {who}
                </dd>
              </div>
            ))}
          </dl>
        </li>
      ))}
    </ul>
  );
}
