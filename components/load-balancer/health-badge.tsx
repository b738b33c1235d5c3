import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';

export function HealthBadge({ healthy, total }: { healthy: number; total: number }): ReactNode {
  if (total === 0) return <Badge>none reported</Badge>;
  const tone = healthy === total ? 'success' : healthy === 0 ? 'danger' : 'warning';
  return <Badge tone={tone}>{`${healthy}/${total} healthy`}</Badge>;
}
