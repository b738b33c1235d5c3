import type { ReactNode } from 'react';
import { ResourceName } from '@/components/change/resource-name';
import { DriftDifference } from '@/components/drift/drift-difference';
import { ActionButton } from '@/components/ui/action-button';
import { ButtonLink } from '@/components/ui/button-link';
import { Card } from '@/components/ui/card';
import { Link } from '@/components/ui/link';
import { whyNot } from '@/components/ui/why-not';
import type { User } from '@/lib/records/accounts';
import type { LoadBalancerView } from '@/lib/services/views/load-balancers';
import { urls } from '@/lib/urls';
import { AcceptDialog } from '../../drift/accept-dialog';
import { revertAction } from '../../drift/actions';
import { DriftList } from '../../drift/drift-list';

const MOST_SHOWN = 25;

export function OpenDrift({ user, loadBalancer }: { user: User; loadBalancer: LoadBalancerView }): ReactNode {
  const { id, name, project, openDrift, may } = loadBalancer;
  if (openDrift.length === 0) return null;
  const own = openDrift.filter((drift) => drift.project.id === project.id);
  const revertible = own
    .filter(({ whyNoRevert, loadBalancers }) => !whyNoRevert && loadBalancers[0].id === id)
    .map((drift) => drift.id);
  const writes = new Set(own.map(({ resource, changedAt }) => `${resource} ${changedAt}`)).size;
  // A write is never cut in two.
  const worst = openDrift.slice(0, MOST_SHOWN);
  const shown = openDrift.filter((one) => worst.some(({ resource }) => resource === one.resource));
  return (
    <Card
      title="Open drift"
      className="border-warning/40"
      flush
      actions={
        <>
          <ButtonLink size="sm" href={urls.exportLoadBalancer(id, { source: 'drifted' })}>
            Export what drifted
          </ButtonLink>
          {writes > 1 && revertible.length > 1 && (
            <ActionButton
              size="sm"
              disabledReason={whyNot(may.edit)}
              action={revertAction.bind(null, id, revertible)}
            >
              {revertible.length === openDrift.length
                ? 'Revert all…'
                : `Revert the ${revertible.length} that can be reverted…`}
            </ActionButton>
          )}
          {writes > 1 && (
            <AcceptDialog
              drifts={own.map(({ id, loadBalancer, changedAt }) => ({ id, loadBalancer, changedAt }))}
              trigger="Accept all…"
              title={`Accept all ${own.length} differences in ${project.name}`}
              disabledReason={whyNot(may.edit)}
            >
              {own.map((drift) => (
                <div key={drift.id} className="grid gap-1">
                  <ResourceName link={drift.resource} />
                  <DriftDifference kind={drift.kind} change={drift} />
                </div>
              ))}
            </AcceptDialog>
          )}
        </>
      }
    >
      <DriftList user={user} drifts={shown} inPlace />
      {openDrift.length > shown.length && (
        <p className="text-muted border-t px-4 py-2.5">
          These are the worst {shown.length} of {openDrift.length}.{' '}
          <Link href={urls.drift({ project: project.id, q: name })} className="link">
            See the rest on the Drift page
          </Link>
        </p>
      )}
    </Card>
  );
}
