import { isOwnable, nounOf } from '@/lib/model/collections';
import type { Json, JsonObject } from '@/lib/model/json';
import { TYPES } from '@/lib/model/load-balancer-types';
import { formatPath, type Path } from '@/lib/model/path';
import type { Problem } from '@/lib/model/problem';
import { linkOf, nameOf, type Resource } from '@/lib/model/resource';
import { parseSecretReference } from '@/lib/model/secret-reference';
import { applicability, choicesFor, isRequired } from './applicability';
import { fieldAt } from './catalog';
import type { Condition } from './condition';
import type { Choice, Fields, ValueType } from './field';
import { IDENTITY } from './fields/common';
import { nearMiss } from './near-miss';
import type { Situation } from './situation';
import { faultsOf } from './value-faults';
import { fieldIn, isBlank, listed } from './values';
import { walk, type Misfit, type Place } from './walk';

type Finding = Omit<Problem, 'resource' | 'path' | 'quickFix'> & {
  path: Path;
  quickFix?: { label: string; edits: { path: Path; value?: Json }[] };
};

/** All that is wrong with a resource's fields, each judged by itself and by where it stands. */
export function fieldProblems(resource: Resource, situation: Situation): Problem[] {
  // A URL map's fields depend on nothing else in the graph, and a map can be large.
  if (situation.collection !== 'urlMaps') return findProblems({ ...situation, resource });
  const signature = JSON.stringify([situation.uses, situation.behind]);
  const known = mapProblems.get(resource);
  const problems = known?.signature === signature ? known.problems : findProblems({ ...situation, resource });
  mapProblems.set(resource, { signature, problems });
  return [...problems];
}

const mapProblems = new WeakMap<Resource, { signature: string; problems: Problem[] }>();

function findProblems(situation: Situation): Problem[] {
  const { resource } = situation;
  const found: Finding[][] = [];
  if (isBlank(resource.name))
    found.push(
      valueFindings(
        { field: IDENTITY.name, path: ['name'], value: nameOf(resource) },
        IDENTITY.name.type,
        situation,
      ),
    );
  walk(situation, {
    misfit: (misfit) => found.push(misfitFindings(misfit)),
    value: (place, type) => found.push(valueFindings(place, type, situation)),
    object: (object, fields, path) =>
      found.push(
        missingFindings(object, fields, path, situation),
        unknownFindings(object, fields, path, situation),
      ),
  });
  const link = linkOf(resource);
  const place = (path: Path): { resource: string; path: string } => ({
    resource: link,
    path: formatPath(path),
  });
  return found.flat().map(({ path, quickFix, ...finding }) => ({
    ...finding,
    ...place(path),
    ...(quickFix && {
      quickFix: { ...quickFix, edits: quickFix.edits.map((edit) => ({ ...edit, ...place(edit.path) })) },
    }),
  }));
}

const keyOf = (path: Path): string => path.findLast((part) => typeof part === 'string') ?? '';

/** `outlierDetection` gives `outlier-detection`, so that a rule can be overridden for one field alone. */
const ruleName = (path: Path, fault: string): string =>
  `${keyOf(path)
    .replace(/([a-z\d])([A-Z])|([A-Z])([A-Z][a-z])/g, '$1$3-$2$4')
    .toLowerCase()}-${fault}`;

const severityOf = ({ otherwise }: Condition): Problem['severity'] =>
  otherwise === 'warn' || otherwise === 'unused' ? 'warning' : 'error';

const setTo = (path: Path, value: Json, label: string): Finding['quickFix'] => ({
  label,
  edits: [{ path, value }],
});

function misfitFindings({ path, reason, condition }: Misfit): Finding[] {
  if (condition.reportedByRule) return [];
  const common = { severity: severityOf(condition), path, message: reason };
  if (condition.otherwise === 'warn')
    return [
      {
        ...common,
        rule: ruleName(path, 'unsettled'),
        fix: condition.fix ?? 'Keep it if you know that it works, or remove it.',
      },
    ];
  const types =
    'types' in condition && condition.types.length <= 5 && !condition.otherwise ? condition.types : [];
  const elsewhere =
    types.length > 0
      ? `, or use a type that has it: ${listed(
          types.map((type) => TYPES[type].name),
          'or',
        )}`
      : '';
  return [
    {
      ...common,
      rule: ruleName(path, 'not-applicable'),
      fix: condition.fix ?? `Remove ${keyOf(path)}${elsewhere}.`,
      ...(condition.otherwise !== 'refuse' && { quickFix: { label: 'Remove it', edits: [{ path }] } }),
    },
  ];
}

