'use client';

import { useMemo, type ReactNode } from 'react';
import { fieldAt, fieldsInside, fieldsOf } from '@/lib/catalog/catalog';
import type { Fields } from '@/lib/catalog/field';
import { situationOf } from '@/lib/catalog/situation';
import { formatPath, parsePath, valueAt, type Path } from '@/lib/model/path';
import { collectionOf, linkOf, type Resource } from '@/lib/model/resource';
import { pathToClear } from './arrange-fields';
import { FieldGroup } from './field-group';
import { FormScopeContext, type FormHost, type FormScope } from './form-host';
import { ProblemNotes } from './problem-notes';

interface ResourceFormProps {
  host: FormHost;
  resource: Resource;
  /** An object inside the resource, to edit only that. */
  path?: Path;
  /** Fields that the screen edits in its own way. */
  omit?: string[];
  /** Rows that come before the catalog's. */
  children?: ReactNode;
}

/** The one form for every kind of resource. All that it knows about fields comes from the catalog. */
export function ResourceForm({ host, resource, path = [], omit, children }: ResourceFormProps): ReactNode {
  const scope = useMemo((): FormScope => {
    const link = linkOf(resource);
    const situation = situationOf(resource, host.graph);
    return {
      host,
      resource,
      link,
      situation,
      problems: host.problems.filter((problem) => problem.resource === link),
      set: (at, value) =>
        host.edit([
          { resource: link, path: formatPath(value === undefined ? pathToClear(situation, at) : at), value },
        ]),
    };
  }, [host, resource]);

  const fields = fieldsUnder(collectionOf(resource), path);
  const hasRow = (key: string | number): boolean =>
    key !== 'selfLink' &&
    key !== 'kind' &&
    (Object.hasOwn(fields, key) || valueAt(resource, [key]) !== undefined);
  const general = scope.problems.filter((problem) =>
    path.length > 0
      ? problem.path === formatPath(path)
      : !problem.path || !hasRow(parsePath(problem.path)[0]),
  );
  return (
    <FormScopeContext value={scope}>
      <div className="@container grid grid-cols-1 gap-3">
        <ProblemNotes problems={general} onFix={host.edit} />
        {children}
        <FieldGroup fields={fields} path={path} omit={omit} />
      </div>
    </FormScopeContext>
  );
}

function fieldsUnder(collection: string, path: Path): Fields {
  const field = fieldAt(collection, path);
  return (path.length === 0 ? fieldsOf(collection) : field && fieldsInside(field.type)) ?? {};
}
