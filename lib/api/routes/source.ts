import { z } from 'zod';
import type { NamedText } from '@/lib/formats/format';
import { importTexts, type Imported } from '@/lib/formats/import';
import { isPathMatcher } from '@/lib/formats/path-matcher';
import { readDocument } from '@/lib/formats/read-document';
import { unknownValuesOf, type UnknownValue } from '@/lib/model/unknown';
import { UnknownValues } from '@/lib/services/exchange/unknown-values';
import { Rejection } from '../problem';
import { GivenDocument } from '../schemas/common';

/** Files for the console to convert, or a document that the client has made of them. */
export const Source = z.strictObject({
  files: z
    .array(z.strictObject({ name: z.string().max(1_000), text: z.string() }))
    .min(1)
    .max(1_000)
    .optional()
    .describe(
      'Terraform state or plan, Config Connector, Ansible, gcloud or API output. They are never stored.',
    ),
  document: GivenDocument.optional(),
});

export const ImportSource = Source.extend({ unknown: UnknownValues });

export const Note = z
  .object({
    subject: z.string(),
    path: z.string(),
    message: z.string(),
    file: z.string().optional(),
    line: z.int().optional(),
  })
  .meta({ id: 'Note', description: 'Something that was changed or left out.' });

/** `project` is for resources whose source names none. */
export function readSource(
  { files, document, unknown }: z.output<typeof ImportSource>,
  project: string,
): Pick<Imported, 'format' | 'document' | 'matcher' | 'notCarried'> & { unknown?: UnknownValue[] } {
  const read = (texts: NamedText[]): ReturnType<typeof readSource> => {
    const imported = importTexts(texts, { project });
    return { ...imported, unknown: unknownValuesOf(imported.unknown) };
  };
  if (files && !document) return read(files);
  if (isPathMatcher(document) && !files) return read([{ name: 'document', text: JSON.stringify(document) }]);
  if (document && !files)
    return { format: 'plumbline', document: readDocument(document), notCarried: [], unknown };
  throw new Rejection(400, 'body: Give either files or document.');
}