function valueFindings(place: Place, type: ValueType, situation: Situation): Finding[] {
  const { field, path, value } = place;
  if (field.secret && parseSecretReference(value)) return [];
  if (type.kind === 'enum' && typeof value === 'string')
    return choiceFindings(place, type.choices, situation);
  return faultsOf(type, value).map(({ rule, expected, within = [], meant }) => {
    const at = [...path, ...within];
    const subject = within.length > 0 ? `${formatPath(within)} of “${field.label}”` : `“${field.label}”`;
    return {
      severity: 'error',
      rule,
      path: at,
      message: `${typeof path.at(-1) === 'number' ? `Each item of ${subject}` : subject} must be ${expected}.`,
      fix:
        rule === 'field-count'
          ? `Remove items from ${keyOf(path)}.`
          : `Correct ${formatPath(at)}, or remove it.`,
      ...(meant !== undefined &&
        !field.secret && { quickFix: setTo(at, meant, 'Write it as the API expects') }),
    };
  });
}

function choiceFindings({ field, path, value }: Place, choices: Choice[], situation: Situation): Finding[] {
  const chosen = choices.find((choice) => choice.value === value);
  const verdict = chosen && applicability(chosen, situation, path);
  if (verdict && !verdict.condition) return [];
  const offered = choicesFor(field, situation, path).filter(({ warning }) => !warning);
  const values = offered.map((choice) => choice.value);
  const meant =
    values.length === 1
      ? values[0]
      : chosen
        ? values.find((other) => other === field.default)
        : nearMiss(String(value), values);
  const common = {
    path,
    fix: verdict?.condition?.fix ?? `Use ${listed(values, 'or')}.`,
    ...(meant && { quickFix: setTo(path, meant, `Use ${meant}`) }),
  };
  if (!verdict?.condition)
    return [
      {
        ...common,
        severity: 'error',
        rule: 'field-choice',
        message: `“${field.label}” has no such choice as “${String(value).slice(0, 80)}”.`,
      },
    ];
  return [
    {
      ...common,
      severity: severityOf(verdict.condition),
      rule: ruleName(path, verdict.applies ? 'unsettled' : 'not-allowed'),
      message: verdict.applies ? (verdict.warning ?? '') : verdict.reason,
    },
  ];
}

function missingFindings(object: JsonObject, fields: Fields, at: Path, situation: Situation): Finding[] {
  const findings: Finding[] = [];
  for (const key in fields) {
    const field = fields[key];
    const path = field.required && isBlank(object[key]) && [...at, key];
    if (!path || !isRequired(field, situation, path)) continue;
    const values = choicesFor(field, situation, path).map((choice) => choice.value);
    findings.push({
      severity: 'error',
      rule: 'field-required',
      path,
      message: `“${field.label}” is required${field.required === true ? '' : ' here'}.`,
      fix: values.length > 0 ? `Set ${key} to ${listed(values, 'or')}.` : `Give ${key} a value.`,
      ...(values.length === 1 && { quickFix: setTo(path, values[0], `Use ${values[0]}`) }),
    });
  }
  return findings;
}

function unknownFindings(object: JsonObject, fields: Fields, at: Path, { collection }: Situation): Finding[] {
  // The catalog holds only a part of what is never more than context.
  if (!isOwnable(collection)) return [];
  return Object.entries(object).flatMap(([key, value]): Finding[] => {
    if (fieldIn(fields, key) || value === undefined) return [];
    const meant = nearMiss(
      key,
      Object.keys(fields).filter((known) => !fields[known].outputOnly),
    );
    const holder = at.length > 0 ? `in “${fieldAt(collection, at)?.label}”` : `on this ${nounOf(collection)}`;
    const canRename = meant && isBlank(object[meant]) && /^[\w-]+$/.test(key) && !fields[meant].secret;
    return [
      {
        severity: 'warning',
        rule: 'field-unknown',
        path: [...at, key],
        message: `Plumbline doesn't know the field “${key.slice(0, 80)}” ${holder}.${meant ? ` Did you mean “${meant}”?` : ''}`,
        fix: meant
          ? `Rename it to ${meant}.`
          : 'Check its spelling. If it is new in the API, leave it: it is sent as it is.',
        ...(canRename && {
          quickFix: {
            label: `Rename to ${meant}`,
            edits: [{ path: [...at, meant], value }, { path: [...at, key] }],
          },
        }),
      },
    ];
  });
}
