import type { ReactNode } from 'react';
import { orNotFound } from '@/app/page-input';
import { FieldChanges } from '@/components/change/field-changes';
import { SetAsideValues } from '@/components/change/set-aside-values';
import { ResourceTable } from '@/components/overview/resource-table';
import { ActionButton } from '@/components/ui/action-button';
import { Card } from '@/components/ui/card';
import { CopyButton } from '@/components/ui/copy-button';
import { Notice } from '@/components/ui/notice';
import { documentToYaml } from '@/lib/formats/document-text';
import { linkOf } from '@/lib/model/resource';
import { getRevision } from '@/lib/services/load-balancers/queries';
import type { User } from '@/lib/services/views/accounts';
import type { LoadBalancerView } from '@/lib/services/views/load-balancers';
import { editAction } from '../actions';

type ConfigurationProps = { user: User; loadBalancer: LoadBalancerView; number: number };

export async function Configuration({ user, loadBalancer, number }: ConfigurationProps): Promise<ReactNode> {
  const { id, project, revision: latest, deletedAt } = loadBalancer;
  const { document, changes } = await orNotFound(getRevision(user, id, number));
  const yaml = documentToYaml(document);
  return (
    <>
      {number !== latest && (
        <Notice
          title={`This is revision ${number}. The latest is ${latest}.`}
          action={
            !deletedAt && (
              <ActionButton action={editAction.bind(null, id, number)}>Restore as a draft</ActionButton>
            )
          }
        />
      )}
      <div className="grid items-start gap-5 xl:grid-cols-[2fr_3fr]">
        <Card title="Resources that it owns" flush>
          <ResourceTable links={document.resources.map(linkOf)} inGoogle={project.connection === 'google'} />
        </Card>
        <Card
          title={`Revision ${number} as a document`}
          actions={<CopyButton label="Copy YAML" text={yaml} />}
          flush
        >
          <pre tabIndex={0} className="max-h-140 overflow-auto p-4 font-mono text-xs leading-5">
            {yaml}
          </pre>
        </Card>
      </div>
      <SetAsideValues values={document.setAside ?? []} />
      {number > 1 && changes.length > 0 && (
        <Card title={`Changed since revision ${number - 1}`} flush>
          <FieldChanges changes={changes} />
        </Card>
      )}
    </>
  );
}
