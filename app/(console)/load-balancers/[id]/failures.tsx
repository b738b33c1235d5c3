import { Suspense, type ReactNode } from 'react';
import { ResourceName } from '@/components/change/resource-name';
import { ConsoleLink } from '@/components/overview/google-link';
import { periodIn, PeriodPicker, Simulated, type ChosenPeriod } from '@/components/traffic/period';
import { AutoRefresh } from '@/components/ui/auto-refresh';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { Facts } from '@/components/ui/facts';
import { Link } from '@/components/ui/link';
import { Mono } from '@/components/ui/mono';
import { Notice } from '@/components/ui/notice';
import { Segmented } from '@/components/ui/tabs';
import { Time } from '@/components/ui/time';
import { labelOfPath } from '@/lib/catalog/describe-value';
import type { FieldAddress } from '@/lib/diff/diff';
import { overlapping } from '@/lib/diff/merge';
import { partsOf } from '@/lib/model/link';
import { TYPES } from '@/lib/model/load-balancer-types';
import { describeLink } from '@/lib/model/resource';
import { RANGES } from '@/lib/model/traffic';
import { countOf } from '@/lib/model/words';
import type { User } from '@/lib/records/accounts';
import { getFailures, type FailureKind } from '@/lib/services/traffic/failures';
import type { LoadBalancerHeading } from '@/lib/services/views/load-balancers';
import type { FailureGroup } from '@/lib/services/views/traffic';
import { urls } from '@/lib/urls';

type FailuresProps = {
  user: User;
  loadBalancer: LoadBalancerHeading;
  query: Record<string, string | undefined>;
};

const KINDS: [FailureKind, string][] = [
  ['errors', 'Server errors'],
  ['refusals', 'Refused or dropped'],
];

const MOST_NAMED = 8;

export function Failures({ user, loadBalancer: { id, type, project }, query }: FailuresProps): ReactNode {
  const [period, kind] = [periodIn(query), query.show === 'refusals' ? 'refusals' : 'errors'] as const;
  const hrefOf = (more: ChosenPeriod & { show?: string }): string =>
    urls.loadBalancer(id, { tab: 'failures', ...period, show: query.show, ...more });
  const hasRequests = !type || TYPES[type].family === 'application';
  return (
    <Card
      title="Why is it failing?"
      description="The latest failures in Cloud Logging, by the reason that Google gives."
      flush
      actions={
        <>
          {project.connection !== 'google' && <Simulated />}
          {hasRequests && (
            <Segmented
              label="Kind of failure"
              options={KINDS.map(([show, label]) => ({
                label,
                href: hrefOf({ show }),
                current: show === kind,
              }))}
            />
          )}
          <PeriodPicker period={period} hrefOf={hrefOf} />
        </>
      }
    >
      {!period.until && <AutoRefresh everyMs={60_000} />}
      <Suspense fallback={<p className="text-muted px-4 py-10 text-center">Asking Cloud Logging…</p>}>
        <Groups {...{ user, id, period, kind }} noun={hasRequests ? 'request' : 'connection'} />
      </Suspense>
    </Card>
  );
}

type GroupsProps = { user: User; id: string; period: ChosenPeriod; kind: FailureKind; noun: string };

