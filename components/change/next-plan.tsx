import type { ReactNode } from 'react';
import { Notice } from '@/components/ui/notice';
import { labelOfPath } from '@/lib/catalog/describe-value';
import type { FieldAddress } from '@/lib/diff/diff';
import { partsOf } from '@/lib/model/link';
import type { ChangeView } from '@/lib/services/views/changes';
import { ResourceName } from './resource-name';

/** What a new plan would do about each thing that has moved. */
export function NextPlanNotice({ change }: { change: ChangeView }): ReactNode {
  const { nextPlan, kind } = change;
  if (!nextPlan || kind === 'rollback') return null;
  const { conflicts, overwrites, decided, namesTaken } = nextPlan;
  if (conflicts.length > 0)
    return (
      <Notice
        tone="danger"
        title="A later revision set the same fields, so this cannot be planned again as it is"
      >
        <Fields fields={conflicts} />
        {kind === 'create' || kind === 'edit'
          ? 'Revise it to see both values and choose.'
          : 'Withdraw it, and start again from the load balancer.'}
      </Notice>
    );
  if (namesTaken.length > 0)
    return (
      <Notice tone="danger" title="A name that it needs is taken now, so a new plan would be refused">
        <Fields fields={namesTaken.map((resource) => ({ resource, path: '' }))} />
        Choose another name, or refer to the one that exists.
      </Notice>
    );
  return (
    <>
      {decided.length > 0 && (
        <Notice
          tone="warning"
          title="This drift has been accepted or ignored, so this plan will not be applied"
        >
          <Fields fields={decided} />A new plan reverts only drift that is still open.
        </Notice>
      )}
      {overwrites.length > 0 && (
        <Notice tone="danger" title="A new plan will overwrite these edits, made outside Plumbline">
          <Fields fields={overwrites} />
          Check that they are no longer needed.
        </Notice>
      )}
      {decided.length + overwrites.length === 0 && (
        <Notice tone="neutral">
          A new plan keeps the same edits, and does not undo what has changed since.
        </Notice>
      )}
    </>
  );
}

function Fields({ fields }: { fields: FieldAddress[] }): ReactNode {
  return (
    <ul className="marker:text-faint mb-1 list-disc pl-4">
      {fields.map(({ resource, path }) => (
        <li key={`${resource} ${path}`}>
          <ResourceName link={resource} />
          {path && `: ${labelOfPath(partsOf(resource).collection, path)}`}
        </li>
      ))}
    </ul>
  );
}
