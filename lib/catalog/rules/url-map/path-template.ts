import { RE2JS } from 're2js';
import { repeats } from '../values';

export interface PathTemplate {
  /** In the order of the pattern's groups. */
  variables: string[];
  /** The same template as an RE2 expression, with one group for each variable. */
  pattern: string;
}

const MAX_OPERATORS = 5;
const VARIABLE_NAME = /^[a-zA-Z][a-zA-Z0-9_]*$/;
const OPERATOR = /(\{[^{}]*\}|\*+)/;
const REWRITE_VARIABLE = /\{([^{}]*)\}/g;

/** Reads a `pathTemplateMatch` such as `/videos/{id}/{rest=**}`. An error completes "The template…". */
export function parsePathTemplate(text: string): PathTemplate | { error: string } {
  if (!text.startsWith('/')) return { error: 'does not start with /' };
  // Splitting on a group leaves literal text at even indexes and operators at odd ones.
  const parts = text.split(OPERATOR);
  if (parts.some((part, index) => index % 2 === 0 && /[{}]/.test(part)))
    return { error: 'has a brace that is not paired' };
  const operators = parts.filter((_, index) => index % 2 === 1).map(readOperator);
  if (operators.length > MAX_OPERATORS)
    return { error: `has ${operators.length} variables and wildcards, and the limit is ${MAX_OPERATORS}` };

  const variables = operators.flatMap(({ name }) => name ?? []);
  const badName = variables.find((name) => !VARIABLE_NAME.test(name));
  if (badName !== undefined)
    return { error: `has a variable "${badName}", but a name is a letter and then letters, digits or _` };
  const [twice] = repeats(variables, (name) => name);
  if (twice) return { error: `uses the variable "${twice}" twice` };

  const wildcards = operators.flatMap(({ glob }) => glob.match(/\*+/g) ?? []);
  if (wildcards.some((stars) => stars.length > 2)) return { error: 'has more than two * in a row' };
  if (wildcards.slice(0, -1).includes('**')) return { error: 'has another wildcard or variable after **' };

  const pattern = parts.map((part, index) => {
    if (index % 2 === 0) return RE2JS.quote(part);
    const { name, glob } = readOperator(part);
    return name ? `(${globPattern(glob)})` : globPattern(glob);
  });
  return { variables, pattern: pattern.join('') };
}

function readOperator(operator: string): { name?: string; glob: string } {
  if (!operator.startsWith('{')) return { glob: operator };
  const [name, ...glob] = operator.slice(1, -1).split('=');
  return { name, glob: glob.join('=') || '*' };
}

const globPattern = (glob: string): string =>
  glob
    .split(/(\*+)/)
    .map((part) => (part === '**' ? '.*' : part === '*' ? '[^/]+' : RE2JS.quote(part)))
    .join('');

export const variablesOfRewrite = (rewrite: string): string[] =>
  [...rewrite.matchAll(REWRITE_VARIABLE)].map(([, name]) => name);

export const fillRewrite = (rewrite: string, variables: ReadonlyMap<string, string>): string =>
  rewrite.replace(REWRITE_VARIABLE, (written, name: string) => variables.get(name) ?? written);
