import type { ReactNode } from 'react';
import { describeValue } from '@/lib/catalog/describe-value';
import type { Field } from '@/lib/catalog/field';
import { isObject, type Json } from '@/lib/model/json';

const ITEMS_AT_FIRST = 8;

interface ValueProps {
  field: Field | undefined;
  value: Json;
}

/** A value in words. Objects and lists unfold by the catalog, so that nobody reads JSON. */
export function FieldValue({ field, value }: ValueProps): ReactNode {
  if (Array.isArray(value) && value.length > 0) return <Items field={field} value={value} />;
  if (!isObject(value) || field?.type.kind === 'duration' || Object.keys(value).length === 0)
    return (
      <span className="font-mono text-[13px] whitespace-pre-wrap wrap-anywhere">
        {describeValue(field, value)}
      </span>
    );
  const fields = new Map(Object.entries(field?.type.kind === 'object' ? field.type.fields : {}));
  return (
    <dl className="grid gap-0.5">
      {Object.entries(value).map(
        ([key, child]) =>
          child !== undefined && (
            <div
              key={key}
              className={
                isNested(child, fields.get(key))
                  ? '*:last:border-l *:last:pl-3'
                  : 'flex flex-wrap items-baseline gap-x-2'
              }
            >
              <dt className="text-muted text-xs">{fields.get(key)?.label ?? key}</dt>
              <dd className="min-w-0">
                <FieldValue field={fields.get(key)} value={child} />
              </dd>
            </div>
          ),
      )}
    </dl>
  );
}

const isNested = (value: Json, field: Field | undefined): boolean =>
  field?.type.kind !== 'duration' && [value].flat().some(isObject);

function Items({ field, value }: { field: Field | undefined; value: Json[] }): ReactNode {
  const itemField = field?.type.kind === 'list' ? { ...field, type: field.type.of } : undefined;
  const list = (items: Json[]): ReactNode => (
    <ul
      className={
        value.some(isObject) ? 'divide-ink/10 divide-y *:py-1.5 *:first:pt-0 *:last:pb-0' : undefined
      }
    >
      {items.map((item, index) => (
        <li key={index}>
          <FieldValue field={itemField} value={item} />
        </li>
      ))}
    </ul>
  );
  const rest = value.slice(ITEMS_AT_FIRST);
  return (
    <>
      {list(value.slice(0, ITEMS_AT_FIRST))}
      {rest.length > 0 && (
        <details className="mt-1">
          <summary className="text-muted text-xs">{rest.length} more</summary>
          {list(rest)}
        </details>
      )}
    </>
  );
}
