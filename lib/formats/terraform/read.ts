import { defaultOf } from '@/lib/catalog/catalog';
import { isBlank } from '@/lib/catalog/values';
import { asList, asObject, asObjects, isObject, type Json, type JsonObject } from '@/lib/model/json';
import { formatLink, lastSegment, type LinkParts } from '@/lib/model/link';
import { valueAt, type Path } from '@/lib/model/path';
import { matchesAny, type Slot } from '../mapping/dialect';
import { collectionsAt } from '../mapping/outside';
import type { Position } from '../mapping/read-fields';
import { Reading, type Origin } from '../mapping/reading';
import { Configuration } from './configuration';
import { COMPUTED, TERRAFORM, ZERO_IS_A_VALUE } from './dialect';
import { fromProvider } from './habits';
import { identityOfInstance, kindOfInstance, outsideLinkOf } from './identity';
import { instancesIn, priorInstancesIn, type Instance } from './instances';
import { readMember } from './members';

/** What the provider keeps for itself, or reads back under another name than the API's. */
export const BOOKKEEPING =
  /^(name|name_prefix|project|region|zone|location|map|timeouts|deletion_policy|recreate_closed_psc|\w*_wo(_version)?|(effective|terraform)_labels|(address|certificate|forwarding_rule|generated|health_check|map|network|numeric|(self_link_with_)?policy|proxy|subnetwork)_id)$/;

const UNCHECKED = 'This is known only after apply, and the plan does not say what it will be.';

const MAYBE_SET = 'A plan leaves out what a dynamic block sets, so it does not say whether these are set';

const MAYBE_DYNAMIC =
  'The plan does not say whether this is unset, or is set by a dynamic block over a value that is not known yet.';

const standsIn = (guess: string): string =>
  `This is known only after apply, so ${guess} is used as a placeholder.`;

/** What a state holds for an attribute that is not set. */
const isZero = (value: Json | undefined): boolean =>
  typeof value === 'object' && value !== null ? Object.values(value).every(isZero) : !value;

/** Puts `true` wherever the plan doesn't know a value, so that the reader comes by. */
function withUnknowns(value: Json | undefined, unknown: Json | undefined): Json | undefined {
  if (unknown === true) return true;
  if (Array.isArray(unknown) && !isZero(unknown))
    return unknown.map((item, index) => withUnknowns(asList(value)[index], item) ?? null);
  if (!isObject(unknown) || !isObject(value)) return value;
  const marked = Object.keys(unknown).map((key) => [key, withUnknowns(value[key], unknown[key])]);
  return { ...value, ...Object.fromEntries(marked) };
}

/** Older configurations have other names for an uploaded certificate's pair. */
function withPresentNames(pair: Json): Json {
  const { certificate_pem: chain, private_key_pem: key, ...present } = asObject(pair);
  return { ...present, ...(chain && { pem_certificate: chain }), ...(key && { pem_private_key: key }) };
}

/** Moves attributes to where the API has them. */
function tidied({ values, unknown, type }: Instance): Pick<Instance, 'values' | 'unknown'> {
  if (type.endsWith('_manager'))
    return { values: { named_port: values.named_port }, unknown: { named_port: unknown.named_port } };
  const { certificate_manager_certificates: managed, effective_labels: labels, ...rest } = values;
  const { certificate_manager_certificates: unknownManaged, ...unknownRest } = unknown;
  return {
    values: {
      ...rest,
      ...(!isBlank(rest.self_managed) && { self_managed: asList(rest.self_managed).map(withPresentNames) }),
      ...(!isBlank(managed) && { ssl_certificates: managed }),
      // With the provider's default labels, this is what Google holds.
      ...(!isZero(labels) && { labels }),
    },
    unknown: { ...unknownRest, ...(!isZero(unknownManaged) && { ssl_certificates: unknownManaged }) },
  };
}

