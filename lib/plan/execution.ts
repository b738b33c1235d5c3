import { ResourceGraph } from '@/lib/catalog/graph/graph';
import { isBlank } from '@/lib/catalog/values';
import { differences } from '@/lib/diff/compare';
import { diffResource, withoutFields, type FieldAddress, type FieldChange } from '@/lib/diff/diff';
import { changedFields, overlapping } from '@/lib/diff/merge';
import { PathSet } from '@/lib/diff/path-set';
import { signedUrlKeyNamesOf } from '@/lib/diff/signed-url-keys';
import { takePaths } from '@/lib/diff/take';
import type { Link } from '@/lib/model/link';
import { formatPath } from '@/lib/model/path';
import { describeLink, linkOf, type Resource } from '@/lib/model/resource';
import { topLevelKeyOf } from './immutability';
import { pathsIn } from './inputs';
import { keyNameOf } from './members';
import { bodyOf, updateRequest } from './request';
import type { Call, Plan, Premise, Step } from './types';

function movedSince(
  expected: Resource | undefined,
  current: Resource | undefined,
  { resource, ignored = [] }: { resource: Link; ignored?: string[] },
): FieldChange[] {
  const changes = diffResource(expected, current, { intent: 'before' });
  return withoutFields(
    changes,
    ignored.map((path) => ({ resource, path })),
  );
}

/** What has changed since the plan was made, among the resources that it writes or depends on. */
export function staleness(plan: Plan, surroundings: Resource[]): FieldChange[] {
  const live = new ResourceGraph(surroundings);
  const moved = plan.premises.flatMap((premise): FieldChange[] => {
    const { resource, exists, state } = premise;
    const current = live.get(resource);
    if (state || !exists) return movedSince(state, current, premise);
    return current ? [] : [{ resource, path: '', before: { selfLink: resource } }];
  });
  const touched = new Set(plan.steps.map(({ resource }) => resource));
  const deleted = new Set(
    plan.steps.filter(({ method }) => method === 'delete').map(({ resource }) => resource),
  );
  const newUsers = new Set(
    [...deleted].flatMap((link) => live.usersOf(link)).filter((user) => !touched.has(linkOf(user))),
  );
  const newUses = [...newUsers].flatMap((user) =>
    live
      .referencesOf(user)
      .filter(({ link }) => deleted.has(link))
      .map(({ path, link }) => ({ resource: linkOf(user), path: formatPath(path), after: link })),
  );
  return [...moved, ...newUses];
}

/** The fields that steps write, down to single hosts, paths and headers. */
export const writtenBy = (steps: Step[]): FieldAddress[] =>
  steps.flatMap(({ expected, result }) =>
    changedFields(expected ? [expected] : [], result ? [result] : [], { intent: 'neither' }),
  );

/** The plan under ignore rules that are newer than it. A field that it was reviewed to change is still changed. */
export function withIgnored(plan: Plan, fields: FieldAddress[]): Plan {
  const edited = plan.steps.flatMap(({ changes }) => changes).filter(({ path }) => path !== '');
  const clashing = new Set(overlapping(fields, edited));
  const honoured = fields.filter((field) => !clashing.has(field));
  const widen = <Item extends Step | Premise>(item: Item): Item => ({
    ...item,
    ignored: [...(item.ignored ?? []), ...pathsIn(honoured, item.resource)],
  });
  return { ...plan, steps: plan.steps.map(widen), premises: plan.premises.map(widen) };
}

/** Whether a call may write, was carried out already, or finds something that the plan did not expect. */
export function checkStep(
  step: Step,
  current: Resource | undefined,
): 'ready' | 'done' | { moved: FieldChange[] } {
  const { method, expected, result } = step;
  if (current && method.endsWith('SignedUrlKey')) {
    const isHeld = signedUrlKeyNamesOf(current).includes(keyNameOf(step));
    if (isHeld === (method === 'addSignedUrlKey')) return 'done';
  }
  const notKept = step.followsInsert && expected && current ? unsetSince(expected, current) : [];
  const unexpected = (state: Resource | undefined): FieldChange[] =>
    withoutFields(movedSince(state, current, step), notKept);
  const moved = unexpected(expected);
  if (moved.length === 0) return 'ready';
  return unexpected(result).length === 0 ? 'done' : { moved };
}

const unsetSince = (expected: Resource, current: Resource): FieldAddress[] =>
  differences(expected, current, { intent: 'before', wholeMaps: true })
    .filter(({ after }) => after.role === 'field' && isBlank(after.value))
    .map(({ path }) => ({ resource: linkOf(expected), path }));

/** The request for a step, with the fingerprint and the ignored fields that the resource has now. */
export function callFor(step: Step, current: Resource | undefined): Call {
  const { method, resource: link, result, request, ignored = [] } = step;
  if (request || !result) return { method, link, ...request };
  if (method === 'insert') return { method, link, body: bodyOf(result) };
  if (!current) throw new Error(`The ${describeLink(link)} no longer exists, so it cannot be changed.`);
  const keys = [...new Set(step.changes.map(({ path }) => topLevelKeyOf(path)))];
  // Only where they differ: an ignored field must not bring back the list item that the step removes.
  const paths = new PathSet(ignored);
  const kept = differences(result, current, { intent: 'neither' })
    .map(({ path }) => path)
    .filter((path) => paths.covers(path));
  return {
    method,
    link,
    ...updateRequest(method, takePaths(result, current, new PathSet(kept)), current, keys),
  };
}
