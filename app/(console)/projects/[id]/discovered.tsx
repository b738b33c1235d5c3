import { Network } from 'lucide-react';
import type { ReactNode } from 'react';
import { WatchedBadge } from '@/components/drift/drift-badges';
import { fewOf, FirstFew } from '@/components/overview/first-few';
import { ResourceTable } from '@/components/overview/resource-table';
import { causesOf } from '@/components/project/last-scan';
import { OwnerSigns, signInWords } from '@/components/project/owner-signs';
import { ActionButton } from '@/components/ui/action-button';
import { ActionDialog } from '@/components/ui/action-dialog';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { Link } from '@/components/ui/link';
import { Mono } from '@/components/ui/mono';
import { Notice } from '@/components/ui/notice';
import { NumberedPager } from '@/components/ui/pager';
import { Cell, Table } from '@/components/ui/table';
import type { ActionResult } from '@/components/ui/use-action';
import { whyNot } from '@/components/ui/why-not';
import { typeName } from '@/lib/model/load-balancer-types';
import { describeLink } from '@/lib/model/resource';
import { covers } from '@/lib/model/unread';
import { countOf } from '@/lib/model/words';
import type { User } from '@/lib/records/accounts';
import type { Mode } from '@/lib/records/load-balancers';
import { discoverProject } from '@/lib/services/load-balancers/discovery';
import type { Discovery } from '@/lib/services/views/load-balancers';
import type { ProjectView } from '@/lib/services/views/projects';
import { urls } from '@/lib/urls';
import { adoptAction, adoptAllAction, watchAllAction } from '../actions';
import { AdoptionChoices } from './adoption-choices';

const PAGE = 50;
const ORPHANS_SHOWN = 200;

export async function Discovered({
  user,
  project,
  page,
}: {
  user: User;
  project: ProjectView;
  page: number;
}): Promise<ReactNode> {
  const { id, connection, lastScan } = project;
  const { loadBalancers, orphans } = await discoverProject(user, id);
  const disabledReason = whyNot(project.mayEdit);
  const free = loadBalancers.filter(({ mode }) => !mode);
  const adoptable = loadBalancers.filter(isAdoptable);
  return (
    <>
      {lastScan && lastScan.status !== 'complete' && (
        <Notice tone="warning" title="The last scan could not read all of this project">
          Resources that it could not read are missing here, or shown as they were last seen.{' '}
          {causesOf(lastScan).join(' ')}
        </Notice>
      )}
      <Card
        title="Load balancers in this project"
        description="Watch one to keep its history, or adopt it to change it here. Neither changes anything in Google Cloud."
        flush
        actions={
          <>
            {free.length > 1 && (
              <ActionButton
                size="sm"
                variant="primary"
                disabledReason={disabledReason}
                action={watchAllAction.bind(null, id)}
              >
                Watch all {free.length}
              </ActionButton>
            )}
            {adoptable.length > 1 && (
              <ActionDialog
                trigger="Adopt all…"
                size="sm"
                disabledReason={disabledReason}
                title="Choose which to adopt"
                description="You change the ticked ones through Plumbline from now on. The rest are watched, unless somebody forgot them. GKE’s, and those that somebody chose to watch, are not listed."
                action={adoptAllAction.bind(null, id)}
                submit="Adopt the ticked ones"
              >
                <AdoptionChoices
                  candidates={adoptable.map((one) => ({
                    key: one.key,
                    title: one.title,
                    doubt: doubtOf(one),
                  }))}
                />
              </ActionDialog>
            )}
          </>
        }
      >
        {loadBalancers.length > 0 ? (
          <>
            <DiscoveredTable
              loadBalancers={loadBalancers.slice((page - 1) * PAGE, page * PAGE)}
              adopt={adoptAction.bind(null, id)}
              disabledReason={disabledReason}
            />
            <NumberedPager
              page={page}
              size={PAGE}
              total={loadBalancers.length}
              hrefOf={(number) => urls.project(id, { page: number })}
            />
          </>
        ) : lastScan?.failures.some((failure) => covers(failure, { collection: 'forwardingRules' })) ? (
          <EmptyState icon={Network} title="The last scan could not list all forwarding rules">
            There may be load balancers that it did not see. Fix the cause above, then scan again.
          </EmptyState>
        ) : (
          <EmptyState icon={Network} title="The last scan found no load balancers">
            Create one here, or scan again after making one elsewhere.
          </EmptyState>
        )}
      </Card>
      {orphans.length > 0 && (
        <Card
          title="Unused resources"
          description={`No forwarding rule in this project leads to these${orphans.length > ORPHANS_SHOWN ? `, the first ${ORPHANS_SHOWN} of ${orphans.length}` : ''}. Another project may use a service or a bucket.`}
          flush
        >
          <ResourceTable links={orphans.slice(0, ORPHANS_SHOWN)} inGoogle={connection === 'google'} />
        </Card>
      )}
    </>
  );
}

