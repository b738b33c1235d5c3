import { findChange, type ChangeRow } from '@/lib/db/changes';
import { exclusively } from '@/lib/db/client';
import { demand, reach } from '../access';
import { audit } from '../audit';
import type { User } from '../views/accounts';
import type { ChangeAction } from '../views/changes';
import { permissionsOf } from './permissions';

const PAST_TENSE: Record<ChangeAction, string> = {
  approve: 'Approved',
  reject: 'Rejected',
  withdraw: 'Withdrew',
  reopen: 'Reopened',
  apply: 'Started to apply',
  resume: 'Resumed',
};

/** Checks, does and audits one action in a transaction, so that of two at once the second sees the first. */
export async function actOnChange<Result>(
  user: User,
  id: string,
  action: ChangeAction,
  work: (change: ChangeRow) => Promise<Result>,
): Promise<Result> {
  const [{ projectId }] = await reach(user, 'change', findChange, id);
  return exclusively(projectId, async () => {
    const [change, project] = await reach(user, 'change', findChange, id);
    demand(permissionsOf(user, change, project)[action]);
    await audit(user, `change.${action}`, `${PAST_TENSE[action]} “${change.title}”.`, change);
    return work(change);
  });
}
