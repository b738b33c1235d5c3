import { secretPathsOf } from '@/lib/catalog/catalog';
import { nearMiss } from '@/lib/catalog/near-miss';
import { toProblem } from '@/lib/catalog/rules/finding';
import { isCertificate } from '@/lib/catalog/rules/frontend/certificate-facts';
import { privateKeyFits } from '@/lib/catalog/rules/frontend/tls';
import type { LoadBalancerDocument } from '@/lib/model/document';
import { isObject, type Json, type JsonObject } from '@/lib/model/json';
import type { Link } from '@/lib/model/link';
import { formatPath, parsePath, valueAt, withValue, type Path } from '@/lib/model/path';
import type { Problem } from '@/lib/model/problem';
import { type Resource } from '@/lib/model/resource';
import { parseSecretReference } from '@/lib/model/secret-reference';
import type { Call, Plan } from '@/lib/plan/types';
import { Refusal } from '../refusal';
import { deposit, retrieve } from './vault';

const PRIVATE_KEY = /-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----/;
const SECRET_NAMES = ['oauth2ClientSecret', 'accessKey', 'privateKey', 'keyValue'];
/** These are a slip away from a secret's name, and hold none. */
const LOOKALIKES = ['accessKeyId'];
const SECRET_ENDING = /(secret|password|passphrase|(private|access|secret)[-_]?key)$/i;

/** The document with a reference in the place of each secret. Nothing is stored before this. */
export async function sealDocument(
  projectId: string,
  document: LoadBalancerDocument,
): Promise<LoadBalancerDocument> {
  let sealed = document as JsonObject;
  for (const path of secretPathsIn(document)) {
    const value = valueAt(sealed, path);
    const isClear = typeof value === 'number' || (typeof value === 'string' && !parseSecretReference(value));
    if (isClear && value !== '') sealed = withValue(sealed, path, await deposit(projectId, String(value)));
  }
  const stray = findText(sealed, [], (text) => PRIVATE_KEY.test(text));
  if (stray)
    throw new Refusal(
      'invalid',
      `${formatPath(stray)} holds a private key, and that field is not kept secret. Move the key to the certificate's private key field.`,
    );
  const misplaced = findText(sealed, [], isClearSecret);
  if (misplaced)
    throw new Refusal(
      'invalid',
      `${formatPath(misplaced)} looks like a secret, but is not in a field that is kept secret. Check its spelling and its indentation, or remove it.`,
    );
  return sealed as LoadBalancerDocument;
}

/** Under a secret's name, however it is spelt. A link to a secret is not a secret, and users choose labels' names. */
function isClearSecret(text: string, path: Path): boolean {
  const key = String(path.at(-1));
  if (text === '' || parseSecretReference(text)) return false;
  if (SECRET_NAMES.includes(key)) return true;
  if (path.at(-2) === 'labels' || text.startsWith('projects/')) return false;
  return (
    SECRET_ENDING.test(key) || SECRET_NAMES.includes(nearMiss(key, [...SECRET_NAMES, ...LOOKALIKES]) ?? '')
  );
}

/** A call with its secrets in the clear. Only secret fields open, or a description could read one back. */
export async function unsealCall(projectId: string, call: Call): Promise<Call> {
  return call.body ? { ...call, body: await unsealBody(projectId, call.link, call.body) } : call;
}

async function unsealBody(projectId: string, link: Link, sealed: JsonObject): Promise<JsonObject> {
  let body = sealed;
  for (const path of [...secretPathsOf(asResource(link, body)), ['keyValue']]) {
    const reference = parseSecretReference(valueAt(body, path));
    if (reference) body = withValue<JsonObject>(body, path, await retrieve(projectId, reference));
  }
  return body;
}

/** Validation sees only a reference to a stored key, so the key of each certificate that a plan creates is checked here. */
export async function privateKeyProblems(projectId: string, { steps }: Plan): Promise<Problem[]> {
  const problems: Problem[] = [];
  for (const { method, resource: link, result } of steps) {
    if (method !== 'insert' || !result || !isCertificate(result)) continue;
    const opened = asResource(link, await unsealBody(projectId, link, result));
    problems.push(...[...privateKeyFits(opened)].map((finding) => toProblem(finding, opened)));
  }
  return problems;
}

const asResource = (link: Link, body: JsonObject): Resource => ({ kind: '', ...body, selfLink: link });

function secretPathsIn(document: LoadBalancerDocument): Path[] {
  const inResources = (['resources', 'context'] as const).flatMap((list) =>
    (document[list] ?? []).flatMap((resource, index) =>
      secretPathsOf(resource).map((path) => [list, index, ...path]),
    ),
  );
  const inSignedUrlKeys = Object.entries(document.signedUrlKeys ?? {}).flatMap(([link, keys]) =>
    keys.map((_key, index) => ['signedUrlKeys', link, index, 'keyValue']),
  );
  const inSetAside = (document.setAside ?? []).flatMap((entry, index) => {
    const place = parsePath(entry.path);
    const restored = asResource(entry.resource, withValue({}, place, entry.value));
    return secretPathsOf(restored).map((path) => ['setAside', index, 'value', ...path.slice(place.length)]);
  });
  return [...inResources, ...inSignedUrlKeys, ...inSetAside];
}

function findText(
  value: Json | undefined,
  path: Path,
  isWanted: (text: string, path: Path) => boolean,
): Path | undefined {
  if (typeof value === 'string' || typeof value === 'number')
    return isWanted(String(value), path) ? path : undefined;
  const children = Array.isArray(value) ? value.entries() : isObject(value) ? Object.entries(value) : [];
  for (const [part, child] of children) {
    const found = findText(child, [...path, part], isWanted);
    if (found) return found;
  }
  return undefined;
}
