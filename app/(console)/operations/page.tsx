import { Download } from 'lucide-react';
import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { orNotFound } from '@/app/page-input';
import { Badge } from '@/components/ui/badge';
import { buttonClass } from '@/components/ui/button-style';
import { Card } from '@/components/ui/card';
import { Mono } from '@/components/ui/mono';
import { PageHeader } from '@/components/ui/page-header';
import { Cell, Table } from '@/components/ui/table';
import { Time } from '@/components/ui/time';
import { requireUser } from '@/lib/auth/session';
import { getUpkeep } from '@/lib/services/upkeep/checks';
import { urls } from '@/lib/urls';

export const metadata: Metadata = { title: 'System' };

const STATUSES = {
  ok: ['success', 'OK'],
  warning: ['warning', 'Warning'],
  failure: ['danger', 'Failed'],
} as const;
const CAUSES = {
  daily: 'Daily',
  'before-migration': 'Before an upgrade',
  'before-restore': 'Before a restore',
};

export default async function SystemPage(): Promise<ReactNode> {
  const { checks, consoles, backups, backupFolder } = await orNotFound(getUpkeep(await requireUser()));
  return (
    <>
      <PageHeader
        title="System"
        description="The status of this installation, and its backups. Backups do not include the encryption key, so store a copy of it separately."
        actions={
          <a href={`${urls.operations()}/backup`} className={buttonClass({})}>
            <Download aria-hidden /> Download a backup
          </a>
        }
      />
      <Card title="Checks" flush>
        <Table label="Checks" columns={['Check', 'Status', 'Details']}>
          {checks.map(({ name, status, message }) => (
            <tr key={name}>
              <Cell className="font-medium whitespace-nowrap">{name}</Cell>
              <Cell>
                <Badge dot tone={STATUSES[status][0]}>
                  {STATUSES[status][1]}
                </Badge>
              </Cell>
              <Cell className="w-full min-w-72 wrap-anywhere">{message}</Cell>
            </tr>
          ))}
        </Table>
      </Card>
      <Card title="Running consoles" flush>
        <Table label="Running consoles" columns={['Host', 'Release', 'Runs jobs', 'Last seen']}>
          {consoles.map(({ id, host, version, runsJobs, seenAt }) => (
            <tr key={id}>
              <Cell className="whitespace-nowrap">
                <Mono>{host}</Mono>
              </Cell>
              <Cell>
                <Mono>{version}</Mono>
              </Cell>
              <Cell>{runsJobs ? 'Yes' : 'No'}</Cell>
              <Cell className="text-muted">
                <Time at={seenAt} />
              </Cell>
            </tr>
          ))}
        </Table>
      </Card>
      {backups.length > 0 && (
        <Card
          title="Automatic backups"
          description={
            <>
              In <Mono>{backupFolder}</Mono>. Copy them to another machine.
            </>
          }
          flush
        >
          <Table label="Automatic backups" columns={['File', 'Reason', 'Taken', 'Size']}>
            {backups.map(({ name, cause, createdAt, bytes }) => (
              <tr key={name} className="whitespace-nowrap">
                <Cell>
                  <Mono>{name}</Mono>
                </Cell>
                <Cell>{CAUSES[cause]}</Cell>
                <Cell className="text-muted">
                  <Time at={createdAt} />
                </Cell>
                <Cell>{Math.ceil(bytes / 1000).toLocaleString('en')} kB</Cell>
              </tr>
            ))}
          </Table>
        </Card>
      )}
    </>
  );
}
