import { fieldsOf } from '@/lib/catalog/catalog';
import { levelOf, levelsOf } from '@/lib/catalog/levels';
import { COMPUTE_COLLECTIONS, isCollection } from '@/lib/model/collections';
import { asList, asObject, asString, isObject, type Json, type JsonObject } from '@/lib/model/json';
import { formatLink, lastSegment, type LinkParts } from '@/lib/model/link';
import type { Resource } from '@/lib/model/resource';
import { matchesAny, type Slot } from '../mapping/dialect';
import { collectionsAt } from '../mapping/outside';
import type { Position } from '../mapping/read-fields';
import type { ParsedFile, Reading } from '../mapping/reading';
import { fromProvider } from '../terraform/habits';
import { KCC, referenceKeyOf, WRAPPED_TEXT } from './dialect';
import { kindMeantBy, Manifests, type Manifest } from './manifests';

export const IDENTITY_KEYS = ['resourceID', 'location', 'region', 'zone', 'projectRef', 'mapRef'];

const COLLECTIONS_BY_KEY = new Map<string, string>([
  ...COMPUTE_COLLECTIONS.map((collection) => [referenceKeyOf(collection), collection] as const),
  ['serviceAttachmentRef', 'serviceAttachments'],
  ['targetVPNGatewayRef', 'targetVpnGateways'],
]);

/** The kinds whose name a field holds as plain text. The other such fields hold a service account's address. */
const KINDS_OF_TEXT: Record<string, string> = {
  bucketName: 'StorageBucket',
  service: 'RunService',
  function: 'CloudFunctionsFunction',
};

/** A manifest's fields, moved to where the API has them. */
function fieldsIn({ body, kind }: Manifest, collection: string): JsonObject {
  const { certificateManagerCertificates, ...spec } = asObject(body.spec);
  const { certificatePem, privateKeyPem, ...pair } = asObject(spec.selfManaged);
  // A label with a prefix is Kubernetes' own, and doesn't reach Google.
  const labels = Object.entries(asObject(asObject(body.metadata).labels)).filter(
    ([key]) => !key.includes('/'),
  );
  return {
    ...(kind.endsWith('Manager') ? { namedPort: spec.namedPorts } : spec),
    ...(asList(certificateManagerCertificates).length > 0 && {
      sslCertificates: certificateManagerCertificates,
    }),
    ...(labels.length > 0 && fieldsOf(collection)?.labels && { labels: Object.fromEntries(labels) }),
    ...(spec.selfManaged && {
      selfManaged: { pemCertificate: certificatePem, pemPrivateKey: privateKeyPem, ...pair },
    }),
    ...(isObject(spec.iap) && { iap: { enabled: true, ...spec.iap } }),
  };
}

/** Where a resource that is named and not given must stand, if there is only one place. */
function scopeBeside(collection: string | undefined, scope: string): string | undefined {
  if (!collection || !isCollection(collection) || collection.endsWith('Groups')) return undefined;
  const levels = levelsOf(collection);
  return levels.includes(levelOf(scope)) ? scope : levels.join() === 'global' ? 'global' : undefined;
}

function readManifest(
  manifest: Manifest,
  identity: LinkParts,
  manifests: Manifests,
  reading: Reading,
): Resource {
  function unknown({ path, toolPath }: Position, message: string): undefined {
    reading.markUnknown(formatLink(identity), path);
    reading.note(manifest.origin, toolPath, message);
  }

  function named(slot: Slot, ref: JsonObject, collections: string[], position: Position): string | undefined {
    const name = String(ref.name);
    const namespace = asString(ref.namespace) ?? manifest.namespace;
    if (matchesAny(WRAPPED_TEXT, slot.place)) {
      const held = manifests.find(KINDS_OF_TEXT[slot.key] ?? 'IAMServiceAccount', name, namespace);
      const own = held ? manifests.nameOf(held) : manifests.filled(name);
      if (slot.key in KINDS_OF_TEXT) return own;
      return `${own}@${held ? manifests.projectOf(held) : identity.project}.iam.gserviceaccount.com`;
    }
    const found = collections.map((one) => manifests.linkTo(one, name, namespace)).find(Boolean);
    if (found) return found;
    const scope = scopeBeside(collections[0], identity.scope);
    if (!scope) return unknown(position, `${name} is not among these manifests, so its link is unknown.`);
    const link = formatLink({ ...identity, scope, collection: collections[0], name });
    unknown(position, `${name} is not among these manifests, so it is assumed to be ${link}.`);
    return link;
  }

  function unwrap(slot: Slot, value: Json, position: Position, collections: string[]): Json | undefined {
    if (Array.isArray(value))
      return value
        .map((item) => unwrap(slot, item, position, collections))
        .filter((item) => item !== undefined);
    if (!isObject(value))
      return typeof value === 'string' && collections.length > 0 ? manifests.filled(value) : value;
    if ('valueFrom' in value)
      return unknown(position, 'This is in a Kubernetes Secret, which Plumbline does not read.');
    const plain = asString(value.external ?? value.ip ?? value.googleAPIsBundle);
    if (plain && matchesAny(WRAPPED_TEXT, slot.place)) return lastSegment(manifests.filled(plain));
    if (plain) return manifests.filled(plain);
    if ('value' in value) return value.value;
    if (typeof value.name === 'string') return named(slot, value, collections, position);
    const [key, ...others] = Object.keys(value);
    const collection = COLLECTIONS_BY_KEY.get(key);
    if (collection && others.length === 0) return unwrap(slot, value[key]!, position, [collection]);
    return unknown(position, 'Plumbline cannot follow this reference. Give one name or external.');
  }

  const usesCertificateManager =
    asList(asObject(manifest.body.spec).certificateManagerCertificates).length > 0;
  return reading.read(manifest.origin, identity, fieldsIn(manifest, identity.collection), {
    dialect: KCC,
    fillsDefaults: true,
    ignores: (name) => IDENTITY_KEYS.includes(name),
    value(slot, value, position) {
      const { inner, itemType, key } = slot;
      if (inner || itemType.kind === 'map') return value;
      const isManaged = key === 'sslCertificates' && usesCertificateManager;
      return unwrap(slot, value, position, isManaged ? ['certificates'] : collectionsAt(slot));
    },
  });
}

export function readKcc(files: ParsedFile[], reading: Reading): void {
  const manifests = new Manifests(files, reading);
  for (const manifest of manifests.all) {
    const { identity, origin } = manifest;
    const meant = kindMeantBy(manifest);
    if (meant) reading.note(origin, ['kind'], `Plumbline does not know this kind. Did you mean ${meant}?`);
    else if (!identity) reading.passOver(origin);
    else reading.add(origin, fromProvider(readManifest(manifest, identity, manifests, reading)));
  }
}
