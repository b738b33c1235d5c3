import type { Link } from '@/lib/model/link';
import type { Problem } from '@/lib/model/problem';
import { collectionOf, describeLink, linkOf, type Resource } from '@/lib/model/resource';
import { kindRootedAt } from '@/lib/model/subjects';
import { ActionChain, type Action } from './action';
import { addModeHandover } from './balancing-modes';
import { certificatesKeyOf, handoverOf, type Handover } from './certificates';
import { domainWaits } from './domains';
import { changedKeys, type EndState } from './immutability';
import { pathsIn } from './inputs';
import { addEndpointCalls, addSignedUrlKeyCalls } from './members';
import { prerequisiteActions } from './prerequisites';
import { describeLinks, planError } from './problems';
import { withExplicitValues, withoutDependants } from './sendable';
import type { Target } from './targets';
import { certificateWait } from './waits/certificate-active';
import { addInsert, addUpdates } from './writes';

/** Every call that the change needs. Each resource's calls are in order, but the resources are not yet. */
export function actionsFor(
  targets: Target[],
  deleted: Resource[],
  endState: EndState,
): { actions: Action[]; problems: Problem[] } {
  const { inputs, comparison } = endState;
  const problems: Problem[] = [];
  const chains = new Map<Link, ActionChain>();
  const waits = new Map<Link, Action>();
  const chainOf = (link: Link, state: Resource | undefined): ActionChain => {
    const chain = chains.get(link) ?? new ActionChain(link, state, comparison, pathsIn(inputs.ignored, link));
    chains.set(link, chain);
    return chain;
  };

  const successors = new Map(
    targets.flatMap(({ link, replaces }) => (replaces ? [[linkOf(replaces.resource), link]] : [])),
  );
  for (const resource of deleted) {
    const chain = chainOf(linkOf(resource), resource);
    addModeHandover(chain, endState);
    addDelete(chain, successors.get(chain.link));
  }

  for (const merged of targets) {
    const chain = chainOf(merged.link, merged.live);
    const target = { ...merged, wanted: sendable(merged, endState) };
    const handover = handoverOf(target, endState);
    const first = handover?.interim ?? target.wanted;
    if (!target.live) addInsert(chain, { ...target, wanted: first });
    addUpdates(chain, first, comparison);
    if (handover) problems.push(...addRetirement(chain, target.wanted, handover, waits, endState));
    problems.push(...addEndpointCalls(chain, target, inputs), ...addSignedUrlKeyCalls(chain, target, inputs));
  }
  const own = [...chains.values()].flatMap((chain) => chain.actions);
  const pauses = [...waits.values(), ...domainWaits(own, new Set(waits.keys()), endState)];
  return { actions: [...prerequisiteActions(inputs, comparison), ...own, ...pauses], problems };
}

/** Only a body that is sent whole needs completing and clearing: a new resource's, or one that takes `update`. */
function sendable({ live, wanted, written }: Target, { future, comparison }: EndState): Resource {
  if (live && changedKeys(live, wanted, comparison).length === 0) return wanted;
  if (live && !/^(backend|healthChecks)/.test(collectionOf(live))) return wanted;
  return withExplicitValues(withoutDependants(wanted, written, future), future);
}

function addDelete(chain: ActionChain, successor: Link | undefined): void {
  const collection = collectionOf(chain.state as Resource);
  const subject = describeLink(chain.link);
  const traffic =
    collection === 'forwardingRules'
      ? 'interrupted'
      : collection === 'firewalls' && !successor
        ? 'changes'
        : 'unaffected';
  const reason =
    successor === chain.link
      ? `Deletes ${subject} to free its address and port for the rule that replaces it.`
      : successor
        ? `Deletes ${subject} once ${describeLink(successor)} has replaced it.`
        : `Deletes ${subject}${kindRootedAt(chain.link) ? '' : ', which is no longer part of the load balancer'}.`;
  chain.add({ method: 'delete', traffic, reason }, undefined);
}

/** Takes the old certificates off a proxy once those that replace them are active. */
function addRetirement(
  chain: ActionChain,
  wanted: Resource,
  { awaited, fits, hidden }: Handover,
  waits: Map<Link, Action>,
  { comparison }: EndState,
): Problem[] {
  const attaching = [...chain.actions];
  addUpdates(chain, wanted, comparison);
  const retiring = chain.actions.slice(attaching.length);
  for (const link of awaited) {
    const wait = waits.get(link) ?? { ...certificateWait(link), incidental: true, needs: new Set<Action>() };
    waits.set(link, wait);
    for (const action of attaching) wait.needs.add(action);
    for (const action of retiring) action.needs.add(wait);
  }
  for (const action of retiring) {
    action.incidental = true;
    action.traffic = 'changes';
    action.reason = `Removes the old certificates from ${describeLink(chain.link)} after the wait for ${describeLinks(awaited)}.`;
  }
  if (hidden.length > 0)
    return [
      planError(
        'certificate-behind-map',
        { resource: chain.link, path: 'sslCertificates' },
        `Google does not issue ${describeLinks(hidden)} while ${describeLink(chain.link)} has a certificate map. Without the map, TLS fails until it is issued.`,
        'Keep the map. Or make two changes: first replace the map with a certificate that you upload, then replace that with the Google-managed one.',
      ),
    ];
  if (fits) return [];
  return [
    planError(
      'no-room-for-certificates',
      { resource: chain.link, path: certificatesKeyOf(wanted) },
      `The ${describeLink(chain.link)} cannot hold its old and new certificates at once, so TLS would fail until the new ones are active.`,
      'Replace fewer certificates in one change.',
    ),
  ];
}
