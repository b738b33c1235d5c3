import { referencesOf } from '@/lib/catalog/graph/references';
import { findOwners } from '@/lib/db/load-balancers';
import { holdsOwnEndpoints } from '@/lib/diff/endpoints';
import { signedUrlKeyNamesOf } from '@/lib/diff/signed-url-keys';
import { toDesired } from '@/lib/diff/writable';
import { exportDocument, type Exported, type ExportOptions } from '@/lib/formats/export';
import type { Note, Target } from '@/lib/formats/format';
import { isOwnable } from '@/lib/model/collections';
import { documentOf, type LoadBalancerDocument } from '@/lib/model/document';
import { partsOf, type Link } from '@/lib/model/link';
import { linkOf, type Resource } from '@/lib/model/resource';
import { inUtc } from '@/lib/model/time';
import type { User } from '@/lib/records/accounts';
import { ignoredFields, takeIgnored } from '../drift/ignored-fields';
import { endpointsOf } from '../load-balancers/footprint';
import { getLoadBalancer } from '../load-balancers/queries';
import { referredTo } from '../projects/surroundings';
import type { ExportSource } from '../views/exchange';
import type { LoadBalancerView } from '../views/load-balancers';
import { extrasOf } from './split';

export interface ExportRequest extends Pick<ExportOptions, 'importBlocks' | 'state'> {
  target: Target;
  source?: ExportSource;
}

export async function exportLoadBalancer(
  user: User,
  id: string,
  { target, source = 'desired', ...options }: ExportRequest,
): Promise<Exported & { name: string; resourceCount: number }> {
  const loadBalancer = await getLoadBalancer(user, id);
  const { name, live, ignoreRules } = loadBalancer;
  const found = await liveDocument(loadBalancer, source === 'drifted' ? drifted(loadBalancer) : live);
  const document =
    source === 'desired' ? takeIgnored(loadBalancer.document, found, await ignoredFields(id)) : found;
  const written = new Set(document.resources.map(linkOf));
  const ignored = ignoreRules.filter(({ resource, whyNoMatch }) => written.has(resource) && !whyNoMatch);
  const notes = [
    ...(await sharingNotes(loadBalancer, document, source)),
    ...(source === 'desired' ? [] : liveNotes(loadBalancer, document)),
  ];
  return {
    ...exportDocument(document, target, { ...options, ignored, notes }),
    name,
    resourceCount: document.resources.length,
  };
}

/** With what they lead to that the desired state knows nothing of, such as a service that was made by hand. */
function drifted({ document, live, openDrift }: LoadBalancerView): Resource[] {
  const links = new Set(openDrift.map(({ resource }) => resource));
  const changed = live.filter((resource) => links.has(linkOf(resource)));
  const known = new Set([...document.resources, ...referredTo(document.resources, live)].map(linkOf));
  return [...changed, ...referredTo(changed, live).filter((resource) => !known.has(linkOf(resource)))];
}

async function liveDocument(
  { project, name, document }: LoadBalancerView,
  resources: Resource[],
): Promise<LoadBalancerDocument> {
  const read = await endpointsOf(project.id, resources);
  const endpoints = read.size > 0 ? Object.fromEntries(read) : undefined;
  // Google returns the names of keys, and never their values.
  const keys = resources.flatMap((resource) => {
    const known = document.signedUrlKeys?.[linkOf(resource)];
    const held = signedUrlKeyNamesOf(resource).map(
      (keyName) => known?.find((key) => key.keyName === keyName) ?? { keyName },
    );
    return held.length > 0 ? [[linkOf(resource), held]] : [];
  });
  const signedUrlKeys = keys.length > 0 ? Object.fromEntries(keys) : undefined;
  return {
    ...documentOf(resources.map(toDesired), name, document.subject),
    ...extrasOf({ endpoints, signedUrlKeys }, new Set(resources.map(linkOf))),
  };
}

const note = (subject: string, message: string, path = ''): Note => ({ subject, path, message });

/** What the export refers to and leaves out, and what it holds of another load balancer's. */
async function sharingNotes(
  { id, project, live, document: desired }: LoadBalancerView,
  { resources, context = [] }: LoadBalancerDocument,
  source: ExportSource,
): Promise<Note[]> {
  const written = resources.map(linkOf);
  const accounted = new Set(
    [...resources, ...context, ...(source === 'drifted' ? [...live, ...desired.resources] : [])].map(linkOf),
  );
  const referred = new Set(resources.flatMap(referencesOf).map(({ link }) => link));
  const leftOut = [...referred].filter((link) => isOwnable(partsOf(link).collection) && !accounted.has(link));
  const owners = await findOwners(project.id, [...written, ...leftOut]);
  const otherOwner = (link: Link): string | undefined =>
    owners.get(link)?.id === id ? undefined : owners.get(link)?.name;
  return [
    ...leftOut.map((link) => {
      const why = otherOwner(link)
        ? `This belongs to ${otherOwner(link)}`
        : 'The load balancer only refers to this';
      return note(link, `${why}, so it is left out. It must exist already.`);
    }),
    ...written
      .filter(otherOwner)
      .map((link) => note(link, `This belongs to ${otherOwner(link)}, whose export has it too.`)),
  ];
}

/** Where the export is not all that is live. */
function liveNotes(
  { name, drift, openDrift }: LoadBalancerView,
  { resources, endpoints }: LoadBalancerDocument,
): Note[] {
  const written = new Set(resources.map(linkOf));
  const unwritten = new Map(
    openDrift.filter(({ resource }) => !written.has(resource)).map(({ resource, kind }) => [resource, kind]),
  );
  const since = drift.unknownSince && inUtc(new Date(drift.unknownSince));
  return [
    ...(since
      ? [note(name, `Scans have not seen all of it since ${since}, so this may be out of date.`)]
      : []),
    ...(drift.count > openDrift.length
      ? [
          note(
            name,
            'A resource that it uses in another project has drifted. To see the drift, you need a role in that project.',
          ),
        ]
      : []),
    ...[...unwritten].map(([link, kind]) =>
      note(
        link,
        kind === 'deleted'
          ? 'This was deleted outside Plumbline.'
          : 'This has drifted. The load balancer only refers to it, so it is left out.',
      ),
    ),
    ...resources
      .filter((resource) => holdsOwnEndpoints(resource) && !endpoints?.[linkOf(resource)])
      .map((group) =>
        note(linkOf(group), 'These have not been read yet, so they are left out.', 'endpoints'),
      ),
  ];
}
