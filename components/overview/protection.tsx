import type { ReactNode } from 'react';
import { ButtonLink } from '@/components/ui/button-link';
import { Card } from '@/components/ui/card';
import { Facts } from '@/components/ui/facts';
import { Link } from '@/components/ui/link';
import { Mono } from '@/components/ui/mono';
import { ResourceGraph } from '@/lib/catalog/graph/graph';
import { referencesOf } from '@/lib/catalog/graph/references';
import { isRedirectMap } from '@/lib/edit/frontends';
import { listenerOf, type Listener } from '@/lib/journey/listener';
import { serviceOf } from '@/lib/journey/service';
import { DESTINATIONS } from '@/lib/model/collections';
import { groupBy } from '@/lib/model/group-by';
import { isGatewayDefault } from '@/lib/model/health';
import { lastSegment, partsOf } from '@/lib/model/link';
import { collectionOf, linkOf, type Resource } from '@/lib/model/resource';
import { countOf } from '@/lib/model/words';
import type { ProjectRef } from '@/lib/services/views/projects';
import { urls } from '@/lib/urls';

const MOST_NAMED = 3;

function tlsInWords({ tls, speaks, next }: Listener, graph: ResourceGraph): string {
  if (!tls) {
    const map = graph.get(next);
    if (speaks !== 'http') return 'Handled by the backends';
    return map && isRedirectMap(map) ? 'HTTP redirects to HTTPS' : 'HTTP is not encrypted';
  }
  const policy = tls.policy ? `SSL policy ${lastSegment(tls.policy)}` : 'Google’s default';
  return tls.accepts
    ? `TLS ${tls.accepts.oldest.toFixed(1)} and later (${policy})`
    : `Not known: ${policy} could not be read`;
}

/** The oldest TLS that each frontend accepts, and the Cloud Armor policy in front of each service. */
export function Protection({
  id,
  project,
  live,
  surroundings,
}: {
  id: string;
  project: ProjectRef;
  live: Resource[];
  surroundings: Resource[];
}): ReactNode {
  const graph = new ResourceGraph([...live, ...surroundings]);
  const listeners = live
    .filter((resource) => collectionOf(resource) === 'forwardingRules')
    .map((rule) => listenerOf(rule, graph))
    .sort((a, b) => Number(!a.tls) - Number(!b.tls));
  const tls = [...new Set(listeners.map((listener) => tlsInWords(listener, graph)))];
  // Such as a service in a project that is closed to the reader.
  const hasUnseen = live
    .flatMap(referencesOf)
    .some(({ link }) => DESTINATIONS.includes(partsOf(link).collection) && !graph.at(link));
  const services = DESTINATIONS.flatMap((collection) => graph.all(collection))
    .map(linkOf)
    .filter((link) => !isGatewayDefault(link))
    .map((link) => serviceOf(link, graph, {}, new Set()));
  const guarded = services.flatMap(({ link, policy, edgePolicy }) => {
    const policies = [edgePolicy, policy].flatMap((one) => one?.link ?? []);
    return (policies.length > 0 ? policies : ['']).map((one) => ({ policy: one, name: lastSegment(link) }));
  });
  const policies = [...groupBy(guarded, ({ policy }) => policy)].sort(([a], [b]) => b.localeCompare(a));
  // Many projects give their policies the same name.
  const hrefOf = (policy: string): string =>
    urls.policies({
      q: lastSegment(policy),
      project: partsOf(policy).project === project.name ? project.id : undefined,
    });
  return (
    <Card
      title="Protection"
      actions={
        <ButtonLink size="sm" href={urls.findings({ loadBalancer: id })}>
          See its findings
        </ButtonLink>
      }
    >
      <Facts
        facts={[
          ['TLS', tls.length > 0 && tls.map((words) => <p key={words}>{words}</p>)],
          [
            'Cloud Armor',
            (policies.length > 0 || hasUnseen) && (
              <>
                {policies.map(([policy, users]) => (
                  <p key={policy}>
                    {policy ? (
                      <Link href={hrefOf(policy)} className="link">
                        <Mono>{lastSegment(policy)}</Mono>
                      </Link>
                    ) : (
                      'None'
                    )}
                    {(users.length < services.length || hasUnseen) && (
                      <span className="text-muted">
                        {' on '}
                        {users.length > MOST_NAMED
                          ? countOf(users.length, 'service')
                          : users.map(({ name }) => name).join(', ')}
                      </span>
                    )}
                  </p>
                ))}
                {hasUnseen && <p>Not known for the services that cannot be read</p>}
              </>
            ),
          ],
        ]}
      />
    </Card>
  );
}
