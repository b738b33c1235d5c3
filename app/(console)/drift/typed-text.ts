const LONGEST = 200;

/** A search from an address, as the services take it: anyone can put anything in an address. */
export const typedText = (text: string | undefined): string | undefined =>
  text?.replaceAll('\0', '').slice(0, LONGEST).trimStart() || undefined;
