import type { Gateway, Operation } from '@/lib/gcp/gateway';
import type { Link } from '@/lib/model/link';

/** The result of a call. One that is `unknown` never arrived, is still on its way, or is too old to be listed. */
export type Fate = 'succeeded' | 'failed' | 'unknown';

export function fateOf(operation: Operation | undefined): Fate {
  if (operation?.status !== 'DONE') return 'unknown';
  return operation.error ? 'failed' : 'succeeded';
}

/** Waits for the call's operation, if it has one that is still running. */
export async function awaitFate(gateway: Gateway, link: Link, requestId: string): Promise<Fate> {
  const operation = await gateway.findOperation(link, requestId);
  if (!operation || operation.status === 'DONE') return fateOf(operation);
  return gateway.awaitOperation(operation).then(fateOf);
}
