import { isError } from '@/lib/model/problem';
import { planOffline } from '@/lib/plan/offline';
import type { Plan, Step } from '@/lib/plan/types';
import type { Outcome } from '../outcome';
import { readDocumentFile } from '../read-file';
import { changeLine, counted, problemLines } from '../words';

const TRAFFIC = {
  unaffected: 'Traffic is unaffected.',
  changes: 'Traffic changes.',
  interrupted: 'Traffic is interrupted.',
};

export async function plan(desiredFile: string, liveFile: string): Promise<Outcome> {
  const planned = planOffline(await readDocumentFile(desiredFile), await readDocumentFile(liveFile));
  const { problems, summary, risks } = planned;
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
    json: { steps, problems, summary, risks },
    lines: () => planLines(planned),
    isFinding: problems.some(isError),
  };
}

function planLines({ steps, problems, summary, risks }: Plan): string[] {
  if (problems.some(isError))
    return ['There is no plan until these errors are put right.', ...problems.flatMap(problemLines)];
  return [
    ...(steps.length > 0 ? [...summary, ''] : []),
    ...steps.flatMap(stepLines),
    ...risks.map((risk) => `Risk: ${risk.message}`),
    ...problems.flatMap(problemLines),
    steps.length > 0 ? `${counted(steps.length, 'step')}.` : 'Nothing to do.',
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
