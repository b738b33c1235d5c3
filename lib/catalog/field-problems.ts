import { nounOf } from '@/lib/model/collections';
import type { JsonObject } from '@/lib/model/json';
import { TYPES } from '@/lib/model/load-balancer-types';
import { formatPath, type Path } from '@/lib/model/path';
import type { Problem } from '@/lib/model/problem';
import { nameOf, type Resource } from '@/lib/model/resource';
import { parseSecretReference } from '@/lib/model/secret-reference';
import { canOwn, SUBJECT_KINDS } from '@/lib/model/subjects';
import { applicability, choicesFor, fieldsReadBy, isRequired } from './applicability';
import { fieldAt } from './catalog';
import type { Condition } from './condition';
import type { Choice, Fields, ValueType } from './field';
import { IDENTITY } from './fields/common';
import { nearMiss } from './near-miss';
import {
  error,
  moving,
  removing,
  setTo,
  toProblem,
  warning,
  type Finding,
  type Findings,
} from './rules/finding';
import { formatTyped } from './typed-values';
import type { Usage } from './usage';
import { faultsOf } from './value-faults';
import { fieldIn, isBlank, listed } from './values';
import { walk, type CleanItems, type Misfit, type Place } from './walk';

const clean: CleanItems = new WeakMap();

/** All that is wrong with a resource's fields, each judged by itself and by where it stands. */
export function fieldProblems(resource: Resource, given: Usage): Problem[] {
  const usage = { ...given, resource };
  const found: Finding[] = [];
  const report = (findings: Findings): void => {
    for (const finding of findings) found.push(finding);
  };
  const name = { field: IDENTITY.name, path: ['name'], value: nameOf(resource) };
  if (isBlank(resource.name)) report(valueFindings(name, name.field.type, usage));
  walk(usage, {
    misfit: (misfit) => report(misfitFindings(misfit, usage)),
    value: (place, type) => report(valueFindings(place, type, usage)),
    object(object, fields, path) {
      report(missingFindings(object, fields, path, usage));
      report(unknownFindings(object, fields, path, usage));
    },
    memory: { clean, countFound: () => found.length },
  });
  return found.map((finding) => toProblem(finding, resource));
}

const keyOf = (path: Path): string => path.findLast((part) => typeof part === 'string') ?? '';

/** `outlierDetection` gives `outlier-detection`, so that a rule can be overridden for one field alone. */
const ruleName = (path: Path, fault: string): string =>
  `${keyOf(path)
    .replace(/([a-z\d])([A-Z])|([A-Z])([A-Z][a-z])/g, '$1$3-$2$4')
    .toLowerCase()}-${fault}`;

const findingFor = ({ otherwise }: Condition): typeof error =>
  otherwise === 'warn' || otherwise === 'unused' ? warning : error;

function misfitFindings({ path, reason, condition }: Misfit, usage: Usage): Finding[] {
  const { otherwise, reportedByRule } = condition;
  if (reportedByRule) return [];
  if (otherwise === 'warn') {
    const fix = condition.fix ?? 'Keep it if you know that it works, or remove it.';
    return [warning(ruleName(path, 'unsettled'), path, reason, fix)];
  }
  const types = 'types' in condition && condition.types.length <= 3 && !otherwise ? condition.types : [];
  const names = types.map((type) => TYPES[type].name);
  const elsewhere = names.length > 0 ? `, or use a type that has it: ${listed(names, 'or')}` : '';
  const fix = condition.fix ?? `Remove ${keyOf(path)}${elsewhere}.`;
  const quickFix = otherwise === 'refuse' ? undefined : removing('Remove it', path);
  const found = findingFor(condition)(ruleName(path, 'not-applicable'), path, reason, fix, quickFix);
  return [found.against(...fieldsReadBy([condition], usage, path))];
}

function valueFindings(place: Place, type: ValueType, usage: Usage): Finding[] {
  const { field, path, value } = place;
  if (field.secret && parseSecretReference(value)) return [];
  if (type.kind === 'enum' && typeof value === 'string') return choiceFindings(place, type.choices, usage);
  return faultsOf(type, value).map(({ rule, expected, within = [], meant }) => {
    const at = [...path, ...within];
    const subject = within.length > 0 ? `${formatPath(within)} of “${field.label}”` : `“${field.label}”`;
    const message = `${typeof path.at(-1) === 'number' ? `Each item of ${subject}` : subject} must be ${expected}.`;
    const fix =
      rule === 'field-count' || rule === 'field-repeat'
        ? `Remove items from ${keyOf(path)}.`
        : `Correct ${keyOf(at)}${field.required ? '' : ', or remove it'}.`;
    if (meant === undefined || field.secret) return error(rule, at, message, fix);
    const label = rule === 'field-type' ? 'Write it as the API expects' : `Use ${formatTyped(type, meant)}`;
    return error(rule, at, message, fix, setTo(at, meant, label));
  });
}

