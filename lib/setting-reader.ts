export class SettingError extends Error {}

export type Environment = Record<string, string | undefined>;

export function wholeNumber(name: string, text: string, least: number, most: number): number {
  const value = Number(text);
  if (/^\d+$/.test(text) && value >= least && value <= most) return value;
  throw new SettingError(`${name} must be a whole number from ${least} to ${most}, not "${text}".`);
}

/** Reads variables by type. An empty one counts as unset, and a refusal names the variable. */
export class SettingReader {
  constructor(private readonly environment: Environment) {}

  text(name: string): string | undefined {
    return this.environment[name]?.trim() || undefined;
  }

  whole(name: string, fallback: number, least: number, most: number): number {
    return wholeNumber(name, this.text(name) ?? String(fallback), least, most);
  }

  choice<const Choice extends string>(name: string, choices: readonly Choice[]): Choice | undefined {
    const text = this.text(name);
    const chosen = choices.find((choice) => choice === text?.toLowerCase());
    if (text === undefined || chosen) return chosen;
    throw new SettingError(
      `${name} must be ${choices.slice(0, -1).join(', ')} or ${choices.at(-1)}, not "${text}".`,
    );
  }

  flag(name: string): boolean | undefined {
    const chosen = this.choice(name, ['true', 'false']);
    return chosen && chosen === 'true';
  }

  /** In lower case, separated by commas or spaces. `kind` says what an item must be. */
  list(name: string, isValid: (item: string) => boolean, kind: string): string[] {
    const items =
      this.text(name)
        ?.toLowerCase()
        .split(/[\s,]+/)
        .filter(Boolean) ?? [];
    const wrong = items.find((item) => !isValid(item));
    if (wrong === undefined) return items;
    throw new SettingError(`${name} must list ${kind}, not "${wrong}".`);
  }

  /** The value is left out of the message: an address can hold a password. */
  origin(name: string, example: string): string | undefined {
    const text = this.text(name);
    if (!text) return undefined;
    const url = URL.parse(text);
    if (url && /^https?:$/.test(url.protocol) && url.href === `${url.origin}/`) return url.origin;
    throw new SettingError(
      `${name} must be an http or https address with no path or user, such as ${example}.`,
    );
  }
}

export const isHostName = (text: string): boolean => /^[a-z\d]([a-z\d._-]*[a-z\d])?$/.test(text);

export const isLoopback = (host: string): boolean =>
  /^(localhost|127(\.\d{1,3}){3}|::1|\[::1\])$/i.test(host);
