import { ResourceGraph } from '@/lib/catalog/graph/graph';
import { findHolders, type Holder } from '@/lib/db/load-balancers';
import { findUnclaimedRules } from '@/lib/db/snapshots';
import type { FieldChange } from '@/lib/diff/diff';
import { rateDrift, type DriftSides, type Rating } from '@/lib/journey/drift';
import { Named } from '@/lib/journey/finding';
import { partsOf, type Link } from '@/lib/model/link';
import { collectionOf, type Resource } from '@/lib/model/resource';
import { countOf } from '@/lib/model/words';
import { byLink } from '@/lib/plan/inputs';
import { log } from '@/lib/log';
import { footprintOf } from '../load-balancers/footprint';
import { findReferredTo } from '../projects/surroundings';

const MOST_OTHERS_FOLLOWED = 10;

const NOT_CHECKED: Rating = { severity: 'high', consequence: 'Its effect on requests was not checked.' };

/**
 * A drift is stored once, by whichever of its resource's users is compared first. So it is rated by the requests of
 * them all, and says how many they are.
 */
export async function rateForAllUsers(
  { id, projectId }: Pick<Holder, 'id' | 'projectId'>,
  differences: FieldChange[],
  sides: DriftSides,
  all: FieldChange[],
): Promise<Map<FieldChange, Rating>> {
  const links = [...new Set(differences.map(({ resource }) => resource))];
  const users = (await findHolders(projectId, links)).filter(({ kind }) => kind === 'load-balancer');
  const others = users.filter((user) => user.id !== id);
  const skipped = others.slice(MOST_OTHERS_FOLLOWED);
  const unwatched = await unwatchedUsers(projectId, links);
  const around = [...unwatched.resources];
  for (const user of others.slice(0, MOST_OTHERS_FOLLOWED)) around.push(...(await footprintOf(user)));

  function reachOf(link: Link): string {
    const countIn = (some: Holder[]): number =>
      some.filter(({ footprint }) => footprint.includes(link)).length;
    const [count, rules, left] = [countIn(users), rulesUsing(unwatched, link).length, countIn(skipped)];
    if (count < 2 && rules === 0) return '';
    const who = [
      count > 0 && countOf(count, 'load balancer'),
      rules > 0 && `${countOf(rules, 'forwarding rule')} that Plumbline does not watch`,
    ];
    const rest = left > 0 ? ` The requests of ${left} of them were not checked.` : '';
    return ` ${Named(link)} is used by ${who.filter(Boolean).join(' and ')}.${rest}`;
  }

  try {
    const live = [...byLink([...around, ...sides.live]).values()];
    const ratings = rateDrift(differences, { ...sides, live }, all);
    for (const [difference, rating] of ratings)
      if (rating.severity !== 'low')
        ratings.set(difference, {
          ...rating,
          consequence: rating.consequence + reachOf(difference.resource),
        });
    return ratings;
  } catch (error) {
    // Anything can be live, and its drift must be recorded all the same.
    log.error(error, 'What a drift does to requests could not be worked out.');
    return new Map(differences.map((difference) => [difference, NOT_CHECKED]));
  }
}

/** A policy is watched on its own, so it may guard frontends that are in no load balancer here. */
async function unwatchedUsers(projectId: string, links: Link[]): Promise<ResourceGraph> {
  const policies = links.filter((link) => partsOf(link).collection === 'securityPolicies');
  const rules = policies.length > 0 ? await findUnclaimedRules(projectId) : [];
  return new ResourceGraph(rules.length > 0 ? [...rules, ...(await findReferredTo(projectId, rules))] : []);
}

function rulesUsing(graph: ResourceGraph, link: Link): Resource[] {
  const resource = graph.at(link);
  return resource ? graph.upstreamOf(resource).filter((one) => collectionOf(one) === 'forwardingRules') : [];
}
