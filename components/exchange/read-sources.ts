import type { ActionResult } from '@/components/ui/use-action';
import { decodeText, DocumentError } from '@/lib/formats/document-error';
import type { NamedText } from '@/lib/formats/format';
import { importTexts, type Imported } from '@/lib/formats/import';
import { MAX_BYTES, TOO_LARGE } from '@/lib/formats/limits';

/** What the console takes in one request, less room for the request itself. */
const MAX_SENT_BYTES = 15 * 1024 * 1024;

/** Runs in the browser, so that all else in a Terraform state, other people's secrets too, stays on this machine. */
export async function readSources(
  files: File[],
  pasted: string,
  project: string,
): Promise<ActionResult<Imported>> {
  try {
    const texts = await Promise.all(files.map(textOf));
    if (pasted.trim()) texts.push({ name: 'pasted text', text: pasted });
    const imported = importTexts(texts, { project });
    if (new Blob([JSON.stringify(imported.document)]).size > MAX_SENT_BYTES)
      throw new DocumentError(
        'These load balancers are larger than 15 MB in total. Import fewer at a time, or use plumbline import.',
      );
    return { ok: true, value: imported };
  } catch (error) {
    if (error instanceof DocumentError) return { ok: false, message: error.message };
    throw error;
  }
}

export async function textOf(file: File): Promise<NamedText> {
  const { name, size } = file;
  if (size > MAX_BYTES) throw new DocumentError(TOO_LARGE, { file: name });
  const bytes = await file.arrayBuffer().catch(() => {
    throw new DocumentError('This could not be read. If it has changed since, choose it again.', {
      file: name,
    });
  });
  return { name, text: decodeText(new Uint8Array(bytes), name) };
}
