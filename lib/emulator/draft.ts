import type { Body, Json } from './json';
import type { Place } from './links';
import type { Cloud } from './state/cloud';
import type { Entry } from './state/entry';

/** A resource on its way to being written. `before` is the stored body, and is absent on insert. */
export type Draft = { cloud: Cloud; place: Place; body: Body; before?: Body };

/** Follows a link in the cloud as it will be once the draft is written. */
export type Lookup = (link: Json | undefined) => Entry | undefined;

export const isInternalScheme = (body: Body): boolean =>
  body.loadBalancingScheme === 'INTERNAL' || body.loadBalancingScheme === 'INTERNAL_MANAGED';

export const isMesh = (body: Body): boolean => body.loadBalancingScheme === 'INTERNAL_SELF_MANAGED';

export const isPassthroughService = ({ place, body }: Pick<Draft, 'place' | 'body'>): boolean =>
  body.loadBalancingScheme === 'INTERNAL' ||
  (body.loadBalancingScheme === 'EXTERNAL' && place.scope !== 'global');

/** A Private Service Connect endpoint is a forwarding rule, but no load balancer. */
export const isServiceEndpoint = (rule: Body): boolean =>
  typeof rule.target === 'string' && /\/serviceAttachments\/|^(all-apis|vpc-sc)$/.test(rule.target);
