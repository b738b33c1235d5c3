import type { Remedy } from '@/lib/findings/remedy';
import type { Snippet } from '@/lib/findings/snippets';

/** What is stored of a finding beside its columns. Each check writes it anew, so it needs no version. */
export type FindingDetails = {
  message: string;
  fix?: string;
  /** One with no id is not in Plumbline. */
  loadBalancers: { id?: string; name: string }[];
  remedy?: Remedy;
  /** The managed load balancer through which the remedy can be applied. */
  ownerId?: string;
  /** The watched one through which it could be, once adopted. No known tool writes it. */
  adoptable?: { id: string; name: string };
  snippet?: Snippet;
};

export const FINDING_STATES = ['open', 'waived', 'unchecked'] as const;

export type FindingState = (typeof FINDING_STATES)[number];
