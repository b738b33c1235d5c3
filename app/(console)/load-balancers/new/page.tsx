import { FolderPlus } from 'lucide-react';
import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { orNotFound, queryOf, type PageInput } from '@/app/page-input';
import { NewLoadBalancer } from '@/components/load-balancer/new/new-load-balancer';
import { ProjectName } from '@/components/project/project-name';
import { ButtonLink } from '@/components/ui/button-link';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { PageHeader } from '@/components/ui/page-header';
import { requireUser } from '@/lib/auth/session';
import { ALL_TYPES } from '@/lib/model/load-balancer-types';
import { may } from '@/lib/services/access';
import { getProjectContext, listProjects } from '@/lib/services/projects/projects';
import { urls } from '@/lib/urls';
import { createDraftAction } from './actions';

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
        <NewLoadBalancer
          key={projectId}
          projects={projects}
          context={context}
          initial={{
            type: ALL_TYPES.find((type) => type === query.type) ?? 'GA',
            blueprint: query.blueprint,
          }}
          create={createDraftAction}
        />
      ) : (
        <Card flush>
          <EmptyState
            icon={FolderPlus}
            title="No project to create it in"
            action={<ButtonLink href={urls.projects()}>Projects</ButtonLink>}
          >
            A load balancer belongs to a Google Cloud project. Add one, or ask for the editor role in one.
          </EmptyState>
        </Card>
      )}
    </>
  );
}
