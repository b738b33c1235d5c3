import { redirect } from 'next/navigation';
import type { ComponentType, ReactNode } from 'react';
import { orNotFound, queryOf, type PageInput } from '@/app/page-input';
import { StateBadges } from '@/components/drift/drift-badges';
import { DraftList } from '@/components/overview/draft-list';
import { OwnerSigns } from '@/components/project/owner-signs';
import { ProjectName } from '@/components/project/project-name';
import { ActionButton } from '@/components/ui/action-button';
import { ActionDialog } from '@/components/ui/action-dialog';
import { Link } from '@/components/ui/link';
import { PageHeader } from '@/components/ui/page-header';
import { Tabs } from '@/components/ui/tabs';
import { requireUser } from '@/lib/auth/session';
import { lastSegment } from '@/lib/model/link';
import { ownerSignsOf } from '@/lib/model/owner-signs';
import { SUBJECTS, type SubjectKind } from '@/lib/model/subjects';
import { capitalised } from '@/lib/model/words';
import type { User } from '@/lib/records/accounts';
import { listDraftsOf } from '@/lib/services/drafts';
import { getLoadBalancer } from '@/lib/services/load-balancers/queries';
import type { LoadBalancerView, SubjectListing } from '@/lib/services/views/load-balancers';
import { urls } from '@/lib/urls';
import { adoptSubjectAction } from '../actions';
import { Configuration } from './configuration';
import { HeaderActions } from './header-actions';
import { History } from './history';
import { Comparison, MomentView } from './moments';
import { Notices } from './notices';
import { OpenDrift } from './open-drift';
import { Settings } from './settings';

export type SubjectProps = {
  user: User;
  loadBalancer: LoadBalancerView;
  query: Record<string, string | undefined>;
};

interface SubjectPageProps {
  input: PageInput;
  kind: Exclude<SubjectKind, 'load-balancer'>;
  back: { label: string; href: string };
  /** What it is, in the place of its kind's name. */
  describe?: (subject: LoadBalancerView) => string;
  /** The first tab, below the open drift. */
  Overview: ComponentType<SubjectProps>;
}

/** The page of a Cloud Armor policy or a certificate map. */
export async function SubjectPage({
  input,
  kind,
  back,
  describe,
  Overview,
}: SubjectPageProps): Promise<ReactNode> {
  const user = await requireUser();
  const [{ id }, query] = [await input.params, await queryOf(input)];
  const subject = await orNotFound(getLoadBalancer(user, id));
  if (subject.kind !== kind) redirect(urls.subject(subject.kind, id, query));
  const { name, project, deletedAt, revision: latest } = subject;
  const { noun } = SUBJECTS[kind];
  const tabs = deletedAt
    ? ['history', 'configuration']
    : ['overview', 'history', 'configuration', 'settings'];
  const view = [...tabs, 'moment', 'compare'].find((known) => known === query.tab) ?? tabs[0];
  const asked = Number(query.revision);
  const props = { user, loadBalancer: subject };
  return (
    <>
      <PageHeader
        back={back}
        title={<span className="font-mono">{name}</span>}
        status={
          <span className="flex flex-wrap gap-1.5">
            <StateBadges {...subject} />
          </span>
        }
        description={
          <>
            {`${describe?.(subject) || capitalised(noun)} · `}
            <Link href={urls.project(project.id)} className="hover:underline">
              <ProjectName project={project} />
            </Link>
          </>
        }
        actions={!deletedAt && <HeaderActions loadBalancer={subject} view={view} />}
      />
      <Notices loadBalancer={subject} />
      {view === 'overview' && <DraftList drafts={await listDraftsOf(user, id)} />}
      <Tabs
        label={`Views of this ${noun}`}
        tabs={tabs.map((key) => ({
          label: capitalised(key),
          href: urls.subject(kind, id, { tab: key }),
          current: key === (tabs.includes(view) ? view : 'history'),
        }))}
      />
      {view === 'overview' && (
        <>
          <OpenDrift {...props} />
          <Overview {...props} query={query} />
        </>
      )}
      {view === 'history' && <History {...props} cursor={query.before} />}
      {view === 'moment' && <MomentView {...props} query={query} />}
      {view === 'compare' && <Comparison {...props} query={query} />}
      {view === 'configuration' && (
        <Configuration
          {...props}
          query={query}
          number={Number.isInteger(asked) && asked > 0 && asked < latest ? asked : latest}
        />
      )}
      {view === 'settings' && <Settings loadBalancer={subject} />}
    </>
  );
}

/** For one that a scan has seen, and Plumbline does not have yet. */
export function AdoptButtons({
  listing: { project, link, live },
  disabledReason,
}: {
  listing: SubjectListing;
  disabledReason?: string;
}): ReactNode {
  return (
    <>
      <ActionButton
        size="sm"
        disabledReason={disabledReason}
        action={adoptSubjectAction.bind(null, project.id, link, 'watched')}
      >
        Watch
      </ActionButton>
      <ActionDialog
        size="sm"
        trigger="Adopt…"
        disabledReason={disabledReason}
        title={`Adopt ${lastSegment(link)}`}
        description="From now on, change it through Plumbline. Edits by any other tool or person are reported as drift. Nothing is written to Google Cloud."
        submit="Adopt"
        action={adoptSubjectAction.bind(null, project.id, link, 'managed')}
      >
        <OwnerSigns signs={ownerSignsOf(live ? [live] : [])} />
      </ActionDialog>
    </>
  );
}
