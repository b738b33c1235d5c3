import type { LoadBalancerDocument } from '@/lib/model/document';
import { formatPath, withValue, type Path } from '@/lib/model/path';
import { isError, type Problem } from '@/lib/model/problem';
import { linkOf, type Resource } from '@/lib/model/resource';
import { validateDocument } from '@/lib/validation/validate';
import type { Dialect } from './dialect';
import { writeFields } from './write-fields';

function withoutLacking(resource: Resource, dialect: Dialect): Resource {
  const paths: Path[] = [];
  writeFields(resource, { dialect, leaf: (_, value) => value, warn: (path) => paths.push(path) });
  const named = new Set(paths.map(formatPath));
  const outermost = paths.filter(
    (path) => !path.some((_, depth) => named.has(formatPath(path.slice(0, depth)))),
  );
  // From the end, so that removing an item moves none that is still to go.
  return outermost.reduceRight((rest, path) => withValue(rest, path, undefined), resource);
}

const errorsIn = (document: LoadBalancerDocument): Problem[] => validateDocument(document).filter(isError);

/** Which of these resources Google would refuse without the fields that a tool lacks, and why. */
export function refusedIfIncomplete(
  document: LoadBalancerDocument,
  wanted: Set<Resource>,
  dialect: Dialect,
): [Resource, string][] {
  const resources = document.resources.map((one) => (wanted.has(one) ? withoutLacking(one, dialect) : one));
  const incomplete = document.resources.filter((one, index) => one !== resources[index]);
  if (incomplete.length === 0) return [];
  const placeOf = ({ resource, rule, path }: Problem): string => `${resource} ${rule} ${path}`;
  const known = new Set(errorsIn(document).map(placeOf));
  const added = errorsIn({ ...document, resources }).filter((error) => !known.has(placeOf(error)));
  const messages = new Map(added.map(({ resource, message }) => [resource, message]));
  return incomplete.flatMap((one): [Resource, string][] => {
    const message = messages.get(linkOf(one));
    return message ? [[one, message]] : [];
  });
}
