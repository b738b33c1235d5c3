import { FileX } from 'lucide-react';
import type { ReactNode } from 'react';
import { ButtonLink } from '@/components/ui/button-link';
import { EmptyState } from '@/components/ui/empty-state';
import { urls } from '@/lib/urls';

export default function DraftNotFound(): ReactNode {
  return (
    <EmptyState
      isPage
      icon={FileX}
      title="Draft not found"
      action={<ButtonLink href={urls.changes()}>Go to changes</ButtonLink>}
    >
      It may have been proposed or discarded. If not, check the link, and that you have a role in its project.
    </EmptyState>
  );
}
