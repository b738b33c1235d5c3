import { SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { BareHeader } from '@/components/shell/bare-header';
import { ButtonLink } from '@/components/ui/button-link';
import { EmptyState } from '@/components/ui/empty-state';
import { urls } from '@/lib/urls';

export default function NotFound(): ReactNode {
  return (
    <>
      <BareHeader />
      <EmptyState
        isPage
        icon={SearchX}
        title="Page not found"
        action={<ButtonLink href={urls.loadBalancers()}>Go to load balancers</ButtonLink>}
      >
        Check the link. If it is right, the page may need a role that you do not have. Ask an administrator.
      </EmptyState>
    </>
  );
}
