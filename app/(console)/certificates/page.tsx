import { FileKey, Plus } from 'lucide-react';
import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { queryOf, type PageInput } from '@/app/page-input';
import { CertificateBadge } from '@/components/certificates/status-badge';
import { StateBadges } from '@/components/drift/drift-badges';
import { FilterForm } from '@/components/drift/filter-form';
import { fewOf, FirstFew } from '@/components/overview/first-few';
import { ProjectName } from '@/components/project/project-name';
import { ActionDialog } from '@/components/ui/action-dialog';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { Link } from '@/components/ui/link';
import { Mono } from '@/components/ui/mono';
import { Notice } from '@/components/ui/notice';
import { PageHeader } from '@/components/ui/page-header';
import { NumberedPager, pageIn } from '@/components/ui/pager';
import { SelectField } from '@/components/ui/select-field';
import { Cell, Table } from '@/components/ui/table';
import { Tabs } from '@/components/ui/tabs';
import { TextField } from '@/components/ui/text-field';
import { requireUser } from '@/lib/auth/session';
import { lastSegment } from '@/lib/model/link';
import { countOf } from '@/lib/model/words';
import { filterableProjects, may } from '@/lib/services/access';
import { CERTIFICATES_ON_A_PAGE as SIZE, listCertificates } from '@/lib/services/certificates/list';
import { listSubjects } from '@/lib/services/load-balancers/subjects';
import type { CertificateListing, CertificatePage } from '@/lib/services/views/certificates';
import type { SubjectListing } from '@/lib/services/views/load-balancers';
import { urls } from '@/lib/urls';
import { typedText } from '../drift/typed-text';
import { AdoptButtons } from '../load-balancers/[id]/subject-page';
import { newCertificateMapAction } from './actions';
import { CertificateCells } from './domains';

export const metadata: Metadata = { title: 'Certificates' };

const MOST_NAMED = 3;

export default async function CertificatesPage(input: PageInput): Promise<ReactNode> {
  const user = await requireUser();
  const [query, projects] = [await queryOf(input), await filterableProjects(user)];
  const filter = {
    projectId: projects.find(({ id }) => id === query.project)?.id,
    search: typedText(query.q),
  };
  const view = {
    show: query.show === 'maps' ? 'maps' : undefined,
    project: filter.projectId,
    q: filter.search,
  };
  const page = pageIn(query.page);
  const skip = (page - 1) * SIZE;
  const editable = projects.filter((project) => may(user, project, 'editor').allowed);
  const { certificates, notChecked, total } = await listCertificates(user, filter, {
    skip,
    take: view.show ? 0 : SIZE,
  });
  const maps =
    view.show &&
    (await listSubjects(user, 'certificate-map', filter)).filter(({ link }) =>
      lastSegment(link).includes(filter.search?.trim().toLowerCase() ?? ''),
    );
  const count = maps ? maps.length : total;
  return (
    <>
      <PageHeader
        title="Certificates"
        description="From the last scan. To add or remove a domain, open its load balancer."
        actions={
          editable.length > 0 && (
            <ActionDialog
              trigger="New certificate map…"
              icon={<Plus aria-hidden />}
              title="New certificate map"
              description="A map holds the certificates of many domains, and several load balancers can share it."
              action={newCertificateMapAction}
              submit="Propose"
            >
              <SelectField
                label="Project"
                name="projectId"
                defaultValue={filter.projectId}
                options={editable.map(({ id, name }) => [id, name])}
              />
              <TextField
                mono
                required
                label="Name"
                name="name"
                autoComplete="off"
                hint="Lower-case letters, digits and hyphens."
              />
            </ActionDialog>
          )
        }
      />
      <Tabs
        label="Certificates and maps"
        tabs={[undefined, 'maps'].map((show) => ({
          label: show ? 'Certificate maps' : 'All certificates',
          href: urls.certificates({ show, project: view.project }),
          current: show === view.show,
        }))}
      />
      <FilterForm
        action={urls.certificates()}
        query={view}
        kept={['show']}
        placeholder={maps ? 'Name' : 'Name or domain'}
        choices={[
          {
            name: 'project',
            label: 'Project',
            any: 'All projects',
            options: projects.map(({ id, name }) => [id, name]),
          },
        ]}
      />
      <NotChecked projects={notChecked} />
      <Card flush>
        {count === 0 ? (
          <EmptyState
            icon={FileKey}
            title={`No ${maps ? 'certificate map' : 'certificate'} ${view.q || view.project ? 'matches' : 'yet'}`}
          >
            Plumbline reads Certificate Manager only in projects where a load balancer uses it.
          </EmptyState>
        ) : maps ? (
          <MapTable maps={maps.slice(skip, skip + SIZE)} editable={editable.map(({ id }) => id)} />
        ) : (
          <CertificateTable certificates={certificates} />
        )}
        <NumberedPager
          page={page}
          size={SIZE}
          total={count}
          hrefOf={(number) => urls.certificates({ ...view, page: number })}
        />
      </Card>
    </>
  );
}

