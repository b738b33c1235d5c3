import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { Mono } from '@/components/ui/mono';
import { valueAt, type Path } from '@/lib/model/path';
import type { Arrangement } from './arrange-fields';
import { FieldRow } from './field-row';
import { Fold } from './fold';
import { useFormScope } from './form-host';
import { RemoveButton } from './remove-button';

export function UnknownField({ path }: { path: Path }): ReactNode {
  const { resource, set } = useFormScope();
  return (
    <FieldRow label="Unknown field" path={path} help="It is kept and sent as it is. Edit it in the YAML.">
      {({ id }) => (
        <div className="flex items-center gap-2">
          <output id={id} className="line-clamp-3 min-w-0 flex-1">
            <Mono>{JSON.stringify(valueAt(resource, path))}</Mono>
          </output>
          <Badge>kept</Badge>
          <RemoveButton name={String(path.at(-1))} onClick={() => set(path, undefined)} />
        </div>
      )}
    </FieldRow>
  );
}

export function HiddenFields({ fields }: { fields: Arrangement['hidden'] }): ReactNode {
  if (fields.length === 0) return null;
  const title =
    fields.length === 1 ? '1 field doesn’t apply here' : `${fields.length} fields don’t apply here`;
  return (
    <Fold plain title={title} paths={[]}>
      <ul className="bg-sunken grid gap-x-6 gap-y-2 rounded-md p-3 text-xs @3xl:grid-cols-2">
        {fields.map(({ field, path, reason }) => (
          <li key={path.join()}>
            <span className="font-medium">{field.label}</span>{' '}
            <Mono className="text-faint">{path.at(-1)}</Mono>
            <p className="text-muted">{reason}</p>
          </li>
        ))}
      </ul>
    </Fold>
  );
}
