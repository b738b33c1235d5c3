import type { ReactNode } from 'react';
import { labelOfPath } from '@/lib/catalog/describe-value';
import type { FieldAddress } from '@/lib/diff/diff';
import { partsOf } from '@/lib/model/link';

/** A field in plain words, with the API's path under it. */
export function FieldName({ resource, path }: FieldAddress): ReactNode {
  return (
    <span className="block min-w-0 wrap-anywhere">
      {labelOfPath(partsOf(resource).collection, path)}
      <span className="text-faint block font-mono text-xs" title={path}>
        {path.replace(/=projects\/[^\]]*\//g, '=')}
      </span>
    </span>
  );
}
