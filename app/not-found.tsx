import { SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { ButtonLink } from '@/components/ui/button-link';
import { EmptyState } from '@/components/ui/empty-state';
import { urls } from '@/lib/urls';

export default function NotFound(): ReactNode {
  return (
    <EmptyState
      isPage
      icon={SearchX}
      title="There is nothing here for this account"
      action={<ButtonLink href={urls.loadBalancers()}>Go to load balancers</ButtonLink>}
    >
      The address may be mistyped, or it belongs to a project that this account can’t see.
    </EmptyState>
  );
}
