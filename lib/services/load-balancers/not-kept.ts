import { diffResources, type FieldChange } from '@/lib/diff/diff';
import { ownedResources, type LoadBalancerDocument } from '@/lib/model/document';
import type { Resource } from '@/lib/model/resource';

/** The values that Google ignored or rewrote. A whole resource that is missing is not one of them. */
export const notKeptOf = (desired: LoadBalancerDocument, applied: Resource[]): FieldChange[] =>
  diffResources(ownedResources(desired), applied).filter(({ path }) => path !== '');
