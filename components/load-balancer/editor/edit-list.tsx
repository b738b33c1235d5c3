import { PencilOff } from 'lucide-react';
import { useMemo, type ReactNode } from 'react';
import { FieldChanges } from '@/components/change/field-changes';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { diffResources, type FieldChange } from '@/lib/diff/diff';
import { formatEndpoints } from '@/lib/edit/endpoints';
import type { LoadBalancerDocument } from '@/lib/model/document';
import { linkOf } from '@/lib/model/resource';
import { useEditor } from './editor-context';

/** What a document keeps beside a resource's body, in words that hold no secret. */
const extrasOf = (document: LoadBalancerDocument, link: string): Record<string, string | undefined> => ({
  endpoints: formatEndpoints(document.endpoints?.[link] ?? []).replaceAll('\n', ', ') || undefined,
  signedUrlKeys: document.signedUrlKeys?.[link]?.map(({ keyName }) => keyName).join(', ') || undefined,
});

function editsBetween(base: LoadBalancerDocument, document: LoadBalancerDocument): FieldChange[] {
  const beside = document.resources.map(linkOf).flatMap((resource) =>
    Object.entries(extrasOf(document, resource))
      .map(([path, after]) => ({ resource, path, before: extrasOf(base, resource)[path], after }))
      .filter(({ before, after }) => before !== after),
  );
  return [...diffResources(base.resources, document.resources, { intent: 'neither' }), ...beside];
}

export function EditList(): ReactNode {
  const { draft, document } = useEditor();
  const changes = useMemo(
    () => (draft.base ? editsBetween(draft.base, document) : []),
    [draft.base, document],
  );
  return (
    <Card
      title="Your edits"
      description={`Compared with revision ${draft.baseRevision}. Proposing turns them into a plan.`}
      flush
    >
      {changes.length > 0 ? (
        <FieldChanges changes={changes} />
      ) : (
        <EmptyState icon={PencilOff} title="No edits yet">
          Open a section, or find a setting by its name.
        </EmptyState>
      )}
    </Card>
  );
}
