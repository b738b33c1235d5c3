import type { ReactNode } from 'react';
import { defaultOf, updateMethodOf } from '@/lib/catalog/catalog';
import { describeValue } from '@/lib/catalog/describe-value';
import type { Field } from '@/lib/catalog/field';
import { anchor, locate } from '@/lib/catalog/keyed-path';
import { nounOf } from '@/lib/model/collections';
import { asObject, sameJson, type Json } from '@/lib/model/json';
import { toLink } from '@/lib/model/link';
import { valueAt, type Path } from '@/lib/model/path';
import { collectionOf } from '@/lib/model/resource';
import { useFormScope, type FormScope } from './form-host';

/** What the revision that the draft began from holds there. Nothing where the resource or the list item is new. */
export function earlierValue({ host, link, resource }: FormScope, path: Path): { value?: Json } | undefined {
  const base = host.baseOf(link);
  const anchored = base && anchor(resource, path);
  const there = anchored && locate(base, anchored);
  return there ? { value: valueAt(base, there) } : undefined;
}

const plain = (value: Json | undefined): Json | undefined =>
  Array.isArray(value)
    ? value.map((item) => plain(item) ?? null)
    : typeof value === 'string'
      ? (toLink(value) ?? value)
      : value;

/** Under a field that the draft changes: what it was, what the change costs, and a way back. */
export function EarlierValue({ field, path }: { field: Field; path: Path }): ReactNode {
  const scope = useFormScope();
  const { host, link, resource, set } = scope;
  const earlier = earlierValue(scope, path);
  const fallback = defaultOf(field, resource, asObject(valueAt(resource, path.slice(0, -1))));
  if (!earlier || sameJson(plain(earlier.value ?? fallback), plain(valueAt(resource, path) ?? fallback)))
    return null;
  const was = earlier.value ?? fallback;
  const isReplaced = updateMethodOf(host.baseOf(link) ?? resource, String(path[0]), resource) === 'immutable';
  return (
    <p className="text-info text-xs wrap-anywhere">
      Was {was === undefined ? 'not set' : describeValue(field, was)}.{' '}
      {isReplaced &&
        `Google can’t change this in place, so the plan replaces the ${nounOf(collectionOf(resource))}. `}
      <button type="button" className="underline underline-offset-2" onClick={() => set(path, earlier.value)}>
        Restore<span className="sr-only"> {field.label}</span>
      </button>
    </p>
  );
}
