import { z } from 'zod';
import { MOST_STAGES, SPLITTING_TYPES, type RouteMove } from '@/lib/canary/rollout';
import {
  atShare,
  destinationInWords,
  ownFieldsOf,
  restOf,
  routeAt,
  routeChoicesOf,
  servesOthers,
  shareOn,
} from '@/lib/canary/route-split';
import { ownedResources, withResource } from '@/lib/model/document';
import { asList } from '@/lib/model/json';
import { lastSegment, partsOf, toLink, type Link } from '@/lib/model/link';
import { schemeOf, typeOfRule } from '@/lib/model/load-balancer-types';
import { collectionOf, linkOf, type Resource } from '@/lib/model/resource';
import type { User } from '@/lib/records/accounts';
import { demand, may } from '../access';
import { gatewayFor } from '../gateways';
import { readInput } from '../input';
import { reachEditable, type Editable } from '../load-balancers/editable';
import { contextOf } from '../projects/surroundings';
import { Refusal } from '../refusal';
import type { RolloutChoices } from '../views/rollouts';
import { titleOfReturn, titleOfShare } from './position';
import { minutesSchema, recordRollout, whyTaken, type RolloutNotes } from './record';

const PERCENT = 'A stage’s share must be a percentage from 0.1 to 100, in steps of 0.1.';

const stagesSchema = z
  .array(
    z.object({
      percent: z.number(PERCENT).min(0.1, PERCENT).max(100, PERCENT).multipleOf(0.1, PERCENT),
      minutes: minutesSchema,
    }),
  )
  .max(MOST_STAGES, `A rollout can have at most ${MOST_STAGES} stages.`)
  .refine(
    (stages) => stages.every(({ percent }, index) => index === 0 || percent > stages[index - 1].percent),
    'Each stage needs a larger share than the one before it.',
  )
  .refine((stages) => stages.at(-1)?.percent === 100, 'The last stage must be 100%.');

const all = ({ desired }: Editable, collection: string): Resource[] =>
  ownedResources(desired).filter((one) => collectionOf(one) === collection);

function demandSplits(editable: Editable): void {
  const { name } = editable.loadBalancer;
  const types = all(editable, 'forwardingRules').map(typeOfRule);
  const reason = types.includes('CA')
    ? `${name} is a classic Application load balancer, which cannot split a route by weight. Move it to global external first.`
    : all(editable, 'urlMaps').length === 0
      ? `${name} has no URL map. Only an Application load balancer can split a route by weight.`
      : !SPLITTING_TYPES.some((type) => types.includes(type)) &&
        'Cloud Monitoring has no load balancer metrics for a service mesh, or without a frontend, so no stage could be checked.';
  if (reason) throw new Refusal('conflict', reason);
}

async function choicesIn(user: User, editable: Editable): Promise<[RolloutChoices['routes'], Resource[]]> {
  demandSplits(editable);
  const { project } = editable;
  const services = (await contextOf(user, project)).surroundings.filter(
    (one) => collectionOf(one) === 'backendServices' && partsOf(linkOf(one)).project === project.name,
  );
  const alike = (link: Link | undefined): Link[] => {
    const old = services.find((one) => linkOf(one) === link);
    if (!old) return [];
    const others = services.filter((one) => one !== old && schemeOf(one) === schemeOf(old)).map(linkOf);
    return others.filter((other) => partsOf(other).scope === partsOf(linkOf(old)).scope).sort();
  };
  const routes = all(editable, 'urlMaps').flatMap(routeChoicesOf);
  // To send a rollout's split to one service, as the obstacle advises, would stop its judging.
  for (const split of routes.filter(({ service }) => !service))
    split.obstacle = (await whyTaken(editable, { kind: 'route', ...split })) ?? split.obstacle;
  return [
    routes.map((route) => ({ ...route, services: route.obstacle ? [] : alike(route.service) })),
    services,
  ];
}

