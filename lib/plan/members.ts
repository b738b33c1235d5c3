import { withoutFields } from '@/lib/diff/diff';
import { ENDPOINTS, endpointsLacking, sameEndpoints } from '@/lib/diff/endpoints';
import { digestOf, SECRET_MASK } from '@/lib/diff/secrets';
import { keyNameAt, pathOfKey, signedUrlKeyNamesOf } from '@/lib/diff/signed-url-keys';
import { asStrings, canonicalJson, type JsonObject } from '@/lib/model/json';
import { toLink, toUrl, type Link } from '@/lib/model/link';
import type { Problem } from '@/lib/model/problem';
import { collectionOf, describeLink, identityOf, linkOf, type Resource } from '@/lib/model/resource';
import { countOf } from '@/lib/model/words';
import type { ActionChain } from './action';
import { extrasOf, pathsIn, type PlanInputs } from './inputs';
import { editIsIgnored, overwritesDrift, planError, planWarning } from './problems';
import type { Target } from './targets';
import type { Step } from './types';

/** The items of `list` that `others` lacks. */
export function lacking<Item>(
  list: Item[],
  others: Item[],
  keyOf: (item: Item) => string = canonicalJson,
): Item[] {
  const present = new Set(others.map(keyOf));
  return list.filter((item) => !present.has(keyOf(item)));
}

export const isPoolMembership = (resource: Resource, key: string): boolean =>
  collectionOf(resource) === 'targetPools' && (key === 'instances' || key === 'healthChecks');

export function addPoolCalls(chain: ActionChain, wanted: Resource, key: string): void {
  const linksIn = (pool: Resource | undefined): Link[] =>
    asStrings(pool?.[key]).map((text) => toLink(text, identityOf(wanted).project) ?? text);
  const [member, noun] = key === 'instances' ? ['instance', 'Instance'] : ['healthCheck', 'HealthCheck'];
  const change = (verb: 'add' | 'remove'): void => {
    const [held, final] = [linksIn(chain.state), linksIn(wanted)];
    const links = verb === 'add' ? lacking(final, held) : lacking(held, final);
    if (links.length === 0) return;
    const members = countOf(links.length, key === 'instances' ? 'instance' : 'health check');
    chain.add(
      {
        method: `${verb}${noun}`,
        traffic: 'changes',
        reason: `${verb === 'add' ? `Adds ${members} to` : `Removes ${members} from`} ${describeLink(chain.link)}.`,
        request: { body: { [key]: links.map((link) => ({ [member]: toLink(link) ? toUrl(link) : link })) } },
      },
      { ...(chain.state as Resource), [key]: verb === 'add' ? [...held, ...links] : lacking(held, links) },
    );
  };
  // A pool takes one health check at most, but should never run out of instances.
  for (const verb of key === 'instances' ? (['add', 'remove'] as const) : (['remove', 'add'] as const))
    change(verb);
}

/** A group's endpoints are one field: a change that touches them sets them all, and any other leaves them as they are. */
export function endpointsPlanned(
  group: Resource,
  { base, draft, liveEndpoints, revert, ignored }: PlanInputs,
): { live: JsonObject[]; wanted: JsonObject[]; warnings: Problem[] } {
  const field = { resource: linkOf(group), path: ENDPOINTS };
  const [before, after] = [base, draft].map(({ endpoints }) => extrasOf(endpoints, field.resource));
  const live = liveEndpoints.get(field.resource) ?? before;
  const [isReverted, isIgnored] = [revert, ignored].map(
    (fields) => withoutFields([field], fields).length === 0,
  );
  const isEdited = !sameEndpoints(group, before, after);
  if (isIgnored) return { live, wanted: live, warnings: isEdited ? [editIsIgnored(field)] : [] };
  if (isReverted || !isEdited) return { live, wanted: isReverted ? after : live, warnings: [] };
  const hasDrifted = [before, after].every((one) => !sameEndpoints(group, one, live));
  return { live, wanted: after, warnings: hasDrifted ? [overwritesDrift(field)] : [] };
}

