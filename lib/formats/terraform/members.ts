import { asObjects, asString, type JsonObject } from '@/lib/model/json';
import { formatLink, lastSegment, toLink, type Link } from '@/lib/model/link';
import { valueAt } from '@/lib/model/path';
import { snakeCase } from '../mapping/dialect';
import { kindOfTypeName } from '../mapping/kinds';
import type { Origin, Reading } from '../mapping/reading';
import type { Configuration } from './configuration';
import { identityOfInstance, kindOfInstance, typeNameIn } from './identity';
import type { Instance } from './instances';

const ENDPOINT_KEYS = ['fqdn', 'ipAddress', 'port', 'instance', 'clientDestinationPort'];

const endpointOf = (values: JsonObject): JsonObject =>
  Object.fromEntries(ENDPOINT_KEYS.map((key) => [key, values[snakeCase(key)]]).filter(([, value]) => value));

/** The resource that a member names, by link, by name or by a reference that is still unknown. */
function holderOf(
  member: Instance,
  typeName: string,
  attribute: string,
  configuration: Configuration,
  reading: Reading,
): Link | undefined {
  const kind = kindOfTypeName(typeName)!;
  const written = asString(member.values[attribute]);
  const sources = configuration
    .sourcesOf(member, configuration.expressionAt(member, [attribute]))
    ?.filter((source) => kindOfInstance(source)?.collection === kind.collection);
  if (written && toLink(written)) return toLink(written);
  const named = written && { ...member, values: { ...member.values, id: null, name: lastSegment(written) } };
  const holder = sources?.length === 1 ? sources[0] : named;
  const identity = holder && identityOfInstance(holder, kind, configuration, reading);
  return identity ? formatLink(identity) : undefined;
}

/** Reads what the provider makes a resource of, and the API a part of another: an endpoint, a key or a named port. */
export function readMember(
  member: Instance,
  origin: Origin,
  configuration: Configuration,
  reading: Reading,
): void {
  const { values } = member;
  const typeName = typeNameIn(member);
  const group = /^((?:global_|region_)?network_endpoint)s?$/.exec(typeName)?.[1];
  const keyHolder = /^(backend_(?:service|bucket))_signed_url_key$/.exec(typeName)?.[1];
  const isPort = typeName === 'instance_group_named_port';
  const holderType = group ? `${group}_group` : isPort ? 'instance_group' : keyHolder;
  if (!holderType) return reading.passOver(origin);

  const link = holderOf(member, holderType, isPort ? 'group' : holderType, configuration, reading);
  const holder = reading.resources.get(link ?? '');
  if (!link || !holder) return reading.note(origin, [], 'Its parent resource is not in this file.');
  const needed = keyHolder ? ['name'] : isPort ? ['name', 'port'] : [];
  const pending = needed.find((key) => member.unknown[key] === true);
  if (pending) {
    if (isPort) reading.markUnknown(link, ['namedPorts']);
    reading.note(origin, [pending], 'This is known only after apply, so the resource is left out.', 'part');
  } else if (keyHolder) {
    const keyValue = asString(values.key_value);
    (reading.signedUrlKeys[link] ??= []).push({
      keyName: String(values.name),
      ...(keyValue && { keyValue }),
    });
  } else if (isPort) {
    const others = asObjects(holder.namedPorts).filter(
      ({ name, port }) => name !== values.name || port !== values.port,
    );
    reading.resources.set(link, {
      ...holder,
      namedPorts: [...others, { name: values.name, port: values.port }],
    });
  } else if (!/^(INTERNET|NON_GCP)_/.test(String(holder.networkEndpointType)))
    reading.passOver(origin, 'Plumbline keeps the endpoints of internet and hybrid groups only.');
  else {
    const isList = typeName.endsWith('s');
    const unknown = isList ? member.unknown.network_endpoints : [member.unknown];
    const isPending = (index: number): boolean =>
      ENDPOINT_KEYS.some((key) => valueAt(unknown, [index, snakeCase(key)]) === true);
    const endpoints = (isList ? asObjects(values.network_endpoints) : [values]).map(endpointOf);
    const known = endpoints.filter(({ fqdn, ipAddress }, index) => (fqdn || ipAddress) && !isPending(index));
    for (const endpoint of known) (reading.endpoints[link] ??= []).push(endpoint);
    if (known.length < endpoints.length || unknown === true)
      reading.note(origin, [], 'An endpoint is known only after apply, so it is left out.', 'part');
  }
}
