import { ResourceGraph } from '@/lib/catalog/graph/graph';
import { isBlank } from '@/lib/catalog/values';
import { sameJson, type Json } from '@/lib/model/json';
import type { Resource } from '@/lib/model/resource';
import { sameFrontendAddress } from './frontend-address';
import { defaultAt, type Node } from './node';
import { isDefaultAt, normalValue } from './normalise';
import { pairOf, pairsInside, type Pair } from './pair';
import { heldDigest, isAnsweredWithDigest } from './secrets';

export type Comparison = {
  /** The side that may leave a value for the server to choose. */
  intent: 'before' | 'after' | 'neither';
  /** Where the reserved addresses of each side are looked up. */
  graphs?: [before: ResourceGraph, after: ResourceGraph];
  /** Reports a map that one side lacks as one difference, and not one for each entry. */
  wholeMaps?: boolean;
  /** Reports each host, path, header or domain by itself, as merging needs. */
  byItem?: boolean;
};

const NO_GRAPH = new ResourceGraph([]);

/** The deepest places at which two versions of a resource mean different things. */
export function differences(before: Resource, after: Resource, comparison: Comparison): Pair[] {
  const found: Pair[] = [];
  const splitting = { byItem: comparison.byItem, skipSame: true };
  const visit = (pair: Pair): void => {
    if (pair.before.field?.secret) {
      if (!sameSecret(pair, comparison)) found.push(pair);
      return;
    }
    if (pair.before.value === pair.after.value || isLeftToServer(pair, comparison)) return;
    const lacksOne = isBlank(pair.before.value) || isBlank(pair.after.value);
    const whole = lacksOne && comparison.wholeMaps && pair.before.type?.kind === 'map';
    const inside = whole ? undefined : pairsInside(pair, splitting);
    // An object may have a default as a whole, which its fields know nothing of.
    if (inside && !(lacksOne && pair.before.field?.default !== undefined && sameValue(pair, comparison)))
      inside.forEach(visit);
    else if (!sameValue(pair, comparison)) found.push(pair);
  };
  visit(pairOf(before, after));
  return found;
}

const isOff = (normal: Json | undefined): boolean => !normal || normal === '0';

function isLeftToServer(pair: Pair, { intent }: Comparison): boolean {
  if (intent === 'neither') return false;
  const { field, value } = pair[intent];
  if (!field?.serverChosen && !field?.alsoFilledAs) return false;
  const other = pair[intent === 'before' ? 'after' : 'before'];
  const chosen = normalValue(other);
  // The server may leave out of its answer a choice of its own that is switched off.
  if (!isBlank(value))
    return (
      intent === 'before' &&
      Boolean(field.serverChosen) &&
      chosen === undefined &&
      isOff(normalValue(pair[intent]))
    );
  if (!field.serverChosen) return field.alsoFilledAs?.some((filled) => sameJson(filled, chosen)) ?? false;
  // If a server-chosen field has a known default, the server sets that or nothing. Any other value was set by someone.
  return defaultAt(other) === undefined || isOff(chosen) || isDefaultAt(other, chosen);
}

function sameValue({ path, before, after }: Pair, { graphs, intent }: Comparison): boolean {
  if (path === 'IPAddress' && before.value && after.value)
    return sameFrontendAddress([before.owner.resource, after.owner.resource], graphs ?? [NO_GRAPH, NO_GRAPH]);
  const [a, b] = [valueOf(before), valueOf(after)];
  if ((a === undefined) === (b === undefined)) return sameJson(a, b);
  const [written, unset] = a === undefined ? [after, before] : [before, after];
  if (isDefaultAt(unset, a ?? b)) return true;
  // A default that only follows from a changed neighbour is part of that change, unless it was asked for.
  return intent !== (written === before ? 'before' : 'after') && isDefaultAt(written, a ?? b);
}

const valueOf = (node: Node): ReturnType<typeof normalValue> =>
  node.role === 'item' && node.value === '' ? '' : normalValue(node);

function sameSecret(pair: Pair, { intent }: Comparison): boolean {
  const [a, b] = [pair.before, pair.after].map(({ parent, key }) => heldDigest(parent, key));
  if (a !== undefined && b !== undefined) return a === b;
  if (!a && !b) return true;
  if (intent === 'neither') return false;
  // The API never returns a secret, so only one that it answers with a digest can be missed.
  const intended = pair[intent];
  return isBlank(intended.value) || !isAnsweredWithDigest(intended.key);
}
