import { labelOfPath } from '@/lib/catalog/describe-value';
import { stepsOf } from '@/lib/catalog/keyed-path';
import { partsOf } from '@/lib/model/link';
import type { DriftView } from '@/lib/services/views/drift';

/** The drifted field, and then each that holds it. */
export function scopesOf({ kind, resource, path }: DriftView): [string, string][] {
  if (kind !== 'changed')
    return [[path, kind === 'recreated' ? 'That it is made again' : 'The whole resource']];
  const spelt = stepsOf(path).map((step, index) =>
    typeof step === 'string'
      ? `${index > 0 ? '.' : ''}${step}`
      : typeof step === 'number'
        ? `[${step}]`
        : `[${step.key}=${step.text}]`,
  );
  return spelt.map((_, dropped) => {
    const scope = dropped === 0 ? path : spelt.slice(0, spelt.length - dropped).join('');
    return [scope, `${labelOfPath(partsOf(resource).collection, scope)}${dropped > 0 ? ', all of it' : ''}`];
  });
}
