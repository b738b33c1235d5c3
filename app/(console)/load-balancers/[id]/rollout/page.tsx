import type { Metadata } from 'next';
import { notFound } from 'next/navigation';
import type { ReactNode } from 'react';
import type { PageInput } from '@/app/page-input';
import { RolloutList } from '@/components/rollout/rollout-list';
import { Notice } from '@/components/ui/notice';
import { PageHeader } from '@/components/ui/page-header';
import { requireUser } from '@/lib/auth/session';
import { isRefusal } from '@/lib/services/refusal';
import { getRolloutChoices } from '@/lib/services/rollouts/propose-route';
import { listRollouts } from '@/lib/services/rollouts/queries';
import { urls } from '@/lib/urls';
import { RolloutForm } from './rollout-form';

export const metadata: Metadata = { title: 'Roll out a service' };

export default async function NewRolloutPage({ params }: PageInput): Promise<ReactNode> {
  const [{ id }, user] = [await params, await requireUser()];
  const choices = await getRolloutChoices(user, id).catch((error: unknown) => {
    if (!isRefusal(error)) throw error;
    return error.kind === 'not-found' ? notFound() : error;
  });
  return (
    <>
      <PageHeader
        back={{
          label: isRefusal(choices) ? 'Load balancer' : choices.loadBalancer.name,
          href: urls.loadBalancer(id),
        }}
        title="Roll out a service"
        description="Move a route to a new service in stages, under one approval. Plumbline rolls back automatically if the new service is worse."
      />
      {isRefusal(choices) ? (
        <Notice tone="neutral" title={choices.message} />
      ) : !choices.mayPropose.allowed ? (
        <Notice tone="neutral" title={choices.mayPropose.reason} />
      ) : choices.routes.length === 0 ? (
        <Notice tone="neutral" title="No route leads to a service: this load balancer only redirects." />
      ) : (
        <RolloutForm loadBalancerId={id} routes={choices.routes} />
      )}
      <RolloutList rollouts={await listRollouts(user, { loadBalancerId: id, limit: 20 })} />
    </>
  );
}
