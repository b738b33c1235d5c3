import { createReadStream } from 'node:fs';
import { decodeText } from '@/lib/formats/decode-text';
import { DocumentError } from '@/lib/formats/document-error';
import { noteText, type NamedText } from '@/lib/formats/format';
import { importTexts, type Imported, type ImportOptions } from '@/lib/formats/import';
import { MAX_BYTES, TOO_LARGE } from '@/lib/formats/limits';
import type { LoadBalancerDocument } from '@/lib/model/document';

const REASONS = new Map([
  ['ENOENT', 'There is no such file.'],
  ['EISDIR', 'This is a folder. Name the files in it.'],
  ['EACCES', 'You may not read this file.'],
]);

/** Reads files of any format as one document; `-` is standard input. Throws a `DocumentError`. */
export async function importFiles(paths: string[], options: ImportOptions = {}): Promise<Imported> {
  const texts: NamedText[] = [];
  for (const path of paths) texts.push(await readText(path));
  return importTexts(texts, options);
}

/** Says on standard error which parts of a load balancer were not carried over. */
export async function readDocumentFile(path: string): Promise<LoadBalancerDocument> {
  const { document, notCarried } = await importFiles([path]);
  for (const note of notCarried.filter(({ unrelated }) => !unrelated))
    process.stderr.write(`Note: ${noteText(note).replaceAll(/\p{Cc}/gu, ' ')}\n`);
  return document;
}

async function readText(path: string): Promise<NamedText> {
  const name = path === '-' ? 'standard input' : path;
  const bytes = await readBytes(path).catch(({ code = '', message }: NodeJS.ErrnoException) => {
    throw new DocumentError(REASONS.get(code) ?? message, { file: name });
  });
  return { name, text: decodeText(bytes, name) };
}

async function readBytes(path: string): Promise<Buffer> {
  if (path === '-' && process.stdin.readableEnded) throw new Error('It can be read only once.');
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of path === '-'
    ? process.stdin
    : createReadStream(path, { highWaterMark: 1 << 20 })) {
    size += chunk.length;
    if (size > MAX_BYTES) throw new Error(TOO_LARGE);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
