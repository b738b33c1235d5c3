import { RefreshCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { ActionButton } from '@/components/ui/action-button';
import { scanAction } from './actions';

/** Scans one project, or all that this account can see. */
export function ScanButton({ projectId }: { projectId?: string }): ReactNode {
  return (
    <ActionButton action={scanAction.bind(null, projectId)}>
      <RefreshCw aria-hidden /> Scan now
    </ActionButton>
  );
}
