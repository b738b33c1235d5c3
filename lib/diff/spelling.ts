import ipaddr from 'ipaddr.js';
import type { ValueType } from '@/lib/catalog/field';
import { asObject, type Json } from '@/lib/model/json';
import { formatLink, regionOf, toLink, type LinkParts } from '@/lib/model/link';

const API_PREFIX = /^(?:(?:https?:)?\/\/[^/]+|[\w.-]+\.googleapis\.com)?\/(?:[^/]+\/){0,2}?(?=projects\/)/;
const GOOGLE_API = /^(?:https:)?\/\/[\w.-]+\.googleapis\.com\//;

/** A reference from `projects/` on, whichever service, host or version it was written for. */
export function spellReference(text: string, owner: LinkParts, to: readonly string[] = []): string {
  if (!text.includes('/') && to.length === 1) return formatLink(neighbour(text, to[0], owner));
  return toLink(text, owner.project) ?? text.replace(API_PREFIX, '');
}

function neighbour(name: string, collection: string, owner: LinkParts): LinkParts {
  const region = regionOf(owner.scope);
  const scope =
    collection === 'networks' || !region
      ? 'global'
      : collection === 'subnetworks'
        ? `regions/${region}`
        : owner.scope;
  return { project: owner.project, scope, collection, name };
}

export const isGoogleApiUrl = (text: string): boolean => GOOGLE_API.test(text);

/** An IP address in one spelling, without the prefix length that an IPv6 frontend is read back with. */
export function spellIp(text: string): string | undefined {
  const address = text.replace(/\/\d+$/, '');
  const valid = ipaddr.IPv4.isValidFourPartDecimal(address) || ipaddr.IPv6.isValid(address);
  return valid ? ipaddr.parse(address).toString() : undefined;
}

function spellCidr(text: string): string {
  const ip = spellIp(text);
  if (!ip) return text;
  return `${ip}/${text.split('/')[1] ?? (ip.includes(':') ? 128 : 32)}`;
}

function spellText(text: string, format: string | undefined): string {
  switch (format) {
    case 'port':
    case 'portRange':
      return text.replace(/^(\d+)-\1$/, '$1');
    case 'ip':
      return spellIp(text) ?? text;
    case 'cidr':
      return spellCidr(text);
    case 'domain':
      return text.toLowerCase().replace(/\.$/, '');
    case 'header':
      return text.replace(/:\s*/, ':');
    case 'pem':
      return text.replaceAll('\r\n', '\n').trim();
    default:
      return text;
  }
}

const spellNumber = (value: Json): Json =>
  typeof value === 'string' && /^-?\d+(\.\d+)?$/.test(value) ? Number(value) : value;

/** One spelling for each scalar or duration. A value of the wrong type is left as it is. */
export function spellScalar(value: Json, type: ValueType): Json {
  switch (type.kind) {
    case 'string':
      return typeof value === 'object'
        ? value
        : spellText(type.ignoresCase ? String(value).toLowerCase() : String(value), type.format);
    case 'int64':
      return typeof value === 'number' ? String(value) : value;
    case 'integer':
      return spellNumber(value);
    case 'float': {
      // The API keeps single precision, so 0.8 may come back as 0.800000011920929.
      const number = spellNumber(value);
      return typeof number === 'number' ? Number(number.toPrecision(7)) : number;
    }
    case 'duration': {
      if (typeof value !== 'object') return value;
      const { seconds, nanos } = asObject(value);
      return { seconds: String(seconds ?? 0), nanos: spellNumber(nanos ?? 0) };
    }
    default:
      return value;
  }
}