type Found = Discovery['loadBalancers'][number];

const isAdoptable = ({ isDecided, writer }: Found): boolean => !isDecided && writer !== 'GKE';

const doubtOf = ({ signs, isPushed, isLeftOut }: Found): string | undefined =>
  signs[0]?.tool ?? (isPushed ? 'In code' : isLeftOut ? 'Forgotten' : undefined);

type Adoption = {
  adopt: (key: string, mode: Mode) => Promise<ActionResult<unknown>>;
  disabledReason?: string;
};

function DiscoveredTable({ loadBalancers, ...adoption }: Adoption & { loadBalancers: Found[] }): ReactNode {
  return (
    <Table
      label="Load balancers"
      columns={['Name', 'Type', 'Addresses', 'Notes', 'In Plumbline']}
      className="min-w-220"
    >
      {loadBalancers.map((found) => (
        <tr key={found.key}>
          <Cell>
            {found.loadBalancerId ? (
              <Link
                href={urls.loadBalancer(found.loadBalancerId)}
                className="link font-mono font-medium wrap-anywhere"
              >
                {found.title}
              </Link>
            ) : (
              <Mono className="text-sm font-medium">{found.title}</Mono>
            )}
            <p className="text-muted text-xs">{countOf(found.resources.length, 'resource')}</p>
          </Cell>
          <Cell>{typeName(found.type)}</Cell>
          <Cell className="whitespace-nowrap">
            <FirstFew {...fewOf(found.addresses)} />
          </Cell>
          <Cell className="max-w-96">
            <Notes found={found} />
          </Cell>
          <Cell>
            <div className="flex items-center gap-2">
              {found.mode === 'watched' && <WatchedBadge />}
              {found.mode === 'managed' && <Badge>Managed</Badge>}
              <Choice found={found} {...adoption} />
            </div>
          </Cell>
        </tr>
      ))}
    </Table>
  );
}

function Notes({ found: { signs, isPushed, missing, shared, isLeftOut } }: { found: Found }): ReactNode {
  const named = (links: string[]): string => links.map(describeLink).join(', ');
  const notes = [
    ...signs.map((sign) => ['info', sign.tool, signInWords(sign)] as const),
    ...(isPushed ? [['info', 'In code', 'Its desired state was pushed from code.'] as const] : []),
    ...(isLeftOut
      ? [['neutral', 'Forgotten', 'It is not watched until somebody chooses it here.'] as const]
      : []),
    ...(missing.length > 0 ? [['danger', 'Broken', `Missing: ${named(missing)}.`] as const] : []),
    ...(shared.length > 0 ? [['neutral', 'Shared', `Others use its ${named(shared)}.`] as const] : []),
  ];
  if (notes.length === 0) return <span className="text-faint">–</span>;
  return (
    <ul className="grid gap-1.5">
      {notes.map(([tone, label, words]) => (
        <li key={label} className="text-muted text-xs wrap-anywhere">
          <Badge tone={tone}>{label}</Badge> {words}
        </li>
      ))}
    </ul>
  );
}

function Choice({ found, adopt, disabledReason }: Adoption & { found: Found }): ReactNode {
  const { key, name, signs, mode } = found;
  const look = { size: 'sm', disabledReason } as const;
  return (
    <>
      {!mode && (
        <ActionButton {...look} action={adopt.bind(null, key, 'watched')}>
          Watch
        </ActionButton>
      )}
      {!isAdoptable(found) ? null : signs.length === 0 ? (
        <ActionButton {...look} action={adopt.bind(null, key, 'managed')}>
          Adopt
        </ActionButton>
      ) : (
        <ActionDialog
          {...look}
          trigger="Adopt…"
          title={`Adopt ${name}`}
          action={adopt.bind(null, key, 'managed')}
          submit="Adopt"
        >
          <OwnerSigns signs={signs} />
        </ActionDialog>
      )}
    </>
  );
}
