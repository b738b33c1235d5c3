import type { Metadata } from 'next';
import Form from 'next/form';
import type { ReactNode } from 'react';
import { respond } from '@/app/action-result';
import { queryOf, type PageInput } from '@/app/page-input';
import { Sentences } from '@/components/change/risk-notices';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Facts } from '@/components/ui/facts';
import { FailureNotice } from '@/components/ui/failure-notice';
import { Notice } from '@/components/ui/notice';
import { PageHeader } from '@/components/ui/page-header';
import { SelectField } from '@/components/ui/select-field';
import { TextField } from '@/components/ui/text-field';
import { requireUser } from '@/lib/auth/session';
import { filterableProjects } from '@/lib/services/access';
import { getAuditReport } from '@/lib/services/audit-report';
import { EXCEPTIONS, type AuditReport, type Exception } from '@/lib/services/views/audit-report';
import { urls } from '@/lib/urls';
import { ExportLink } from './export-link';
import { periodIn } from './period';
import { PrintButton } from './print-button';
import { clockTime, ReportRows } from './report-rows';

export const metadata: Metadata = { title: 'Auditor’s report' };

/** The CSV has no limit. */
const MOST_ROWS = 2_000;

export default async function AuditReportPage(input: PageInput): Promise<ReactNode> {
  const user = await requireUser();
  const { projectId, ...period } = periodIn(await queryOf(input));
  const query = { ...period, project: projectId };
  const found = await respond(() => getAuditReport(user, { ...period, projectId }));
  const projects = (await filterableProjects(user)).map(({ id, name }) => [id, name] as const);
  const timeZone = found.ok ? found.value.timeZone : 'UTC';
  const zones = [...new Set(['UTC', timeZone, ...Intl.supportedValuesOf('timeZone')])];
  return (
    <>
      <PageHeader
        title="Auditor’s report"
        description="Every change in a period, with who proposed, approved and applied it. Exceptions come first."
        actions={
          found.ok && (
            <>
              <PrintButton />
              <ExportLink formId="period" href={urls.auditReportExport(query)} />
            </>
          )
        }
      />
      <Form
        key={urls.auditReport(query)}
        action={urls.auditReport()}
        id="period"
        aria-label="Period"
        className="grid grid-cols-2 items-end gap-3 md:grid-cols-[auto_auto_1fr_1fr_auto] print:hidden"
      >
        <TextField label="First day" name="from" type="date" defaultValue={period.from} required />
        <TextField label="Last day" name="to" type="date" defaultValue={period.to} required />
        <SelectField
          label="Time zone"
          name="timeZone"
          defaultValue={timeZone}
          options={zones.map((zone) => [zone, zone])}
        />
        <SelectField
          label="Project"
          name="project"
          defaultValue={projectId}
          options={[['', 'All'], ...projects]}
        />
        <Button type="submit">Show</Button>
      </Form>
      {found.ok ? <Report report={found.value} reader={user.name} /> : <FailureNotice failure={found} />}
    </>
  );
}

function Report({ report, reader }: { report: AuditReport; reader: string }): ReactNode {
  const { from, to, timeZone, projects, rows } = report;
  const shown = rows.slice(0, MOST_ROWS);
  const count = (exception: Exception): number =>
    rows.filter(({ exceptions }) => exceptions.includes(exception)).length;
  const tally = Object.entries(EXCEPTIONS).map(([key, label]) => `${label}: ${count(key as Exception)}`);
  const limits = [
    ...report.limits,
    ...(rows.length > MOST_ROWS
      ? [`This page has the first ${MOST_ROWS} of ${rows.length} rows. The CSV has them all.`]
      : []),
  ];
  const sections = {
    Exceptions: shown.filter(({ exceptions }) => exceptions.length > 0),
    'Other changes': shown.filter(({ exceptions }) => exceptions.length === 0),
  };
  return (
    <div className="grid grid-cols-1 gap-5 print:block print:space-y-4 print:text-xs">
      <Card>
        <Facts
          facts={[
            ['Period', `${from} to ${to}, both included. All times are in ${timeZone}.`],
            ['Projects', projects.join(', ') || 'None'],
            ['Changes', String(rows.length - count('hand-edit') - count('waiver'))],
            ['Exceptions', tally.join(' · ')],
            ['Generated', `${clockTime(report.madeAt, timeZone)}, for ${reader}`],
          ]}
        />
      </Card>
      {limits.length > 0 && (
        <Notice tone="neutral" title="Limits of this report">
          <Sentences sentences={limits} />
        </Notice>
      )}
      {Object.entries(sections).map(([title, own]) => (
        <Card key={title} title={title} flush>
          {own.length > 0 ? (
            <ReportRows rows={own} timeZone={timeZone} />
          ) : (
            <p className="text-muted p-4">
              {rows.length > MOST_ROWS ? 'See the CSV.' : 'None in this period.'}
            </p>
          )}
        </Card>
      ))}
    </div>
  );
}
