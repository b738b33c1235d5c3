import { isError } from '@/lib/model/problem';
import { countOf } from '@/lib/model/words';
import { planOffline } from '@/lib/plan/offline';
import type { Plan, Step } from '@/lib/plan/types';
import { checkDespite } from '@/lib/validation/uncertain';
import { validateDocument } from '@/lib/validation/validate';
import type { Outcome } from '../outcome';
import { readPair } from '../read-file';
import { changeLine, problemLines } from '../words';

const TRAFFIC = {
  unaffected: 'Traffic is unaffected.',
  changes: 'Traffic changes.',
  interrupted: 'Traffic is interrupted.',
};

export async function plan(desiredFile: string, liveFile: string): Promise<Outcome> {
  const { desired, live, unknown, unchecked: doubts } = await readPair(desiredFile, liveFile);
  const planned = planOffline(desired, live);
  const { summary, risks } = planned;
  const unchecked = [...doubts, ...(planned.unchecked ?? [])];
  const written = new Set(planned.steps.flatMap(({ resource, replaces }) => [resource, replaces]));
  const invalid = checkDespite(unknown, desired, validateDocument).filter(
    (problem) => isError(problem) && written.has(problem.resource),
  );
  const problems = [...invalid, ...planned.problems];
  const steps = planned.steps.map(({ method, resource, after, traffic, reason, replaces, changes }) => ({
    method,
    resource,
    after,
    traffic,
    reason,
    replaces,
    changes,
  }));
  return {
    json: { steps, problems, summary, risks, unchecked },
    lines: () => planLines({ ...planned, problems, unchecked }),
    isFinding: problems.some(isError),
  };
}

function planLines({ steps, problems, summary, risks, unchecked = [] }: Plan): string[] {
  const errors = problems.filter(isError).length;
  const ending = steps.length > 0 ? `${countOf(steps.length, 'step')}.` : 'Nothing to do.';
  return [
    ...(steps.length > 0 ? [...summary, ''] : []),
    ...steps.flatMap(stepLines),
    ...risks.map((risk) => `Risk: ${risk.message}`),
    ...unchecked.map((sentence) => `Not checked: ${sentence}`),
    ...problems.flatMap(problemLines),
    errors > 0 ? `This cannot be applied: ${countOf(errors, 'error')} must be fixed first.` : ending,
  ];
}

function stepLines({ method, resource, after, traffic, reason, changes }: Step, index: number): string[] {
  const needs = after.length > 0 ? ` (after ${after.map((needed) => needed + 1).join(', ')})` : '';
  return [
    `${index + 1}. ${method} ${resource}${needs}`,
    `   ${reason} ${TRAFFIC[traffic]}`,
    ...changes.filter((change) => change.path !== '').map((change) => `   ${changeLine(change)}`),
  ];
}
