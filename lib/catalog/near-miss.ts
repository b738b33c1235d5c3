import { distance } from 'fastest-levenshtein';

const LONGEST_WORD = 80;

const fold = (word: string): string => word.toLowerCase().replaceAll(/[-_]/g, '');

/** The known word that was probably meant: the same but for case, underscores or a slip of the keys. */
export function nearMiss(word: string, known: string[]): string | undefined {
  if (word.length > LONGEST_WORD) return undefined;
  const folded = fold(word);
  const [best] = known
    .map((candidate) => ({ candidate, slips: distance(folded, fold(candidate)) }))
    .sort((a, b) => a.slips - b.slips);
  return best && best.slips <= Math.min(3, Math.floor(folded.length / 4)) ? best.candidate : undefined;
}
