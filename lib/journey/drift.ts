import { isKnownField } from '@/lib/catalog/known-field';
import { ResourceGraph } from '@/lib/catalog/graph/graph';
import type { FieldChange } from '@/lib/diff/diff';
import { ENDPOINTS } from '@/lib/diff/endpoints';
import { keyNameAt } from '@/lib/diff/signed-url-keys';
import { takeFields } from '@/lib/diff/take';
import { groupBy } from '@/lib/model/group-by';
import { asObjects } from '@/lib/model/json';
import { partsOf } from '@/lib/model/link';
import { linkOf, type Resource } from '@/lib/model/resource';
import { compareJourneys, type Comparison, type JourneyRisk } from './compare';
import { Named, named, type RiskKind } from './finding';
import { Footprint } from './footprint';

export type Rating = {
  severity: 'critical' | 'high' | 'medium' | 'low';
  consequence: string;
  risk?: RiskKind;
};

/** `live` is all that requests touch. `expected` has what can drift, as it should be. */
export type DriftSides = { expected: Resource[]; live: Resource[] };

const SEVERITIES: Record<RiskKind, Rating['severity']> = {
  'traffic-stops': 'critical',
  'protection-removed': 'critical',
  'certificate-gap': 'critical',
  'address-changes': 'critical',
  'exposure-grows': 'high',
  'capacity-drops': 'high',
  'health-at-risk': 'high',
  'visibility-lost': 'high',
};

const GRAVITY = ['critical', 'high'];

/** With more drifted fields than this, a resource is compared once, as a whole. */
const MOST_FIELDS_APART = 6;

const NOTE = /^(labels|annotations|tests)\b|(^|\.)description$/;

/** What each difference means: the journeys with it put back, against those that are live. `all` has the older ones too. */
export function rateDrift(
  differences: FieldChange[],
  sides: DriftSides,
  all = differences,
): Map<FieldChange, Rating> {
  const edits = all.filter(({ path }) => path !== 'id' && !NOTE.test(path));
  let risks: JourneyRisk[] | undefined;
  const ofAll = (): JourneyRisk[] => (risks ??= compareUndone(edits, [], sides).risks);
  const ratings = new Map<FieldChange, Rating>();
  for (const fields of groupBy(differences, ({ resource }) => resource).values()) {
    let whole: Rating | undefined;
    for (const field of fields) {
      const rating =
        plainRating(field) ??
        (fields.length > MOST_FIELDS_APART
          ? (whole ??= analyse({ resource: field.resource, path: '' }, sides, edits, ofAll))
          : analyse(field, sides, edits, ofAll));
      ratings.set(field, rating);
    }
  }
  return ratings;
}

/** What no journey shows. */
function plainRating({ resource, path, before }: FieldChange): Rating | undefined {
  if (path === 'id')
    return {
      severity: 'high',
      consequence: `${Named(resource)} was deleted and recreated. That interrupted anything that used it.`,
    };
  if (NOTE.test(path))
    return { severity: 'low', consequence: 'A description, a label or a test has no effect on traffic.' };
  if (keyNameAt(path) && before === undefined)
    return {
      severity: 'critical',
      consequence: `Whoever has this key can sign URLs for ${named(resource)}.`,
    };
  if (
    path === '' ||
    path === ENDPOINTS ||
    keyNameAt(path) ||
    isKnownField(partsOf(resource).collection, path)
  )
    return undefined;
  return {
    severity: 'medium',
    consequence: 'Plumbline doesn’t know this field, so it can’t say what the change does.',
  };
}

/** The journeys with `undone` put back, against those with only `stillUndone` put back. */
function compareUndone(
  undone: FieldChange[],
  stillUndone: FieldChange[],
  { expected, live }: DriftSides,
): Comparison & { isServed: boolean } {
  const links = new Set(undone.map(({ resource }) => resource));
  const isIt = (one: Resource): boolean => links.has(linkOf(one));
  // What was deleted is drift of its own. Here it stays on both sides, since the old value may lead to it.
  const present = new Set(live.map(linkOf));
  const rest = [...live, ...expected.filter((one) => !present.has(linkOf(one)))].filter((one) => !isIt(one));
  const [was, is] = [expected.filter(isIt), live.filter(isIt)];
  const [old, next] = [undone, stillUndone].map((fields) => {
    const inBodies = fields
      .filter(({ path }) => path !== ENDPOINTS)
      .map(({ resource, path }) => ({ resource, path: keyNameAt(path) ? '' : path }));
    const endpoints = undone
      .filter(({ path }) => path === ENDPOINTS)
      .map((one) => [one.resource, asObjects(fields.includes(one) ? one.before : one.after)]);
    return new Footprint(new ResourceGraph([...takeFields(is, was, inBodies), ...rest]), {
      endpoints: Object.fromEntries(endpoints),
    });
  });
  return { ...compareJourneys(old, next, { hasHappened: true }), isServed: next.listeners.length > 0 };
}

const DESTINATION =
  /(^|\.)(service|defaultService|urlRedirect|defaultUrlRedirect|(routeAction|defaultRouteAction)\.weightedBackendServices)($|[.[].*)/;
const ITEM = /\[[^\]]*\]$/;

/** The fields that are one edit with this one. Putting back only some of them would give a state that never was. */
function editOf(field: FieldChange, all: FieldChange[]): FieldChange[] {
  const own = all.filter(({ resource }) => resource === field.resource);
  const alike = (end: RegExp): FieldChange[] =>
    own.filter(({ path }) => end.test(path) && path.replace(end, '') === field.path.replace(end, ''));
  if (DESTINATION.test(field.path)) return alike(DESTINATION);
  const items = ITEM.test(field.path) ? alike(ITEM) : [];
  const isSwap =
    items.some(({ before }) => before === undefined) && items.some(({ after }) => after === undefined);
  return isSwap ? items : [field];
}

const gravityOf = ({ kind }: JourneyRisk): number => GRAVITY.indexOf(SEVERITIES[kind]);

function analyse(
  field: FieldChange,
  sides: DriftSides,
  all: FieldChange[],
  ofAll: () => JourneyRisk[],
): Rating {
  const edit = editOf(field, all);
  const { risks, summary, impact, unchecked, isServed } = compareUndone(edit, [], sides);
  // Where two edits each do the same harm, putting one back changes nothing. So each is also tried alone.
  const others = all.filter((one) => (field.path ? !edit.includes(one) : one.resource !== field.resource));
  const graver =
    others.length > 0 ? ofAll().filter((risk) => risks.every((own) => gravityOf(risk) < gravityOf(own))) : [];
  const alone = graver.length > 0 ? compareUndone(all, others, sides).risks : [];
  const [gravest] = [
    ...risks,
    ...graver.filter(({ kind, resource }) =>
      alone.some((one) => one.kind === kind && one.resource === resource),
    ),
  ].sort((a, b) => gravityOf(a) - gravityOf(b));
  if (gravest)
    return { severity: SEVERITIES[gravest.kind], consequence: gravest.message, risk: gravest.kind };
  const doubt = isServed ? unchecked.at(0) : undefined;
  const moves =
    impact.some(({ reroutings }) => reroutings.length > 0) ||
    /^(backends|instances)(\[[^\]]*\])?$/.test(field.path);
  const isWhole = field.path === '' || field.path === ENDPOINTS;
  return {
    severity: moves || isWhole || doubt ? 'high' : 'medium',
    consequence: [summary.at(0) ?? `${Named(field.resource)} has changed.`, doubt && `Not checked: ${doubt}`]
      .filter(Boolean)
      .join(' '),
  };
}
