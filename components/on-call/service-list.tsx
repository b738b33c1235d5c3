import { ArrowRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { HealthStateBadge } from '@/components/load-balancer/health-badge';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { Link } from '@/components/ui/link';
import { Mono } from '@/components/ui/mono';
import { Time } from '@/components/ui/time';
import { percentText, some } from '@/lib/journey/finding';
import { groupBy } from '@/lib/model/group-by';
import { lastSegment, partsOf } from '@/lib/model/link';
import type { DrainBackend, DrainService } from '@/lib/services/views/on-call';
import { urls } from '@/lib/urls';

const percent = (scaler: number): string => percentText(100 * scaler);

interface ServiceListProps {
  title: string;
  description?: string;
  services: DrainService[];
  /** What a service's health is of. */
  healthOf?: string;
  /** Goes under a service. */
  extra?: (service: DrainService) => ReactNode;
}

export function ServiceList({
  title,
  description,
  services,
  healthOf = 'Remaining backends',
  extra,
}: ServiceListProps): ReactNode {
  if (services.length === 0) return null;
  return (
    <Card title={title} description={description} flush>
      <ul className="divide-y">
        {services.map((one) => {
          const { project, service, loadBalancer, backends, health, unread } = one;
          return (
            <li
              key={service}
              className="grid grid-cols-1 gap-x-6 gap-y-2 px-4 py-3 wrap-anywhere md:grid-cols-2"
            >
              <div className="grid grid-cols-1 content-start gap-1.5">
                <p>
                  <Mono className="font-medium">{lastSegment(service)}</Mono>
                  <span className="text-muted text-xs">
                    {loadBalancer && (
                      <>
                        {' of '}
                        <Link href={urls.loadBalancer(loadBalancer.id)} className="link">
                          {loadBalancer.name}
                        </Link>
                      </>
                    )}{' '}
                    in {project.name}
                  </span>
                </p>
                <Backends backends={backends} isKnown={!unread} />
                {unread && (
                  <p className="text-danger text-xs">
                    Google did not answer, so this is from the last scan. {unread}
                  </p>
                )}
              </div>
              {health && (
                <div className="grid grid-cols-1 content-start gap-1">
                  <p className="flex flex-wrap items-center gap-2">
                    {healthOf} <HealthStateBadge health={health} />
                  </p>
                  <p className="text-muted text-xs">
                    {health.groups.length > 0 && <Mono>{some(health.groups.map(lastSegment), 5)}: </Mono>}
                    {health.detail}
                    {health.checkedAt && (
                      <>
                        {' '}
                        Checked <Time at={health.checkedAt} />.
                      </>
                    )}
                  </p>
                  {extra?.(one)}
                </div>
              )}
            </li>
          );
        })}
      </ul>
    </Card>
  );
}

const MOST_ALIKE = 3;

/** Those with one reason give it once. A target pool can have hundreds of VMs. */
function Backends({ backends, isKnown }: { backends: DrainBackend[]; isKnown: boolean }): ReactNode {
  const kinds = groupBy(backends, ({ group, scaler, before, reason }) =>
    reason && before === undefined ? `${scaler} ${reason}` : group,
  );
  return [...kinds].map(([key, alike]) => (
    <div key={key} className="grid grid-cols-1 gap-1">
      {alike.slice(0, MOST_ALIKE).map((backend) => (
        <Backend key={backend.group} backend={backend} isKnown={isKnown} />
      ))}
      {alike.length > MOST_ALIKE && <p>And {alike.length - MOST_ALIKE} more.</p>}
      {alike[0].reason && <p className="text-muted text-xs">{alike[0].reason}</p>}
    </div>
  ));
}

function Backend({ backend, isKnown }: { backend: DrainBackend; isKnown: boolean }): ReactNode {
  const { group, scaler, to, before } = backend;
  return (
    <p className="flex flex-wrap items-center gap-x-2 gap-y-1">
      <Mono>{lastSegment(group)}</Mono>
      <span className="text-muted text-xs">{lastSegment(partsOf(group).scope)}</span>
      {to !== undefined ? (
        <span className="flex items-center gap-1 tabular-nums">
          {percent(scaler)} <ArrowRight role="img" aria-label="becomes" className="text-muted size-3.5" />{' '}
          {percent(to)}
        </span>
      ) : (
        <>
          <Badge tone={isKnown && scaler === 0 ? 'warning' : 'neutral'}>
            {!isKnown ? 'Not known' : scaler === 0 ? 'Drained' : 'Not drained'}
          </Badge>
          {before !== undefined && (
            <span className="text-muted text-xs">
              {scaler === 0 ? `was ${percent(before)}` : `at ${percent(scaler)}`}
            </span>
          )}
        </>
      )}
    </p>
  );
}
