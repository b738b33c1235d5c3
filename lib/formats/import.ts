import type { LoadBalancerDocument } from '@/lib/model/document';
import { parseDocumentText } from './document-text';
import type { NamedText, Note, SourceFormat } from './format';
import { readDocument } from './read-document';

export interface ImportOptions {
  /** The project of resources whose source names none. */
  project?: string;
}

export interface Imported {
  format: SourceFormat;
  /** It may hold several load balancers, and secrets in the clear. */
  document: LoadBalancerDocument;
  notCarried: Note[];
}

/** Reads files of any known format as one document. Throws a `DocumentError`. */
export function importTexts(files: NamedText[], _options: ImportOptions = {}): Imported {
  const documents = files.map(({ name, text }) => parseDocumentText(text, name));
  const document =
    documents.length === 1 ? documents[0] : readDocument(documents.flatMap(({ resources }) => resources));
  return { format: 'plumbline', document, notCarried: [] };
}
