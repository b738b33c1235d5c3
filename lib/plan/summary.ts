import { labelOfPath } from '@/lib/catalog/describe-value';
import type { SetAsideValue } from '@/lib/model/document';
import { partsOf, type Link } from '@/lib/model/link';
import { describeLink } from '@/lib/model/resource';
import { isRuleCall } from './policy-rules';
import { describeLinks } from './problems';
import type { KeptResource, Step } from './types';

const labelOf = (resource: Link, path: string): string => labelOfPath(partsOf(resource).collection, path);

const RULES_TOLD = 8;

const firstFew = (sentences: string[]): string[] =>
  sentences.length > RULES_TOLD + 1
    ? [
        ...sentences.slice(0, RULES_TOLD),
        `The steps list ${sentences.length - RULES_TOLD} more changes to rules.`,
      ]
    : sentences;

/** What the plan does: what the journeys say, and then what only the plan knows. */
export function summaryOf(
  steps: Step[],
  ofJourneys: string[],
  kept: KeptResource[],
  setAside: SetAsideValue[],
): string[] {
  // Endpoints and signed URL keys are changed by calls of their own, which leave no trace in a body.
  const ofCalls = steps
    .filter(({ method }) => /NetworkEndpoints$|SignedUrlKey$/.test(method))
    .filter(({ resource }) => !steps.some((step) => step.method === 'insert' && step.resource === resource))
    .map(
      ({ method, resource }) =>
        `Changes the ${method.endsWith('Key') ? 'signed URL keys' : 'endpoints'} of ${describeLink(resource)}.`,
    );
  const ruleCalls = steps.filter(({ method, temporary }) => isRuleCall(method) && !temporary);
  const ofRules = ruleCalls.map(({ reason }) => reason);
  // A call's reason says what its rule does, where the journeys only name the field.
  const isToldBetter = (sentence: string): boolean =>
    ruleCalls.some(({ resource }) => sentence.includes(`${labelOf(resource, 'rules')} › `));
  return [
    ...(steps.length === 0
      ? ['Nothing changes in Google Cloud.']
      : new Set([...ofJourneys.filter((one) => !isToldBetter(one)), ...ofCalls, ...firstFew(ofRules)])),
    ...kept.map(
      ({ resource, usedBy }) =>
        `Keeps ${describeLink(resource)}, which ${usedBy.length > 0 ? `is used by ${describeLinks(usedBy)}` : 'could not be read'}.`,
    ),
    ...setAside.map(
      ({ resource, path, reason }) =>
        `Sets aside “${labelOf(resource, path)}” on ${describeLink(resource)}. ${reason}`,
    ),
  ];
}
