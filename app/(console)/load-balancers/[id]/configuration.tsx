import type { ReactNode } from 'react';
import { orNotFound } from '@/app/page-input';
import { FieldChanges } from '@/components/change/field-changes';
import { SetAsideValues } from '@/components/change/set-aside-values';
import { ResourceTable } from '@/components/overview/resource-table';
import { ActionButton } from '@/components/ui/action-button';
import { Card } from '@/components/ui/card';
import { CopyButton } from '@/components/ui/copy-button';
import type { PageQuery } from '@/components/ui/long-list';
import { Notice } from '@/components/ui/notice';
import { whyNot } from '@/components/ui/why-not';
import { documentToYaml } from '@/lib/formats/document-text';
import type { LoadBalancerDocument } from '@/lib/model/document';
import { linkOf } from '@/lib/model/resource';
import type { User } from '@/lib/records/accounts';
import { getRevision } from '@/lib/services/load-balancers/queries';
import type { LoadBalancerView } from '@/lib/services/views/load-balancers';
import type { ProjectRef } from '@/lib/services/views/projects';
import { editAction } from '../actions';

type ConfigurationProps = { user: User; loadBalancer: LoadBalancerView; number: number; query: PageQuery };

export async function Configuration({
  user,
  loadBalancer,
  number,
  query,
}: ConfigurationProps): Promise<ReactNode> {
  const { id, project, revision: latest, mode, deletedAt, may } = loadBalancer;
  const { document, changes } = await orNotFound(getRevision(user, id, number));
  return (
    <>
      {number !== latest && (
        <Notice
          title={`This is revision ${number}. The latest is ${latest}.`}
          action={
            !deletedAt &&
            mode === 'managed' && (
              <ActionButton disabledReason={whyNot(may.edit)} action={editAction.bind(null, id, number)}>
                Restore as a draft
              </ActionButton>
            )
          }
        />
      )}
      <DocumentCards title={`Revision ${number} as a document`} document={document} project={project} />
      <SetAsideValues values={document.setAside ?? []} />
      {number > 1 && changes.length > 0 && (
        <Card title={`Changed since revision ${number - 1}`} flush>
          <FieldChanges changes={changes} place={{ query, name: 'fields' }} />
        </Card>
      )}
    </>
  );
}

export function DocumentCards({
  title,
  document,
  project,
}: {
  title: string;
  document: LoadBalancerDocument;
  project: ProjectRef;
}): ReactNode {
  const yaml = documentToYaml(document);
  return (
    <div className="grid items-start gap-5 xl:grid-cols-[2fr_3fr]">
      <Card title="Resources" flush>
        <ResourceTable links={document.resources.map(linkOf)} inGoogle={project.connection === 'google'} />
      </Card>
      <Card title={title} actions={<CopyButton label="Copy YAML" text={yaml} />} flush>
        <pre tabIndex={0} className="max-h-140 overflow-auto p-4 font-mono text-xs leading-5">
          {yaml}
        </pre>
      </Card>
    </div>
  );
}
