// Luxon ships no types. These are the parts that Plumbline uses.
declare module 'luxon' {
  type Options = { zone?: string; setZone?: boolean; locale?: string };

  export class DateTime {
    static fromISO(text: string, options?: Options): DateTime;
    static fromJSDate(date: Date, options?: Options): DateTime;
    readonly isValid: boolean;
    /** Monday is 1. */
    readonly weekday: number;
    /** Two moments, earliest first, if the clock shows this time twice. Otherwise one. */
    getPossibleOffsets(): DateTime[];
    plus(duration: { days: number }): DateTime;
    toFormat(format: string): string;
    toISODate(): string;
    toJSDate(): Date;
  }
}
