import { collectionNamed } from '../collections';
import { list as asList, object, type Body } from '../json';
import { API_ROOT, keyOf, regionOf, type Place, type ScopeKind } from '../links';
import { SCOPES } from '../locations';
import type { Cloud } from '../state/cloud';
import { collectionTag } from '../state/table';
import type { Call } from './call';
import { keysUnder, listReply, pageOf, type Listing } from './paging';

function listingAt(cloud: Cloud, { project, collection }: Place): Listing {
  if (collection === 'operations') {
    const own = cloud.operations.all().filter(({ place }) => place.project === project);
    return {
      keys: own.map(({ place }) => keyOf(place)).sort(),
      bodyOf: (key) => cloud.operations.get(key)?.body,
    };
  }
  const { live } = cloud.store;
  return { keys: live.sortedKeys(collectionTag(project, collection)), bodyOf: (key) => live.get(key)?.body };
}

const identity = (path: string): Body => ({ id: path, selfLink: API_ROOT + path });

export function list(cloud: Cloud, { place, query }: Call): Body {
  const path = `projects/${place.project}/${place.scope}/${place.collection}`;
  const { keys, bodyOf } = listingAt(cloud, place);
  const { kind = 'operation', listKind = `${kind}List` } = collectionNamed(place.collection) ?? {};
  return { ...listReply(listKind, { keys: keysUnder(keys, `${path}/`), bodyOf }, query), ...identity(path) };
}

const scopeOfKey = (key: string): string => key.split('/').slice(2, -2).join('/');

export const liesIn = (scope: string, area: string): boolean => scope === area || regionOf(scope) === area;

const warning = (code: string, message: string, scope: string): Body => ({
  warning: { code, message, data: [{ key: 'scope', value: scope }] },
});

/** `unreachable` holds the regions and zones that are down: their resources are left out, and they are named. */
export function aggregatedList(cloud: Cloud, { place, query }: Call, unreachable: string[]): Body {
  const collection = collectionNamed(place.collection);
  const { keys, bodyOf } = listingAt(cloud, place);
  const isDown = (scope: string): boolean => unreachable.some((area) => liesIn(scope, area));
  const reachable = unreachable.length ? keys.filter((key) => !isDown(scopeOfKey(key))) : keys;
  const { rows, nextPageToken } = pageOf({ keys: reachable, bodyOf }, query);

  const scopes = (Object.keys(collection?.methods ?? SCOPES) as ScopeKind[]).flatMap((kind) => SCOPES[kind]);
  const unreachables = unreachable.length
    ? [...new Set([...scopes, ...keys.map(scopeOfKey)])].filter(isDown)
    : [];
  const items: Body = {};
  for (const scope of scopes) {
    items[scope] = warning(
      'NO_RESULTS_ON_PAGE',
      `There are no results for scope '${scope}' on this page.`,
      scope,
    );
  }
  for (const scope of unreachables)
    items[scope] = warning('UNREACHABLE', `Scope '${scope}' is unreachable.`, scope);
  for (const { key, body } of rows) {
    const scope = scopeOfKey(key);
    const found = asList(object(items[scope])[place.collection]);
    found.push(body);
    items[scope] = { [place.collection]: found };
  }
  return {
    kind: `compute#${collection?.aggregatedKind ?? `${collection?.kind ?? 'operation'}AggregatedList`}`,
    ...identity(`projects/${place.project}/aggregated/${place.collection}`),
    items,
    nextPageToken,
    unreachables: unreachables.length ? unreachables : undefined,
  };
}
