import { stepsOf, withStep } from '@/lib/catalog/keyed-path';
import { describeRulePath, forEveryItem } from '@/lib/diff/ignore-paths';
import { partsOf } from '@/lib/model/link';
import type { DriftView } from '@/lib/services/views/drift';

/** The drifted field, the same in every item of its list, and then each field that holds it. */
export function scopesOf({ kind, resource, path }: DriftView): [string, string][] {
  if (kind !== 'changed')
    return [[path, kind === 'recreated' ? 'Recreation of the resource' : 'The whole resource']];
  const label = (scope: string): string => describeRulePath(partsOf(resource).collection, scope);
  const steps = stepsOf(path);
  const fields = typeof steps.at(-1) === 'string' ? new Set([path, forEveryItem(path)]) : [path];
  const holders = steps.slice(1).map((_, index) => steps.slice(0, -1 - index).reduce(withStep, ''));
  return [
    ...[...fields].map((scope): [string, string] => [scope, label(scope)]),
    ...holders.map((scope): [string, string] => [scope, `${label(scope)} and everything in it`]),
  ];
}
