import { describeLink } from '@/lib/model/resource';
import { THERE_ARE_MORE, type Found, type FoundRoute } from '@/lib/services/views/search';
import type { Outcome } from '../../outcome';
import { get } from './client';

export async function find(text: string): Promise<Outcome> {
  const found = await get<Found>('/search', { q: text });
  const lines = [
    ...found.routes.flatMap(routeLines),
    ...found.loadBalancers.map(({ title, project, matches }) =>
      [`${title} (${project.name})`, ...matches].join('  '),
    ),
    ...found.resources.map(({ link, usedBy }) => `${link}${usedBy ? `  used by ${usedBy.title}` : ''}`),
    ...found.changes.map(({ id, title, status }) => `${title} (${status})  ${id}`),
    ...found.more.map((kind) => THERE_ARE_MORE[kind]),
  ];
  return { json: found, lines: () => (lines.length > 0 ? lines : ['Nothing matches.']) };
}

const routeLines = ({ loadBalancer, project, urls, rule, services, ending, doubt }: FoundRoute): string[] => [
  `${urls.join(' -> ')} goes to ${loadBalancer.title} (${project.name})`,
  ...[doubt, rule, ending].flatMap((line) => (line ? `  ${line}` : [])),
  ...services.map(
    ({ link, percent, health }) =>
      `  ${Number(percent.toFixed(1))}% to the ${describeLink(link)}${health ? `: ${health.state}. ${health.detail}` : ''}`,
  ),
];
