import { Download, LoaderCircle, ShieldCheck } from 'lucide-react';
import type { Metadata } from 'next';
import Form from 'next/form';
import type { ReactNode } from 'react';
import { respond } from '@/app/action-result';
import { queryOf, type PageInput } from '@/app/page-input';
import { AutoRefresh } from '@/components/ui/auto-refresh';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { ButtonLink } from '@/components/ui/button-link';
import { buttonClass } from '@/components/ui/button-style';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { FailureNotice } from '@/components/ui/failure-notice';
import { Notice } from '@/components/ui/notice';
import { PageHeader } from '@/components/ui/page-header';
import { NumberedPager, pageIn } from '@/components/ui/pager';
import { SelectField } from '@/components/ui/select-field';
import { Tabs } from '@/components/ui/tabs';
import { requireUser } from '@/lib/auth/session';
import { CHECK_NAMES, CHECKS, FINDING_SEVERITIES } from '@/lib/findings/checks';
import { WRITERS } from '@/lib/model/owner-signs';
import { capitalised, countOf } from '@/lib/model/words';
import { FINDING_STATES, type FindingState } from '@/lib/records/findings';
import { reachableProjects } from '@/lib/services/access';
import { countFindingsFor, listFindings } from '@/lib/services/findings/queries';
import type { FindingCounts } from '@/lib/services/views/findings';
import { urls } from '@/lib/urls';
import { findingFilter, narrowingIn } from './filter';
import { FindingList } from './finding-list';

export const metadata: Metadata = { title: 'Findings' };

const PAGE = 100;
const TABS: Record<FindingState, string> = { open: 'Open', waived: 'Waived', unchecked: 'Not checked' };

export default async function FindingsPage(input: PageInput): Promise<ReactNode> {
  const user = await requireUser();
  const { page: asked, show, ...rest } = await queryOf(input);
  const narrowed = narrowingIn(rest);
  const { loadBalancer, selected } = narrowed;
  const [query, page] = [{ show, ...narrowed }, pageIn(asked)];
  const filter = findingFilter(query);
  const found = await respond(() =>
    Promise.all([
      listFindings(user, filter, { skip: (page - 1) * PAGE, take: PAGE }),
      countFindingsFor(user, filter),
      reachableProjects(user),
    ]),
  );
  const header = (
    <PageHeader
      title="Findings"
      description="Unsafe settings and unused resources, from each project’s last scan."
      actions={
        <a href={urls.findingsExport(query)} className={buttonClass({})}>
          <Download aria-hidden /> Export CSV
        </a>
      }
    />
  );
  if (!found.ok)
    return (
      <>
        {header}
        <FailureNotice failure={found} />
      </>
    );
  const [findings, counts, projects] = found.value;
  const state = (show || 'open') as FindingState;
  const isNarrowed = Object.values(narrowed).some(Boolean);
  const options: Record<string, [string, string][]> = {
    project: projects.map(({ id, name }) => [id, name]),
    writer: WRITERS.map((one) => [one, one === 'Unknown' ? 'No known tool' : one]),
    check: CHECK_NAMES.map((name) => [name, `${CHECKS[name].title} (${counts.checks[name] ?? 0})`]),
    severity: FINDING_SEVERITIES.map((one) => [one, capitalised(one)]),
  };
  return (
    <>
      <AutoRefresh everyMs={counts.projectsBehind > 0 ? 2_000 : 15_000} />
      {header}
      <Tabs
        label="Which findings"
        tabs={FINDING_STATES.map((one) => ({
          label: TABS[one],
          href: urls.findings({ ...query, show: one === 'open' ? undefined : one }),
          current: one === state,
          badge: (
            <Badge tone={one === 'unchecked' && counts.states[one] > 0 ? 'warning' : 'neutral'}>
              {counts.states[one]}
            </Badge>
          ),
        }))}
      />
      <Form
        key={urls.findings(query)}
        action={urls.findings()}
        role="search"
        aria-label="Findings"
        className="grid grid-cols-2 items-end gap-3 xl:grid-cols-[1.2fr_1fr_1.5fr_0.8fr_auto]"
      >
        {show && <input type="hidden" name="show" value={show} />}
        {loadBalancer && <input type="hidden" name="loadBalancer" value={loadBalancer} />}
        {Object.entries(options).map(([name, choices]) => (
          <SelectField
            key={name}
            label={capitalised(name)}
            name={name}
            defaultValue={narrowed[name]}
            options={[['', 'All'], ...choices]}
          />
        ))}
        <div className="flex gap-2">
          <Button type="submit">Filter</Button>
          {isNarrowed && (
            <ButtonLink variant="ghost" href={urls.findings({ show })}>
              {selected ? 'All findings' : loadBalancer ? 'All load balancers' : 'Clear'}
            </ButtonLink>
          )}
        </div>
      </Form>
      {selected && <p className="text-muted">These are only the findings that you selected.</p>}
      {counts.projectsBehind > 0 && (
        <p role="status" className="text-muted flex items-center gap-2">
          <LoaderCircle aria-hidden className="size-4 motion-safe:animate-spin" />
          Checking {countOf(counts.projectsBehind, 'project')}. The list is not complete yet.
        </p>
      )}
      {counts.projectsOverdue > 0 && (
        <Notice tone="warning" title="This may be out of date">
          Scans are overdue for {countOf(counts.projectsOverdue, 'project')}. Check that a console is running
          jobs.
        </Notice>
      )}
      <Card flush>
        {findings.length > 0 ? (
          <FindingList
            key={urls.findings({ ...query, page: asked })}
            findings={findings}
            total={counts.states[state]}
            isSelection={Boolean(selected)}
          />
        ) : (
          <Nothing state={state} counts={counts} isNarrowed={isNarrowed || page > 1} />
        )}
        <NumberedPager
          page={page}
          size={PAGE}
          total={counts.states[state]}
          hrefOf={(number) => urls.findings({ ...query, page: number })}
        />
      </Card>
    </>
  );
}

function Nothing(props: { state: FindingState; counts: FindingCounts; isNarrowed: boolean }): ReactNode {
  const [title, advice] = whyNothing(props);
  return (
    <EmptyState icon={ShieldCheck} title={title}>
      {advice}
    </EmptyState>
  );
}

function whyNothing({ state, counts, isNarrowed }: Parameters<typeof Nothing>[0]): [string, string] {
  const { projects, projectsBehind, states } = counts;
  if (projects === 0)
    return ['No project to check', 'Add a project under Settings, or choose the sandbox above.'];
  if (state === 'waived')
    return ['Nothing is waived', 'To accept a finding for a limited time, select it and choose Waive.'];
  if (projectsBehind > 0) return ['Still checking', 'This page updates automatically.'];
  if (state === 'unchecked')
    return ['Everything was checked', 'Plumbline could read everything that these checks need.'];
  const title = isNarrowed ? 'No open finding matches' : 'No open findings';
  return states.unchecked > 0
    ? [
        title,
        `${countOf(states.unchecked, 'thing')} could not be checked, so there may be findings there. See “Not checked”.`,
      ]
    : [title, `Checked ${countOf(projects, 'project')}.`];
}
