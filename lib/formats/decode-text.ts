import { DocumentError } from './document-error';

export function decodeText(bytes: Uint8Array, file: string): string {
  // Windows PowerShell's `>` writes UTF-16, with this mark.
  const encoding = bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf-16le' : 'utf-8';
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    const isSavedPlan = bytes[0] === 0x50 && bytes[1] === 0x4b;
    throw new DocumentError(
      isSavedPlan
        ? 'This is an archive. If it is a saved plan, run "terraform show -json" on it and give the output instead.'
        : 'This is not UTF-8 text. Save it as UTF-8.',
      { file },
    );
  }
}
