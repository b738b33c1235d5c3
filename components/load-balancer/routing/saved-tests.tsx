import type { ReactNode } from 'react';
import { FieldGroup } from '@/components/form/field-group';
import { Fold } from '@/components/form/fold';
import { isWithin, useFormScope } from '@/components/form/form-host';
import { ProblemsAt } from '@/components/form/problem-notes';
import { RemoveButton } from '@/components/form/remove-button';
import { ResourceForm } from '@/components/form/resource-form';
import { Badge } from '@/components/ui/badge';
import { asList, asObject, asString } from '@/lib/model/json';
import { lastSegment } from '@/lib/model/link';
import { isError } from '@/lib/model/problem';
import type { Resource } from '@/lib/model/resource';
import { useEditor } from '../editor/editor-context';

/** The map's own tests. Validation runs them on every edit, as Google does on every update. */
export function SavedTests({ urlMap }: { urlMap: Resource }): ReactNode {
  const { host } = useEditor();
  const count = asList(urlMap.tests).length;
  if (count === 0) return null;
  return (
    <div className="mt-4">
      <ResourceForm host={host} resource={urlMap}>
        <ProblemsAt path={['tests']} />
        <Fold title="Saved tests" apiName="tests" paths={[['tests']]} count={count} startOpen={count <= 10}>
          <Tests />
        </Fold>
      </ResourceForm>
    </div>
  );
}

function Tests(): ReactNode {
  const { resource, problems, set } = useFormScope();
  const errors = problems.filter(isError);
  return asList(resource.tests)
    .map(asObject)
    .map(({ host, path, service, expectedOutputUrl }, index) => {
      const title = `${host ?? ''}${path ?? ''}` || `Test ${index + 1}`;
      const fails = errors.some((error) => isWithin(error.path, `tests[${index}]`));
      return (
        <Fold
          key={index}
          title={title}
          paths={[['tests', index]]}
          preview={`expects ${[lastSegment(asString(service) ?? ''), expectedOutputUrl].filter(Boolean).join(', ')}`}
          actions={
            <>
              <Badge tone={fails ? 'danger' : 'success'}>{fails ? 'Fails' : 'Passes'}</Badge>
              <RemoveButton name={`test ${title}`} onClick={() => set(['tests', index], undefined)} />
            </>
          }
        >
          <ProblemsAt path={['tests', index]} />
          <FieldGroup path={['tests', index]} />
        </Fold>
      );
    });
}
