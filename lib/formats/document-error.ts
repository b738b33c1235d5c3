import type { Path } from '@/lib/model/path';

export interface Place {
  file?: string;
  /** From 1. */
  line?: number;
  column?: number;
  /** The value at fault, from the top of what was read. */
  path?: Path;
}

/** Input that is not a document. The message starts with `file:line:column:`, as far as they are known. */
export class DocumentError extends Error {
  readonly line?: number;
  readonly column?: number;
  readonly path?: Path;

  constructor(
    readonly reason: string,
    { file, line, column, path }: Place = {},
  ) {
    const place = file
      ? [file, line, column].filter(Boolean).join(':')
      : line && `Line ${line}${column ? `, column ${column}` : ''}`;
    super(place ? `${place}: ${reason}` : reason);
    this.name = 'DocumentError';
    this.line = line;
    this.column = column;
    this.path = path;
  }
}

/** A user's text inside a message: short, and with control characters made visible. */
export const quote = (text: string): string =>
  JSON.stringify(text.length > 160 ? `${text.slice(0, 160)}…` : text);
