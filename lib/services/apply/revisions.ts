import type { ChangeRow } from '@/lib/db/changes';
import { takeFields } from '@/lib/diff/take';
import { toDesired } from '@/lib/diff/writable';
import { isOwnable } from '@/lib/model/collections';
import { documentOf, withoutResource, withResource, type LoadBalancerDocument } from '@/lib/model/document';
import { sameJson } from '@/lib/model/json';
import { partsOf, type Link } from '@/lib/model/link';
import { linkOf } from '@/lib/model/resource';
import type { Step } from '@/lib/plan/types';

/** All that a document says about one resource. */
function entryFor(document: LoadBalancerDocument, link: Link) {
  return {
    resource: document.resources.find((resource) => linkOf(resource) === link),
    endpoints: document.endpoints?.[link],
    signedUrlKeys: document.signedUrlKeys?.[link],
    setAside: document.setAside?.filter(({ resource }) => resource === link) ?? [],
  };
}

function withEntryFrom(
  source: LoadBalancerDocument,
  document: LoadBalancerDocument,
  link: Link,
): LoadBalancerDocument {
  const { resource, endpoints, signedUrlKeys, setAside } = entryFor(source, link);
  const rest = withoutResource(document, link);
  if (!resource) return rest;
  return {
    ...rest,
    resources: withResource(document, resource).resources,
    ...(endpoints && { endpoints: { ...rest.endpoints, [link]: endpoints } }),
    ...(signedUrlKeys && { signedUrlKeys: { ...rest.signedUrlKeys, [link]: signedUrlKeys } }),
    ...(setAside.length > 0 && { setAside: [...(rest.setAside ?? []), ...setAside] }),
  };
}

/** The proposed revision, keeping what other changes have done to other resources since the proposal. */
export function finalRevision(
  change: ChangeRow,
  current: LoadBalancerDocument | undefined,
): LoadBalancerDocument {
  const { plan, before = documentOf([]) } = change.proposal;
  if (!current || sameJson(current, before)) return plan.revision;
  const name = plan.revision.name === before.name ? current.name : plan.revision.name;
  return [...new Set([...before.resources, ...current.resources].map(linkOf))]
    .filter(
      (link) => !change.links.includes(link) && !sameJson(entryFor(before, link), entryFor(current, link)),
    )
    .reduce((document, link) => withEntryFrom(current, document, link), {
      ...plan.revision,
      name,
    } as LoadBalancerDocument);
}

/** The desired state after only some steps, so that later drafts and plans start from what exists. */
export function partialRevision(
  change: ChangeRow,
  current: LoadBalancerDocument | undefined,
  done: Step[],
): LoadBalancerDocument {
  const { plan } = change.proposal;
  const isLastOnItsResource = (step: Step): boolean =>
    plan.steps.findLast(({ resource }) => resource === step.resource) === step;

  return done
    .filter(({ method, resource }) => method !== 'wait' && isOwnable(partsOf(resource).collection))
    .reduce(
      (document, step) => {
        if (!step.result) return withoutResource(document, step.resource);
        if (isLastOnItsResource(step) && entryFor(plan.revision, step.resource).resource)
          return withEntryFrom(plan.revision, document, step.resource);
        const result = toDesired(step.result);
        if (!step.expected) return withResource(document, result);
        return { ...document, resources: takeFields(document.resources, [result], step.changes) };
      },
      current ?? documentOf([], change.loadBalancerName),
    );
}
