import { isOwnable } from '@/lib/model/collections';
import { documentOf } from '@/lib/model/document';
import { isObject } from '@/lib/model/json';
import { collectionOf, identityOf, linkOf } from '@/lib/model/resource';
import { surroundings } from '@/test/blueprint-project';
import { readCorpus } from '@/test/corpus';
import { allBlueprints } from '@/test/round-trip';

export const isThorough = Boolean(process.env.PEERS_THOROUGH);

/** A load balancer and what it stands on, in projects of their own, so that many fit into one emulator. */
function apart(document, context, suffix) {
  const text = JSON.stringify({ document, context }).replaceAll(/\bprojects\/[^/"]+/g, `$&-${suffix}`);
  const moved = JSON.parse(text);
  return { ...moved, project: identityOf(moved.document.resources.at(-1)).project };
}

export const blueprintCases = () =>
  allBlueprints().map((document) => apart(document, surroundings, document.name));

const isOwned = (resource) => isOwnable(collectionOf(resource));

export const validCases = () =>
  readCorpus('domain/verdicts.json')
    .filter(({ valid }) => valid)
    .map(({ id, resources }, index) =>
      apart(
        documentOf(resources.filter(isOwned), id),
        resources.filter((one) => !isOwned(one)),
        index,
      ),
    );

export const kindsIn = (resource) => [
  `${identityOf(resource).scope.split('/')[0]}/${collectionOf(resource)}`,
];

const pathsIn = (value, path) =>
  Array.isArray(value)
    ? value.flatMap((item) => pathsIn(item, path))
    : isObject(value)
      ? Object.entries(value).flatMap(([key, child]) => pathsIn(child, `${path}.${key}`))
      : [path];

export const fieldsIn = (resource) => pathsIn(resource, kindsIn(resource)[0]);

/** A few cases that between them have every feature of all. gcloud and Ansible take a second for each resource. */
export function covering(cases, featuresOf) {
  const chosen = [];
  const seen = new Set();
  const newIn = ({ document }) =>
    new Set(document.resources.flatMap(featuresOf).filter((one) => !seen.has(one)));
  const yieldOf = (one) => newIn(one).size / one.document.resources.length;
  for (;;) {
    const best = cases.reduce((a, b) => (yieldOf(b) > yieldOf(a) ? b : a));
    if (yieldOf(best) === 0) return chosen;
    newIn(best).forEach((feature) => seen.add(feature));
    chosen.push(best);
  }
}

/** Cases in which a resource that brings no new feature exists already, and is not exported. */
export function narrowed(cases, featuresOf) {
  const seen = new Set();
  // An address that exists already would need an IP.
  const isNeeded = (resource) =>
    featuresOf(resource).filter((one) => seen.size < seen.add(one).size).length > 0 ||
    collectionOf(resource) === 'addresses';
  return covering(cases, featuresOf).map(({ document, context }) => {
    const resources = document.resources.filter(isNeeded);
    return {
      document: { ...document, resources },
      context: [...context, ...document.resources.filter((one) => !resources.includes(one))],
    };
  });
}

/** What has to exist before an export runs: the context, and whatever a warning says to make in another way. */
export const groundFor = ({ document, context }, warnings) => [
  ...context,
  ...document.resources.filter((one) =>
    warnings.some(({ subject, path }) => subject === linkOf(one) && path === ''),
  ),
];
