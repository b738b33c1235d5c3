import { statusOf } from '@/lib/change/life';
import { updateBatch } from '@/lib/db/batches';
import { insertChangeEvent } from '@/lib/db/change-events';
import { loadChangeHead, updateChange } from '@/lib/db/changes';
import type { User } from '@/lib/records/accounts';
import { audit } from '../audit';
import { actOnBatch, reachBatch } from '../batches/decide';
import { announceBatch, traceBatch } from '../batches/life';
import { actOnChange } from '../changes/act';
import { judgeAgain } from '../changes/lapse';
import { announceChange } from '../changes/news';
import { ticketSchema } from '../changes/propose';
import { readInput } from '../input';

const summaryOf = (what: string, before: string | null, after: string | null): string =>
  after
    ? `Set the ticket of ${what} to ${after}.${before ? ` It was ${before}.` : ''}`
    : `Removed the ticket ${before} from ${what}.`;

/** Empty text removes it. Approvals are of the plan, so they stay. */
export const setChangeTicket = (user: User, id: string, given: string): Promise<void> =>
  actOnChange(user, id, 'ticket', async (change, project) => {
    const ticket = readInput(ticketSchema, given) || null;
    if (ticket === change.ticket) return;
    const { title, reviews } = change;
    await updateChange(id, { ticket });
    await insertChangeEvent(change, { kind: 'ticket', userName: user.name, text: ticket ?? 'No ticket' });
    await audit(user, 'change.ticket', summaryOf(`“${title}”`, change.ticket, ticket), change);
    await judgeAgain(change);
    // The news of its approval was held back for want of this.
    const approver = reviews.findLast(({ stands }) => stands)?.userName;
    if (approver && change.heldByRules && statusOf(await loadChangeHead(id), project) === 'approved')
      await announceChange(change, { type: 'approved', approver });
  });

/** Each part that is still to come gets it. */
export const setBatchTicket = (user: User, id: string, given: string): Promise<void> =>
  actOnBatch(user, id, 'ticket', async (batch) => {
    const ticket = readInput(ticketSchema, given) || null;
    if (ticket === batch.ticket) return;
    await updateBatch(id, { ticket });
    await traceBatch(user, batch, 'ticket', summaryOf(`the batch “${batch.title}”`, batch.ticket, ticket));
    const approver = batch.verdicts.at(-1)?.userName;
    if (approver && batch.heldByRules && (await reachBatch(user, id)).status === 'approved')
      await announceBatch(batch, { type: 'approved', approver });
  });
