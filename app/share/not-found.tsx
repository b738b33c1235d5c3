import { Link2Off } from 'lucide-react';
import type { ReactNode } from 'react';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';

export default function ShareNotFound(): ReactNode {
  return (
    <Card>
      <h1 className="sr-only">Shared change</h1>
      <EmptyState isPage icon={Link2Off} title="This link does not work">
        It has expired, was revoked or was only partly copied. Ask the person who sent it for a new one.
      </EmptyState>
    </Card>
  );
}
