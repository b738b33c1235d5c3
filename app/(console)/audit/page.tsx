import { Download, ScrollText } from 'lucide-react';
import type { Metadata } from 'next';
import Form from 'next/form';
import type { ReactNode } from 'react';
import { respond } from '@/app/action-result';
import { queryOf, type PageInput } from '@/app/page-input';
import { Button } from '@/components/ui/button';
import { buttonClass } from '@/components/ui/button-style';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { FailureNotice } from '@/components/ui/failure-notice';
import { Link } from '@/components/ui/link';
import { Mono } from '@/components/ui/mono';
import { PageHeader } from '@/components/ui/page-header';
import { TimePager } from '@/components/ui/pager';
import { SelectField } from '@/components/ui/select-field';
import { Cell, Table } from '@/components/ui/table';
import { TextField } from '@/components/ui/text-field';
import { Time } from '@/components/ui/time';
import { requireUser } from '@/lib/auth/session';
import { filterableProjects } from '@/lib/services/access';
import { listAudit } from '@/lib/services/audit';
import type { AuditView } from '@/lib/services/views/accounts';
import { urls } from '@/lib/urls';
import { auditFilter } from './filter';

export const metadata: Metadata = { title: 'Audit log' };

const PAGE = 50;
const EXPORTS = { csv: 'Export CSV', jsonl: 'Export JSON Lines' };

export default async function AuditPage(input: PageInput): Promise<ReactNode> {
  const user = await requireUser();
  const { after, ...query } = await queryOf(input);
  const filter = auditFilter(query);
  const found = await respond(() => listAudit(user, { ...filter, after }, PAGE + 1));
  const entries = found.ok ? found.value : [];
  const projects = (await filterableProjects(user)).map(({ id, name }) => [id, name] as const);
  return (
    <>
      <PageHeader
        title="Audit log"
        description={`${user.role === 'administrator' ? 'Every sign-in, setting and change' : 'What happened in your projects and your account'}. Entries cannot be edited or deleted.`}
        actions={Object.entries(EXPORTS).map(([format, label]) => (
          <a key={format} href={urls.auditExport({ ...filter, format })} className={buttonClass({})}>
            <Download aria-hidden /> {label}
          </a>
        ))}
      />
      <Form
        key={urls.audit(filter)}
        action={urls.audit()}
        role="search"
        className="grid grid-cols-2 items-end gap-3 md:grid-cols-[2fr_1fr_auto_auto_auto]"
      >
        <TextField
          label="Search"
          name="search"
          type="search"
          placeholder="A person, token or action"
          defaultValue={filter.search}
        />
        <SelectField
          label="Project"
          name="project"
          defaultValue={filter.project}
          options={[['', 'All'], ...projects]}
        />
        <TextField label="From (UTC)" name="from" type="date" defaultValue={filter.from} />
        <TextField label="To (UTC)" name="to" type="date" defaultValue={filter.to} />
        <Button type="submit">Search</Button>
      </Form>
      {found.ok ? (
        <Card flush>
          <Entries entries={entries.slice(0, PAGE)} />
          <TimePager
            newest={after && urls.audit(filter)}
            older={entries.length > PAGE && urls.audit({ ...filter, after: entries[PAGE - 1].id })}
          />
        </Card>
      ) : (
        <FailureNotice failure={found} />
      )}
    </>
  );
}

function Entries({ entries }: { entries: AuditView[] }): ReactNode {
  if (entries.length === 0)
    return (
      <EmptyState icon={ScrollText} title="No entry matches">
        Try fewer words or a longer period.
      </EmptyState>
    );
  return (
    <Table label="Audit log" columns={['When', 'Who', 'What', 'Project', 'Action']}>
      {entries.map(({ id, at, userName, userEmail, tokenName, summary, project, action, page }) => (
        <tr key={id}>
          <Cell className="text-muted">
            <Time at={at} />
          </Cell>
          <Cell className="w-52 min-w-36 wrap-anywhere">
            {userName}
            {userEmail && <p className="text-muted text-xs">{userEmail}</p>}
            {tokenName && <p className="text-muted text-xs">with the token “{tokenName}”</p>}
          </Cell>
          <Cell className="min-w-72 wrap-anywhere">
            {page ? (
              <Link href={page} className="link text-ink!">
                {summary}
              </Link>
            ) : (
              summary
            )}
          </Cell>
          <Cell className="whitespace-nowrap">{project && <Mono>{project}</Mono>}</Cell>
          <Cell className="text-muted whitespace-nowrap">
            <Mono>{action}</Mono>
          </Cell>
        </tr>
      ))}
    </Table>
  );
}
