/** Whether a part of an address has only whole percent-escapes that spell UTF-8, and no NUL, which PostgreSQL refuses. */
export function isReadable(encoded: string): boolean {
  try {
    return !decodeURIComponent(encoded).includes('\0');
  } catch {
    return false;
  }
}

/** In a query, a % that starts no escape stands for itself, as in `?q=100%`. */
export const isReadableQuery = (search: string): boolean =>
  isReadable(search.replaceAll(/%(?![\da-f]{2})/gi, '%25'));

/** Why a request's path or query cannot be read as text. */
export function whyMalformed({ pathname, search }: Pick<URL, 'pathname' | 'search'>): string | undefined {
  const part = !isReadable(pathname) ? 'path' : !isReadableQuery(search) && 'query';
  if (!part) return undefined;
  return `The ${part} of this address is malformed: it has a NUL, or a % escape that is not valid UTF-8. Check that the link was copied whole.`;
}
