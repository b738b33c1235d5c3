import { FolderPlus } from 'lucide-react';
import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { orNotFound, queryOf, type PageInput } from '@/app/page-input';
import { CloudRunServices } from '@/components/load-balancer/cloud-run-field';
import { NewLoadBalancer } from '@/components/load-balancer/new/new-load-balancer';
import { ProjectName } from '@/components/project/project-name';
import { ButtonLink } from '@/components/ui/button-link';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { PageHeader } from '@/components/ui/page-header';
import { requireUser } from '@/lib/auth/session';
import { may } from '@/lib/services/access';
import { getProjectContext, listProjects } from '@/lib/services/projects/projects';
import { browserKeyOf } from '@/lib/services/secrets/vault';
import { urls } from '@/lib/urls';
import { createDraftAction, listCloudRunAction } from './actions';

export const metadata: Metadata = { title: 'New load balancer' };

export default async function NewLoadBalancerPage(input: PageInput): Promise<ReactNode> {
  const user = await requireUser();
  const query = await queryOf(input);
  const projects = (await listProjects(user)).filter((project) => may(user, project, 'editor').allowed);
  const projectId = (projects.find(({ id }) => id === query.project) ?? projects.at(0))?.id;
  const context = projectId && (await orNotFound(getProjectContext(user, projectId)));
  return (
    <>
      <PageHeader
        title="New load balancer"
        back={{ label: 'Load balancers', href: urls.loadBalancers() }}
        description={
          context && (
            <>
              In <ProjectName project={context.project} />
            </>
          )
        }
      />
      {context ? (
        <CloudRunServices key={projectId} list={listCloudRunAction.bind(null, context.project.id)}>
          <NewLoadBalancer
            projects={projects}
            context={context}
            browserKey={browserKeyOf(user)}
            create={createDraftAction}
          />
        </CloudRunServices>
      ) : (
        <Card flush>
          <EmptyState
            icon={FolderPlus}
            title="You need a project first"
            action={<ButtonLink href={urls.projects()}>Projects</ButtonLink>}
          >
            A load balancer belongs to a Google Cloud project. Add one, or ask for the editor role in one.
          </EmptyState>
        </Card>
      )}
    </>
  );
}
