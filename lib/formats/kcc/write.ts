import { dump } from 'js-yaml';
import { isCollection } from '@/lib/model/collections';
import type { LoadBalancerDocument } from '@/lib/model/document';
import { asObject, type Json, type JsonObject } from '@/lib/model/json';
import { lastSegment, partsOf, toLink, toUrl } from '@/lib/model/link';
import { targetCollectionOf } from '@/lib/model/load-balancer-types';
import { collectionOf, identityOf, nameOf, type Resource } from '@/lib/model/resource';
import type { Written } from '../format';
import { matchesAny, snakeCase, type Slot } from '../mapping/dialect';
import { isManagedCertificate, probeTypeOf } from '../mapping/explicit';
import { managerKindOf } from '../mapping/kinds';
import { cannotMake, isSecret, kindOf, Writing } from '../mapping/writing';
import { forProvider, usesCertificateManager } from '../terraform/habits';
import {
  API_GROUP,
  KCC,
  kindNameOf,
  MANAGED_CERTIFICATE,
  MANAGER_GROUP,
  NAMES_ITS_KIND,
  PLAIN_LINKS,
  PROJECT_ANNOTATION,
  referenceKeyOf,
  WRAPPED_TEXT,
} from './dialect';

const kindName = (resource: Resource): string =>
  managerKindOf(collectionOf(resource))?.kcc ??
  (isManagedCertificate(resource) ? MANAGED_CERTIFICATE : kindNameOf(kindOf(resource)));

/** A reference by name finds only the commoner kind, so these are referred to by link. */
const FOUND_ONLY_BY_LINK = [
  MANAGED_CERTIFICATE,
  'ComputeRegionNetworkEndpointGroup',
  'ComputeHTTPSHealthCheck',
];

const WITHOUT_LOCATION = /Compute(BackendBucket|SSLPolicy|Target(SSL|GRPC)Proxy|HTTPS?HealthCheck|Firewall)/;

function whyNot(resource: Resource): string | undefined {
  const collection = collectionOf(resource);
  if (
    collection === 'forwardingRules' &&
    /^target(Pools|Instances)$/.test(targetCollectionOf(resource) ?? '')
  )
    return cannotMake(KCC, 'a forwarding rule to a target pool or instance');
  if (collection === 'healthChecks' && probeTypeOf(resource) === 'GRPC_WITH_TLS')
    return cannotMake(KCC, 'a health check of gRPC with TLS');
  if (isManagedCertificate(resource) && kindOf(resource).level === 'regional')
    return cannotMake(KCC, 'a regional Google-managed certificate');
}

function placeOf(resource: Resource): JsonObject {
  const { api, project, scope } = identityOf(resource);
  const kind = kindName(resource);
  if (api)
    return {
      projectRef: { external: `projects/${project}` },
      location: /Map/.test(kind) ? undefined : lastSegment(scope),
    };
  if (kind === MANAGED_CERTIFICATE) return { projectRef: { external: `projects/${project}` } };
  if (kind === 'ComputeSecurityPolicy') return scope === 'global' ? {} : { region: lastSegment(scope) };
  if (WITHOUT_LOCATION.test(kind)) return {};
  return { [/Region|TargetPool/.test(kind) ? 'region' : 'location']: lastSegment(scope) };
}

export function writeKcc(document: LoadBalancerDocument): Written {
  const writing = new Writing(document, KCC, whyNot);
  const names = new Map(
    writing.resources.map((one) => [one, writing.claim(nameOf(one), kindName(one), '-')]),
  );
  const secrets: string[] = [];

  function reference(resource: Resource, slot: Slot, text: string): Json {
    const { link, made } = writing.referent(resource, slot, text);
    const external = link
      ? toUrl(link)
      : (identityOf(resource).api && toLink(text, identityOf(resource).project)) || text;
    if (matchesAny(PLAIN_LINKS, slot.place)) return external;
    const target =
      made && !FOUND_ONLY_BY_LINK.includes(kindName(made)) ? { name: names.get(made) } : { external };
    if (slot.key === 'IPAddress') return made || link ? { addressRef: target } : { ip: text };
    if (!matchesAny(NAMES_ITS_KIND, slot.place)) return target;
    if (!link) return { googleAPIsBundle: text };
    const { collection } = partsOf(link);
    if (isCollection(collection))
      return {
        [referenceKeyOf(collection === 'httpsHealthChecks' ? 'httpHealthChecks' : collection)]: target,
      };
    return { [collection === 'serviceAttachments' ? 'serviceAttachmentRef' : 'targetVPNGatewayRef']: target };
  }

  function leaf(resource: Resource, slot: Slot, value: Json): Json {
    if (isSecret(slot, value)) {
      const secretKeyRef = { name: names.get(resource), key: snakeCase(slot.key) };
      secrets.push(`The Secret ${secretKeyRef.name} must hold the key ${secretKeyRef.key}.`);
      return { valueFrom: { secretKeyRef } };
    }
    if (Array.isArray(value)) return value.map((item) => leaf(resource, slot, item));
    if (slot.key === 'certificate') return { value };
    if (matchesAny(WRAPPED_TEXT, slot.place)) return { external: value };
    if (slot.itemType.kind === 'reference' || slot.key === 'IPAddress')
      return reference(resource, slot, String(value));
    // Inside a URL map, and only there, a duration's seconds are text.
    return slot.key === 'seconds' && slot.place.includes('/urlMaps.') ? String(value) : value;
  }

  function manifestOf(resource: Resource): JsonObject {
    const { enabled, ...credentials } = asObject(resource.iap);
    if (Boolean(enabled) !== Boolean(credentials.oauth2ClientSecret))
      writing.warn(
        resource,
        ['iap'],
        'Config Connector has no switch for this: setting an OAuth client turns it on. It is left out.',
      );
    const iap = enabled && credentials.oauth2ClientSecret ? credentials : undefined;
    const fields = writing.fields({ ...forProvider(resource), iap }, (slot, value) =>
      leaf(resource, slot, value),
    );
    const { labels, ...spec } = fields as JsonObject;
    if (usesCertificateManager(resource)) {
      spec.certificateManagerCertificates = spec.sslCertificates;
      delete spec.sslCertificates;
    }
    const name = names.get(resource);
    const map = writing.mapOf(resource);
    return {
      apiVersion: `${identityOf(resource).api ? MANAGER_GROUP : API_GROUP}/v1beta1`,
      kind: kindName(resource),
      metadata: { name, annotations: { [PROJECT_ANNOTATION]: identityOf(resource).project }, labels },
      spec: {
        resourceID: name === nameOf(resource) ? undefined : nameOf(resource),
        ...placeOf(resource),
        mapRef: map && (map.made ? { name: names.get(map.made) } : { external: map.link }),
        ...spec,
      },
    };
  }

  const manifests = writing.resources.map((one) => dump(manifestOf(one), { noRefs: true, lineWidth: -1 }));
  writing.leaveOutMembers();
  const heading = writing.heading(
    'Config Connector takes over any resource that already has one of these names.',
    ...secrets,
  );
  return { text: `${heading}\n${manifests.join('---\n')}`, warnings: writing.warnings };
}