async function Groups({ user, id, period, kind, noun }: GroupsProps): Promise<ReactNode> {
  const view = await getFailures(user, id, { ...period, kind });
  const logs = view.logsUrl && <ConsoleLink href={view.logsUrl}>Open in Logs Explorer</ConsoleLink>;
  if ('unavailable' in view)
    return (
      <Notice tone="neutral" title="There are no logs to show" action={logs} className="m-4">
        {view.unavailable}
      </Notice>
    );
  const { groups, isPartial, partlyLogged, readAt } = view;
  const total = groups.reduce((sum, { count }) => sum + count, 0);
  return (
    <>
      {partlyLogged.length > 0 && (
        <Notice
          tone={partlyLogged.some(({ share }) => share === 0) ? 'warning' : 'neutral'}
          title={`Not every ${noun} is logged`}
          className="m-4"
        >
          {partlyLogged.slice(0, MOST_NAMED).map(({ service, share }) => (
            <span key={service}>
              <Mono>{service}</Mono> logs {share > 0 ? `${Number((share * 100).toPrecision(3))}%` : 'nothing'}
              .{' '}
            </span>
          ))}
          {partlyLogged.length > MOST_NAMED &&
            `${partlyLogged.length - MOST_NAMED} more also log only part or nothing. `}
          To see all failures of a service, turn on its logging with a sample rate of 100%.
        </Notice>
      )}
      {groups.length > 0 ? (
        <ol aria-label="Failures" className={partlyLogged.length > 0 ? 'divide-y border-t' : 'divide-y'}>
          {groups.map((group) => (
            <Group key={`${group.detail} ${group.service}`} {...{ id, group, total, noun, isPartial }} />
          ))}
        </ol>
      ) : (
        <p className="text-muted px-4 py-10 text-center">
          {isPartial
            ? 'Cloud Logging had not finished searching. Choose a shorter range.'
            : `The logs show no failures of this kind in this period of ${RANGES[period.range ?? '1h'].words}.`}
        </p>
      )}
      <div className="text-muted flex flex-wrap justify-between gap-x-4 gap-y-2 border-t px-4 py-2.5 text-xs">
        <p>
          Checked <Time at={readAt} />.
          {isPartial && total > 0 && ` These are the latest ${total}. There may be earlier ones.`}
        </p>
        {logs}
      </div>
    </>
  );
}

function Group({
  id,
  group,
  total,
  noun,
  isPartial,
}: {
  id: string;
  group: FailureGroup;
  total: number;
  noun: string;
  isPartial: boolean;
}): ReactNode {
  const {
    meaning,
    advice,
    detail,
    service,
    count,
    statuses,
    firstAt,
    lastAt,
    examples,
    settings,
    handEdits,
  } = group;
  // The Configuration tab has the desired value, which is not the live one after a hand edit.
  const hrefOf = (setting: FieldAddress): string => {
    const [edit] = overlapping(handEdits, [setting]);
    return edit ? urls.oneDrift(edit.id) : urls.loadBalancer(id, { tab: 'configuration' });
  };
  return (
    <li className="grid gap-x-8 gap-y-3 p-4 lg:grid-cols-2">
      <div className="grid content-start gap-1.5">
        <h3 className="font-medium">{meaning}</h3>
        <p className="text-muted flex flex-wrap items-center gap-x-2 gap-y-1 text-xs">
          {statuses.map((status) => (
            <Badge key={status} tone={status >= 500 ? 'danger' : 'warning'}>
              {status}
            </Badge>
          ))}
          {detail && <Mono>{detail}</Mono>}
          <span>
            {countOf(count, noun)}, {Math.max(1, Math.floor((100 * count) / total))}% of these
          </span>
        </p>
        <p>{advice}</p>
        {handEdits.length > 0 && (
          <Notice tone="warning" title="Changed outside Plumbline">
            {handEdits.map(({ id: driftId, resource, path, foundAt }) => (
              <p key={driftId}>
                <Link href={urls.oneDrift(driftId)} className="link underline">
                  {path && `${labelOfPath(partsOf(resource).collection, path)} of `}
                  {describeLink(resource)}
                </Link>
                , found <Time at={foundAt} />
              </p>
            ))}
          </Notice>
        )}
      </div>
      <div className="text-xs">
        <Facts
          facts={[
            ['Service', service && <Mono key="service">{service}</Mono>],
            [
              'Settings to check',
              settings.length > 0 &&
                settings.map(({ resource, path, value }) => (
                  <span key={path} className="block pb-1">
                    <Link href={hrefOf({ resource, path })} className="link">
                      {labelOfPath(partsOf(resource).collection, path)}
                    </Link>{' '}
                    of <ResourceName link={resource} />
                    <Mono className="text-faint block">
                      {value === undefined ? path : `${path}: ${value}`}
                    </Mono>
                  </span>
                )),
            ],
            // The oldest of a part would pass for the moment at which it began.
            ['First seen', !isPartial && <Time key="first" at={firstAt} />],
            ['Last seen', <Time key="last" at={lastAt} />],
            [
              'For example',
              examples.length > 0 &&
                examples.map((url) => (
                  <Mono key={url} className="block">
                    {url}
                  </Mono>
                )),
            ],
          ]}
        />
      </div>
    </li>
  );
}
