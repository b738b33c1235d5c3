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
      title="Page not found"
      action={<ButtonLink href={urls.loadBalancers()}>Go to load balancers</ButtonLink>}
    >
      Check the link. It may also belong to a project in which you have no role.
    </EmptyState>
  );
}
