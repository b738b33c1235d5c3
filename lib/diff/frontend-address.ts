import type { ResourceGraph } from '@/lib/catalog/graph/graph';
import { asString } from '@/lib/model/json';
import type { Link } from '@/lib/model/link';
import { identityOf, linkOf, type Resource } from '@/lib/model/resource';
import { spellIp, spellReference } from './spelling';

/** A forwarding rule's address, as far as it can be told. Neither part is there for an unassigned ephemeral one. */
export type FrontendAddress = { link?: Link; ip?: string };

/** Uses the first graph that knows the rule's reserved address, or that address's IP. */
export function frontendAddressOf(rule: Resource, graphs: ResourceGraph[]): FrontendAddress {
  const written = asString(rule.IPAddress);
  if (!written) return {};
  const literal = spellIp(written);
  const reserved = graphs.flatMap((graph) => graph.addressOf(rule) ?? []);
  const named = literal ? undefined : spellReference(written, identityOf(rule), ['addresses']);
  return {
    link: reserved.length > 0 ? linkOf(reserved[0]) : named,
    ip: literal ?? reserved.map(({ address }) => spellIp(asString(address) ?? '')).find(Boolean),
  };
}

/** Whether two versions of a rule that both state an address are on the same one. */
export function sameFrontendAddress(
  [before, after]: [Resource, Resource],
  [beforeGraph, afterGraph]: [ResourceGraph, ResourceGraph],
): boolean {
  const a = frontendAddressOf(before, [beforeGraph, afterGraph]);
  const b = frontendAddressOf(after, [afterGraph, beforeGraph]);
  if (a.ip && b.ip && a.ip !== b.ip) return false;
  if (a.link && b.link) return a.link === b.link;
  if (a.ip && b.ip) return true;
  // A link against a literal. Only an address that one side has yet to reserve settles it.
  const link = a.link ?? b.link;
  return Boolean(beforeGraph.get(link)) === Boolean(afterGraph.get(link));
}
