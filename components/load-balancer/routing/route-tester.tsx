import { useDeferredValue, useMemo, useState, type ReactNode } from 'react';
import { ClientFields, NO_CLIENT, PolicyDecision } from '@/components/policy/decision';
import { Card } from '@/components/ui/card';
import { Mono } from '@/components/ui/mono';
import { NoteField, TextField } from '@/components/ui/text-field';
import type { Client } from '@/lib/armor/decide';
import { graphOf } from '@/lib/catalog/graph/document-graph';
import { Footprint } from '@/lib/journey/footprint';
import { hostsOf, type Trail } from '@/lib/journey/journey';
import type { Service } from '@/lib/journey/service';
import type { LoadBalancerDocument } from '@/lib/model/document';
import type { JsonObject } from '@/lib/model/json';
import { lastSegment, type Link } from '@/lib/model/link';
import { collectionOf, linkOf, type Resource } from '@/lib/model/resource';
import { testFor } from '@/lib/routing/map-tests';
import { formatUrl, type RouteRequest } from '@/lib/routing/request';
import { JourneyLine } from './journey-line';
import { RouteOutcome } from './route-outcome';
import { tryRoute } from './try-route';

const ENDINGS: Partial<Record<Trail['end'], string>> = {
  loops: 'The redirects form a loop.',
  'no-listener': 'No frontend serves the URL that this redirects to.',
};

interface RouteTesterProps {
  /** The whole load balancer: a URL's scheme and port decide which of its maps is asked. */
  document: LoadBalancerDocument;
  /** What it refers to: groups, policies and certificates. */
  surroundings?: Resource[];
  onOpen?: (urlMap: Link, path: string) => void;
  /** What can be done with the test that would expect this outcome of that map. */
  actionFor?: (urlMap: Resource, test: JsonObject) => ReactNode;
  children?: ReactNode;
}

export function RouteTester({
  document,
  surroundings = [],
  onOpen,
  actionFor,
  children,
}: RouteTesterProps): ReactNode {
  const [url, setUrl] = useState('');
  const [headers, setHeaders] = useState('');
  const [client, setClient] = useState(NO_CLIENT);
  const isGuarded = document.resources.some((one) => one.securityPolicy || one.edgeSecurityPolicy);
  const settledUrl = useDeferredValue(url.trim());
  const footprint = useMemo(() => {
    // The editor is given the whole project, and other load balancers' frontends would take the request too.
    const usable = surroundings.filter((resource) => collectionOf(resource) !== 'forwardingRules');
    return new Footprint(graphOf(document, usable), document);
  }, [document, surroundings]);
  const tried = useMemo(
    () => (settledUrl ? tryRoute(footprint, settledUrl, headers) : undefined),
    [footprint, settledUrl, headers],
  );
  const host = document.resources
    .flatMap((resource) => (collectionOf(resource) === 'urlMaps' ? [...hostsOf(resource)] : []))
    .find((name) => !name.includes('*'));
  const scheme = footprint.listeners.some(({ speaks }) => speaks === 'https') ? 'https' : 'http';
  return (
    <Card title="Try a request">
      <div className="grid gap-3 sm:grid-cols-[3fr_2fr]">
        <TextField
          mono
          label="URL"
          placeholder={`${scheme}://${host ?? 'www.example.com'}/api/orders`}
          value={url}
          onChange={({ target }) => setUrl(target.value)}
        />
        <NoteField
          mono
          label="Headers"
          rows={Math.min(6, headers.split('\n').length)}
          className="min-h-8 resize-none py-1"
          placeholder="Name: value"
          value={headers}
          onChange={({ target }) => setHeaders(target.value)}
        />
        {isGuarded && <ClientFields client={client} onChange={setClient} />}
      </div>
      <div role="status" className="grid gap-2 not-empty:mt-3">
        {tried && 'error' in tried && <p className="text-danger text-xs wrap-anywhere">{tried.error}</p>}
        {tried && 'trail' in tried && (
          <>
            {tried.trail.journeys.map((journey, index) => {
              const { listener, request, route, shares } = journey;
              const urlMap = footprint.mapOf(listener);
              const asked = { ...tried.request, url: index > 0 ? formatUrl(request) : tried.request.url };
              return (
                <div key={index} className="bg-sunken grid gap-3 rounded-md p-3">
                  {index > 0 && (
                    <p className="text-muted text-xs wrap-anywhere">
                      The client then asks for <Mono>{asked.url}</Mono>
                    </p>
                  )}
                  {/* First, since a request that is denied never makes the journey. */}
                  {client.address.trim() &&
                    shares.map(({ service }) => (
                      <Guards key={service.link} {...{ service, surroundings, client }} request={asked} />
                    ))}
                  <JourneyLine journey={journey}>
                    {route && urlMap ? (
                      <div className="flex flex-wrap items-start justify-between gap-3">
                        <RouteOutcome
                          urlMap={urlMap}
                          result={route}
                          onOpen={onOpen && ((path) => onOpen(linkOf(urlMap), path))}
                        />
                        {actionFor?.(urlMap, testFor(asked, route))}
                      </div>
                    ) : (
                      !journey.isKnown && 'Plumbline cannot read it, so the route is not known.'
                    )}
                  </JourneyLine>
                </div>
              );
            })}
            {ENDINGS[tried.trail.end] && <p className="text-danger text-xs">{ENDINGS[tried.trail.end]}</p>}
          </>
        )}
      </div>
      {children}
    </Card>
  );
}

type GuardsProps = { service: Service; surroundings: Resource[]; request: RouteRequest; client: Client };

/** A request meets the edge policy first, and the backend policy only if that lets it through. */
function Guards({ service, surroundings, ...asked }: GuardsProps): ReactNode {
  const links = [service.edgePolicy, service.policy].flatMap((policy) => policy?.link ?? []);
  const name = <Mono>{lastSegment(service.link)}</Mono>;
  return (
    <div className="grid gap-2 border-b pb-3">
      {links.length === 0 && (
        <p className="text-muted text-xs">
          {service.resource ? (
            <>No Cloud Armor policy protects {name}.</>
          ) : (
            <>It is not known which policy protects {name}.</>
          )}
        </p>
      )}
      {links.map((link, index) => {
        const policy = surroundings.find((one) => linkOf(one) === link);
        return (
          <div key={link} className="grid gap-1.5">
            {index > 0 && <p className="text-muted text-xs">Then, if the edge policy allows it:</p>}
            {policy ? (
              <PolicyDecision policy={policy} {...asked} />
            ) : (
              <p className="text-warning text-xs">
                Not evaluated: the policy <Mono>{lastSegment(link)}</Mono> could not be read.
              </p>
            )}
          </div>
        );
      })}
    </div>
  );
}
