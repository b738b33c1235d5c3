import type { LoadBalancerDocument } from '@/lib/model/document';
import { planChange } from './plan';
import type { Plan } from './types';

/** A plan from two files. `live` is both the base and what is owned now; its `context` is all else that is known. */
export const planOffline = (desired: LoadBalancerDocument, live: LoadBalancerDocument): Plan =>
  planChange({ base: live, draft: desired, live: live.resources });
