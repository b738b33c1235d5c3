import { ArrowRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { Card } from '@/components/ui/card';
import { cn } from '@/components/ui/cn';
import { Link } from '@/components/ui/link';
import { partOfList, type PageQuery } from '@/components/ui/long-list';
import { Mono } from '@/components/ui/mono';
import { Notice } from '@/components/ui/notice';
import { servesInWords } from '@/lib/change/covered';
import type { SharedResource } from '@/lib/change/stored';
import { lastSegment } from '@/lib/model/link';
import { capitalised } from '@/lib/model/words';
import {
  describeFate,
  describeQualifiers,
  describeRequests,
  type Fate,
  type FrontendImpact,
  type Rerouting,
} from '@/lib/journey/reroutes';
import { urls } from '@/lib/urls';
import { ResourceName } from './resource-name';
import { Sentences } from './risk-notices';

const ROWS_AT_FIRST = 8;
const SIZES = { wholeUpTo: 40, pageSize: 15 };
const SERVICE_COLOURS = ['bg-info', 'bg-accent', 'bg-warning', 'bg-success', 'bg-faint'];

interface TrafficImpactProps {
  impact: FrontendImpact[];
  shared: SharedResource[];
  query: PageQuery;
}

export function TrafficImpact({ impact, shared, query }: TrafficImpactProps): ReactNode {
  const all = impact.flatMap((group) => group.reroutings.map((rerouting) => ({ group, rerouting })));
  const { shown, pager } = partOfList(all, 'routes', SIZES, { query, name: 'routes' });
  return (
    <Card title="Traffic impact" description="Which requests are routed somewhere else afterwards." flush>
      <div id="routes" className="scroll-mt-28 divide-y">
        {impact.length === 0 && <p className="text-muted px-4 py-3">No route changes.</p>}
        {impact.map((one) => (
          <Frontends
            key={one.frontends[0]}
            {...one}
            reroutings={shown.flatMap(({ group, rerouting }) => (group === one ? rerouting : []))}
            foldsAfter={pager ? Infinity : ROWS_AT_FIRST}
          />
        ))}
        {pager && <div className="*:border-t-0">{pager}</div>}
        {shared.length > 0 && (
          <div className="p-4">
            <Notice tone="warning" title="These load balancers are affected">
              <Sentences
                sentences={shared.map((one) => (
                  <Sharing key={one.resource} {...one} />
                ))}
              />
            </Notice>
          </div>
        )}
      </div>
    </Card>
  );
}

function Frontends({
  frontends,
  reroutings,
  gaps,
  foldsAfter,
}: FrontendImpact & { foldsAfter: number }): ReactNode {
  // Its routes are on other pages.
  if (foldsAfter === Infinity && reroutings.length + gaps.length === 0) return null;
  const rows = (from: number, to?: number): ReactNode => (
    <ul className="divide-y">
      {reroutings.slice(from, to).map((rerouting, index) => (
        <Row key={index} rerouting={rerouting} />
      ))}
    </ul>
  );
  return (
    <div>
      <p className="text-muted px-4 pt-3 text-xs">
        Through <Mono>{frontends.map(lastSegment).join(', ')}</Mono>
      </p>
      {rows(0, foldsAfter)}
      {reroutings.length > foldsAfter && (
        <details className="border-t">
          <summary className="text-muted px-4 py-2.5 text-xs -outline-offset-2">
            {reroutings.length - foldsAfter} more
          </summary>
          {rows(foldsAfter)}
        </details>
      )}
      {gaps.length > 0 && (
        <Notice tone="warning" title="More may be rerouted than is listed" className="m-4 mt-2">
          <Sentences sentences={gaps} />
        </Notice>
      )}
    </div>
  );
}

function Row({ rerouting }: { rerouting: Rerouting }): ReactNode {
  const { url, before, after } = rerouting;
  const destinations = [before, after].flatMap((fate) => fate?.destinations ?? []);
  const services = [...new Set(destinations.map(({ service }) => service))];
  return (
    <li className="grid break-inside-avoid grid-cols-[1fr_auto_1fr] items-start gap-x-3 gap-y-2 px-4 py-3 *:min-w-0 sm:grid-cols-[1.6fr_1fr_auto_1fr]">
      <div className="wrap-anywhere max-sm:col-span-3">
        <p className="font-mono text-[13px] font-medium">{describeRequests(rerouting)}</p>
        {describeQualifiers(rerouting).map((words) => (
          <p key={words} className="text-xs">
            {words}
          </p>
        ))}
        {url && <p className="text-muted text-xs">For example {url}</p>}
      </div>
      <Destination fate={before} services={services} />
      <ArrowRight role="img" aria-label="becomes" className="text-faint mt-0.5 size-4" />
      <Destination fate={after} services={services} />
    </li>
  );
}

/** A service has the same colour on both sides. */
function Destination({ fate, services }: { fate: Fate | undefined; services: string[] }): ReactNode {
  if (!fate?.destinations.length)
    return (
      <p className={cn('text-[13px] wrap-anywhere', !fate && 'text-muted')}>
        {capitalised(describeFate(fate))}
      </p>
    );
  const colourOf = (service: string): string =>
    SERVICE_COLOURS[services.indexOf(service) % SERVICE_COLOURS.length];
  return (
    <div className="grid gap-1 [print-color-adjust:exact]">
      <div aria-hidden className="mt-1.5 mb-0.5 flex h-2 gap-0.5 overflow-hidden rounded-sm">
        {fate.destinations.map(({ service, weight }, index) => (
          <span key={index} className={cn('min-w-0.5', colourOf(service))} style={{ flexGrow: weight }} />
        ))}
      </div>
      {fate.destinations.map(({ service, weight }, index) => (
        <p key={index} title={service} className="flex items-baseline gap-1.5 text-[13px]">
          <span aria-hidden className={cn('size-2 shrink-0 rounded-xs', colourOf(service))} />
          <Mono>{lastSegment(service)}</Mono>{' '}
          <span className="text-muted ml-auto tabular-nums">{weight}%</span>
        </p>
      ))}
      {fate.rewrite && <p className="text-muted text-xs wrap-anywhere">Rewritten to {fate.rewrite.url}</p>}
    </div>
  );
}

function Sharing({ resource, users }: SharedResource): ReactNode {
  return (
    <>
      <ResourceName link={resource} /> {servesInWords(resource)}{' '}
      {users.map(({ name, title = name, loadBalancerId }, index) => (
        <span key={name}>
          {index > 0 && ', '}
          {loadBalancerId ? (
            <Link href={urls.loadBalancer(loadBalancerId)} className="link">
              {title}
            </Link>
          ) : (
            name
          )}
        </span>
      ))}
      .
    </>
  );
}
