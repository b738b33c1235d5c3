import { BellOff, CircleCheck, CircleHelp, History, SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { orNotFound } from '@/app/page-input';
import { ButtonLink } from '@/components/ui/button-link';
import { EmptyState } from '@/components/ui/empty-state';
import { NumberedPager, TimePager } from '@/components/ui/pager';
import type { User } from '@/lib/records/accounts';
import type { DriftFilter } from '@/lib/records/drift';
import { DRIFT_PAGE, listDriftHistory } from '@/lib/services/drift/queries';
import type { DriftDashboard } from '@/lib/services/views/drift';
import { urls } from '@/lib/urls';
import { DriftList } from './drift-list';

/** `address` is the tab and the filters, as they stand in the URL. */
type ListProps = { user: User; address: Record<string, string | undefined> };

export function OpenDrift({
  user,
  dashboard,
  address,
  page,
}: ListProps & { dashboard: DriftDashboard; page: number }): ReactNode {
  const { open, totals, counts, unknown } = dashboard;
  const total = address.show ? totals.snoozed : totals.alerting;
  if (total > 0)
    return (
      <>
        <DriftList user={user} drifts={open} />
        <NumberedPager
          page={page}
          size={DRIFT_PAGE}
          total={total}
          hrefOf={(number) => urls.drift({ ...address, page: number })}
        />
      </>
    );
  const { project, ...others } = address;
  if (counts.drifted > 0 && totals.snoozed === 0 && !Object.values(others).some(Boolean))
    return (
      <EmptyState
        icon={CircleHelp}
        title="The drift is in another project"
        action={
          <ButtonLink href={urls.loadBalancers({ drift: 'drifted', project })}>
            Show the load balancers
          </ButtonLink>
        }
      >
        A load balancer here uses a drifted resource in another project. To see the drift, you need a role in
        that project.
      </EmptyState>
    );
  if (isFiltered(address)) return <NoMatch show={address.show} />;
  if (address.show)
    return (
      <EmptyState icon={BellOff} title="Nothing is snoozed">
        Snoozed drift stays here until the snooze ends or the value changes again.
      </EmptyState>
    );
  return (
    <EmptyState
      icon={unknown.length > 0 ? CircleHelp : CircleCheck}
      title={unknown.length > 0 ? 'No drift in the resources that could be scanned' : 'No open drift'}
    >
      A change made outside Plumbline appears here within seconds, with who made it.
    </EmptyState>
  );
}

export async function DriftHistory({
  user,
  filter,
  address,
  before,
}: ListProps & { filter: DriftFilter; before?: string }): Promise<ReactNode> {
  const drifts = await orNotFound(listDriftHistory(user, { ...filter, before, limit: DRIFT_PAGE + 1 }));
  if (drifts.length === 0 && isFiltered(address)) return <NoMatch show="history" />;
  if (drifts.length === 0)
    return (
      <EmptyState icon={History} title="No drift has been found yet">
        Each drift stays here after it closes, with when it opened, who made it and how it ended.
      </EmptyState>
    );
  return (
    <>
      <DriftList user={user} drifts={drifts.slice(0, DRIFT_PAGE)} />
      <TimePager
        newest={before && urls.drift(address)}
        older={drifts.length > DRIFT_PAGE && urls.drift({ ...address, before: drifts[DRIFT_PAGE - 1].id })}
      />
    </>
  );
}

const isFiltered = ({ show, ...filters }: ListProps['address']): boolean =>
  Object.values(filters).some(Boolean);

function NoMatch({ show }: { show?: string }): ReactNode {
  return (
    <EmptyState
      icon={SearchX}
      title="No drift matches"
      action={<ButtonLink href={urls.drift({ show })}>Clear the filters</ButtonLink>}
    >
      Try part of a name, a field or an account.
    </EmptyState>
  );
}
