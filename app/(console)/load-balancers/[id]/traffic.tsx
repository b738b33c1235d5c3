import { Suspense, type ReactNode } from 'react';
import { ChoiceForm } from '@/components/drift/filter-form';
import { ConsoleLink } from '@/components/overview/google-link';
import { TrafficCharts } from '@/components/traffic/charts';
import { linesOf, MOST_LINES } from '@/components/traffic/lines';
import { periodIn, PeriodPicker, Simulated } from '@/components/traffic/period';
import { Card } from '@/components/ui/card';
import { Link } from '@/components/ui/link';
import { Notice } from '@/components/ui/notice';
import { durationInWords } from '@/lib/model/time';
import type { User } from '@/lib/records/accounts';
import { getTraffic } from '@/lib/services/traffic/traffic';
import type { LoadBalancerHeading } from '@/lib/services/views/load-balancers';
import { urls } from '@/lib/urls';

type Query = Record<string, string | undefined>;
type TrafficProps = { user: User; loadBalancer: LoadBalancerHeading; query: Query };

export function TrafficCard(props: TrafficProps): ReactNode {
  const { loadBalancer, query } = props;
  return (
    <Card
      title="Traffic"
      flush
      actions={
        <>
          {loadBalancer.project.connection !== 'google' && <Simulated />}
          <PeriodPicker
            period={periodIn(query)}
            hrefOf={(period) => urls.loadBalancer(loadBalancer.id, { ...period, service: query.service })}
          />
        </>
      }
    >
      <Suspense
        fallback={<p className="text-muted grid h-72 place-items-center">Asking Cloud Monitoring…</p>}
      >
        <Traffic {...props} />
      </Suspense>
    </Card>
  );
}

async function Traffic({ user, loadBalancer: { id }, query }: TrafficProps): Promise<ReactNode> {
  const period = periodIn(query);
  const view = await getTraffic(user, id, period);
  const links = (
    <>
      {view.links.metrics && <ConsoleLink href={view.links.metrics}>Metrics</ConsoleLink>}
      {view.links.logs && <ConsoleLink href={view.links.logs}>Logs</ConsoleLink>}
    </>
  );
  if ('unavailable' in view)
    return (
      <Notice tone="neutral" title="There are no charts" action={links} className="m-4">
        {view.unavailable}
      </Notice>
    );

  const { measures, lines } = linesOf(view, query.service);
  const names = view.services.flatMap(({ name }) => name || []);
  const isOpenToChoose = !query.service && view.services.length > 1;
  return (
    <>
      {lines.length > 0 ? (
        <TrafficCharts
          measures={measures}
          lines={lines.map((line) => ({
            ...line,
            href:
              isOpenToChoose && line.service
                ? urls.loadBalancer(id, { ...period, service: line.service })
                : undefined,
          }))}
          times={view.times.map((time) => Date.parse(time))}
          span={[Date.parse(view.from), Date.parse(view.to)]}
          marks={view.marks}
        />
      ) : (
        <p className="text-muted px-4 py-10 text-center">
          Cloud Monitoring has no traffic for {query.service ? 'that service' : 'this load balancer'} in this
          period.
        </p>
      )}
      <div className="text-muted flex flex-wrap items-center gap-x-4 gap-y-2 border-t px-4 py-2.5 text-xs">
        <p className="mr-auto">
          Each point covers {durationInWords(view.stepSeconds)}. The grey part is not complete yet: Cloud
          Monitoring can be {durationInWords(view.delaySeconds)} behind.
          {view.counts.includes('packets') && ' Google counts no connections for passthrough load balancers.'}
          {view.hasMoreMarks && ' Only the latest applies and drift are marked.'}
        </p>
        {view.services.length > MOST_LINES && (
          <ChoiceForm
            action={urls.loadBalancer(id)}
            query={{ ...period, service: query.service }}
            choice={{
              name: 'service',
              label: 'Service',
              any: 'All services',
              options: names.map((name) => [name, name]),
            }}
          />
        )}
        {query.service && (
          <Link href={urls.loadBalancer(id, period)} scroll={false} className="link">
            Show all services
          </Link>
        )}
        {links}
      </div>
    </>
  );
}
