import { createReadStream } from 'node:fs';
import { DocumentError } from '@/lib/formats/document-error';
import { parseDocumentText } from '@/lib/formats/document-text';
import { MAX_BYTES, TOO_LARGE } from '@/lib/formats/limits';
import type { LoadBalancerDocument } from '@/lib/model/document';

const REASONS = new Map([
  ['ENOENT', 'There is no such file.'],
  ['EISDIR', 'This is a folder. Name the files in it.'],
  ['EACCES', 'You may not read this file.'],
  ['ERR_ENCODING_INVALID_ENCODED_DATA', 'This is not UTF-8 text. Save it as UTF-8.'],
]);

/** Reads a file, or standard input for `-`. Throws a `DocumentError`. */
export async function readDocumentFile(path: string): Promise<LoadBalancerDocument> {
  const file = path === '-' ? 'standard input' : path;
  let text: string;
  try {
    const bytes = await readBytes(path);
    // Windows PowerShell's `>` writes UTF-16, with this mark.
    const encoding = bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf-16le' : 'utf-8';
    text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch (error) {
    const { code = '', message } = error as NodeJS.ErrnoException;
    throw new DocumentError(REASONS.get(code) ?? message, { file });
  }
  return parseDocumentText(text, file);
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