/** Reads a state, or the resources as a plan would leave them and, into `reading.prior`, as it finds them. */
export function readTerraform(top: JsonObject, file: string, reading: Reading): void {
  const instances = instancesIn(top);
  readInstances(instances, new Configuration(top, instances), file, reading);

  const before = priorInstancesIn(top);
  if (before.size === 0) return;
  const prior = (reading.prior ??= { reading: new Reading(reading.givenProject), updated: [] });
  const identities = readInstances([...before.keys()], new Configuration(top, []), file, prior.reading);
  for (const [instance, identity] of identities)
    if (before.get(instance)) prior.updated.push(formatLink(identity));
}

function readInstances(
  instances: Instance[],
  configuration: Configuration,
  file: string,
  reading: Reading,
): Map<Instance, LinkParts> {
  const identities = new Map<Instance, LinkParts>();
  const originOf = ({ address }: Instance): Origin => ({ subject: address, file });

  /** The links that an unknown value will hold, where the configuration leaves no doubt. */
  function linksAt(
    instance: Instance,
    slot: Slot,
    expression: Json | undefined,
    count?: number,
  ): string[] | undefined {
    const collections = collectionsAt(slot);
    const pending = configuration.sourcesOf(instance, expression)?.filter(({ unknown }) => !isZero(unknown));
    const links = pending?.flatMap((source) => {
      const identity = identities.get(source);
      if (!identity) return outsideLinkOf(source, collections, configuration) ?? [];
      return collections.includes(identity.collection) ? formatLink(identity) : [];
    });
    return links?.length && links.length === (count ?? links.length) ? links : undefined;
  }

  function readResource(instance: Instance, identity: LinkParts): void {
    const { values, unknown } = tidied(instance);
    const blank = { kind: '', selfLink: formatLink(identity) };
    const maybeSet = new Set<string>();

    function markUnknown(path: Path, toolPath: Path): void {
      reading.markAwaited(blank.selfLink, path);
      reading.note(originOf(instance), toolPath, UNCHECKED, 'value');
    }

    /** What is known of a value that is wholly unknown, or of a list with unknown items. */
    function resolve(slot: Slot, value: Json, { path, toolPath }: Position, pending: Json): Json | undefined {
      const expression =
        configuration.expressionAt(instance, toolPath) ??
        (slot.key === 'sslCertificates'
          ? configuration.expressionAt(instance, ['certificate_manager_certificates'])
          : undefined);
      const isOwnBlock = slot.inner !== undefined && toolPath.length === 1;
      // An update keeps the computed blocks that nothing sets, so an unknown one is dynamic.
      const isDynamic = isOwnBlock && instance.isUpdated;
      if (!expression && pending === true && !isDynamic && matchesAny(COMPUTED, slot.place)) {
        // What nothing sets is left to Google. But the contents of a dynamic block are not in the plan at all.
        if (!configuration.expressionAt(instance, toolPath.slice(0, -1))) {
          reading.markUnknown(blank.selfLink, path);
          maybeSet.add(toolPath.filter((part) => typeof part === 'string').join('.'));
        } else if (isOwnBlock && configuration.hidesUnknowns()) {
          reading.markUnknown(blank.selfLink, path);
          reading.note(originOf(instance), toolPath, MAYBE_DYNAMIC, 'dynamic-block');
        }
        return undefined;
      }
      const items = asList(value);
      if (slot.inner && slot.isList && pending !== true)
        return items.map((item, index) => {
          if (item === true) markUnknown([...path, index], [...toolPath, index]);
          return item === true ? {} : item;
        });
      const known = items.filter((item) => item !== null && item !== true);
      const isOne = !slot.isList || slot.key === 'healthChecks';
      const count = pending === true ? (isOne ? 1 : undefined) : items.length - known.length;
      const links = linksAt(instance, slot, expression, count);
      if (links) return slot.isList ? [...known, ...links] : links[0];
      markUnknown(known.length > 0 ? [...path, known.length] : path, toolPath);
      return known.length > 0 ? known : undefined;
    }

    const resource = reading.read(originOf(instance), identity, withUnknowns(values, unknown) as JsonObject, {
      dialect: TERRAFORM,
      fillsDefaults: false,
      ignores: (name, value) => BOOKKEEPING.test(name) || isZero(value) || unknown[name] === true,
      value(slot, value, position) {
        const pending = valueAt(unknown, position.toolPath);
        if (pending === true || asList(pending).includes(true))
          return resolve(slot, value, position, pending!);
        if (slot.itemType.kind === 'map' && !isZero(pending)) {
          reading.note(originOf(instance), position.toolPath, UNCHECKED, 'value');
          for (const [key, isPending] of Object.entries(asObject(pending)))
            if (isPending) reading.markUnknown(blank.selfLink, [...position.path, key]);
          return Object.fromEntries(
            Object.entries(asObject(value)).filter(([key]) => !asObject(pending)[key]),
          );
        }
        if (value === 0) return matchesAny(ZERO_IS_A_VALUE, slot.place) ? 0 : undefined;
        if (value === false) return defaultOf(slot.field, blank, {}) === true ? false : undefined;
        return isObject(value) && Object.keys(value).length === 0 ? undefined : value;
      },
    });
    if (maybeSet.size > 0)
      reading.note(originOf(instance), [], `${MAYBE_SET}: ${[...maybeSet].join(', ')}.`, 'value');
    if (instance.unknown.project === true && configuration.expressionAt(instance, ['project']))
      reading.note(originOf(instance), ['project'], standsIn(identity.project), 'value');
    if (instance.unknown.name === true) {
      reading.markAwaited(formatLink(identity), ['name']);
      reading.note(originOf(instance), ['name'], standsIn(identity.name), 'value');
    }
    reading.add(originOf(instance), fromProvider(resource));
  }

  /** A rule that is a resource of its own. It is newer than what its policy's state says of that priority. */
  function readRule({ type, values, unknown, ...instance }: Instance): boolean {
    const isRegional = type === 'google_compute_region_security_policy_rule';
    if (!isRegional && type !== 'google_compute_security_policy_rule') return false;
    const { security_policy: named, project, region, id: _id, ...rule } = values;
    const isIt = (one: LinkParts): boolean =>
      one.name === lastSegment(String(named)) &&
      one.project === (project ?? one.project) &&
      (isRegional
        ? one.scope !== 'global' && one.scope.endsWith(lastSegment(String(region ?? '')))
        : one.scope === 'global');
    const identity = policies.find(isIt);
    const policy = identity && reading.resources.get(formatLink(identity));
    if (!identity || !policy || !isZero(unknown)) return false;
    const { rules: [read] = [] } = reading.read(
      { subject: instance.address, file },
      identity,
      { [isRegional ? 'rules' : 'rule']: [rule] },
      {
        dialect: TERRAFORM,
        fillsDefaults: false,
        ignores: (name, value) => BOOKKEEPING.test(name) || isZero(value),
        value: (slot, value) =>
          isZero(value) && slot.key !== 'priority' && slot.key !== 'rules' ? undefined : value,
      },
    ) as { rules?: JsonObject[] };
    const rest = asObjects(policy.rules).filter(({ priority }) => priority !== read.priority);
    reading.resources.set(formatLink(identity), { ...policy, rules: [...rest, read] });
    return true;
  }

  const others: Instance[] = [];
  for (const instance of instances) {
    const kind = kindOfInstance(instance);
    const identity = kind && identityOfInstance(instance, kind, configuration, reading);
    if (identity) identities.set(instance, identity);
    else if (kind) {
      reading.unknown.unplaced.add(kind.collection);
      reading.note(
        originOf(instance),
        [],
        'The plan does not say in which region or zone this will be.',
        'part',
      );
    } else others.push(instance);
  }
  for (const [instance, identity] of identities) readResource(instance, identity);
  const policies = [...identities.values()].filter(({ collection }) => collection === 'securityPolicies');
  for (const instance of others)
    if (instance.isData)
      reading.passOver(originOf(instance), 'This is a data source, which Terraform only reads.');
    else if (!readRule(instance)) readMember(instance, originOf(instance), configuration, reading);
  return identities;
}
