import type { ChangeRow } from '@/lib/db/changes';
import {
  findChangeTitles,
  findRevisionNumbersOf,
  findRevisionsFrom,
  type RevisionRow,
} from '@/lib/db/revisions';
import type { FieldAddress } from '@/lib/diff/diff';
import { changedFields, overlapping } from '@/lib/diff/merge';
import { ResourceGraph } from '@/lib/catalog/graph/graph';
import { sameJson } from '@/lib/model/json';
import type { Problem } from '@/lib/model/problem';
import { linkOf } from '@/lib/model/resource';
import { entryFor } from '@/lib/plan/partial-revision';
import { inWords } from '@/lib/plan/problems';
import { EDIT_CONFLICT, STILL_NEEDED } from '@/lib/plan/rebase';
import { LATER_STAGE } from '@/lib/plan/undo';
import { Refusal } from '../refusal';

const MOST_REVISIONS_READ = 100;

type Applied = Pick<ChangeRow, 'id' | 'loadBalancerId'>;

/** The load balancer's last revision before a change wrote anything. */
export async function revisionBefore({ id, loadBalancerId }: Applied): Promise<number | undefined> {
  const [first] = loadBalancerId ? await findRevisionNumbersOf(loadBalancerId, id) : [];
  return first > 1 ? first - 1 : undefined;
}

/** Says why there is no way back from a change, which later change is the cause, and what to do instead. */
export async function noWayBack(change: Applied, problems: Problem[]): Promise<Refusal> {
  const causes = await causesOf(change, problems);
  const titles = await findChangeTitles(causes.flatMap(({ changeId }) => changeId ?? []));
  const names = causes.map(({ changeId, number, cause, authorName }) =>
    changeId ? `“${titles.get(changeId)}”` : `revision ${number} (${cause} by ${authorName})`,
  );
  const earlier = problems.some(({ rule }) => rule === LATER_STAGE)
    ? undefined
    : await revisionBefore(change);
  const sentences = [
    names.length > 0
      ? `This cannot be undone, because of later revisions: ${inWords([...new Set(names)])}.`
      : 'This cannot be undone now.',
    problems[0].message,
    earlier && `You can restore revision ${earlier} instead, which also undoes everything after it.`,
  ];
  return new Refusal('conflict', sentences.filter(Boolean).join(' '), problems);
}

/** The later revisions that touched the fields at fault; failing that their resources, or what those lead to. */
async function causesOf({ id, loadBalancerId }: Applied, problems: Problem[]): Promise<RevisionRow[]> {
  const own = loadBalancerId ? (await findRevisionNumbersOf(loadBalancerId, id)).at(-1) : undefined;
  if (!loadBalancerId || !own) return [];
  const revisions = await findRevisionsFrom(loadBalancerId, own, MOST_REVISIONS_READ);
  const graphs = revisions.map(({ document }) => new ResourceGraph(document.resources));
  const later = revisions.slice(1).map((revision, index) => {
    const [previous, { document }] = [revisions[index].document, revision];
    const edits = changedFields(previous.resources, document.resources, { intent: 'neither' });
    const usersIn = (graph: ResourceGraph, { resource }: FieldAddress): string[] =>
      graph.usersOf(resource).map(linkOf);
    return {
      revision,
      isCause: (problem: Problem): boolean =>
        (problem.rule === EDIT_CONFLICT && overlapping([problem], edits).length > 0) ||
        (problem.rule === STILL_NEEDED &&
          !problem.path &&
          !sameJson(usersIn(graphs[index], problem), usersIn(graphs[index + 1], problem))),
      touches: ({ resource, clashesWith = [] }: Problem): boolean =>
        [resource, ...clashesWith.map((other) => other.resource)].some(
          (link) => !sameJson(entryFor(previous, link), entryFor(document, link)),
        ),
      removes: (): boolean => previous.resources.some(({ selfLink }) => !graphs[index + 1].get(selfLink)),
    };
  });
  const found = (['isCause', 'touches', 'removes'] as const)
    .map((test) => later.filter((one) => problems.some(one[test])))
    .find((some) => some.length > 0);
  return (found ?? []).map(({ revision }) => revision);
}
