// Keeps an edit that began before a colleague's from undoing it.
import { text } from './input';
import { Refusal } from './refusal';
import { sha256 } from './secrets/bearer';

export const versionSchema = text('The version', 64)
  .optional()
  .describe('As it was listed. If somebody has changed it since, the answer is 409.');

/** A digest of all that an edit can change. */
export const versionOf = (editable: unknown[]): string => sha256(JSON.stringify(editable)).slice(0, 16);

/** `news` says who has changed what, and how it is now. */
export function demandUnchanged(seen: string | undefined, current: string, news: string): void {
  if (seen !== undefined && seen !== current)
    throw new Refusal(
      'conflict',
      `${news} Your edit was not saved. Start the edit again, from the current version.`,
    );
}
