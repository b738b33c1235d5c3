/** "1 field", "3 fields" */
export const countOf = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** The items of a list typed on one line, with commas or spaces between them. */
export const wordsOf = (text: string): string[] => text.split(/[\s,]+/).filter(Boolean);

/** The items of a list that comes from a file: with comments, quotes, brackets or semicolons. */
export const pastedItemsOf = (text: string): string[] =>
  wordsOf(text.replace(/#.*/g, '').replace(/["';[\]]/g, ' '));

/** A domain is often pasted as the URL that it came from. */
export const domainsOf = (text: string): string[] =>
  wordsOf(text.toLowerCase()).map((word) => word.replace(/^https?:\/\/|\/$/g, ''));
