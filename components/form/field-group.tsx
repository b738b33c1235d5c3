import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { isRequired } from '@/lib/catalog/applicability';
import type { Fields } from '@/lib/catalog/field';
import { asList } from '@/lib/model/json';
import { formatPath, valueAt, type Path } from '@/lib/model/path';
import { arrangeFields, countValues, type PlacedField } from './arrange-fields';
import { AddItem } from './add-item';
import { FieldRow } from './field-row';
import { Fold, SetCount } from './fold';
import { useFormScope } from './form-host';
import { itemTitle } from './item-title';
import { HiddenFields, UnknownField } from './other-fields';
import { ProblemNotes } from './problem-notes';
import { ValueControl } from './value-control';

/** The fields of one object. Objects and lists inside it come back here, so the three live in one file. */
export function FieldGroup({
  fields,
  path,
  omit,
}: {
  fields: Fields;
  path: Path;
  omit?: string[];
}): ReactNode {
  const { resource, situation, problems } = useFormScope();
  const { first, folded, hidden, unknown } = arrangeFields(fields, path, situation, problems, omit);
  const render = (placed: PlacedField): ReactNode => <AnyField key={placed.path.at(-1)} {...placed} />;
  const foldedValues = folded.reduce((sum, placed) => sum + countValues(valueAt(resource, placed.path)), 0);
  return (
    <>
      {first.map(render)}
      {unknown.map((at) => (
        <UnknownField key={at.at(-1)} path={at} />
      ))}
      {folded.length > 0 && (
        <Fold
          plain
          title="More settings"
          paths={folded.map((placed) => placed.path)}
          summary={<SetCount count={foldedValues} />}
        >
          {folded.map(render)}
        </Fold>
      )}
      <HiddenFields fields={hidden} />
    </>
  );
}

function AnyField({ field, path }: PlacedField): ReactNode {
  const { situation } = useFormScope();
  const { type } = field;
  const required = isRequired(field, situation, path);
  if (type.kind === 'object')
    return <ObjectField field={field} path={path} fields={type.fields} required={required} />;
  if (type.kind === 'list' && type.of.kind === 'object')
    return <ListField field={field} path={path} fields={type.of.fields} required={required} />;
  return (
    <FieldRow label={field.label} help={field.help} path={path} required={required}>
      {(control) => <ValueControl field={field} path={path} control={control} />}
    </FieldRow>
  );
}

type GroupProps = PlacedField & { fields: Fields; required: boolean };

function Preamble({ path, help }: { path: Path; help?: string }): ReactNode {
  const { host, problems } = useFormScope();
  return (
    <>
      {help && <p className="text-muted text-xs">{help}</p>}
      <ProblemNotes
        problems={problems.filter((problem) => problem.path === formatPath(path))}
        onFix={host.edit}
      />
    </>
  );
}

function ObjectField({ field, path, fields, required }: GroupProps): ReactNode {
  const { resource, set } = useFormScope();
  const value = valueAt(resource, path);
  const action =
    value === undefined
      ? (required || field.presenceMatters) && { label: required ? 'Use the defaults' : 'Turn on', next: {} }
      : { label: 'Clear', next: undefined };
  return (
    <Fold
      title={field.label}
      apiName={path.at(-1)}
      paths={[path]}
      startOpen={required || (field.common && value !== undefined)}
      summary={<SetCount count={countValues(value)} />}
      actions={
        action && (
          <Button variant="ghost" size="sm" onClick={() => set(path, action.next)}>
            {action.label}
          </Button>
        )
      }
    >
      <Preamble path={path} help={field.help} />
      <FieldGroup fields={fields} path={path} />
    </Fold>
  );
}

const OPEN_ITEMS = 2;

function ListField({ field, path, fields, required }: GroupProps): ReactNode {
  const { resource, set } = useFormScope();
  const items = asList(valueAt(resource, path));
  return (
    <Fold
      title={field.label}
      apiName={path.at(-1)}
      paths={[path]}
      startOpen={required || field.common}
      summary={<SetCount count={items.length} />}
    >
      <Preamble path={path} help={field.help} />
      {items.map((item, index) => {
        const at = [...path, index];
        const title = itemTitle(fields, item, index);
        return (
          <Fold
            key={index}
            title={title}
            paths={[at]}
            startOpen={items.length <= OPEN_ITEMS || countValues(item) <= 1}
            actions={
              <Button
                variant="ghost"
                size="icon"
                aria-label={`Remove ${title}`}
                onClick={() => set(at, undefined)}
              >
                <X aria-hidden />
              </Button>
            }
          >
            <Preamble path={at} />
            <FieldGroup fields={fields} path={at} />
          </Fold>
        );
      })}
      <AddItem label={field.label} path={[...path, items.length]} />
    </Fold>
  );
}
