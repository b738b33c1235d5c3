/** A moment as a sentence shows it where the reader's zone is unknown. */
export const inUtc = (time: Date): string => `${time.toISOString().slice(0, 19).replace('T', ' ')} UTC`;