function choiceFindings({ field, path, value }: Place, choices: Choice[], usage: Usage): Finding[] {
  const chosen = choices.find((choice) => choice.value === value);
  const verdict = chosen && applicability(chosen, usage, path);
  if (verdict && !verdict.condition) return [];
  const offered = choicesFor(field, usage, path).filter(({ warning }) => !warning);
  const values = offered.map((choice) => choice.value);
  const meant =
    values.length === 1
      ? values[0]
      : chosen
        ? values.find((other) => other === field.default)
        : nearMiss(String(value), values);
  const [ownFix, removal] =
    values.length > 0
      ? [`Use ${listed(values, 'or')}.`]
      : [`Remove ${keyOf(path)}.`, removing('Remove it', path)];
  const fix = verdict?.condition?.fix ?? ownFix;
  const quickFix = meant ? setTo(path, meant, `Use ${meant}`) : removal;
  if (!verdict?.condition) {
    const message = `“${field.label}” cannot be “${String(value).slice(0, 80)}”.`;
    return [error('field-choice', path, message, fix, quickFix)];
  }
  const [fault, message] = verdict.applies
    ? ['unsettled', verdict.warning ?? '']
    : ['not-allowed', verdict.reason];
  const found = findingFor(verdict.condition)(ruleName(path, fault), path, message, fix, quickFix);
  return [found.against(...fieldsReadBy([verdict.condition], usage, path))];
}

/** The required fields that a block lacks. */
function* missingFindings(object: JsonObject, fields: Fields, at: Path, usage: Usage): Findings {
  for (const key in fields) {
    const field = fields[key];
    const path = field.required && isBlank(object[key]) && [...at, key];
    if (!path || !isRequired(field, usage, path)) continue;
    const values = choicesFor(field, usage, path).map((choice) => choice.value);
    const tests = Array.isArray(field.required) ? field.required : (field.when ?? []);
    yield error(
      'field-required',
      path,
      `“${field.label}” is required${field.required === true ? '' : ' here'}.`,
      values.length > 0 ? `Set ${key} to ${listed(values, 'or')}.` : `Give ${key} a value.`,
      values.length === 1 ? setTo(path, values[0], `Use ${values[0]}`) : undefined,
    ).against(...fieldsReadBy(tests, usage, path));
  }
}

/** The keys of a block that the catalog doesn't know. They are kept, so these are warnings. */
function* unknownFindings(object: JsonObject, fields: Fields, at: Path, { collection }: Usage): Findings {
  // The catalog holds only a part of what is never more than context.
  if (!SUBJECT_KINDS.some((kind) => canOwn(kind, collection))) return;
  for (const [key, value] of Object.entries(object)) {
    if (fieldIn(fields, key) || value === undefined) continue;
    if (at.length === 0 && collection.endsWith('Proxies') && fieldAt('targetHttpsProxies', [key]) && value) {
      const message = `An HTTPS proxy has ${key}, and this ${nounOf(collection)} does not.`;
      yield error(
        'field-misplaced',
        [key],
        message,
        'Remove it, or use an HTTPS proxy.',
        removing('Remove it', [key]),
      );
      continue;
    }
    const writable = Object.keys(fields).filter((known) => !fields[known].outputOnly);
    const meant = nearMiss(key, writable);
    const holder = at.length > 0 ? `in “${fieldAt(collection, at)?.label}”` : `on this ${nounOf(collection)}`;
    const canRename = meant && isBlank(object[meant]) && /^[\w-]+$/.test(key) && !fields[meant].secret;
    yield warning(
      'field-unknown',
      [...at, key],
      `Plumbline doesn't know the field “${key.slice(0, 80)}” ${holder}.${meant ? ` Did you mean “${meant}”?` : ''}`,
      meant
        ? `Rename it to ${meant}.`
        : 'Check its spelling. If it is new in the API, leave it: it is sent as it is.',
      canRename ? moving(`Rename to ${meant}`, [...at, key], [...at, meant], value) : undefined,
    );
  }
}
