import { dropEmpty, list, object, only, text, without, type Body, type Json } from '../json';
import { keyOf, keyOfLink, urlOf } from '../links';
import type { Entry } from './entry';
import type { Store } from './store';
import { namedKeys } from './table';

/** Fields that the server keeps up to date when another resource changes. */
const KEPT_BY_SERVER: Record<string, string[]> = {
  backendServices: ['usedBy'],
  backendBuckets: ['usedBy'],
  addresses: ['users', 'status'],
  networks: ['subnetworks'],
};

/** They may have moved while the operation ran, so they are taken from the resource as it is now. */
export function withBackReferences(store: Store, next: Entry, current: Entry | undefined): Entry {
  const fields = KEPT_BY_SERVER[next.place.collection] ?? [];
  if (current) return { ...next, body: { ...without(next.body, fields), ...only(current.body, fields) } };
  // Reserving the address that a rule already holds makes it static.
  return next.place.collection === 'addresses' ? withUsers(store, next) : next;
}

function withUsers(store: Store, address: Entry): Entry {
  const rules = store.neighboursOf(address, 'forwardingRules').map(({ place }) => urlOf(place));
  const users = [...new Set(rules)].filter((rule) => store.find(rule));
  return {
    ...address,
    body: dropEmpty({ ...address.body, users, status: users.length ? 'IN_USE' : 'RESERVED' }),
  };
}

function withUser(target: Entry, user: Entry, uses: boolean): Body | undefined {
  const isOther = (link: Json | undefined): boolean => keyOfLink(text(link)) !== keyOf(user.place);
  const added = uses ? [urlOf(user.place)] : [];
  const { collection } = target.place;
  if (collection === 'backendServices' || collection === 'backendBuckets') {
    const others = list(target.body.usedBy).filter((item) => isOther(object(item).reference));
    return { usedBy: [...others, ...added.map((reference) => ({ reference }))] };
  }
  if (collection === 'networks' && user.place.collection === 'subnetworks') {
    return { subnetworks: [...list(target.body.subnetworks).filter(isOther), ...added] };
  }
  return undefined;
}

/** Updates only what the change touches, so that other loaded resources stay verbatim. */
export function updateBackReferences(
  store: Store,
  before: Entry | undefined,
  after: Entry | undefined,
): void {
  const user = after ?? before;
  if (!user) return;
  const [named, nowNamed] = [before, after].map((entry) => (entry ? namedKeys(entry) : new Set<string>()));
  for (const key of new Set([...named, ...nowNamed])) {
    const target = named.has(key) === nowNamed.has(key) ? undefined : store.live.get(key);
    const fields = target && withUser(target, user, nowNamed.has(key));
    if (fields)
      store.put({ ...target, body: { ...without(target.body, Object.keys(fields)), ...dropEmpty(fields) } });
  }
  if (user.place.collection !== 'forwardingRules' || (before && after)) return;
  for (const { place } of store.neighboursOf(user, 'addresses')) {
    const address = store.live.get(keyOf(place));
    if (address) store.put(withUsers(store, address));
  }
}
