import type { ReactNode } from 'react';
import { FieldName } from '@/components/change/field-name';
import { FieldValue } from '@/components/change/field-value';
import { ResourceName } from '@/components/change/resource-name';
import { ActionForm } from '@/components/ui/action-form';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { Notice } from '@/components/ui/notice';
import { PageHeader } from '@/components/ui/page-header';
import { fieldsOf } from '@/lib/catalog/catalog';
import { fieldAtPathText } from '@/lib/catalog/describe-value';
import type { Field } from '@/lib/catalog/field';
import { asObject } from '@/lib/model/json';
import { partsOf } from '@/lib/model/link';
import { countOf } from '@/lib/model/words';
import type { DraftConflicts, DraftSummary } from '@/lib/services/views/drafts';
import { urls } from '@/lib/urls';
import { mergeAction } from './merge-action';

type Conflict = DraftConflicts['conflicts'][number];

interface ConflictsProps extends Required<DraftConflicts> {
  draft: DraftSummary;
  actions: ReactNode;
}

/** The step before the editor, for a draft that later revisions disagree with. */
export function Conflicts({ draft, version, latestRevision, conflicts, actions }: ConflictsProps): ReactNode {
  const fields = conflicts.map(({ resource, path }) => ({ resource, path }));
  return (
    <>
      <PageHeader
        title={draft.name}
        back={{ label: draft.name, href: urls.subject(draft.kind, draft.loadBalancerId ?? '') }}
        status={<Badge>Draft</Badge>}
        description={`It began from revision ${draft.baseRevision}. The latest is ${latestRevision}.`}
        actions={actions}
      />
      {conflicts.length > 0 ? (
        <Notice tone="warning" title={`${countOf(conflicts.length, 'conflict')} with later revisions`}>
          Choose a value for each. All other edits, yours and theirs, are kept.
        </Notice>
      ) : (
        <Notice tone="warning" title="This draft has errors when it is combined with later revisions">
          Update the draft. Your edits are kept, and the editor then shows what to fix.
        </Notice>
      )}
      <ActionForm
        key={`${version} ${latestRevision}`}
        action={mergeAction.bind(null, draft.id, { version, latestRevision, fields })}
        submit="Update the draft"
      >
        {conflicts.map((conflict, index) => (
          <Card key={index} title={<ResourceName link={conflict.resource} />}>
            <fieldset className="grid gap-3 *:min-w-0 sm:grid-cols-2">
              <legend className="mb-3">
                {conflict.path ? <FieldName {...conflict} /> : 'The whole resource'}
              </legend>
              <Option
                name={String(index)}
                side="latest"
                title={`Keep revision ${latestRevision}`}
                conflict={conflict}
              />
              <Option name={String(index)} side="draft" title="Use my value" conflict={conflict} />
            </fieldset>
          </Card>
        ))}
      </ActionForm>
    </>
  );
}

interface OptionProps {
  name: string;
  side: 'latest' | 'draft';
  title: string;
  conflict: Conflict;
}

function Option({ name, side, title, conflict }: OptionProps): ReactNode {
  const { resource, path, [side]: value } = conflict;
  const { collection } = partsOf(resource);
  const whole: Field = { label: '', type: { kind: 'object', fields: fieldsOf(collection) ?? {} } };
  return (
    <label className="has-checked:border-accent has-checked:bg-accent-soft hover:border-line-strong flex cursor-pointer gap-2.5 rounded-md border px-3 py-2">
      <input type="radio" name={name} value={side} required className="accent-accent mt-1 self-start" />
      <div className="grid min-w-0 content-start gap-1">
        <span className="font-medium">{title}</span>
        {value === undefined ? (
          <span className="text-muted">{path === '' || path.endsWith(']') ? 'Removed' : 'Not set'}</span>
        ) : path ? (
          <FieldValue field={fieldAtPathText(collection, path)} value={value} />
        ) : (
          <FieldValue field={whole} value={{ ...asObject(value), kind: undefined, selfLink: undefined }} />
        )}
      </div>
    </label>
  );
}
