import { defaultOf, fieldAt } from '@/lib/catalog/catalog';
import { isBlank } from '@/lib/catalog/values';
import { listKeyOf } from '@/lib/diff/node';
import { digestKeyOf } from '@/lib/diff/secrets';
import { spellReference } from '@/lib/diff/spelling';
import { asWritten, rewriteFields, withoutServerFields, type Rewrite } from '@/lib/diff/writable';
import { asObject, asObjects, isObject, type Json, type JsonObject } from '@/lib/model/json';
import { certificateManagerLink, toComputeLink, toUrl } from '@/lib/model/link';
import { valueAt, withValue } from '@/lib/model/path';
import { collectionOf, identityOf, nameOf, type Resource } from '@/lib/model/resource';
import { maskOf } from './policy-rules';
import type { Call } from './types';
import { withoutOwnCallFields } from './writes';

/** Google keeps these if a body omits them, so turning them off must be explicit. */
const SWITCHES = [
  ['iap', 'enabled'],
  ['logConfig', 'enable'],
  ['subsetting', 'policy'],
  ['connectionDraining', 'drainingTimeoutSec'],
  ['enableCDN'],
  ['enableCdn'],
  ['allowGlobalAccess'],
];

/** For each single-field call, the resource's field and its name in the request. */
const SETTERS: Record<string, [field: string, name?: string]> = {
  setTarget: ['target'],
  setUrlMap: ['urlMap'],
  setSslCertificates: ['sslCertificates'],
  setCertificateMap: ['certificateMap'],
  setSslPolicy: ['sslPolicy'],
  setQuicOverride: ['quicOverride'],
  setBackendService: ['service'],
  setProxyHeader: ['proxyHeader'],
  setSecurityPolicy: ['securityPolicy'],
  setEdgeSecurityPolicy: ['edgeSecurityPolicy', 'securityPolicy'],
  setBackup: ['backupPool', 'target'],
  setLabels: ['labels'],
  setNamedPorts: ['namedPorts'],
};

const asSent: Rewrite = (child, path, holder) => {
  const { value, type, owner, key, parent } = child;
  // With no secret to send again, its digest stands in for it, as it does in a body that was read.
  if (key === digestKeyOf('oauth2ClientSecret') && !parent.oauth2ClientSecret) return value;
  if (withoutServerFields(child, path, holder) === undefined) return undefined;
  if (listKeyOf(child) === 'priority' && Array.isArray(value))
    return asObjects(value).toSorted((a, b) => Number(a.priority ?? 0) - Number(b.priority ?? 0));
  const reference = type?.kind === 'list' ? type.of : type;
  if (reference?.kind !== 'reference') return key === 'IPAddress' ? asUrl(value) : value;
  const spell = (item: Json): Json =>
    typeof item === 'string' && item
      ? owner.identity.api
        ? spellReference(item, owner.identity, reference.to)
        : (asUrl(spellReference(item, owner.identity, reference.to), certificateManagerLink(item)) ?? item)
      : item;
  return Array.isArray(value) ? value.map(spell) : spell(value ?? null);
};

function asUrl(text: Json | undefined, otherwise = text): Json | undefined {
  const link = typeof text === 'string' && toComputeLink(text);
  return link ? toUrl(link) : otherwise;
}

export function bodyOf(resource: Resource): JsonObject {
  const body: JsonObject = { name: nameOf(resource), ...rewriteFields(asWritten(resource), asSent) };
  delete body.kind;
  delete body.selfLink;
  return body;
}

function defaultFor(resource: Resource, path: string[]): Json | undefined {
  const field = fieldAt(collectionOf(resource), path);
  return field && defaultOf(field, resource, asObject(valueAt(resource, path.slice(0, -1))));
}

function withSwitchesOff(result: Resource, current: Resource): Resource {
  return SWITCHES.reduce((resource, path) => {
    const wasOn = valueAt(current, path) && valueAt(current, path) !== defaultFor(current, path);
    return wasOn && isBlank(valueAt(resource, path))
      ? withValue(resource, path, defaultFor(resource, path))
      : resource;
  }, result);
}

/** A JSON merge patch keeps what it leaves out, so whatever has to go is named with `null`. */
function withNulls(next: Json | undefined, current: Json | undefined): Json {
  if (next === undefined || isBlank(next)) return null;
  if (!isObject(next) || !isObject(current)) return next;
  const keys = new Set([...Object.keys(next), ...Object.keys(current)]);
  return Object.fromEntries(
    [...keys].map((key) => [key, withNulls(valueAt(next, [key]), valueAt(current, [key]))]),
  );
}

/** The request that takes `current` to `result`, where `keys` are the top-level fields that change. */
export function updateRequest(
  method: string,
  result: Resource,
  current: Resource,
  keys: string[],
): Pick<Call, 'body' | 'query'> {
  const fingerprint = current.fingerprint ? { fingerprint: current.fingerprint } : {};
  const next = withSwitchesOff(result, current);
  if (method === 'update') return { body: { ...bodyOf(withoutOwnCallFields(next)), ...fingerprint } };
  const body = bodyOf(next);
  // The standard APIs replace each field that the mask names, and clear one that the body lacks.
  if (identityOf(result).api)
    return {
      body: Object.fromEntries(keys.map((key) => [key, body[key]])),
      query: { updateMask: keys.join() },
    };
  if (method === 'patch') {
    const held = bodyOf(current);
    // A regional HTTPS proxy refuses a patch that doesn't list its certificates.
    const sent = isBlank(body.sslCertificates) ? keys : [...keys, 'sslCertificates'];
    return {
      body: {
        ...Object.fromEntries(sent.map((key) => [key, withNulls(body[key], held[key])])),
        ...fingerprint,
      },
      ...(collectionOf(current) === 'securityPolicies' && {
        query: {
          updateMask: maskOf(held, body)
            .filter((path) => keys.includes(path.split('.')[0]))
            .join(),
        },
      }),
    };
  }
  const [field, name = field] = SETTERS[method];
  const value = isBlank(body[field]) ? defaultFor(next, [field]) : body[field];
  const set: JsonObject = isBlank(value) ? {} : { [name]: value };
  if (method === 'setLabels')
    return { body: { labels: {}, ...set, labelFingerprint: current.labelFingerprint } };
  if (method === 'setSslCertificates') return { body: { sslCertificates: [], ...set } };
  if (method === 'setNamedPorts') return { body: { ...set, ...fingerprint } };
  const hasRatio = method === 'setBackup' && !isBlank(body.failoverRatio) && !isBlank(value);
  return { body: set, ...(hasRatio && { query: { failoverRatio: String(body.failoverRatio) } }) };
}
