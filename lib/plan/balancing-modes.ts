import { isPassthroughService } from '@/lib/catalog/fields/common';
import { asObjects, asString, type JsonObject } from '@/lib/model/json';
import { toLink, type Link } from '@/lib/model/link';
import type { Problem } from '@/lib/model/problem';
import { describeLink, identityOf, linkOf, type Resource } from '@/lib/model/resource';
import type { Action, ActionChain } from './action';
import { protocolFamilyOf, type EndState } from './immutability';
import type { PlanInputs } from './inputs';
import { planError } from './problems';
import { putAfter } from './sequence';

const MIX_WITH_NO_OTHER = new Set(['UTILIZATION', 'CUSTOM_METRICS']);

function backendsByGroup(service: Resource | undefined): Map<Link, JsonObject> {
  return new Map(
    asObjects(service?.backends).flatMap((backend) => {
      const link = service && toLink(asString(backend.group) ?? '', identityOf(service).project);
      return link?.includes('/instanceGroups/') ? [[link, backend]] : [];
    }),
  );
}

const modeOf = (backend: JsonObject): string => asString(backend.balancingMode) || 'UTILIZATION';

const modesByGroup = (service: Resource | undefined): Map<Link, string> =>
  new Map([...backendsByGroup(service)].map(([group, backend]) => [group, modeOf(backend)]));

const disagree = (mode: string, other: string | undefined): boolean =>
  other !== undefined && other !== mode && (MIX_WITH_NO_OTHER.has(mode) || MIX_WITH_NO_OTHER.has(other));

/** A service that is being replaced first takes its successor's balancing mode, so that both can use the group. */
export function addModeHandover(chain: ActionChain, { planned, future, inputs }: EndState): void {
  const old = chain.state as Resource;
  const aligned = new Map<JsonObject, JsonObject>();
  for (const [group, backend] of backendsByGroup(old)) {
    // While two services have the group, neither can change its mode until the other has gone.
    if (inputs.live.usersOf(group).filter((user) => backendsByGroup(user).has(group)).length > 1) continue;
    const successor = future.usersOf(group).find((user) => planned.has(linkOf(user)));
    const next = backendsByGroup(successor).get(group);
    if (successor && next && disagree(modeOf(backend), modeOf(next)) && takeSameModes(old, successor))
      aligned.set(backend, { ...next, capacityScaler: backend.capacityScaler });
  }
  if (aligned.size === 0) return;
  const reason = `Gives ${describeLink(chain.link)} the new balancing mode first, because services that share an instance group must agree on it.`;
  const backends = asObjects(old.backends).map((backend) => aligned.get(backend) ?? backend);
  chain.add({ method: 'update', traffic: 'changes', reason }, { ...old, backends });
}

const takeSameModes = (a: Resource, b: Resource): boolean =>
  !isPassthroughService(a) && !isPassthroughService(b) && protocolFamilyOf(a) === protocolFamilyOf(b);

/** Services that share an instance group must agree on its balancing mode at every moment, not only at the end. */
export function orderBalancingModes(actions: Action[], inputs: PlanInputs): Problem[] {
  const problems: Problem[] = [];
  const rivals = new Map<string, Resource[]>();
  const rivalsOf = (group: Link, mode: string): Resource[] => {
    const found =
      rivals.get(`${group} ${mode}`) ??
      inputs.live.usersOf(group).filter((user) => disagree(mode, modesByGroup(user).get(group)));
    rivals.set(`${group} ${mode}`, found);
    return found;
  };
  for (const action of actions) {
    const before = modesByGroup(action.expected);
    for (const [group, mode] of modesByGroup(action.result)) {
      if (before.get(group) === mode) continue;
      for (const rival of rivalsOf(group, mode)) {
        if (linkOf(rival) === action.resource) continue;
        const yielding = actions.find(
          (other) =>
            other.resource === linkOf(rival) && !disagree(mode, modesByGroup(other.result).get(group)),
        );
        if (!yielding || !putAfter(action, yielding))
          problems.push(modeInUse(action.resource, group, mode, rival));
      }
    }
  }
  return problems;
}

const modeInUse = (service: Link, group: Link, mode: string, rival: Resource): Problem =>
  planError(
    'balancing-mode-in-use',
    { resource: service, path: 'backends' },
    `The ${describeLink(service)} cannot use ${describeLink(group)} in ${mode} mode while ${describeLink(linkOf(rival))} uses it in another.`,
    `Change the mode when only one service uses the group, or remove the group from ${describeLink(linkOf(rival))} first.`,
  );
