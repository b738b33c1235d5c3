import { RefreshCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { ActionButton } from '@/components/ui/action-button';
import { scanAction } from './actions';

/** Scans one project, or all that this account may scan. */
export function ScanButton({
  projectId,
  disabledReason,
}: {
  projectId?: string;
  disabledReason?: string;
}): ReactNode {
  return (
    <ActionButton action={scanAction.bind(null, projectId)} disabledReason={disabledReason}>
      <RefreshCw aria-hidden /> Scan now
    </ActionButton>
  );
}
