import { graphOf, moveResources } from '@/lib/catalog/graph/document-graph';
import { ResourceGraph } from '@/lib/catalog/graph/graph';
import { referencesOf } from '@/lib/catalog/graph/references';
import type { LoadBalancerDocument } from '@/lib/model/document';
import { groupBy } from '@/lib/model/group-by';
import type { Json } from '@/lib/model/json';
import { partsOf, type Link } from '@/lib/model/link';
import { formatPath, parsePath, valueAt, withValue, type Path } from '@/lib/model/path';
import { isError, type Problem } from '@/lib/model/problem';
import { collectionOf, linkOf, type Resource } from '@/lib/model/resource';
import { isUnknownAt, type Unknowns } from '@/lib/model/unknown';
import { standInsAt } from './stand-ins';

// No rule knows about unknown values. The rules are run again with stand-ins for them, and an error counts only
// if it is there every time.

type Check = (document: LoadBalancerDocument) => Problem[];
type Blank = { path: Path; standIns: Json[] };

/** In these trials every blank takes its first stand-in, then its second, and so on. */
const MOST_IN_STEP = 36;
/** In these the blanks take different ones, for an error that two of them decide together. */
const MIXED = 12;

const BY_PROJECT = {
  cause: 'a project that the source does not name',
  fix: 'Give the project with --project.',
};
const BY_VALUE = {
  cause: 'a value that is not known yet',
  fix: 'Check it by hand, or validate what exists once it is applied.',
};

/** A check's problems. An error that an unknown value could remove becomes a warning that it was not checked. */
export function checkDespite(unknowns: Unknowns, document: LoadBalancerDocument, check: Check): Problem[] {
  // The reader has named each unknown value already.
  const problems = check(document).filter(
    ({ resource, path }) => !isUnknownAt(unknowns, resource, parsePath(path)),
  );
  const errors = problems.filter((problem) => isError(problem) && !readsUnknown(problem, unknowns));
  const inAnyProject = holdingIn(inOtherProjects, errors, unknowns, document, check);
  const underAnyName = holdingIn(otherwiseNamedOrPlaced, inAnyProject, unknowns, document, check);
  const certain = new Set(holdingForAnyValue(underAnyName, unknowns, document, check));
  const byProject = new Set(errors);
  for (const error of inAnyProject) byProject.delete(error);
  return problems.map((problem) => {
    if (!isError(problem) || certain.has(problem)) return problem;
    const { cause, fix } = byProject.has(problem) ? BY_PROJECT : BY_VALUE;
    const { resource, path } = problem;
    const message = `Not checked: this rule depends on ${cause}. ${problem.message}`;
    return { severity: 'warning', rule: 'unchecked', resource, path, message, fix };
  });
}

/** Errors that stand-ins would not settle: they would have to be the very values that the rule looks for. */
function readsUnknown({ rule, resource, path, clashesWith = [] }: Problem, unknowns: Unknowns): boolean {
  const own = unknowns.fields.get(resource) ?? [];
  return (
    clashesWith.some((other) => isUnknownAt(unknowns, other.resource, parsePath(other.path))) ||
    own.some((item) => typeof item.at(-1) === 'number' && formatPath(item.slice(0, -1)) === path) ||
    // A test sends its request through the whole map.
    (rule === 'url-map-test' && own.length > 0)
  );
}

const keyOf = ({ rule, resource, path }: Problem): string => `${rule} ${resource} ${path}`;

/** The document as it may turn out, and what becomes of each link in it. */
type Variant = { document: LoadBalancerDocument; relink?: (link: Link) => Link };
type Variants = (unknowns: Unknowns, document: LoadBalancerDocument) => Iterable<Variant>;

function holdingIn(
  variants: Variants,
  errors: Problem[],
  unknowns: Unknowns,
  original: LoadBalancerDocument,
  check: Check,
): Problem[] {
  if (errors.length === 0) return errors;
  let holding = errors;
  for (const { document, relink } of variants(unknowns, original)) {
    const found = new Set(check(document).map(keyOf));
    holding = holding.filter((error) =>
      found.has(keyOf({ ...error, resource: relink?.(error.resource) ?? error.resource })),
    );
  }
  return holding;
}

