import { frontendAddressOf } from '@/lib/diff/frontend-address';
import type { JourneyRisk } from '@/lib/journey/compare';
import { asObjects, asString, type Json } from '@/lib/model/json';
import { partsOf, toLink, type Link } from '@/lib/model/link';
import { collectionOf, describeLink, type Resource } from '@/lib/model/resource';
import { unreadAt } from '@/lib/model/unread';
import { describeFrontend, isExternal, shareAddress, sharePort } from './frontends';
import type { EndState } from './immutability';
import { lostSecrets } from './losses';
import { orderRisks } from './policy-rules';
import { servedIn } from './protections';
import { canShareReservation } from './reserve';
import type { Target } from './targets';
import type { Risk, Step } from './types';
import { CONDITIONS } from './waits/wait';

/** The risks of the steps themselves, such as the gap while a rule is replaced, and those of where they lead. */
export function risksOf(
  steps: Step[],
  targets: Target[],
  endState: EndState,
  ofJourneys: JourneyRisk[],
): Risk[] {
  const newRules = steps.filter(
    ({ method, resource }) => method === 'insert' && partsOf(resource).collection === 'forwardingRules',
  );
  const results = new Map(
    steps.filter(({ wait }) => !wait).map(({ resource, result }) => [resource, result]),
  );
  const ofSteps = steps.flatMap((step) => risksOfStep(step, newRules, endState));
  // The step that deletes a rule says more exactly what becomes of its clients.
  const isTold = ({ kind, resource }: JourneyRisk): boolean => {
    const rule = newRules.find((step) => step.resource === resource)?.replaces ?? resource;
    return ofSteps.some((risk) => risk.kind === kind && risk.resource === rule);
  };
  return [
    ...ofSteps,
    ...steps.flatMap(orderRisks),
    ...ofJourneys.filter((risk) => !isTold(risk)),
    ...leftInOutage(targets, results, endState),
    ...lostSecrets(steps, endState.inputs.base),
  ];
}

function risksOfStep(step: Step, newRules: Step[], endState: EndState): Risk[] {
  const { method, resource, expected } = step;
  const subject = describeLink(resource);
  const risk = (kind: Risk['kind'], message: string): Risk[] => [{ kind, resource, message }];
  if (step.wait) return [CONDITIONS[step.wait.until].risk?.(resource) ?? []].flat();
  if (method !== 'delete' || !expected) return [];
  switch (collectionOf(expected)) {
    case 'forwardingRules':
      return frontendRisks(step, expected, newRules, endState);
    case 'addresses':
      return expected.addressType === 'INTERNAL'
        ? []
        : risk(
            'address-released',
            `The IP of ${subject}${inBrackets(expected.address)} is released, and you cannot get it back.`,
          );
    default:
      return [];
  }
}

const inBrackets = (value: Json | undefined): string => (typeof value === 'string' ? ` (${value})` : '');

function frontendRisks(
  { resource }: Step,
  old: Resource,
  newRules: Step[],
  { inputs, future }: EndState,
): Risk[] {
  const next = (
    newRules.find(({ replaces }) => replaces === resource) ??
    newRules.find(({ result }) => result && shareAddress(result, old, future) && sharePort(result, old))
  )?.result;
  const subject = describeLink(resource);
  const frontend = describeFrontend(old, inputs.live);
  const { link, ip } = frontendAddressOf(old, [inputs.live]);
  const risk = (kind: Risk['kind'], message: string): Risk => ({ kind, resource, message });
  if (!next) {
    const stops = risk('traffic-stops', `Traffic to ${frontend} stops when ${subject} is deleted.`);
    const isEphemeral = inputs.knowsProject && ip && !link && isExternal(old);
    return isEphemeral
      ? [
          stops,
          risk('address-released', `The ephemeral address ${ip} is released, and you cannot get it back.`),
        ]
      : [stops];
  }
  if (!shareAddress(next, old, future)) {
    const reservable = !link && !next.IPAddress && canShareReservation(old, next) ? ip : undefined;
    const remedy = reservable ? ` Reserve ${reservable} first to keep it.` : '';
    return [
      risk(
        'traffic-stops',
        `Traffic to ${frontend} stops when ${subject} is replaced. The address changes.${remedy}`,
      ),
      {
        ...risk(
          'address-changes',
          `The address of ${subject} changes, so DNS records and clients that use the old one${inBrackets(ip)} must be updated.`,
        ),
        ...(reservable && { reservable }),
      },
    ];
  }
  const isSure = frontendAddressOf(next, [future]).link || !isExternal(old);
  const address = isSure
    ? 'The address stays the same.'
    : 'The address stays the same only if it is reserved.';
  const when = sharePort(next, old)
    ? 'until the new rule is serving, usually for some minutes'
    : 'and the new ports take over';
  return [
    risk('traffic-stops', `Traffic to ${frontend} stops when ${subject} is deleted, ${when}. ${address}`),
  ];
}

function leftInOutage(
  targets: Target[],
  results: Map<Link, Resource | undefined>,
  { inputs, future }: EndState,
): Risk[] {
  // A list that is only forbidden fails for every zone, and says nothing of an outage.
  const outages = inputs.unread.filter(({ scope, name }) => scope?.includes('/') && !name);
  const isInOutage = (service: Resource | undefined): boolean => {
    const serving = asObjects(service?.backends)
      .filter(({ capacityScaler }) => capacityScaler !== 0)
      .map(({ group }) => toLink(asString(group) ?? ''));
    return serving.length > 0 && serving.every((group) => group && unreadAt(outages, group));
  };
  return targets
    .filter(
      ({ link, live }) =>
        live && !isInOutage(live) && isInOutage(results.get(link)) && servedIn(future).has(link),
    )
    .map(({ link }) => ({
      kind: 'traffic-stops',
      resource: link,
      message: `The ${describeLink(link)} is left with capacity only in zones or regions that could not be read. If they are down, its requests fail.`,
    }));
}

/** A step that stops traffic says so itself, for those who read only the steps. */
export function withTrafficStops(steps: Step[], risks: Risk[]): Step[] {
  const stops = new Map(
    risks.filter(({ kind }) => kind === 'traffic-stops').map((risk) => [risk.resource, risk.message]),
  );
  const last = new Map(steps.filter(({ wait }) => !wait).map((step) => [step.resource, step]));
  const isCause = (step: Step): boolean =>
    partsOf(step.resource).collection === 'forwardingRules'
      ? step.method === 'delete'
      : step === last.get(step.resource);
  return steps.map((step) =>
    stops.has(step.resource) && isCause(step)
      ? { ...step, traffic: 'interrupted', reason: `${step.reason} ${stops.get(step.resource)}` }
      : step,
  );
}