export function addEndpointCalls(chain: ActionChain, target: Target, inputs: PlanInputs): Problem[] {
  const link = linkOf(target.written);
  const planned = endpointsPlanned(target.written, inputs);
  const before = target.live ? planned.live : [];
  const after = target.live ? planned.wanted : extrasOf(inputs.draft.endpoints, link);
  const change = (method: string, verb: string, side: string, endpoints: JsonObject[]): void => {
    if (endpoints.length === 0) return;
    chain.add(
      {
        method,
        traffic: target.live ? 'changes' : 'unaffected',
        reason: `${verb} ${countOf(endpoints.length, 'endpoint')} ${side === 'after' ? 'to' : 'from'} ${describeLink(chain.link)}.`,
        request: { body: { networkEndpoints: endpoints } },
        changes: [{ resource: chain.link, path: 'endpoints', [side]: endpoints }],
      },
      chain.state,
    );
  };
  change('attachNetworkEndpoints', 'Attaches', 'after', endpointsLacking(target.written, after, before));
  change('detachNetworkEndpoints', 'Detaches', 'before', endpointsLacking(target.written, before, after));
  const isLost = target.replaces && !sameEndpoints(target.written, planned.wanted, after) && after.length > 0;
  if (isLost) return [overwritesDrift({ resource: link, path: ENDPOINTS })];
  if (!target.replaces?.resource.size || after.length > 0) return planned.warnings;
  const message = `The ${describeLink(link)} has endpoints that the document does not list, and its replacement starts empty.`;
  return [planWarning('endpoints-not-carried-over', link, message, 'List them under endpoints.')];
}

type SignedUrlKey = { keyName: string; keyValue?: string };

const MAX_SIGNED_URL_KEYS = 3;

/** The key that an `addSignedUrlKey` or `deleteSignedUrlKey` step names. */
export const keyNameOf = ({ request }: Step): string => String((request?.body ?? request?.query)?.keyName);

export function addSignedUrlKeyCalls(chain: ActionChain, target: Target, inputs: PlanInputs): Problem[] {
  const link = linkOf(target.written);
  const known = new Map(extrasOf(inputs.base.signedUrlKeys, link).map((key) => [key.keyName, key]));
  const wanted = new Map(extrasOf(inputs.draft.signedUrlKeys, link).map((key) => [key.keyName, key]));
  const held = new Set(signedUrlKeyNamesOf(target.live));
  const isRotated = ({ keyName, keyValue }: SignedUrlKey): boolean => {
    const old = known.get(keyName)?.keyValue;
    return Boolean(old && keyValue && digestOf(old) !== digestOf(keyValue));
  };
  const added = [...wanted.values()].filter(
    (key) => !target.live || isRotated(key) || !(held.has(key.keyName) || known.has(key.keyName)),
  );
  const rotated = added.map(({ keyName }) => keyName).filter((name) => held.has(name));
  const reverted = pathsIn(inputs.revert, link).map(keyNameAt);
  const dropped = [...held].filter(
    (name) => (known.has(name) || reverted.includes(name)) && !wanted.has(name),
  );
  const hasRoom = held.size + added.length - rotated.length <= MAX_SIGNED_URL_KEYS;

  const call = (method: string, verb: string, keyName: string, side: string, request: object): void => {
    const changes = [{ resource: chain.link, path: pathOfKey(keyName), [side]: SECRET_MASK }];
    const reason = `${verb} the signed URL key ${keyName} of ${describeLink(chain.link)}.`;
    chain.add(
      { method, traffic: target.live ? 'changes' : 'unaffected', reason, request, changes },
      chain.state,
    );
  };
  const remove = (keyName: string): void =>
    call('deleteSignedUrlKey', 'Deletes', keyName, 'before', { query: { keyName } });
  [...rotated, ...(hasRoom ? [] : dropped)].forEach(remove);
  for (const key of added) call('addSignedUrlKey', 'Adds', key.keyName, 'after', { body: key });
  if (hasRoom) dropped.forEach(remove);

  const unlisted = signedUrlKeyNamesOf(target.replaces?.resource).filter(
    (name) => !wanted.has(name) && !known.has(name),
  );
  return [...added.filter((key) => !key.keyValue).map((key) => key.keyName), ...unlisted].map((name) =>
    planError(
      'signed-url-key-needed',
      { resource: link, path: 'signedUrlKeys' },
      `The signed URL key ${name} has to be added to ${describeLink(chain.link)}, and Google never returns a key's value.`,
      'Give its keyValue under signedUrlKeys.',
    ),
  );
}