/** The routes of a load balancer, each with the services that could take it over. */
export async function getRolloutChoices(user: User, loadBalancerId: string): Promise<RolloutChoices> {
  const editable = await reachEditable(user, loadBalancerId);
  return {
    loadBalancer: { id: loadBalancerId, name: editable.loadBalancer.name },
    routes: (await choicesIn(user, editable))[0],
    mayPropose: may(user, editable.project, 'editor'),
  };
}

export interface WantedRollout extends RolloutNotes {
  /** Needed only where two maps have such a route. */
  urlMap?: string;
  route: string;
  /** A link, or a name. */
  service: string;
  stages: { percent: number; minutes?: number }[];
}

/** Moves one route to another service in stages, under one review. */
export async function proposeRollout(
  user: User,
  loadBalancerId: string,
  { urlMap, route, service, stages: wanted, ...notes }: WantedRollout,
): Promise<{ id: string }> {
  const editable = await reachEditable(user, loadBalancerId);
  const { project, desired } = editable;
  demand(may(user, project, 'editor'));
  const stages = readInput(stagesSchema, wanted);
  const isNamed = (link: Link, given: string): boolean =>
    link === toLink(given, project.name) || lastSegment(link) === given;
  const [routes, services] = await choicesIn(user, editable);
  const [choice, another] = routes.filter(
    (one) => one.route === route && (!urlMap || isNamed(one.urlMap, urlMap)),
  );
  if (!choice) throw new Refusal('invalid', 'The load balancer has no such route. Choose one from its list.');
  if (another) throw new Refusal('invalid', 'Two of its URL maps have such a route. Name the map too.');
  if (choice.obstacle) throw new Refusal('invalid', `That route cannot have a rollout. ${choice.obstacle}`);
  const [from, to] = [choice.service!, choice.services.find((link) => isNamed(link, service))];
  if (!to)
    throw new Refusal(
      'invalid',
      `The new service must be another backend service in ${project.name}, with the scope and scheme of ${lastSegment(from)}. Create it first if there is none.`,
    );

  const maps = all(editable, 'urlMaps');
  const map = maps.find((one) => linkOf(one) === choice.urlMap)!;
  const live = await gatewayFor(project).brief().get(choice.urlMap);
  if (!live || shareOn(live, { route, from, to }) !== 0)
    throw new Refusal(
      'conflict',
      `The route has drifted: it ${destinationInWords(live, route)}. Accept or revert that first.`,
    );
  const move: RouteMove = {
    kind: 'route',
    urlMap: choice.urlMap,
    route,
    label: choice.label,
    from,
    to,
    original: ownFieldsOf(routeAt(map, route)!),
    rest: restOf(live, route),
    stages,
  };
  const at = (percent: number) => withResource(desired, atShare(map, move, percent));
  const isProbed = asList(services.find((one) => linkOf(one) === to)?.healthChecks).length > 0;
  return recordRollout(
    user,
    editable,
    {
      move,
      title: `Roll out ${lastSegment(to)} on ${move.label}`,
      forward: stages.map(({ percent }) => ({
        title: titleOfShare(to, percent, move.label),
        document: at(percent),
      })),
      back: [{ title: titleOfReturn(move), document: at(0) }],
      limits: limitsOf(move, maps, isProbed),
    },
    notes,
  );
}

function limitsOf(move: RouteMove, maps: Resource[], isProbed: boolean): string[] {
  const [old, next] = [move.from, move.to].map(lastSegment);
  return [
    servesOthers(maps, move, move.to) &&
      `${next} also serves other routes, and their requests could hide failures on this one. No stage passes automatically: each needs Next, with a reason.`,
    servesOthers(maps, move, move.from) &&
      `${old} also serves other routes. Its figures include their requests, which may be faster or slower than this route’s.`,
    !isProbed && `${next} has no health check, so only its requests are checked.`,
    `At 100%, ${old} gets none of the route’s requests. That stage’s errors are compared with the time before it, which shows only large problems, and its latency is not checked.`,
  ].filter((limit) => limit !== false);
}
