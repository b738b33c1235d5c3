import { nearMiss } from '@/lib/catalog/near-miss';
import type { Collection } from '@/lib/model/collections';
import { asObject, asString, isObject, type Json, type JsonObject } from '@/lib/model/json';
import { lastSegment, type LinkParts } from '@/lib/model/link';
import { valueAt, type Path } from '@/lib/model/path';
import { ALL_KINDS, scopeAt } from '../mapping/kinds';
import { checkIdentity, type Origin, type ParsedFile, type Reading } from '../mapping/reading';
import { lineFinder } from '../yaml';
import { API_GROUP, kindNameOf, MANAGED_CERTIFICATE, PROJECT_ANNOTATION } from './dialect';

/** What Config Connector's own samples have in the place of a project. */
const PLACEHOLDER = /\$\{PROJECT_ID\??\}/g;

const COLLECTIONS_BY_KIND = new Map<string, Collection | 'serviceAttachments'>([
  ...ALL_KINDS.map((kind) => [kindNameOf(kind), kind.collection] as const),
  [MANAGED_CERTIFICATE, 'sslCertificates'],
  ['ComputeInstanceGroupManager', 'instanceGroups'],
  ['ComputeServiceAttachment', 'serviceAttachments'],
]);

/** The kind that was probably meant, where a manifest of Compute names none that is known. */
export function kindMeantBy({ kind, body }: Manifest): string | undefined {
  if (COLLECTIONS_BY_KIND.has(kind) || !isOfCompute(body)) return undefined;
  const bare = (name: string): string => name.replace(/^Compute/i, '');
  const meant = nearMiss(bare(kind), [...COLLECTIONS_BY_KIND.keys()].map(bare));
  return meant && `Compute${meant}`;
}

const isOfCompute = ({ apiVersion }: JsonObject): boolean => String(apiVersion).startsWith(`${API_GROUP}/`);

export const isManifest = (value: Json): boolean =>
  isObject(value) && 'apiVersion' in value && 'kind' in value;

export interface Manifest {
  origin: Origin;
  kind: string;
  name: string;
  namespace?: string;
  body: JsonObject;
  /** Of a kind that a load balancer holds or refers to. */
  identity?: LinkParts;
}

function manifestsIn(file: ParsedFile): Manifest[] {
  const lineOf = lineFinder(file.text);
  const visit = (value: Json, path: Path): Manifest[] => {
    const body = asObject(value);
    // `kubectl get` prints a list.
    if (Array.isArray(body.items))
      return body.items.flatMap((item, index) => visit(item, [...path, 'items', index]));
    const metadata = asObject(body.metadata);
    const name = asString(metadata.name) ?? '';
    const kind = asString(body.kind) ?? 'A document with no kind';
    const origin = { subject: `${kind} ${name}`.trim(), file: file.name, line: lineOf(path) };
    return value === null ? [] : [{ origin, kind, name, namespace: asString(metadata.namespace), body }];
  };
  return file.values.flatMap((value, index) => visit(value, [index]));
}

const annotatedProject = (manifest: Manifest | undefined): string | undefined =>
  asString(valueAt(manifest?.body, ['metadata', 'annotations', PROJECT_ANNOTATION]));

/** The manifests of several files, which may refer to each other by name. */
export class Manifests {
  readonly all: Manifest[];
  private readonly index = new Map<string, Manifest>();

  constructor(
    files: ParsedFile[],
    private readonly reading: Reading,
  ) {
    this.all = files.flatMap(manifestsIn);
    for (const manifest of this.all) this.index.set(keyOf(manifest.kind, manifest), manifest);
    for (const manifest of this.all) {
      const collection = isOfCompute(manifest.body) && COLLECTIONS_BY_KIND.get(manifest.kind);
      if (!collection) continue;
      manifest.identity = this.identityOf(manifest, collection);
      checkIdentity(manifest.origin, manifest.identity);
      this.index.set(keyOf(collection, manifest), manifest);
    }
  }

  find(kindOrCollection: string, name: string, namespace?: string): Manifest | undefined {
    return this.index.get(keyOf(kindOrCollection, { name, namespace }));
  }

  filled(text: string): string {
    return text.replaceAll(PLACEHOLDER, () => this.reading.fallbackProject());
  }

  /** Its name at Google. */
  nameOf({ body, name }: Manifest): string {
    return this.filled(asString(asObject(body.spec).resourceID) ?? name);
  }

  private identityOf(manifest: Manifest, collection: string): LinkParts {
    const { body, namespace = 'default' } = manifest;
    const spec = asObject(body.spec);
    const location = lastSegment(asString(spec.location ?? spec.region ?? spec.zone) ?? 'global');
    const { external, name } = asObject(spec.projectRef);
    const project =
      asString(external ?? name) ??
      annotatedProject(manifest) ??
      annotatedProject(this.find('Namespace', namespace)) ??
      this.reading.givenProject ??
      (namespace === 'default' ? this.reading.fallbackProject() : namespace);
    const level = location === 'global' ? 'global' : /\d-[a-z]$/.test(location) ? 'zonal' : 'regional';
    return {
      project: lastSegment(this.filled(project)),
      scope: scopeAt(level, location),
      collection,
      name: this.nameOf(manifest),
    };
  }
}

const keyOf = (type: string, { name, namespace = 'default' }: Pick<Manifest, 'name' | 'namespace'>): string =>
  `${type} ${namespace} ${name}`;
