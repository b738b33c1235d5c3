import { Suspense, type ReactNode } from 'react';
import { HealthStateBadge } from '@/components/load-balancer/health-badge';
import { LinkedName } from '@/components/overview/google-link';
import { ActionButton } from '@/components/ui/action-button';
import { ButtonLink } from '@/components/ui/button-link';
import { Card } from '@/components/ui/card';
import { Link } from '@/components/ui/link';
import { Mono } from '@/components/ui/mono';
import { Time } from '@/components/ui/time';
import { healthRank, type ServiceHealth } from '@/lib/model/health';
import { lastSegment, partsOf } from '@/lib/model/link';
import { withRequests } from '@/lib/model/traffic';
import { countOf } from '@/lib/model/words';
import type { User } from '@/lib/records/accounts';
import { getTraffic } from '@/lib/services/traffic/traffic';
import type { LoadBalancerView } from '@/lib/services/views/load-balancers';
import { urls } from '@/lib/urls';
import { checkHealthAction } from '../actions';

const SHOWN_AT_FIRST = 6;
const MOST_NAMED = 5;

type Row = ServiceHealth & { byRequests?: boolean };
type HealthProps = { user: User; loadBalancer: LoadBalancerView; health: Promise<ServiceHealth[]> };

export function HealthCard(props: HealthProps): ReactNode {
  const { id } = props.loadBalancer;
  return (
    <div id="health" className="grid min-w-0 scroll-mt-4">
      <Card
        title="Health"
        flush
        actions={
          <>
            <ActionButton size="sm" action={checkHealthAction.bind(null, id)}>
              Check now
            </ActionButton>
            <ButtonLink size="sm" href={urls.loadBalancer(id, { tab: 'failures' })}>
              Why is it failing?
            </ButtonLink>
          </>
        }
      >
        <Suspense fallback={<p className="text-muted p-4">Asking Google…</p>}>
          <Probed {...props} />
        </Suspense>
      </Card>
    </div>
  );
}

/** A slow Cloud Monitoring must not hold back what the probes say. */
async function Probed({ user, loadBalancer, health }: HealthProps): Promise<ReactNode> {
  const services = await health;
  const list = <Services loadBalancer={loadBalancer} rows={services} />;
  if (services.length === 0) return list;
  return (
    <Suspense fallback={list}>
      <WithRequests {...{ user, loadBalancer, services }} />
    </Suspense>
  );
}

async function WithRequests({
  user,
  loadBalancer,
  services,
}: Omit<HealthProps, 'health'> & { services: ServiceHealth[] }): Promise<ReactNode> {
  const traffic = await getTraffic(user, loadBalancer.id);
  const judge = (probed: ServiceHealth): Partial<Row> => {
    const { service, state, detail } = probed;
    if (!('unavailable' in traffic))
      return traffic.counts.includes('errors') ? withRequests(probed, traffic, lastSegment(service)) : {};
    return traffic.role && state === 'unprobed'
      ? { detail: `${detail} To check it by its error rate, Plumbline needs ${traffic.role}.` }
      : {};
  };
  const rows = services.map((one) => ({ ...one, ...judge(one) }));
  return (
    <Services
      loadBalancer={loadBalancer}
      rows={rows.sort((a, b) => healthRank(a.state) - healthRank(b.state))}
    />
  );
}

function Services({ loadBalancer, rows }: { loadBalancer: LoadBalancerView; rows: Row[] }): ReactNode {
  const { health, otherProjects } = loadBalancer;
  const unseen = health.services - rows.length;
  const split = Math.max(
    SHOWN_AT_FIRST,
    rows.findLastIndex(({ state }) => healthRank(state) < healthRank('unknown')) + 1,
  );
  const listOf = (label: string, some: Row[]): ReactNode => (
    <ul aria-label={label} className="divide-y">
      {some.map((row) => (
        <Service key={row.service} row={row} loadBalancer={loadBalancer} />
      ))}
    </ul>
  );
  return (
    <div className="divide-y">
      {rows.length > 0 && listOf('Health of each service', rows.slice(0, split))}
      {rows.length > split && (
        <details>
          <summary className="text-muted px-4 py-2 text-xs">
            {countOf(rows.length - split, 'more service')}
          </summary>
          {listOf('Health of the other services', rows.slice(split))}
        </details>
      )}
      {health.hasHidden && (
        <p className="text-muted px-4 py-2.5">
          It uses services in another project. To see their health, add {otherProjects.join(' and ')} to
          Plumbline, or ask for a role there.
        </p>
      )}
      {unseen > 0 && (
        <p className="text-muted px-4 py-2.5">
          {countOf(unseen, 'service')} cannot be shown. Scans could not fully read this load balancer.
        </p>
      )}
      {rows.length === 0 && unseen <= 0 && !health.hasHidden && (
        <p className="text-muted p-4">It has no backend service, so there are no health checks.</p>
      )}
    </div>
  );
}

function Service({
  row,
  loadBalancer: { project, mode, may },
}: {
  row: Row;
  loadBalancer: LoadBalancerView;
}): ReactNode {
  const inGoogle = project.connection === 'google';
  const { service, detail, checkedAt, members, byRequests } = row;
  const serving = members.filter(({ drained }) => !drained);
  const canDrain =
    mode === 'managed' && may.edit.allowed && serving.length > 1 && service.includes('/backendServices/');
  // The service may lie in another project, and the sandbox is covered only where it is named.
  const sandbox = project.connection === 'sandbox' ? project.id : undefined;
  return (
    <li className="grid gap-x-3 gap-y-1 px-4 py-2.5 sm:grid-cols-[7.5rem_minmax(0,1fr)_auto]">
      <div>
        <HealthStateBadge health={row} byRequests={byRequests} />
      </div>
      <div className="min-w-0">
        <LinkedName link={service} inGoogle={inGoogle} />
        <p className="text-muted text-xs wrap-anywhere">{detail}</p>
        {members
          .filter(({ failing, drained }) => failing.length > 0 && !drained)
          .map(({ member, failing, total }) => (
            <p key={member} className="text-xs">
              Not healthy in <Mono>{lastSegment(member)}</Mono>
              <span className="text-muted">
                {' '}
                ({lastSegment(partsOf(member).scope)}):{' '}
                {failing.length === total ? (
                  `all ${total}`
                ) : (
                  <Mono>{failing.slice(0, MOST_NAMED).join(', ')}</Mono>
                )}
                {failing.length < total &&
                  failing.length > MOST_NAMED &&
                  ` and ${failing.length - MOST_NAMED} more`}
              </span>
            </p>
          ))}
        {canDrain && (
          <p className="flex flex-wrap gap-x-3 text-xs">
            {serving.map(({ member }) => (
              <Link
                key={member}
                href={urls.newDrain({ place: member, project: sandbox })}
                className="link min-h-6 content-center"
              >
                Drain {lastSegment(member)} in {lastSegment(partsOf(member).scope)}
              </Link>
            ))}
          </p>
        )}
      </div>
      {checkedAt && (
        <p className="text-muted text-xs">
          {byRequests ? 'As of' : 'Checked'} <Time at={checkedAt} />
        </p>
      )}
    </li>
  );
}
