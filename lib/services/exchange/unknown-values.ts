import { z } from 'zod';
import { groupBy } from '@/lib/model/group-by';
import type { LoadBalancerDocument } from '@/lib/model/document';
import { asList } from '@/lib/model/json';
import type { Link } from '@/lib/model/link';
import { formatPath, parsePath, valueAt, type Path } from '@/lib/model/path';
import { isError, type Problem } from '@/lib/model/problem';
import { describeLink, linkOf } from '@/lib/model/resource';
import type { Unknowns, UnknownValue } from '@/lib/model/unknown';
import { inWords } from '@/lib/plan/problems';

export const UnknownValues = z
  .array(
    z.strictObject({
      resource: z.string().max(1_000),
      path: z.string().max(1_000),
      awaited: z.boolean().optional().describe('The source always sets it, so it cannot be left out.'),
    }),
  )
  .max(100_000)
  .optional()
  .describe('The values that `document` lacks because its source does not know them yet.');

/** The values that have a place in this document. */
export function unknownsIn({ resources }: LoadBalancerDocument, values: UnknownValue[]): Unknowns {
  const byResource = groupBy(values, ({ resource }) => resource);
  const pathsOf = (isWanted: (value: UnknownValue) => boolean): Map<Link, Path[]> =>
    new Map(
      resources
        .filter((resource) => byResource.has(linkOf(resource)))
        .map((resource) => {
          const hasPlace = (path: Path): boolean =>
            path.every(
              (part, depth) =>
                typeof part === 'string' || part <= asList(valueAt(resource, path.slice(0, depth))).length,
            );
          const own = (byResource.get(linkOf(resource)) ?? []).filter(isWanted);
          return [linkOf(resource), own.map(({ path }) => parsePath(path)).filter(hasPlace)];
        }),
    );
  return {
    fields: pathsOf(() => true),
    awaited: pathsOf(({ awaited }) => awaited === true),
    unplaced: new Set(),
  };
}

/** A draft asks for a required value that it lacks. It would send any other as unset, or as its stand-in. */
export function whyNotReady({ awaited }: Unknowns, problems: Problem[]): string | undefined {
  const askedFor = new Set(problems.filter(isError).map(({ resource, path }) => `${resource} ${path}`));
  const missing = [...awaited].flatMap(([link, paths]) =>
    paths
      .map(formatPath)
      .filter((path) => !askedFor.has(`${link} ${path}`))
      .map((path) => `${path} of ${describeLink(link)}`),
  );
  if (missing.length === 0) return undefined;
  return `The plan does not know ${inWords(missing)} yet, so a draft would be wrong there. Plan again with these values given, or run plumbline convert, fill them in, and import that file.`;
}
