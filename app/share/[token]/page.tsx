import { headers } from 'next/headers';
import { notFound } from 'next/navigation';
import type { ReactNode } from 'react';
import { queryOf, type PageInput } from '@/app/page-input';
import { AfterApply } from '@/components/change/after-apply';
import { ChangeOutcome } from '@/components/change/change-outcome';
import { ChangeReportBody } from '@/components/change/change-report';
import { ChangeStatusBadge } from '@/components/change/change-status';
import { ReviewCard } from '@/components/change/review-card';
import { TeamRulesCard } from '@/components/change/team-rules-card';
import { ProjectName } from '@/components/project/project-name';
import { Mono } from '@/components/ui/mono';
import { Notice } from '@/components/ui/notice';
import { PageHeader } from '@/components/ui/page-header';
import { Time } from '@/components/ui/time';
import { clientAddress } from '@/lib/auth/client-address';
import { readSharedChange } from '@/lib/services/changes/share';
import { isRefusal } from '@/lib/services/refusal';

export default async function SharedChangePage(input: PageInput<'token'>): Promise<ReactNode> {
  const { token } = await input.params;
  const change = await readSharedChange(token, clientAddress(await headers())).catch((error: unknown) => {
    if (!isRefusal(error)) throw error;
    return error.kind === 'not-found' ? notFound() : error;
  });
  if (isRefusal(change)) return <Notice tone="warning" title={change.message} />;
  const query = await queryOf(input);
  return (
    <>
      <PageHeader
        title={change.title}
        status={<ChangeStatusBadge status={change.status} waitsFor={change.waitsFor} />}
        description={
          <>
            <Mono>{change.loadBalancerName}</Mono> in <ProjectName project={change.project} /> · by{' '}
            {change.authorName}
            {change.version > 1 && ` · version ${change.version}`}
          </>
        }
      />
      <ChangeOutcome change={change} query={query} />
      <AfterApply change={change} />
      <ChangeReportBody
        change={change}
        query={query}
        aside={
          <>
            <TeamRulesCard of={change} />
            <ReviewCard change={change} />
          </>
        }
      />
      <p className="text-muted text-xs">
        This link works until <Time at={change.expiresAt} />.
      </p>
    </>
  );
}
