import { defaultOf } from '@/lib/catalog/catalog';
import { isBlank } from '@/lib/catalog/values';
import { isOwnable } from '@/lib/model/collections';
import { asList, asStrings, isObject, type Json, type JsonObject } from '@/lib/model/json';
import { formatLink, type LinkParts } from '@/lib/model/link';
import { valueAt } from '@/lib/model/path';
import { matchesAny, type Slot } from '../mapping/dialect';
import type { Position } from '../mapping/read-fields';
import type { Origin, Reading } from '../mapping/reading';
import { Configuration } from './configuration';
import { TERRAFORM, ZERO_IS_A_VALUE } from './dialect';
import { certificateManagerLink, fromProvider } from './habits';
import { identityOfInstance, kindOfInstance } from './identity';
import { instancesIn, type Instance } from './instances';
import { readMember } from './members';

/** What the provider keeps for itself, or reads back under another name than the API's. */
export const BOOKKEEPING =
  /^(name|name_prefix|project|region|zone|timeouts|deletion_policy|recreate_closed_psc|\w*_wo(_version)?|(effective|terraform)_labels|(address|certificate|forwarding_rule|generated|health_check|map|network|numeric|proxy|subnetwork)_id)$/;

const UNCHECKED = 'This is known only after apply, and the plan does not say what it will be.';

/** What a state holds for an attribute that is not set. */
const isZero = (value: Json | undefined): boolean =>
  typeof value === 'object' && value !== null ? Object.values(value).every(isZero) : !value;

/** Puts `true` wherever the plan doesn't know a value, so that the reader comes by. */
function withUnknowns(value: Json | undefined, unknown: Json | undefined): Json | undefined {
  if (unknown === true) return true;
  if (Array.isArray(unknown) && unknown.some(isObject))
    return unknown.map((item, index) => withUnknowns(asList(value)[index], item) ?? null);
  if (!isObject(unknown) || !isObject(value)) return value;
  const marked = Object.keys(unknown).map((key) => [key, withUnknowns(value[key], unknown[key])]);
  return { ...value, ...Object.fromEntries(marked) };
}

/** Moves attributes to where the API has them. */
function tidied({ values, unknown, type }: Instance): Pick<Instance, 'values' | 'unknown'> {
  if (type.endsWith('_manager')) return { values: { named_port: values.named_port }, unknown: {} };
  const { certificate_manager_certificates: managed, effective_labels: labels, ...rest } = values;
  const { certificate_manager_certificates: unknownManaged, ...unknownRest } = unknown;
  return {
    values: {
      ...rest,
      ...(!isBlank(managed) && { ssl_certificates: asStrings(managed).map(certificateManagerLink) }),
      // With the provider's default labels, this is what Google holds.
      ...(!isZero(labels) && { labels }),
    },
    unknown: { ...unknownRest, ...(!isZero(unknownManaged) && { ssl_certificates: true }) },
  };
}

/** Reads a state, or the resources as a plan would leave them. */
export function readTerraform(top: JsonObject, file: string, reading: Reading): void {
  const instances = instancesIn(top);
  const configuration = new Configuration(top, instances);
  const identities = new Map<Instance, LinkParts>();
  const originOf = ({ address }: Instance): Origin => ({ subject: address, file });

  /** The links that an unknown value will hold, where the configuration leaves no doubt. */
  function linksAt(
    instance: Instance,
    slot: Slot,
    expression: Json | undefined,
    count?: number,
  ): string[] | undefined {
    const { itemType } = slot;
    const collections: string[] =
      itemType.kind === 'reference' ? itemType.to : slot.key === 'IPAddress' ? ['addresses'] : [];
    const pending = configuration.sourcesOf(instance, expression)?.filter(({ unknown }) => !isZero(unknown));
    const links = pending?.flatMap((source) => {
      const identity = identities.get(source);
      return identity && collections.includes(identity.collection) ? [formatLink(identity)] : [];
    });
    return links?.length && links.length === (count ?? links.length) ? links : undefined;
  }

  function resolve(
    instance: Instance,
    slot: Slot,
    value: Json,
    { path, toolPath }: Position,
    unknown: Json,
  ): Json | undefined {
    const expression = configuration.expressionAt(instance, toolPath);
    // What nothing sets is left to the provider. A dynamic block's contents, though, are not in the plan at all.
    const isComputed =
      slot.field.serverChosen || (slot.inner ? !slot.isList : slot.itemType.kind !== 'reference');
    if (!expression && (isComputed || slot.key === 'instances')) return undefined;
    const known = asList(value).filter((item) => item !== null);
    const count = Array.isArray(unknown)
      ? unknown.filter(Boolean).length
      : slot.isList && slot.key !== 'healthChecks'
        ? undefined
        : 1;
    const links = linksAt(instance, slot, expression, count);
    if (links) return slot.isList ? [...known, ...links] : links[0];
    const identity = identities.get(instance)!;
    reading.markUnknown(formatLink(identity), path);
    if (isOwnable(identity.collection)) reading.note(originOf(instance), toolPath, UNCHECKED);
    return known.length > 0 ? known : undefined;
  }

  function readResource(instance: Instance, identity: LinkParts): void {
    const { values, unknown } = tidied(instance);
    const blank = { kind: '', selfLink: formatLink(identity) };
    const resource = reading.read(originOf(instance), identity, withUnknowns(values, unknown) as JsonObject, {
      dialect: TERRAFORM,
      fillsDefaults: false,
      ignores: (name, value) => BOOKKEEPING.test(name) || isZero(value) || unknown[name] === true,
      value(slot, value, position) {
        const pending = valueAt(unknown, position.toolPath);
        if (pending === true || asList(pending).includes(true))
          return resolve(instance, slot, value, position, pending!);
        if (value === 0) return matchesAny(ZERO_IS_A_VALUE, slot.place) ? 0 : undefined;
        if (value === false) return defaultOf(slot.field, blank, {}) === true ? false : undefined;
        if (slot.key === 'certificateMap') return certificateManagerLink(String(value));
        return isObject(value) && Object.keys(value).length === 0 ? undefined : value;
      },
    });
    if (instance.unknown.name === true) {
      reading.markUnknown(formatLink(identity), ['name']);
      reading.note(
        originOf(instance),
        ['name'],
        `This is known only after apply, so ${identity.name} stands in for it.`,
      );
    }
    reading.add(originOf(instance), fromProvider(resource));
  }

  const others: Instance[] = [];
  for (const instance of instances) {
    const kind = kindOfInstance(instance);
    const identity = kind && identityOfInstance(instance, kind, configuration, reading);
    if (identity) identities.set(instance, identity);
    else if (kind)
      reading.note(originOf(instance), [], 'The plan does not say in which region or zone this will stand.');
    else others.push(instance);
  }
  for (const [instance, identity] of identities) readResource(instance, identity);
  for (const instance of others)
    if (instance.isData)
      reading.passOver(originOf(instance), 'This is a data source, which Terraform only reads.');
    else readMember(instance, originOf(instance), configuration, reading);
}
