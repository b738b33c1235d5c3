import { graphOf } from '@/lib/catalog/graph/document-graph';
import { ResourceGraph } from '@/lib/catalog/graph/graph';
import type { FieldAddress } from '@/lib/diff/diff';
import { fieldsAt } from '@/lib/diff/fields-at';
import { managedStatusOf } from '@/lib/catalog/rules/frontend/certificate-facts';
import type { LoadBalancerDocument } from '@/lib/model/document';
import { asObject, asStrings, canonicalJson, sameJson } from '@/lib/model/json';
import { toLink, type Link } from '@/lib/model/link';
import { isLoadBalancerRule } from '@/lib/model/load-balancer-types';
import type { Path } from '@/lib/model/path';
import { collectionOf, linkOf, type Resource } from '@/lib/model/resource';
import type { ParsedRequest } from '@/lib/routing/request';
import { routeSelector, type Selection } from '@/lib/routing/select-route';
import { listenerOf, standInListener, type Listener } from './listener';
import { serviceOf, type Extras, type Service } from './service';

/** All that requests can touch at one moment, read once for many journeys. */
export class Footprint {
  readonly listeners: Listener[];
  private readonly services = new Map<Link, Service>();
  private readonly selectors = new Map<Listener, (request: ParsedRequest) => Selection>();

  /** `unknown` has the values that a Terraform plan learns only on apply. */
  constructor(
    readonly graph: ResourceGraph,
    private readonly extras: Extras = {},
    readonly unknown: ReadonlyMap<Link, Path[]> = new Map(),
  ) {
    const rules = graph
      .all('forwardingRules')
      .filter((rule) => isLoadBalancerRule(rule) || this.isUnknown(linkOf(rule), 'target', 'backendService'));
    this.listeners = rules.map((rule) => listenerOf(rule, graph));
  }

  static of(document: LoadBalancerDocument, unknown?: ReadonlyMap<Link, Path[]>): Footprint {
    return new Footprint(graphOf(document), document, unknown);
  }

  /** The same with only some of its resources. */
  within(keeps: (link: Link) => boolean): Footprint {
    const resources = this.graph.resources.filter((resource) => keeps(linkOf(resource)));
    return new Footprint(
      new ResourceGraph(resources),
      this.extras,
      new Map([...this.unknown].filter(([link]) => keeps(link))),
    );
  }

  /** For files that hold no forwarding rule: a listener for each URL map, and each service that no map uses. */
  standIns(): Listener[] {
    const services = [...this.graph.all('backendServices'), ...this.graph.all('backendBuckets')];
    const unused = this.graph.all('urlMaps').length > 0 ? [] : services;
    return [...this.graph.all('urlMaps'), ...unused].map(standInListener);
  }

  isUnknown(link: Link, ...keys: string[]): boolean {
    return this.unknown.get(link)?.some(([key]) => keys.includes(String(key))) ?? false;
  }

  /** The unknown values by their keyed paths, as a diff names them. */
  unknownFields(): FieldAddress[] {
    return [...this.unknown].flatMap(([link, paths]) => {
      const resource = this.graph.at(link);
      return resource ? fieldsAt(resource, paths) : [];
    });
  }

  service(link: Link): Service {
    let service = this.services.get(link);
    if (!service) {
      const unknown = new Set(this.unknown.get(link)?.map(([key]) => String(key)));
      service = serviceOf(toLink(link) ?? link, this.graph, this.extras, unknown);
      this.services.set(link, service);
    }
    return service;
  }

  /** The links of all that a listener leads to, in view or not. */
  linksFrom({ resource }: Listener): Link[] {
    return this.graph
      .touchedFrom(resource)
      .flatMap((one) => [linkOf(one), ...this.graph.referencesOf(one).map(({ link }) => link)]);
  }

  /** What a diff leaves out, because it is not in a body or only Google writes it. A side that omits it counts as equal. */
  extrasChangedFrom(old: Footprint): { link: Link; what: string }[] {
    return this.graph.resources.flatMap((resource) => {
      const link = linkOf(resource);
      if (!old.graph.at(link)) return [];
      const [was, is] = [old, this].map((side) => side.extrasOf(link));
      return Object.keys(is)
        .filter((what) => was[what] && is[what] && !sameJson(was[what], is[what]))
        .map((what) => ({ link, what }));
    });
  }

  private extrasOf(link: Link): Record<string, unknown> {
    const { cdnPolicy } = this.graph.at(link) as Resource;
    const keys = this.extras.signedUrlKeys?.[link]?.map(({ keyName }) => keyName) ?? [];
    return {
      endpoints: this.extras.endpoints?.[link]?.map(canonicalJson).sort(),
      'signed URL keys': [...new Set([...keys, ...asStrings(asObject(cdnPolicy).signedUrlKeyNames)])].sort(),
      status: managedStatusOf(this.graph.at(link)),
    };
  }

  mapOf({ next }: Listener): Resource | undefined {
    const found = next ? this.graph.at(next) : undefined;
    return found && collectionOf(found) === 'urlMaps' ? found : undefined;
  }

  select(listener: Listener, map: Resource, request: ParsedRequest): Selection {
    const selector = this.selectors.get(listener) ?? routeSelector(map, listener);
    this.selectors.set(listener, selector);
    return selector(request);
  }
}
