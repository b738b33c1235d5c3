'use server';

import { z } from 'zod';
import {
  applyBatch,
  approveBatch,
  rejectBatch,
  resumeBatch,
  withdrawBatch,
} from '@/lib/services/batches/decide';
import { Acknowledged, action, Id } from '../../signed-in-action';

const Consent = z.object({
  comment: z.string().default(''),
  acknowledge: Acknowledged,
});

export const approveBatchAction = action([Id, Consent], (user, id, { comment, acknowledge }) =>
  approveBatch(user, id, comment, acknowledge),
);

export const rejectBatchAction = action([Id, Consent], (user, id, { comment }) =>
  rejectBatch(user, id, comment),
);

export const applyBatchAction = action([Id, Consent], (user, id, { acknowledge }) =>
  applyBatch(user, id, acknowledge),
);

export const resumeBatchAction = action([Id, z.boolean()], (user, id, skip) =>
  resumeBatch(user, id, { skip }),
);

export const withdrawBatchAction = action([Id], withdrawBatch);
