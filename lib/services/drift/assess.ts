import { fieldAt } from '@/lib/catalog/catalog';
import type { Field } from '@/lib/catalog/field';
import { stepsOf } from '@/lib/catalog/keyed-path';
import type { FieldAddress } from '@/lib/diff/diff';
import { partsOf } from '@/lib/model/link';
import { formatPath, type Path } from '@/lib/model/path';
import { describeLink } from '@/lib/model/resource';
import type { DriftKind, Severity } from '../views/drift';
import { ENDPOINTS, type Difference } from './differences';

type Assessment = { severity: Severity; consequence: string | null };

const withoutKeys = (path: string): Path =>
  stepsOf(path).map((step) => (typeof step === 'string' ? step : 0));

/** The same for one field of any list item in any resource: `backendServices backends[0].capacityScaler`. */
export const fieldKeyOf = ({ resource, path }: FieldAddress): string =>
  `${partsOf(resource).collection} ${formatPath(withoutKeys(path))}`;

/** What the catalog knows of a field and of each that holds it, from the field outwards. */
function fieldsAround({ resource, path }: FieldAddress): (Field | undefined)[] {
  const steps = withoutKeys(path);
  return steps.map((_, dropped) =>
    fieldAt(partsOf(resource).collection, steps.slice(0, steps.length - dropped)),
  );
}

/** An entry of a map, such as one label, is known by its map. */
export function isUnknownField(field: FieldAddress): boolean {
  const [own, ...holders] = fieldsAround(field);
  return !own && !holders.some((holder) => holder?.type.kind === 'map');
}

const WHOLE_RESOURCE: Record<Exclude<DriftKind, 'changed'>, [Severity, string]> = {
  deleted: ['critical', 'is gone.'],
  recreated: ['high', 'was deleted and made again: what depended on it was interrupted.'],
  attached: ['high', 'is a new way in to this load balancer.'],
};

/** The nearest field that the catalog rates speaks for those inside it. */
export function assess(difference: Difference): Assessment {
  const { kind, resource, path, after } = difference;
  if (kind !== 'changed') {
    const [severity, words] = WHOLE_RESOURCE[kind];
    return { severity, consequence: `The ${describeLink(resource)} ${words}` };
  }
  if (path === ENDPOINTS)
    return { severity: 'critical', consequence: 'Traffic goes to different endpoints.' };
  const fields = fieldsAround(difference);
  const rating = fields.find((field) => field?.drift)?.drift;
  if (!rating) return { severity: 'medium', consequence: null };
  const removed = rating === fields[0]?.drift && (after === undefined || after === false || after === '');
  return {
    severity: rating.severity,
    consequence: (removed ? rating.whenRemoved : undefined) ?? rating.consequence ?? null,
  };
}

export function whyNoRevert({ kind, resource, path }: Difference, watched: boolean): string | undefined {
  if (watched) return 'Plumbline only watches this load balancer. Put it back with the tool that writes it.';
  if (kind === 'recreated') return 'The old resource cannot be brought back. Accept the new one.';
  if (partsOf(resource).collection === 'securityPolicies')
    return 'Plumbline never writes to a Cloud Armor policy. Put it back in Google Cloud.';
  if (path === ENDPOINTS) return 'Accept these endpoints, and then edit them in a change.';
  return undefined;
}
