import { dump } from 'js-yaml';
import type { LoadBalancerDocument } from '@/lib/model/document';
import type { Json } from '@/lib/model/json';
import type { Resource } from '@/lib/model/resource';
import { DocumentError } from './document-error';
import {
  checkPlainData,
  MAX_ALIAS_GROWTH,
  MAX_BYTES,
  MAX_RESOURCES,
  TOO_LARGE,
  TOO_MANY,
  TOO_MANY_ALIASES,
} from './limits';
import { parsePlainJson } from './plain-json';
import { joinDocuments } from './read-document';
import { locate, parseYaml } from './yaml';

/** Finding a line means parsing again. Beyond this size a message gives the path alone, and comes at once. */
const MAX_LOCATED_LENGTH = 4 * 1024 * 1024;

/** Reads YAML or JSON. Throws a `DocumentError`. */
export function parseDocumentText(source: string, fileName?: string): LoadBalancerDocument {
  const text = source.replace(/^\uFEFF/, '');
  try {
    if (text.length > MAX_BYTES) throw new DocumentError(TOO_LARGE);
    if (count(text, /\bselfLink"?:/g) > MAX_RESOURCES) throw new DocumentError(TOO_MANY);
    return joinDocuments(parsePlainJson(text) ?? parseCheckedYaml(text));
  } catch (error) {
    if (!(error instanceof DocumentError)) throw error;
    const { line, column, path } = error;
    const place = path && text.length <= MAX_LOCATED_LENGTH ? locate(text, path) : { line, column };
    throw new DocumentError(error.reason, { ...place, file: fileName, path });
  }
}

export function documentToYaml(document: LoadBalancerDocument): string {
  const { version, name, resources, context, ...extras } = document;
  const ordered = {
    version,
    name,
    resources: resources.map(headed),
    context: context?.map(headed),
    ...extras,
  };
  return dump(ordered, { noRefs: true, lineWidth: -1 });
}

const headed = ({ kind, selfLink, ...fields }: Resource): Resource => ({ kind, selfLink, ...fields });

function parseCheckedYaml(text: string): Json[] {
  const values = parseYaml(text);
  checkPlainData(values, text.length + MAX_ALIAS_GROWTH, TOO_MANY_ALIASES);
  return values;
}

function count(text: string, pattern: RegExp): number {
  let found = 0;
  while (pattern.test(text)) found++;
  return found;
}
