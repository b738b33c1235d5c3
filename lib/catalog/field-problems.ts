import { TYPES } from '@/lib/model/load-balancer-types';
import { formatPath, type Path } from '@/lib/model/path';
import type { Problem } from '@/lib/model/problem';
import { nameOf, type Resource } from '@/lib/model/resource';
import { parseSecretReference } from '@/lib/model/secret-reference';
import { applicability, choicesFor } from './applicability';
import type { Condition } from './condition';
import type { Choice, ValueType } from './field';
import { IDENTITY } from './fields/common';
import { missingFindings, unknownFindings } from './key-findings';
import { nearMiss } from './near-miss';
import { removing, setTo, toProblem, type Finding } from './rules/finding';
import type { Situation } from './situation';
import { faultsOf } from './value-faults';
import { isBlank, listed } from './values';
import { walk, type Misfit, type Place } from './walk';

const mapProblems = new WeakMap<Resource, { signature: string; problems: Problem[] }>();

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
  return found.flat().map((finding) => toProblem(finding, resource));
}

const keyOf = (path: Path): string => path.findLast((part) => typeof part === 'string') ?? '';

/** `outlierDetection` gives `outlier-detection`, so that a rule can be overridden for one field alone. */
const ruleName = (path: Path, fault: string): string =>
  `${keyOf(path)
    .replace(/([a-z\d])([A-Z])|([A-Z])([A-Z][a-z])/g, '$1$3-$2$4')
    .toLowerCase()}-${fault}`;

const severityOf = ({ otherwise }: Condition): Problem['severity'] =>
  otherwise === 'warn' || otherwise === 'unused' ? 'warning' : 'error';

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
      ...(condition.otherwise !== 'refuse' && { quickFix: removing('Remove it', path) }),
    },
  ];
}

function valueFindings(place: Place, type: ValueType, situation: Situation): Finding[] {
  const { field, path, value } = place;
  if (field.secret && parseSecretReference(value)) return [];
  if (type.kind === 'enum' && typeof value === 'string')
    return choiceFindings(place, type.choices, situation);
  return faultsOf(type, value).map(({ rule, expected, within = [], meant, isDoubt }) => {
    const at = [...path, ...within];
    const subject = within.length > 0 ? `${formatPath(within)} of “${field.label}”` : `“${field.label}”`;
    return {
      severity: isDoubt ? 'warning' : 'error',
      rule,
      path: at,
      message: `${typeof path.at(-1) === 'number' ? `Each item of ${subject}` : subject} ${isDoubt ? 'should' : 'must'} be ${expected}.`,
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
