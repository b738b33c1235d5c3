import type { ReactNode } from 'react';
import { Notice } from '@/components/ui/notice';
import { isRefusal } from '@/lib/services/refusal';

/** Shows what was looked up, or why what the address asks for cannot be shown. */
export function orExplained<Value>(
  lookUp: Promise<Value>,
  show: (value: Value) => ReactNode,
): Promise<ReactNode> {
  return lookUp.then(show, (error: unknown) => {
    if (!isRefusal(error)) throw error;
    return <Notice role="alert" tone="warning" title={error.message} />;
  });
}
