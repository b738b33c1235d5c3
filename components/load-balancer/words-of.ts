/** The items of a list typed on one line, with commas or spaces between them. */
export const wordsOf = (text: string): string[] => text.split(/[\s,]+/).filter(Boolean);
