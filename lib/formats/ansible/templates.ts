import { asString, isObject, type Json, type JsonObject } from '@/lib/model/json';
import { valueAt } from '@/lib/model/path';
import { DocumentError } from '../document-error';
import { MAX_BYTES, MAX_DEPTH } from '../limits';
import { UNSAFE, VAULT } from '../yaml';

/** Stands for a value that only Ansible can work out. It holds the expression. */
const UNKNOWN = '__needs_ansible';

export const unknownValue = (expression: string): JsonObject => ({ [UNKNOWN]: expression });

/** The first expression in a value, or in a list of values, that was not worked out. */
export const unknownIn = (value: Json | undefined): string | undefined =>
  Array.isArray(value) ? value.map(unknownIn).find(Boolean) : asString(valueAt(value, [UNKNOWN]));

/** A variable is a template until it is used. A fact, or a registered result, is final. */
export type Variable = { template: Json } | { value: Json };
export type Variables = (name: string) => Variable | undefined;

const PLAIN_PATH = /^[A-Za-z_]\w*(\.\w+|\[\d+\]|\['[^']*'\]|\["[^"]*"\])*$/;
const STEP = /(\w+)|'([^']*)'|"([^"]*)"/g;
/** These change nothing that reading by the catalog's types won't. */
const CASTS = /(\| *(int|float|string|bool|list) *)+$/;
const DEFAULT = /^([^|]*)\| *(?:default|d)\((?:'([^']*)'|"([^"]*)"|(omit|\d+|true|false))\)$/;
const RAW = /^\{% ?raw ?%\}(.*?)\{% ?endraw ?%\}$/s;
const LONGEST_EXPRESSION = 500;
/** What one step counts for against the limit of size, in characters. */
const STEP_COST = 32;

function stepInto(value: Json | undefined, step: string): Json | undefined {
  if (Array.isArray(value)) return value[Number(step)];
  return unknownIn(value) ? value : valueAt(value, [step]);
}

/** Works out plain variables in `{{ … }}`, and nothing else of Jinja. */
export class Templates {
  private spent = 0;

  render(value: Json | undefined, variables: Variables, depth = 0): Json {
    this.spend(STEP_COST + (asString(value)?.length ?? 0));
    if (depth > MAX_DEPTH)
      throw new DocumentError('Variables are nested too deeply here, or refer to themselves.');
    if (typeof value === 'string') return this.renderText(value, variables, depth + 1);
    if (Array.isArray(value)) return value.map((item) => this.render(item, variables, depth + 1));
    if (!isObject(value)) return value ?? null;
    if (UNSAFE in value) return this.counted(value[UNSAFE]!);
    if (VAULT in value) return unknownValue('a value from a vault');
    return Object.fromEntries(
      Object.entries(value).map(([key, entry]) => [key, this.render(entry, variables, depth + 1)]),
    );
  }

  evaluate(source: string, variables: Variables, depth = 0): Json {
    // Text in quotes may be a password.
    const unknown = unknownValue(
      `{{ ${source
        .trim()
        .slice(0, 80)
        .replaceAll(/(['"]).*?(\1|$)/gs, '…')} }}`,
    );
    if (source.length > LONGEST_EXPRESSION) return unknown;
    const expression = source.replace(CASTS, '').trim();
    const [, defaulted, ...fallbacks] = DEFAULT.exec(expression) ?? [];
    const path = (defaulted ?? expression).trim();
    if (path === 'omit') return null;
    if (!PLAIN_PATH.test(path)) return unknown;
    const [name, ...steps] = [...path.matchAll(STEP)].map(([, word, ...quoted]) => word ?? quoted.join(''));
    const variable = variables(name);
    // An inventory or the command line may set what the playbook doesn't, so not even a default is certain.
    if (!variable) return unknown;
    const root = 'value' in variable ? variable.value : this.render(variable.template, variables, depth);
    const value = steps.reduce(stepInto, root);
    if (value !== undefined) return this.counted(value);
    return defaulted === undefined ? unknown : fallbacks[2] === 'omit' ? null : fallbacks.join('');
  }

  private renderText(text: string, variables: Variables, depth: number): Json {
    if (/\{[%#]/.test(text)) {
      const raw = RAW.exec(text)?.[1];
      return raw === undefined || raw.includes('endraw') ? unknownValue('a Jinja statement') : raw;
    }
    const [before, ...rest] = text.split('{{');
    const parts = rest.flatMap((piece) => {
      const end = piece.indexOf('}}');
      return end < 0
        ? [unknownValue('a template')]
        : [this.evaluate(piece.slice(0, end), variables, depth), piece.slice(end + 2)];
    });
    if (before === '' && parts.length === 2 && parts[1] === '') return parts[0];
    const unjoinable = parts.find((part) => typeof part === 'object');
    if (unjoinable !== undefined)
      return unknownValue(unknownIn(unjoinable) ?? 'a list or mapping inside text');
    return before + parts.join('');
  }

  private counted(value: Json): Json {
    this.spend(JSON.stringify(value).length);
    return value;
  }

  private spend(amount: number): void {
    this.spent += amount;
    if (this.spent > MAX_BYTES)
      throw new DocumentError(
        `Variables and loops expand this past the limit of ${MAX_BYTES / 1024 / 1024} MB.`,
      );
  }
}
