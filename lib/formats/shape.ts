import { closest, distance } from 'fastest-levenshtein';
import { isObject, type Json, type JsonObject } from '@/lib/model/json';
import { formatPath, type Path } from '@/lib/model/path';
import { DocumentError, quote } from './document-error';

/** A value with the place where it stands, so that each complaint about its shape can say where. */
export class Part {
  /** `path` starts with the number of the YAML document, which messages leave out. */
  constructor(
    readonly value: Json | undefined,
    readonly path: Path,
  ) {}

  get isSet(): boolean {
    return this.value !== undefined && this.value !== null;
  }

  refuse(complaint: string): never {
    const subject = formatPath(this.path.slice(1)) || 'The top level';
    throw new DocumentError(`${subject} ${complaint}`, { path: this.path });
  }

  object(expected = 'a mapping'): JsonObject {
    return isObject(this.value) ? this.value : this.refuseType(expected);
  }

  text(expected = 'text'): string {
    return typeof this.value === 'string' ? this.value : this.refuseType(expected);
  }

  items(expected = 'a list'): Part[] {
    if (!Array.isArray(this.value)) this.refuseType(expected);
    return this.value.map((item, index) => new Part(item, [...this.path, index]));
  }

  at(key: string): Part {
    return new Part(this.object()[key], [...this.path, key]);
  }

  allowOnly(known: string[]): void {
    const unknown = Object.keys(this.object()).find((key) => !known.includes(key));
    if (unknown === undefined) return;
    const start = unknown.slice(0, 40);
    const guess = closest(start, known);
    const advice =
      distance(start, guess) <= 3 ? `Did you mean "${guess}"?` : `The keys are ${known.join(', ')}.`;
    throw new DocumentError(`Unknown key ${quote(unknown)}. ${advice}`, { path: [...this.path, unknown] });
  }

  private refuseType(expected: string): never {
    if (this.value === undefined) this.refuse(`is missing. It must be ${expected}.`);
    this.refuse(`must be ${expected}, not ${describeType(this.value)}.`);
  }
}

/** Never the value itself: the wrong file can hold a secret. */
function describeType(value: Json): string {
  if (value === null) return 'empty';
  if (typeof value === 'object') return Array.isArray(value) ? 'a list' : 'a mapping';
  return typeof value === 'string' ? 'text' : typeof value === 'number' ? 'a number' : String(value);
}
