import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { PlanReview } from '@/components/review/plan-review';
import { PageHeader } from '@/components/ui/page-header';
import { requireUser } from '@/lib/auth/session';
import { urls } from '@/lib/urls';

export const metadata: Metadata = { title: 'Review a Terraform plan' };

export default async function ReviewPlanPage(): Promise<ReactNode> {
  await requireUser();
  return (
    <>
      <PageHeader
        back={{ label: 'Changes', href: urls.changes() }}
        title="Review a Terraform plan"
        description="See what the plan does to your traffic, and its risks. Nothing is stored or applied."
      />
      <PlanReview />
    </>
  );
}