function NotChecked({ projects }: { projects: CertificatePage['notChecked'] }): ReactNode {
  if (projects.length === 0) return null;
  const [{ project, message }] = projects;
  return (
    <Notice tone="warning" title={`Not checked in ${countOf(projects.length, 'project')}`}>
      <p>
        <Mono>{project.name}</Mono>: {message}
      </p>
      {projects.length > 1 && (
        <p className="text-muted mt-1">To see the reason for another project, choose it above.</p>
      )}
    </Notice>
  );
}

function Users({ users }: Pick<SubjectListing, 'users'>): ReactNode {
  if (users.length === 0) return <span className="text-muted">No load balancer in Plumbline</span>;
  return (
    <>
      {users.slice(0, MOST_NAMED).map(({ id, title }) => (
        <Link key={id} href={urls.loadBalancer(id)} className="link block w-fit py-0.5">
          {title}
        </Link>
      ))}
      {users.length > MOST_NAMED && (
        <span className="text-muted text-xs">and {users.length - MOST_NAMED} more</span>
      )}
    </>
  );
}

function CertificateTable({ certificates }: { certificates: CertificateListing[] }): ReactNode {
  return (
    <Table
      label="Certificates"
      columns={['Domains', 'Status', 'Certificate', 'Expires', 'Project', 'Used by']}
      className="min-w-220"
    >
      {certificates.map((certificate) => (
        <tr key={`${certificate.project.id} ${certificate.link}`}>
          <Cell className="min-w-56">
            <FirstFew {...fewOf(certificate.hosts)} />
          </Cell>
          <Cell className="min-w-44">
            <CertificateBadge status={certificate.status} />
          </Cell>
          <CertificateCells
            certificate={certificate}
            inGoogle={certificate.project.connection === 'google'}
          />
          <Cell>
            <ProjectName project={certificate.project} />
          </Cell>
          <Cell>
            <Users users={certificate.users} />
          </Cell>
        </tr>
      ))}
    </Table>
  );
}

function MapTable({ maps, editable }: { maps: SubjectListing[]; editable: string[] }): ReactNode {
  return (
    <Table label="Certificate maps" columns={['Name', 'Project', 'Used by', 'State']} className="min-w-160">
      {maps.map((listing) => {
        const { link, project, subject, users } = listing;
        const name = <Mono>{lastSegment(link)}</Mono>;
        return (
          <tr key={`${project.id} ${link}`}>
            <Cell>
              {subject ? (
                <Link href={urls.subject('certificate-map', subject.id)} className="link">
                  {name}
                </Link>
              ) : (
                name
              )}
            </Cell>
            <Cell>
              <ProjectName project={project} />
            </Cell>
            <Cell>
              <Users users={users} />
            </Cell>
            <Cell>
              <span className="flex flex-wrap gap-1.5">
                {subject ? (
                  <StateBadges {...subject} />
                ) : (
                  <AdoptButtons
                    listing={listing}
                    disabledReason={
                      editable.includes(project.id)
                        ? undefined
                        : `This needs the editor role in ${project.name}.`
                    }
                  />
                )}
              </span>
            </Cell>
          </tr>
        );
      })}
    </Table>
  );
}
