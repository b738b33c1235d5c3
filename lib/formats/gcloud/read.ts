import { fieldsOf } from '@/lib/catalog/catalog';
import { referencesOf } from '@/lib/catalog/graph/references';
import { levelsOf } from '@/lib/catalog/levels';
import {
  collectionOfKind,
  COLLECTIONS,
  COMPUTE_COLLECTIONS,
  isOwnable,
  nounOf,
  type Collection,
} from '@/lib/model/collections';
import { append } from '@/lib/model/group-by';
import { asString, isObject, type Json, type JsonObject } from '@/lib/model/json';
import { formatLink, lastSegment, parseLink, partsOf, regionOf, type LinkParts } from '@/lib/model/link';
import type { Resource } from '@/lib/model/resource';
import { DocumentError } from '../document-error';
import { checkIdentity, type Origin, type ParsedFile, type Reading } from '../mapping/reading';

// `gcloud … export` leaves out a resource's kind and link, so they are worked out from its fields and references.

const SAYS_NOTHING = ['name', 'description', 'fingerprint', 'region', 'zone'];
const NO_PROJECT = '-';

export const bodiesIn = (values: Json[]): Json[] => values.flat().filter((value) => value !== null);

/** The collections that know the most of a body's fields. */
function collectionsFor(body: JsonObject): Collection[] {
  const stated = collectionOfKind(asString(body.kind) ?? '');
  if (stated) return [stated];
  const keys = Object.keys(body).filter((key) => !SAYS_NOTHING.includes(key));
  const scores = COMPUTE_COLLECTIONS.map(
    (one) => keys.filter((key) => Object.hasOwn(fieldsOf(one)!, key)).length,
  );
  const best = Math.max(...scores);
  return best > keys.length / 2 ? COMPUTE_COLLECTIONS.filter((_, index) => scores[index] === best) : [];
}

const isExported = (body: Json): boolean =>
  isObject(body) && !body.selfLink && !body.items && collectionsFor(body).length > 0;

export function isGcloudExport(values: Json[]): boolean {
  const bodies = bodiesIn(values);
  const hasLink = (body: Json): boolean =>
    isObject(body) && Boolean(parseLink(asString(body.selfLink) ?? ''));
  return bodies.some(isExported) && bodies.every((body) => isExported(body) || hasLink(body));
}

/** A shared network is in another project, so networks come last. */
const linksIn = (body: JsonObject): LinkParts[] =>
  referencesOf({ ...body, kind: '', selfLink: `projects/${NO_PROJECT}/global/unknown/unknown` })
    .map(({ link }) => partsOf(link))
    .sort((a, b) => Number(/networks$/.test(a.collection)) - Number(/networks$/.test(b.collection)));

/** Nothing where the resource's own fields leave it open. */
function scopeOf(body: JsonObject, collection: Collection, links: LinkParts[]): string | undefined {
  if (body.zone) return `zones/${lastSegment(String(body.zone))}`;
  if (body.region) return `regions/${lastSegment(String(body.region))}`;
  if (levelsOf(collection).join() === 'global') return 'global';
  // A global resource may have regional groups, addresses and subnets, but no other regional part.
  const parts = links.filter(
    (link) => isOwnable(link.collection) && !/Groups|addresses/.test(link.collection),
  );
  const regional = parts.find(({ scope }) => scope !== 'global');
  if (regional) return regional.scope;
  if (body.loadBalancingScheme === 'INTERNAL') {
    const region = links.map(({ scope }) => regionOf(scope)).find(Boolean);
    return region && `regions/${region}`;
  }
  return parts.length > 0 && body.networkTier !== 'STANDARD' ? 'global' : undefined;
}

/** `others` are the resources of the files that were read with these. */
export function readGcloudExports(files: ParsedFile[], others: Resource[], reading: Reading): void {
  const bodies = files.flatMap(({ name, values }) =>
    bodiesIn(values).map((body) => ({ file: name, body: body as JsonObject })),
  );
  const referredTo = new Map<string, LinkParts[]>();
  const allLinks = [...bodies.map(({ body }) => body), ...others]
    .flatMap(linksIn)
    .filter(({ project }) => project !== NO_PROJECT);
  for (const link of allLinks) append(referredTo, link.name, link);

  function identityOf(body: JsonObject, origin: Origin): LinkParts {
    const name = String(body.name);
    const collections = collectionsFor(body);
    const links = linksIn(body);
    const named = referredTo.get(name)?.find(({ collection, scope }) => {
      const fitting = collections.find((one) => one === collection);
      return fitting && (scopeOf(body, fitting, links) ?? scope) === scope;
    });
    if (named) return named;
    const [collection] = collections;
    const scope = scopeOf(body, collection, links);
    if (!scope && !levelsOf(collection).includes('global'))
      throw new DocumentError(
        `${name} has no selfLink, region or zone. Add one, or give the output of "describe".`,
        origin,
      );
    if (!scope)
      reading.note(
        origin,
        [],
        `This ${nounOf(collection)} has no region or zone, so it is assumed to be global. If it is not, add its region.`,
      );
    const project =
      links.find((link) => link.project !== NO_PROJECT)?.project ??
      reading.givenProject ??
      allLinks[0]?.project;
    return { project: project ?? reading.fallbackProject(), scope: scope ?? 'global', collection, name };
  }

  for (const { file, body } of bodies) {
    if (!body.selfLink && typeof body.name !== 'string')
      throw new DocumentError('A resource here has neither a name nor a selfLink. Add one.', { file });
    const origin = { subject: String(body.name), file };
    const identity = parseLink(asString(body.selfLink) ?? '') ?? identityOf(body, origin);
    checkIdentity(origin, identity);
    const kind = asString(body.kind) ?? COLLECTIONS[identity.collection as Collection]?.kind;
    reading.add(origin, { ...body, kind, selfLink: formatLink(identity) });
  }
}
