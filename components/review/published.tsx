import type { ReactNode } from 'react';
import { ChangeStatusBadge } from '@/components/change/change-status';
import { FieldChanges } from '@/components/change/field-changes';
import { Sentences } from '@/components/change/risk-notices';
import { WriterBadge } from '@/components/project/writer-badge';
import { Card } from '@/components/ui/card';
import { Link } from '@/components/ui/link';
import { Mono } from '@/components/ui/mono';
import type { PageQuery } from '@/components/ui/long-list';
import { Notice } from '@/components/ui/notice';
import { Time } from '@/components/ui/time';
import { overlapping } from '@/lib/diff/merge';
import { some } from '@/lib/journey/finding';
import { placeOf } from '@/lib/plan/problems';
import { describeMatch } from '@/lib/services/views/change-words';
import type { ChangeReport, ChangeView } from '@/lib/services/views/changes';
import { urls } from '@/lib/urls';

const MOST_NAMED = 10;

/** What became of a published review in Google Cloud. */
export function PublishedOutcome({ change, query }: { change: ChangeReport; query: PageQuery }): ReactNode {
  const { status, version, plan, terraform, project, outcome } = change;
  const { seen } = outcome;
  if (!seen)
    return (
      status === 'published' && (
        <Notice tone="neutral" title="Terraform applies this, not Plumbline">
          Approve it in its pull request. If Terraform applies it within 30 days, this page says whether the
          result matches.
        </Notice>
      )
    );
  const uncompared = seen.version === version ? overlapping(terraform?.uncompared ?? [], plan.changes) : [];
  return (
    <>
      <Notice
        role="status"
        tone={
          seen.match === 'as-reviewed' && uncompared.length === 0
            ? 'success'
            : seen.match === 'as-reviewed'
              ? 'neutral'
              : 'warning'
        }
        title={describeMatch(seen)}
      >
        <Sentences
          sentences={[
            <>
              Seen in {project.name} <Time at={seen.at} />.
            </>,
            ...(seen.missing.length > 0
              ? [`Not applied: ${some(seen.missing.map(placeOf), MOST_NAMED)}.`]
              : []),
            ...(uncompared.length > 0
              ? [
                  `Not compared, because the value is sensitive or was not known: ${some(uncompared.map(placeOf), MOST_NAMED)}.`,
                ]
              : []),
          ]}
        />
      </Notice>
      {seen.differences.length > 0 && (
        <Card title={`Where it differs from version ${seen.version}`} className="border-warning/40" flush>
          <FieldChanges
            changes={seen.differences}
            place={{ query, name: 'found' }}
            sides={['Reviewed', 'Found']}
          />
        </Card>
      )}
    </>
  );
}

/** Where a published review came from, and what else it concerns. */
export function PullRequestCard({
  change,
}: {
  change: ChangeReport & Pick<ChangeView, 'neighbours'>;
}): ReactNode {
  const { terraform, neighbours } = change;
  if (!terraform) return null;
  const { pullRequest, name, commit, publishedAt } = terraform;
  const rows: [string, ReactNode][] = [
    [
      'Pull request',
      /^https?:\/\//.test(pullRequest) ? (
        <a href={pullRequest} rel="noreferrer" className="link">
          {pullRequest.replace(/^https?:\/\//, '')}
        </a>
      ) : (
        pullRequest
      ),
    ],
    ['Plan', name !== 'default' && name],
    ['Commit', commit && <Mono>{commit.slice(0, 12)}</Mono>],
    ['Published', <Time key="at" at={publishedAt} />],
    [
      'Load balancers',
      neighbours?.loadBalancers.length
        ? neighbours.loadBalancers.map((one) => (
            <span key={one.id} className="flex flex-wrap items-center justify-between gap-x-2">
              <Link href={urls.loadBalancer(one.id)} className="link font-mono text-[13px]">
                {one.title}
              </Link>
              <WriterBadge writer={one.writer} />
            </span>
          ))
        : neighbours && 'None that Plumbline watches',
    ],
    [
      'Other projects',
      Boolean(neighbours?.parts.length) &&
        neighbours?.parts.map(({ id, status, project }) => (
          <span key={id} className="flex flex-wrap items-center justify-between gap-2">
            <Link href={urls.change(id)} className="link">
              {project.name}
            </Link>
            <ChangeStatusBadge status={status} />
          </span>
        )),
    ],
  ];
  return (
    <Card title="Terraform">
      <dl className="grid gap-2.5">
        {rows
          .filter(([, value]) => value)
          .map(([label, value]) => (
            <div key={label} className="min-w-0">
              <dt className="text-muted text-xs">{label}</dt>
              <dd className="wrap-anywhere">{value}</dd>
            </div>
          ))}
      </dl>
    </Card>
  );
}
