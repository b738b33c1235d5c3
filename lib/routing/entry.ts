import { graphOf } from '@/lib/catalog/graph/document-graph';
import type { ResourceGraph } from '@/lib/catalog/graph/graph';
import { holdsPort, portsOf } from '@/lib/catalog/rules/port-ranges';
import { listed } from '@/lib/catalog/values';
import type { LoadBalancerDocument } from '@/lib/model/document';
import { asString } from '@/lib/model/json';
import { toLink } from '@/lib/model/link';
import { isLoadBalancerRule, schemeOf, targetCollectionOf } from '@/lib/model/load-balancer-types';
import { collectionOf, describeLink, identityOf, linkOf, nameOf, type Resource } from '@/lib/model/resource';
import { parseUrl, RouteError, type RouteRequest } from './request';
import { routeRequest, WHOLE_WEIGHT, type RouteResult } from './route';

const SCHEME_BY_PROXY = new Map([
  ['targetHttpProxies', 'http'],
  ['targetHttpsProxies', 'https'],
]);

/**
 * Routes a request through a load balancer, where the URL's scheme and port choose the frontend, or through a
 * document that holds one URL map. Throws `RouteError` where nothing, or more than one thing, would take it.
 */
export function routeDocument(document: LoadBalancerDocument, request: RouteRequest): RouteResult {
  const graph = graphOf(document);
  const own = (collection: string): Resource[] =>
    document.resources.filter((resource) => collectionOf(resource) === collection);
  const rules = own('forwardingRules').filter(isLoadBalancerRule);
  if (rules.length === 0) {
    const urlMap = onlyMap(own('urlMaps'));
    const services = graph.downstreamOf(urlMap).filter((found) => collectionOf(found) === 'backendServices');
    const classic = services.some((service) => service.loadBalancingScheme === 'EXTERNAL');
    return routeRequest(urlMap, request, { classic });
  }
  return routeFrontend(chooseFrontend(rules, parseUrl(request.url), graph), request, graph);
}

function onlyMap(urlMaps: Resource[]): Resource {
  if (urlMaps.length === 1) return urlMaps[0];
  throw new RouteError(
    urlMaps.length === 0
      ? 'There is no URL map or forwarding rule to route through.'
      : `There are ${urlMaps.length} URL maps and no forwarding rule to choose one. Give one map, or add the forwarding rules.`,
  );
}

export function chooseFrontend(rules: Resource[], url: URL, graph: ResourceGraph): Resource {
  const scheme = url.protocol.slice(0, -1);
  const port = Number(url.port) || (scheme === 'https' ? 443 : 80);
  const listening = rules.filter(
    (rule) =>
      rule.IPProtocol !== 'UDP' && (urlSchemeOf(rule) ?? scheme) === scheme && holdsPort(portsOf(rule), port),
  );
  if (listening.length === 0)
    throw new RouteError(
      `No frontend takes ${scheme.toUpperCase()} on port ${port}. The frontends are ${describeFrontends(rules)}.`,
    );
  const ip = url.hostname.replace(/^\[|\]$/g, '');
  const addressed = listening.filter((rule) => (graph.addressOf(rule)?.address ?? rule.IPAddress) === ip);
  const chosen = addressed.length > 0 ? addressed : listening;
  if (new Set(chosen.map((rule) => nextHop(rule, graph))).size > 1)
    throw new RouteError(
      `Several frontends take this request and lead to different places: ${describeFrontends(chosen)}. Put the IP address of one in the URL, and the host in a Host header.`,
    );
  return chosen[0];
}

const urlSchemeOf = (rule: Resource): string | undefined =>
  SCHEME_BY_PROXY.get(targetCollectionOf(rule) ?? '');

function describeFrontends(rules: Resource[]): string {
  const described = rules.slice(0, 10).map((rule) => {
    const protocol = urlSchemeOf(rule)?.toUpperCase() ?? asString(rule.IPProtocol) ?? 'TCP';
    const ports = portsOf(rule).map(({ from, to }) => (from === to ? from : `${from}-${to}`));
    return `${nameOf(rule)} (${protocol} ${ports.join(', ')})`;
  });
  return listed(rules.length > 10 ? [...described, `${rules.length - 10} more`] : described, 'and');
}

/** The URL map, service or pool behind a rule; or its proxy, if that is missing or leads nowhere. */
function nextHop(rule: Resource, graph: ResourceGraph): string {
  const target = asString(rule.target) || asString(rule.backendService) || '';
  const proxy = graph.get(target, rule);
  const next = asString(proxy?.urlMap) || asString(proxy?.service) || target;
  return toLink(next, identityOf(rule).project) ?? target;
}

function routeFrontend(rule: Resource, request: RouteRequest, graph: ResourceGraph): RouteResult {
  const next = nextHop(rule, graph);
  const found = graph.get(next);
  if (found && collectionOf(found) === 'urlMaps')
    return routeRequest(found, request, { classic: schemeOf(rule) === 'EXTERNAL' });
  if (!/\/(backendServices|targetPools)\//.test(next))
    throw new RouteError(
      `Forwarding rule ${nameOf(rule)} cannot be followed beyond ${describeLink(next)}, which is missing or has no target.`,
    );
  return {
    rule: `Forwarding rule ${nameOf(rule)}`,
    resource: linkOf(rule),
    path: '',
    destinations: [{ service: next, weight: WHOLE_WEIGHT }],
    redirect: null,
    rewrite: null,
  };
}
