import { dump } from 'js-yaml';
import { levelsOf } from '@/lib/catalog/levels';
import { nounOf } from '@/lib/model/collections';
import type { LoadBalancerDocument } from '@/lib/model/document';
import { asList, asObject, asObjects, isObject, type Json, type JsonObject } from '@/lib/model/json';
import { lastSegment, toUrl } from '@/lib/model/link';
import { collectionOf, identityOf, linkOf, nameOf, type Resource } from '@/lib/model/resource';
import type { ExportOptions, Written } from '../format';
import type { Slot } from '../mapping/dialect';
import { LOCATION_KEYS } from '../mapping/kinds';
import { isSecret, kindOf, Writing } from '../mapping/writing';
import { GCLOUD, IMPORTED, kebabCase } from './dialect';

const escaped = (control: string): string => `'$'\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}''`;

/** In single quotes, the shell expands nothing. Control characters are spelt out, so that no editor changes them. */
export const word = (text: string): string =>
  /^[\w@%+=:,./-]+$/.test(text)
    ? text
    : `'${text.replaceAll("'", `'\\''`).replaceAll(/(?!\n)\p{Cc}/gu, escaped)}'`;

export const flag = (name: string, value: Json | undefined): string => `--${name}=${word(String(value))}`;

/** Where an item holds a comma, gcloud takes another separator between carets. */
export function joined(items: Json[]): string {
  const texts = items.map(String);
  if (!texts.some((text) => text.includes(',') || text.startsWith('^'))) return texts.join(',');
  let separator = ';';
  while (texts.some((text) => text.includes(separator))) separator += '~';
  return `^${separator}^${texts.join(separator)}`;
}

export const pairs = (object: JsonObject): string =>
  joined(Object.entries(object).map(([key, value]) => `${key}=${String(value)}`));

const firewallRules = (action: string) => (value: Json) => {
  const rules = asObjects(value).flatMap(({ 'ip-protocol': protocol, ports }) =>
    asList(ports).length > 0 ? asList(ports).map((port) => `${protocol}:${port}`) : [String(protocol)],
  );
  return [flag('action', action), flag('rules', joined(rules))];
};

export const lowerCased = (value: Json | undefined): string =>
  String(value).toLowerCase().replaceAll('_', '-');

/** Fields that no flag takes as the API spells them. */
export const SPECIAL: Record<string, (value: Json, name: string) => string[]> = {
  // These follow from the command, or from other flags.
  type: () => [],
  'address-type': () => [],
  'port-specification': (value) => (value === 'USE_SERVING_PORT' ? ['--use-serving-port'] : []),
  'min-tls-version': (value, name) => [flag(name, String(value).replace('TLS_', '').replace('_', '.'))],
  'network-endpoint-type': (value, name) => [flag(name, lowerCased(value))],
  'logging-metadata': (value, name) => [flag(name, lowerCased(value).replace('-metadata', ''))],
  'custom-response-header': (value, name) => asList(value).map((header) => flag(name, header)),
  'bypass-cache-on-request-headers': (value, name) =>
    asObjects(value).map((one) => flag(name, one['header-name'])),
  'negative-caching-policy': (value, name) => [
    flag(name, joined(asObjects(value).map(({ code, ttl = 0 }) => `${code}=${ttl}`))),
  ],
  allowed: firewallRules('ALLOW'),
  denied: firewallRules('DENY'),
};

export const flagsOf = (fields: JsonObject): string[] =>
  Object.entries(fields).flatMap(([name, value]) => {
    if (value === undefined) return [];
    if (Object.hasOwn(SPECIAL, name)) return SPECIAL[name](value, name);
    if (typeof value === 'boolean') return [`--${value ? '' : 'no-'}${name}`];
    return [flag(name, Array.isArray(value) ? joined(value) : isObject(value) ? pairs(value) : value)];
  });

export function endpointFlag(endpoint: JsonObject): string {
  const entries = Object.entries(endpoint).map(([key, value]) => [
    kebabCase(key).replace('-address', ''),
    value,
  ]);
  return flag('add-endpoint', pairs(Object.fromEntries(entries)));
}

/** Marks a secret's place until the text around it is quoted. No document can hold a NUL. */
const MARK = '\0';

/** gcloud reads these from a file, which the shell makes from memory. */
const asFile = (name: string, quotedText: string): string => `--${name}=<(printf %s ${quotedText})`;

function command(resource: Resource, verb: string, flags: string[] = [], isScoped = true): string {
  const { project, scope, name } = identityOf(resource);
  const { collection, level } = kindOf(resource);
  const group = collection === 'firewalls' ? 'firewall-rules' : kebabCase(collection);
  const key = LOCATION_KEYS[level];
  const place = key
    ? [flag(key, lastSegment(scope))]
    : isScoped && levelsOf(collection).length > 1
      ? ['--global']
      : [];
  const start = ['gcloud compute', group, verb, name, flag('project', project), ...place].join(' ');
  return [start, ...flags].join(' \\\n  ');
}

/** A quoted here-document expands nothing. One that holds a secret has all else escaped. */
function hereDocument(body: JsonObject, secrets: string[]): string {
  const yaml = dump(body, { noRefs: true, lineWidth: -1 });
  if (secrets.length === 0) return `<<'YAML'\n${yaml}YAML`;
  const pieces = yaml.split(
    new RegExp(String.raw`(?<=^ +(?:oauth2ClientSecret|accessKey): )"\\0(${secrets.join('|')})"$`, 'm'),
  );
  const escaped = pieces.map((piece, index) =>
    index % 2 === 1 ? `'$(printf %s "$${piece}" | sed "s/'/''/g")'` : piece.replaceAll(/[\\$`]/g, '\\$&'),
  );
  return `<<YAML\n${escaped.join('')}YAML`;
}

