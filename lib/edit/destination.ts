import type { Route } from '@/lib/catalog/rules/url-map/routes';
import { toNumber } from '@/lib/catalog/values';
import { asObject, asObjects, asString, isObject, type Json, type JsonObject } from '@/lib/model/json';
import { valueAt, withValue } from '@/lib/model/path';

export type DestinationKind = 'service' | 'split' | 'redirect';

type Destined = Pick<Route, 'value' | 'keys'>;

const SPLIT = 'weightedBackendServices';
/** Google's largest weight, which makes a tenth of a percent the finest share. */
const WHOLE = 1000;

export const splitOf = ({ value, keys }: Destined): JsonObject[] =>
  asObjects(valueAt(value, [keys.action, SPLIT]));

/** A valid route has exactly one. */
export function destinationKindsOf(route: Destined): DestinationKind[] {
  const held = {
    service: Boolean(route.value[route.keys.service]),
    split: splitOf(route).length > 0,
    redirect: isObject(route.value[route.keys.redirect]),
  };
  return (['service', 'split', 'redirect'] as const).filter((kind) => held[kind]);
}

/** The service that gets most of a route's requests. */
export const mainServiceOf = (route: Destined): string | undefined =>
  asString(
    route.value[route.keys.service] ??
      splitOf(route).toSorted((a, b) => weightOf(b) - weightOf(a))[0]?.backendService,
  );

/** The route with another kind of destination. It starts from where the traffic goes now, or from `earlier`. */
export function withDestinationKind(
  route: Destined,
  kind: DestinationKind,
  earlier?: JsonObject,
): JsonObject {
  const { keys } = route;
  const before = { keys, value: earlier ?? {} };
  const service = mainServiceOf(route) ?? mainServiceOf(before);
  const split =
    splitOf(before).length > 0
      ? splitOf(before)
      : [{ ...(service && { backendService: service }), weight: 100 }];
  const action = withValue(asObject(route.value[keys.action]), [SPLIT], kind === 'split' ? split : undefined);
  const values: [string, Json | undefined][] = [
    [keys.service, kind === 'service' ? service : undefined],
    [keys.action, Object.keys(action).length > 0 ? action : undefined],
    [keys.redirect, kind === 'redirect' ? asObject(earlier?.[keys.redirect]) : undefined],
  ];
  return values.reduce((next, [key, value]) => withValue(next, [key], value), route.value);
}

export const weightOf = (entry: JsonObject): number => toNumber(entry.weight) ?? 0;

/** Each entry's share of the requests, in percent to one decimal. */
export function sharesOf(weights: number[]): number[] {
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  return weights.map((weight) => Math.round((WHOLE * weight) / (total || 1)) / 10);
}

/** Gives one entry a share in percent. The first entry takes what is left, and the others keep theirs. */
export function withShare(
  split: JsonObject[],
  index: number,
  percent: number,
): JsonObject[] | { error: string } {
  const tenths = sharesOf(split.map(weightOf))
    .with(index, percent)
    .map((share) => Math.round(share * 10));
  if (percent < 0 || Math.abs(tenths[index] - percent * 10) > 1e-6)
    return { error: 'Give a share from 0% to 100%, in steps of 0.1%.' };
  const rest = WHOLE - tenths.slice(1).reduce((sum, share) => sum + share, 0);
  if (rest < 0)
    return { error: `The shares add up to more than 100%. At most ${(tenths[index] + rest) / 10}% is left.` };
  const weights = tenths.with(0, rest);
  const unit = weights.every((weight) => weight % 10 === 0) ? 10 : 1;
  return split.map((entry, position) => ({ ...entry, weight: weights[position] / unit }));
}

/** Removes an entry, and gives its weight to the first that stays, so that no other share moves. */
export function withoutShare(split: JsonObject[], index: number): JsonObject[] {
  const [first, ...others] = split.toSpliced(index, 1);
  return [{ ...first, weight: Math.min(WHOLE, weightOf(first) + weightOf(split[index])) }, ...others];
}
