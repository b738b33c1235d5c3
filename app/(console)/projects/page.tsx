import { FolderLock, Plus } from 'lucide-react';
import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { queryOf, type PageInput } from '@/app/page-input';
import { LastScan } from '@/components/project/last-scan';
import { CONNECTION_NAMES } from '@/components/project/project-name';
import { Button } from '@/components/ui/button';
import { ButtonLink } from '@/components/ui/button-link';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { Link } from '@/components/ui/link';
import { PageHeader } from '@/components/ui/page-header';
import { Cell, Table } from '@/components/ui/table';
import { whyNot } from '@/components/ui/why-not';
import { requireUser } from '@/lib/auth/session';
import { isReal, mayAdministerConsole } from '@/lib/services/access';
import { getWritersExpectedEverywhere } from '@/lib/services/drift/expected-writers';
import { availableConnections } from '@/lib/services/projects/connect';
import { listProjects } from '@/lib/services/projects/projects';
import { urls } from '@/lib/urls';
import { setWritersEverywhereAction } from './actions';
import { ExpectedWriters } from './expected-writers';
import { WatchProgress, WatchState } from './watching';

export const metadata: Metadata = { title: 'Projects' };

export default async function ProjectsPage(input: PageInput): Promise<ReactNode> {
  const user = await requireUser();
  const [query, writers] = [await queryOf(input), await getWritersExpectedEverywhere(user)];
  const [projects, removed] = [await listProjects(user), await listProjects(user, { removed: true })];
  const real = projects.filter(isReal);
  const add = (
    <>
      <Plus aria-hidden /> Add projects
    </>
  );
  const whyNoAdding =
    user.role === 'sandbox'
      ? 'A sandbox account cannot use real projects. Sign out, and sign in as an administrator.'
      : 'Only an administrator can add a project.';
  return (
    <>
      <PageHeader
        title="Projects"
        actions={
          availableConnections(user).length > 0 ? (
            <ButtonLink variant="primary" href={urls.newProject()}>
              {add}
            </ButtonLink>
          ) : (
            <Button disabledReason={whyNoAdding}>{add}</Button>
          )
        }
      />
      <WatchProgress projects={real} showsEnd={query.show === 'progress'} />
      <Card flush>
        <Table
          label="Projects"
          columns={[
            'Project',
            'Connection',
            'Load balancers',
            'New load balancers',
            'Approvals needed',
            'Last scan',
          ]}
          className="min-w-180"
        >
          {projects.map((project) => (
            <tr key={project.id}>
              <Cell>
                <Link
                  href={urls.project(project.id)}
                  className="link font-mono font-medium md:whitespace-nowrap"
                >
                  {project.name}
                </Link>
              </Cell>
              <Cell className="whitespace-nowrap">{CONNECTION_NAMES[project.connection]}</Cell>
              <Cell>{project.loadBalancerCount}</Cell>
              <Cell className="max-w-80">
                <WatchState project={project} />
              </Cell>
              <Cell>{project.approvalsNeeded}</Cell>
              <Cell>
                <LastScan scan={project.lastScan} inList />
              </Cell>
            </tr>
          ))}
        </Table>
        {projects.length === 0 && (
          <EmptyState icon={FolderLock} title="You have no role in any project yet">
            Ask an administrator to give you one.
          </EmptyState>
        )}
      </Card>
      {real.length > 0 && (
        <ExpectedWriters
          where="all projects"
          accounts={writers}
          action={setWritersEverywhereAction}
          disabledReason={whyNot(mayAdministerConsole(user))}
        />
      )}
      {removed.length > 0 && (
        <Card title="Removed" description="Only their history is kept.">
          <ul className="flex flex-wrap gap-x-5 gap-y-1">
            {removed.map(({ id, name }) => (
              <li key={id}>
                <Link href={urls.project(id)} className="link font-mono">
                  {name}
                </Link>
              </li>
            ))}
          </ul>
        </Card>
      )}
    </>
  );
}
