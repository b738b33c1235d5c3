import type { ReactNode } from 'react';
import { describeGroup } from '@/components/load-balancer/describe-group';
import { HealthBadge } from '@/components/load-balancer/health-badge';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { Mono } from '@/components/ui/mono';
import { Cell, Table } from '@/components/ui/table';
import { ResourceGraph } from '@/lib/catalog/graph/graph';
import { describeFrontend, frontendsOf } from '@/lib/edit/frontends';
import { documentOf } from '@/lib/model/document';
import type { MemberHealth } from '@/lib/model/health';
import { asList, asObject, asString } from '@/lib/model/json';
import { lastSegment } from '@/lib/model/link';
import { valueAt } from '@/lib/model/path';
import { linkOf, type Resource } from '@/lib/model/resource';
import { capitalised } from '@/lib/model/words';
import { membersOf } from '@/lib/services/backend-health/read';
import { LinkedName } from './google-link';

/** The forwarding rules as the API last returned them, whatever was asked for. */
export function FrontendTable({
  live,
  surroundings,
  inGoogle = false,
}: {
  live: Resource[];
  surroundings: Resource[];
  inGoogle?: boolean;
}): ReactNode {
  return (
    <Card title="Frontends" description="From the last scan." flush>
      <Table
        label="Frontends"
        columns={['Listens on', 'Address', 'Network tier', 'Leads to', 'Forwarding rule']}
        className="min-w-180"
      >
        {frontendsOf(documentOf(live), surroundings)
          .toSorted((a, b) => +a.redirects - +b.redirects)
          .map((frontend) => {
            const { rule, address, urlMap, redirects } = frontend;
            const next =
              urlMap?.selfLink ?? asString(frontend.proxy?.service ?? rule.backendService ?? rule.target);
            return (
              <tr key={rule.selfLink}>
                <Cell className="font-medium">{describeFrontend(frontend)}</Cell>
                <Cell>
                  <Mono className="select-all">{asString(rule.IPAddress)}</Mono>{' '}
                  <span className="text-muted text-xs">{address ? 'reserved' : 'not reserved'}</span>
                </Cell>
                <Cell>{capitalised(asString(rule.networkTier)?.toLowerCase() ?? 'not reported')}</Cell>
                <Cell>{redirects ? 'Redirect to HTTPS' : <Mono>{lastSegment(next ?? '')}</Mono>}</Cell>
                <Cell>
                  <LinkedName link={linkOf(rule)} inGoogle={inGoogle} />
                </Cell>
              </tr>
            );
          })}
      </Table>
    </Card>
  );
}

interface BackendTableProps {
  live: Resource[];
  surroundings: Resource[];
  /** Absent while Google is being asked. */
  health?: MemberHealth[];
  inGoogle: boolean;
}

export function BackendTable({ live, surroundings, health, inGoogle }: BackendTableProps): ReactNode {
  const graph = new ResourceGraph([...live, ...surroundings]);
  const byPair = new Map(health?.map((one) => [`${one.service} ${one.member}`, one]));
  const rows = live.flatMap((service) => membersOf(service).map((member) => ({ service, ...member })));
  if (rows.length === 0) return null;
  return (
    <Card title="Backends" flush>
      <Table label="Backends" columns={['Service', 'Backend', 'Kind', 'Health']} className="min-w-160">
        {rows.map(({ service, link, path }) => {
          const { failover, capacityScaler } = asObject(valueAt(service, path.slice(0, 2)));
          const pair = `${linkOf(service)} ${link}`;
          return (
            <tr key={pair}>
              <Cell>
                <LinkedName link={linkOf(service)} inGoogle={inGoogle} />
              </Cell>
              <Cell>
                <LinkedName link={link} inGoogle={inGoogle} /> {failover === true && <Badge>Failover</Badge>}
                {capacityScaler === 0 && <Badge tone="warning">Drained</Badge>}
              </Cell>
              <Cell className="text-muted">{describeGroup(link, graph.get(link))}</Cell>
              <Cell>
                {asList(service.healthChecks).length === 0 ? (
                  <span className="text-muted">No health check</span>
                ) : (
                  <Health found={byPair.get(pair)} isAsking={!health} />
                )}
              </Cell>
            </tr>
          );
        })}
      </Table>
    </Card>
  );
}

function Health({ found, isAsking }: { found?: MemberHealth; isAsking: boolean }): ReactNode {
  if (!found) return <span className="text-muted">{isAsking ? 'Checking…' : 'Not checked recently'}</span>;
  if (found.error) return <span className="text-warning">Could not be read</span>;
  return <HealthBadge {...found} />;
}
