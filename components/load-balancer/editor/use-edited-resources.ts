import { useMemo } from 'react';
import type { LoadBalancerDocument } from '@/lib/model/document';
import { canonicalJson } from '@/lib/model/json';
import type { Link } from '@/lib/model/link';
import { linkOf, type Resource } from '@/lib/model/resource';

export type EditedResources = Record<Link, 'added' | 'changed' | 'removed'>;

// An edit leaves every other resource the same object, so each is spelt out once.
const spelt = new WeakMap<Resource, string>();

function textsOf(document: LoadBalancerDocument): Map<Link, string> {
  return new Map(
    document.resources.map((resource) => {
      const link = linkOf(resource);
      if (!spelt.has(resource)) spelt.set(resource, canonicalJson(resource));
      const extras = canonicalJson([document.endpoints?.[link] ?? [], document.signedUrlKeys?.[link] ?? []]);
      return [link, spelt.get(resource) + extras];
    }),
  );
}

/** The resources in which a draft differs from the revision that it began from. A new load balancer has none. */
export function useEditedResources(
  base: LoadBalancerDocument | undefined,
  document: LoadBalancerDocument,
): EditedResources {
  return useMemo(() => {
    if (!base) return {};
    const [before, after] = [textsOf(base), textsOf(document)];
    return Object.fromEntries(
      [...new Set([...before.keys(), ...after.keys()])]
        .filter((link) => before.get(link) !== after.get(link))
        .map((link) => [link, !before.has(link) ? 'added' : after.has(link) ? 'changed' : 'removed']),
    );
  }, [base, document]);
}
