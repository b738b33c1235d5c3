import { FolderPlus } from 'lucide-react';
import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { queryOf, type PageInput } from '@/app/page-input';
import { ImportForm } from '@/components/exchange/import-form';
import { ButtonLink } from '@/components/ui/button-link';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { PageHeader } from '@/components/ui/page-header';
import { requireUser } from '@/lib/auth/session';
import { listProjects } from '@/lib/services/projects/projects';
import { urls } from '@/lib/urls';
import { draftFromImportAction, previewImportAction } from './actions';

export const metadata: Metadata = { title: 'Import' };

export default async function ImportPage(input: PageInput): Promise<ReactNode> {
  const projects = await listProjects(await requireUser());
  const query = await queryOf(input);
  const first = projects.find(({ id }) => id === query.project) ?? projects.at(0);
  return (
    <>
      <PageHeader
        back={{ label: 'Load balancers', href: urls.loadBalancers() }}
        title="Import"
        description="From a Terraform state or plan, Config Connector, Ansible, gcloud or the API. You see a preview first."
      />
      {first ? (
        <ImportForm
          projects={projects}
          initialProject={first}
          actions={{ preview: previewImportAction, draft: draftFromImportAction }}
        />
      ) : (
        <Card flush>
          <EmptyState
            icon={FolderPlus}
            title="No project yet"
            action={<ButtonLink href={urls.projects()}>Projects</ButtonLink>}
          >
            An import goes into a Google Cloud project. Add one first.
          </EmptyState>
        </Card>
      )}
    </>
  );
}
