import { Plus, SearchX, Shield } from 'lucide-react';
import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { queryOf, type PageInput } from '@/app/page-input';
import { ChangeStatusBadge } from '@/components/change/change-status';
import { StateBadges } from '@/components/drift/drift-badges';
import { FilterForm } from '@/components/drift/filter-form';
import { DraftList } from '@/components/overview/draft-list';
import { NewPolicyFields } from '@/components/policy/new-policy-fields';
import { ProjectName } from '@/components/project/project-name';
import { ActionDialog } from '@/components/ui/action-dialog';
import { ButtonLink } from '@/components/ui/button-link';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { Link } from '@/components/ui/link';
import { Mono } from '@/components/ui/mono';
import { PageHeader } from '@/components/ui/page-header';
import { NumberedPager, pageIn } from '@/components/ui/pager';
import { whyNot } from '@/components/ui/why-not';
import { rangesOf, rulesOf } from '@/lib/armor/rules';
import { describePolicy } from '@/lib/armor/words';
import { requireUser } from '@/lib/auth/session';
import { rangeHolds } from '@/lib/catalog/rules/frontend/addressing';
import { lastSegment } from '@/lib/model/link';
import { countOf } from '@/lib/model/words';
import { may, reachableProjects } from '@/lib/services/access';
import { listDrafts } from '@/lib/services/drafts';
import { LIST_PAGE } from '@/lib/services/load-balancers/queries';
import { listSubjects } from '@/lib/services/load-balancers/subjects';
import type { SubjectListing } from '@/lib/services/views/load-balancers';
import { urls } from '@/lib/urls';
import { typedText } from '../drift/typed-text';
import { AdoptButtons } from '../load-balancers/[id]/subject-page';
import { newPolicyAction } from './actions';

export const metadata: Metadata = { title: 'Cloud Armor' };

const USERS_NAMED = 3;

/** By a part of its name or of a user's, or by an address that one of its rules names. */
const fits = ({ link, live, users }: SubjectListing, search: string): boolean =>
  [lastSegment(link), ...users.flatMap(({ name, title }) => [name, title])].some((name) =>
    name.includes(search),
  ) || (live ? rulesOf(live) : []).some((rule) => rangesOf(rule).some((range) => rangeHolds(range, search)));

export default async function PoliciesPage(input: PageInput): Promise<ReactNode> {
  const user = await requireUser();
  const [query, projects] = [await queryOf(input), await reachableProjects(user)];
  const address = { q: typedText(query.q), project: projects.find(({ id }) => id === query.project)?.id };
  const [all, drafts] = await Promise.all([
    listSubjects(user, 'security-policy', { projectId: address.project }),
    listDrafts(user),
  ]);
  const found = all.filter((one) => !address.q || fits(one, address.q.trim().toLowerCase()));
  const page = pageIn(query.page);
  const editable = projects.filter((project) => may(user, project, 'editor').allowed);
  const whyNotIn = new Map(projects.map((project) => [project.id, whyNot(may(user, project, 'editor'))]));
  return (
    <>
      <PageHeader
        title="Cloud Armor"
        actions={
          editable.length > 0 && (
            <ActionDialog
              variant="primary"
              icon={<Plus aria-hidden />}
              trigger="New policy"
              title="New Cloud Armor policy"
              description="This starts a draft, in which you add its rules."
              submit="Start the draft"
              action={newPolicyAction}
            >
              <NewPolicyFields
                projects={editable.map(({ id, name }) => ({ id, name }))}
                regions={[...new Set(editable.flatMap(({ regions }) => regions))].sort()}
                chosen={address.project ?? editable.find(({ id }) => id === all.at(0)?.project.id)?.id}
              />
            </ActionDialog>
          )
        }
      />
      <FilterForm
        action={urls.policies()}
        query={address}
        placeholder="Policy, load balancer or client address"
        choices={[
          {
            name: 'project',
            label: 'Project',
            any: 'All projects',
            options: projects.map(({ id, name }) => [id, name]),
          },
        ]}
      />
      <Card flush>
        {found.length > 0 ? (
          <ul aria-label="Policies" className="divide-y">
            {found.slice((page - 1) * LIST_PAGE, page * LIST_PAGE).map((listing) => (
              <PolicyRow
                key={listing.project.id + listing.link}
                listing={listing}
                disabledReason={whyNotIn.get(listing.project.id)}
              />
            ))}
          </ul>
        ) : address.q || address.project ? (
          <EmptyState
            icon={SearchX}
            title="No policy matches"
            action={<ButtonLink href={urls.policies()}>Show all</ButtonLink>}
          >
            Try part of a name, or an address that a rule lists.
          </EmptyState>
        ) : (
          <EmptyState icon={Shield} title="No Cloud Armor policies yet">
            Create one here, then attach it to a load balancer’s backend service.
          </EmptyState>
        )}
        <NumberedPager
          page={page}
          size={LIST_PAGE}
          total={found.length}
          hrefOf={(number) => urls.policies({ ...address, page: number })}
        />
      </Card>
      <DraftList drafts={drafts.filter(({ kind }) => kind === 'security-policy')} />
    </>
  );
}

function PolicyRow({
  listing,
  disabledReason,
}: {
  listing: SubjectListing;
  disabledReason?: string;
}): ReactNode {
  const { link, project, live, subject, users } = listing;
  const name = lastSegment(link);
  const more = users.length - USERS_NAMED;
  return (
    <li className="grid items-center gap-x-4 gap-y-1.5 px-4 py-2.5 md:grid-cols-[minmax(0,3fr)_minmax(0,3fr)_minmax(0,3fr)_minmax(0,2fr)]">
      <div>
        {subject ? (
          <Link
            href={urls.subject('security-policy', subject.id)}
            className="link font-mono text-[13px] font-medium wrap-anywhere"
          >
            {name}
          </Link>
        ) : (
          <Mono className="font-medium">{name}</Mono>
        )}
        <p className="text-muted text-xs">
          {live
            ? `${describePolicy(live)} · ${countOf(rulesOf(live).length, 'rule')}`
            : 'Deleted outside Plumbline'}
        </p>
      </div>
      <p className="text-xs">
        <ProjectName project={project} />
      </p>
      <p className="text-muted text-xs wrap-anywhere">
        {users.length === 0
          ? 'No load balancer here uses it'
          : `Protects ${users
              .slice(0, USERS_NAMED)
              .map((one) => one.title)
              .join(', ')}${more > 0 ? ` and ${more} more` : ''}`}
      </p>
      <div className="flex flex-wrap gap-1 md:justify-end">
        {subject ? (
          <>
            <StateBadges {...subject} />
            {subject.openChanges.map((change) => (
              <Link key={change.id} href={urls.change(change.id)} title={change.title} className="flex">
                <ChangeStatusBadge status={change.status} waitsFor={change.waitsFor} />
              </Link>
            ))}
          </>
        ) : (
          <AdoptButtons listing={listing} disabledReason={disabledReason} />
        )}
      </div>
    </li>
  );
}
