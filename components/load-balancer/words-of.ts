/** The items of a list typed on one line, with commas or spaces between them. */
export const wordsOf = (text: string): string[] => text.split(/[\s,]+/).filter(Boolean);

/** A domain is often pasted as the URL that it came from. */
export const domainsOf = (text: string): string[] =>
  wordsOf(text.toLowerCase()).map((word) => word.replace(/^https?:\/\/|\/$/g, ''));