function createCommand(resource: Resource, fields: JsonObject): string {
  const { certificate, 'private-key': privateKey, ...rest } = fields;
  const files = Object.entries({ certificate, 'private-key': privateKey }).flatMap(([name, text]) =>
    typeof text === 'string' ? asFile(name, text.startsWith(MARK) ? `"$${text.slice(1)}"` : word(text)) : [],
  );
  const isDefaultApp =
    resource.appEngine && !Object.keys(fields).some((name) => name.startsWith('app-engine'));
  const verb =
    collectionOf(resource) === 'healthChecks' ? `create ${word(lowerCased(resource.type))}` : 'create';
  return command(resource, verb, [...flagsOf(rest), ...files, ...(isDefaultApp ? ['--app-engine-app'] : [])]);
}

export function writeGcloud(document: LoadBalancerDocument, { state = 'present' }: ExportOptions): Written {
  const writing = new Writing(document, GCLOUD);
  const variable = (resource: Resource, key: string): string => writing.variable(resource, key).toUpperCase();

  function leaf(resource: Resource, slot: Slot, value: Json, secrets: string[]): Json {
    if (isSecret(slot, value)) {
      secrets.push(variable(resource, slot.key));
      return MARK + secrets.at(-1);
    }
    if (Array.isArray(value)) return value.map((item) => leaf(resource, slot, item, secrets));
    if (typeof value !== 'string') return value;
    const { link, made } = writing.referent(resource, slot, value);
    const target = made ? linkOf(made) : link;
    return target ? toUrl(target) : value;
  }

  function commandsFor(resource: Resource): string[] {
    const secrets: string[] = [];
    const all = writing.fields(resource, (slot, value) => leaf(resource, slot, value, secrets)) as JsonObject;
    // These have calls of their own, and creation ignores them.
    const { labels, instances, ...rest } = all;
    const policies = Object.keys(rest).filter((name) => /security-policy$/.test(kebabCase(name)));
    const fields = Object.fromEntries(Object.entries(rest).filter(([name]) => !policies.includes(name)));
    for (const key of ['allowed', 'denied'])
      if (asObjects(resource[key]).some(({ ports }) => asList(ports).length > 1))
        writing.warn(
          resource,
          [key],
          'gcloud makes a separate entry for each port. The rule matches the same traffic.',
        );
    const link = linkOf(resource);
    const followUps: [verb: string, flags: string[]][] = [
      ['update', policies.map((name) => flag(kebabCase(name), rest[name]))],
      ['update', labels ? [flag('update-labels', pairs(asObject(labels)))] : []],
      ['add-instances', instances ? [flag('instances', joined(asList(instances)))] : []],
      ['update', (document.endpoints?.[link] ?? []).map(endpointFlag)],
    ];
    const keys = (document.signedUrlKeys?.[link] ?? []).map(({ keyName }) => {
      const file = asFile('key-file', `"$${variable(resource, `key_${keyName}`)}"`);
      return command(resource, 'add-signed-url-key', [flag('key-name', keyName), file], false);
    });
    return [
      `# The ${nounOf(collectionOf(resource))} ${nameOf(resource)}`,
      IMPORTED.includes(collectionOf(resource))
        ? `${command(resource, 'import')} --quiet ${hereDocument({ name: nameOf(resource), ...fields }, secrets)}`
        : createCommand(resource, fields),
      ...followUps
        .filter(([, flags]) => flags.length > 0)
        .map(([verb, flags]) => command(resource, verb, flags)),
      ...keys,
    ];
  }

  const commands =
    state === 'present'
      ? writing.resources.map((resource) => commandsFor(resource).join('\n'))
      : [
          writing.resources
            .toReversed()
            .map((resource) => `${command(resource, 'delete')} --quiet`)
            .join('\n'),
        ];
  const demands = writing.variables.map(
    ({ name, description }) => `: "\${${name.toUpperCase()}:?${description}}"`,
  );
  const heading = writing.heading(
    `This ${state === 'present' ? 'creates' : 'deletes'} the resources in order, and stops at the first that fails.`,
  );
  const start = ['#!/usr/bin/env bash', heading, 'set -euo pipefail', ...demands].join('\n');
  return { text: `${[start, ...commands].join('\n\n')}\n`, warnings: writing.warnings };
}
