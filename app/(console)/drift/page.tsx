import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { queryOf, type PageInput } from '@/app/page-input';
import { DriftChart } from '@/components/drift/drift-chart';
import { DriftCounts, fieldInWords, MostChanged } from '@/components/drift/drift-overview';
import { ExportHistory } from '@/components/drift/export-history';
import { FailedScans } from '@/components/drift/failed-scans';
import { FilterForm, type Choices } from '@/components/drift/filter-form';
import { HandEdit } from '@/components/drift/hand-edit';
import { AutoRefresh } from '@/components/ui/auto-refresh';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { cn } from '@/components/ui/cn';
import { Link } from '@/components/ui/link';
import { Notice } from '@/components/ui/notice';
import { PageHeader } from '@/components/ui/page-header';
import { pageIn } from '@/components/ui/pager';
import { Tabs } from '@/components/ui/tabs';
import { Time } from '@/components/ui/time';
import { whyNot } from '@/components/ui/why-not';
import { requireUser } from '@/lib/auth/session';
import { capitalised } from '@/lib/model/words';
import { SEVERITIES, type DriftFilter } from '@/lib/records/drift';
import { filterableProjects, idsOf, listedProjects, may } from '@/lib/services/access';
import { getDriftDashboard } from '@/lib/services/drift/queries';
import { pageLoadBalancers } from '@/lib/services/load-balancers/queries';
import type { DriftDashboard } from '@/lib/services/views/drift';
import { urls } from '@/lib/urls';
import { handEditAction } from './actions';
import { DriftHistory, OpenDrift } from './lists';
import { ScanButton } from './scan-button';
import { typedText } from './typed-text';

export const metadata: Metadata = { title: 'Drift' };

export default async function DriftPage(input: PageInput): Promise<ReactNode> {
  const user = await requireUser();
  const query = await queryOf(input);
  const projects = await filterableProjects(user);
  const show = ['snoozed', 'history'].find((known) => known === query.show);
  const filter: DriftFilter = {
    projectId: projects.find(({ id }) => id === query.project)?.id,
    severity: SEVERITIES.find((severity) => severity === query.severity),
    field: typedText(query.field),
    search: typedText(query.q),
  };
  const { projectId, severity, field, search } = filter;
  const address = { project: projectId, severity, field, q: search };
  const page = pageIn(query.page);
  const listed = idsOf(await listedProjects(user, filter));
  const editable = projects.filter((project) => may(user, project, 'editor').allowed);
  const [dashboard, ...sandboxes] = await Promise.all([
    getDriftDashboard(user, { ...filter, page, snoozed: show === 'snoozed' }),
    ...editable
      .filter(({ id, connection }) => connection === 'sandbox' && listed.includes(id))
      .map(({ id }) => pageLoadBalancers(user, { projectId: id })),
  ]);
  const inSandbox = sandboxes.flatMap(({ loadBalancers }) =>
    loadBalancers.map(({ id, name }) => ({ id, name })),
  );
  // A scan that is partial, overdue or has never run hides drift just as one that failed does.
  const failedScans = dashboard.scans.filter(
    ({ lastScan }) => lastScan?.status !== 'complete' || lastScan.isOverdue,
  );
  const [oldestScan] = dashboard.scans.flatMap(({ lastScan }) => lastScan?.at ?? []).sort();
  const tab = (label: string, key: string | undefined, count?: number) => ({
    label,
    href: urls.drift({ show: key, ...address }),
    current: key === show,
    badge: count !== undefined && <Badge>{count}</Badge>,
  });
  return (
    <>
      <AutoRefresh everyMs={3000} />
      <PageHeader
        title="Drift"
        description="Edits made outside Plumbline. Nothing is reverted automatically."
        actions={
          <>
            {inSandbox.length > 0 && <HandEdit loadBalancers={inSandbox} edit={handEditAction} />}
            <ExportHistory projectId={projectId} />
            {projects.length > 0 && (
              <ScanButton
                projectId={projectId}
                disabledReason={whyNot(
                  may(
                    user,
                    projects.find(({ id }) => id === projectId) ?? editable[0] ?? projects[0],
                    'editor',
                  ),
                )}
              />
            )}
          </>
        }
      />
      <Unknown unknown={dashboard.unknown} />
      <div className="grid grid-cols-1 gap-5 lg:grid-cols-[2fr_3fr]">
        <Card
          title="Load balancers"
          description={
            oldestScan && (
              <>
                Oldest scan: <Time at={oldestScan} />
              </>
            )
          }
          flush
          className="grid grid-rows-[auto_1fr]"
        >
          <DriftCounts counts={dashboard.counts} projectId={projectId} />
        </Card>
        <div className="grid grid-cols-1 gap-5 lg:col-span-2">
          <Tabs
            label="Which drift"
            tabs={[
              tab('Open', undefined, dashboard.totals.alerting),
              tab('Snoozed', 'snoozed', dashboard.totals.snoozed),
              tab('History', 'history'),
            ]}
          />
          <FilterForm
            action={urls.drift()}
            query={{ ...address, show }}
            kept={['show']}
            placeholder="Name, field or account"
            choices={choicesFor(projects, dashboard, field)}
          />
          <Card flush>
            {show === 'history' ? (
              <DriftHistory
                user={user}
                filter={filter}
                address={{ show, ...address }}
                before={query.before}
              />
            ) : (
              <OpenDrift user={user} dashboard={dashboard} address={{ show, ...address }} page={page} />
            )}
          </Card>
        </div>
        {/* On a phone, the drift itself comes first. */}
        <Card title="Last 30 days" className="lg:col-start-2 lg:row-start-1">
          <DriftChart days={dashboard.days} />
        </Card>
      </div>
      <div className={cn('grid items-start gap-5', failedScans.length > 0 && 'lg:grid-cols-2')}>
        <MostChanged mostChanged={dashboard.mostChanged} projectId={projectId} />
        {failedScans.length > 0 && <FailedScans scans={failedScans} />}
      </div>
    </>
  );
}

function choicesFor(
  projects: { id: string; name: string }[],
  { mostChanged }: DriftDashboard,
  chosen: string | undefined,
): Choices[] {
  const fields = new Set([...mostChanged.map(({ field }) => field), ...(chosen ? [chosen] : [])]);
  return [
    {
      name: 'project',
      label: 'Project',
      any: 'All projects',
      options: projects.map(({ id, name }) => [id, name]),
    },
    {
      name: 'severity',
      label: 'Severity',
      any: 'Any severity',
      options: SEVERITIES.map((one) => [one, capitalised(one)]),
    },
    {
      name: 'field',
      label: 'Field',
      any: 'Any field',
      options: [...fields].map((field) => [field, fieldInWords(field)]),
    },
  ];
}

function Unknown({ unknown }: Pick<DriftDashboard, 'unknown'>): ReactNode {
  if (unknown.length === 0) return null;
  const [since] = unknown.map((one) => one.since).sort();
  return (
    <Notice
      tone="warning"
      title={
        <>
          Unknown since <Time at={since} />
        </>
      }
    >
      The last scan could not fully read some load balancers, including{' '}
      {unknown.map(({ id, name }, index) => (
        <span key={id}>
          {index > 0 && ', '}
          <Link href={urls.loadBalancer(id)} className="link font-mono text-[13px]">
            {name}
          </Link>
        </span>
      ))}
      . The cause is under “Scans that need attention”, or on the load balancer’s page.
    </Notice>
  );
}