const inOtherProjects: Variants = function* ({ standInProject }, document) {
  if (!standInProject) return;
  const text = JSON.stringify(document);
  const standIn = `projects/${standInProject}/`;
  const others = [...new Set(text.match(/projects\/[\w.:-]+\//g))].filter((one) => one !== standIn);
  for (const other of others.slice(0, MOST_IN_STEP))
    yield {
      document: JSON.parse(text.replaceAll(standIn, other)),
      relink: (link) => link.replace(standIn, other),
    };
};

const otherwiseNamedOrPlaced: Variants = function* (unknowns, document) {
  const { resources, context = [] } = document;
  const having = (collection: string, key: string): Link[] =>
    [...unknowns.fields.keys()].filter(
      (link) => partsOf(link).collection === collection && isUnknownAt(unknowns, link, [key]),
    );
  // A document that holds a network is assumed to hold all its subnets, which is not safe here.
  if (
    unknowns.unplaced.has('subnetworks') ||
    ['network', 'purpose', 'role'].some((key) => having('subnetworks', key).length > 0)
  )
    yield { document: { ...document, context: context.filter((one) => collectionOf(one) !== 'networks') } };

  // A resource whose name is unknown may be one that the others refer to and the document seems to lack.
  const graph = graphOf(document);
  const lacking = new Set(
    graph.resources.flatMap(referencesOf).flatMap(({ link }) => (graph.at(link) ? [] : link)),
  );
  const renamings = [...groupBy([...lacking], (link) => partsOf(link).collection)].flatMap(
    ([collection, links]) =>
      having(collection, 'name')
        .slice(0, MOST_IN_STEP)
        .flatMap((from) => links.map((to) => new Map([[from, to]]))),
  );
  for (const moves of renamings.slice(0, MOST_IN_STEP)) {
    const moved = moveResources({ ...document, resources: [...resources, ...context] }, moves).resources;
    yield {
      document: {
        ...document,
        resources: moved.slice(0, resources.length),
        context: moved.slice(resources.length),
      },
      relink: (link) => moves.get(link) ?? link,
    };
  }
};

function holdingForAnyValue(
  errors: Problem[],
  unknowns: Unknowns,
  document: LoadBalancerDocument,
  check: Check,
): Problem[] {
  if (errors.length === 0) return errors;
  const blanks = blanksOf(unknowns, errors, document);
  const all = [...blanks.values()].flat();
  const inStep = Math.min(
    MOST_IN_STEP,
    all.reduce((most, { standIns }) => Math.max(most, standIns.length), 0),
  );
  const trials = inStep + (all.length > 1 ? MIXED : 0);
  let holding = errors;
  for (let trial = 0; trial < trials && holding.length > 0; trial++) {
    const stride = Math.max(0, trial - inStep + 1);
    const fill = (resource: Resource, position: number): Resource =>
      (blanks.get(linkOf(resource)) ?? []).reduce(
        (filled, { path, standIns }, index) =>
          withValue(filled, path, standIns[(trial + stride * (position + index)) % standIns.length]),
        resource,
      );
    const filled = {
      ...document,
      resources: document.resources.map(fill),
      context: document.context?.map(fill),
    };
    const found = new Set(check(filled).map(keyOf));
    holding = holding.filter((error) => found.has(keyOf(error)));
  }
  return holding;
}

/**
 * An error may name just what an unknown value will be: in the field that it blames, as a host rule names a
 * matcher, or as a constant in its fix.
 */
function blanksOf(
  { fields }: Unknowns,
  errors: Problem[],
  { resources }: LoadBalancerDocument,
): Map<Link, Blank[]> {
  const graph = new ResourceGraph(resources);
  const byResource = groupBy(errors, ({ resource }) => resource);
  const constants = [...new Set(errors.flatMap(({ fix }) => fix.match(/\b[A-Z]+(?:_[A-Z]+)+\b/g) ?? []))];
  return new Map(
    [...fields].map(([link, paths]) => {
      const blamed = (byResource.get(link) ?? []).map(
        ({ path }) => valueAt(graph.at(link), parsePath(path)) ?? null,
      );
      const hints = [...new Set([...blamed, ...constants])];
      const blanks = paths.map((path) => ({ path, standIns: standInsAt(partsOf(link), path, hints) }));
      return [link, blanks.filter(({ standIns }) => standIns.length > 0)];
    }),
  );
}
