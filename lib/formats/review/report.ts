import { named, RISK_TITLES } from '@/lib/journey/finding';
import { isError } from '@/lib/model/problem';
import { capitalised, countOf } from '@/lib/model/words';
import { code, fenced, list, plain, section } from '../markdown';
import type { Review } from './review';

/** What a review looks for, and what no file can tell it. */
export const SCOPE =
  'Checked: listeners, routes, guards, exposure, certificates, capacity, probes, logging and addresses, as configured. Not seen: live health, DNS, and what the backends do.';

/** "2 risks", or "No risk found" only where nothing was left out. */
export function verdictOf({ risks, unchecked, inferred, problems }: Review): string {
  const errors = problems.filter(isError).length;
  const found = [
    ...(errors > 0 ? [countOf(errors, 'error')] : []),
    ...(risks.length > 0 ? [countOf(risks.length, 'risk')] : []),
  ];
  const doubts = [
    ...(unchecked.length > 0 ? [`${unchecked.length} not checked`] : []),
    ...(inferred.length > 0 ? [`${countOf(inferred.length, 'link')} inferred`] : []),
  ];
  const clear = unchecked.length > 0 ? 'No risk found in what could be checked' : 'No risk found';
  return `${found.join(' and ') || clear}${doubts.length > 0 ? ` (${doubts.join(', ')})` : ''}`;
}

export function reviewAsText(review: Review): string[] {
  const { summary, risks, reroutes, urlMaps, inferred, unchecked, problems } = review;
  const { links = [], notes = [] } = review.published ?? {};
  const block = (heading: string, lines: string[]): string[] =>
    lines.length > 0 ? [heading, ...lines.map((line) => `  ${line}`), ''] : [];
  return [
    ...block('What this does', summary),
    ...risks.flatMap(({ kind, resource, address, message, example }) =>
      block(`${RISK_TITLES[kind]} (${kind}): ${address ?? resource}`, [message, `For example: ${example}`]),
    ),
    ...block(
      'Requests that are routed differently',
      reroutes.map(({ requests, from, to }) => `${requests}: ${from} → ${to}`),
    ),
    ...urlMaps.flatMap(({ resource, address, lines }) =>
      block(`${capitalised(named(resource))}${address ? `: ${address}` : ''}`, lines),
    ),
    ...problems.flatMap(({ severity, rule, resource, path, message, fix }) =>
      block(`${capitalised(severity)} (${rule}): ${resource} ${path}`.trim(), [message, `Fix: ${fix}`]),
    ),
    ...block('Inferred, because the plan does not say', inferred),
    ...block('Not checked', unchecked),
    ...block('In the console', [
      ...links.map(({ project, url, version }) => `${project}, version ${version}: ${url}`),
      ...notes,
    ]),
    `${verdictOf(review)}.`,
    ...(risks.length === 0 ? [SCOPE] : []),
    // A line break in a user's text must not start a line of the report, or a command to a CI runner.
  ].map((line) => line.replace(/[\r\n]+/g, ' '));
}

/** GitHub takes 65,536 characters in a comment. */
const MOST_CHARACTERS = 60_000;
const MOST_DIFF_LINES = 100;

export function reviewAsMarkdown(review: Review): string {
  const { summary, risks, reroutes, urlMaps, inferred, unchecked, problems } = review;
  const { links = [], notes = [] } = review.published ?? {};
  const diffOf = (lines: string[]): string =>
    [
      ...lines.slice(0, MOST_DIFF_LINES),
      ...(lines.length > MOST_DIFF_LINES ? [`  and ${lines.length - MOST_DIFF_LINES} more lines`] : []),
    ].join('\n');
  // The most important first, because what does not fit is left out.
  const blocks = [
    `## Load balancer review: ${verdictOf(review).replace(/^No/, 'no')}`,
    ...links.map(
      ({ project, url, version }) =>
        `[Open the review of ${plain(project)} in Plumbline](<${url}>), version ${version}, with live health.`,
    ),
    ...notes.map(plain),
    list(summary.map(plain)),
    section(
      'Risks',
      risks.map(
        ({ kind, resource, address, message, example }) =>
          `**${RISK_TITLES[kind]}** at ${code(address ?? resource)}. ${plain(message)} For example: ${code(example)}`,
      ),
    ),
    section(
      'Problems',
      problems.map(
        ({ severity, resource, path, message, fix }) =>
          `**${capitalised(severity)}** at ${code(`${resource} ${path}`)}. ${plain(message)} ${plain(fix)}`,
      ),
    ),
    section('Not checked', unchecked.map(plain)),
    section('Inferred, because the plan does not say', inferred.map(plain)),
    section(
      'Requests that are routed differently',
      reroutes.map(({ requests, from, to }) => `${code(requests)}: ${plain(from)} → ${plain(to)}`),
    ),
    ...urlMaps.map(
      ({ resource, address, lines }) =>
        `### URL map ${code(address ?? resource)}\n\n${fenced(diffOf(lines), 'diff')}`,
    ),
  ].filter(Boolean);
  let size = 0;
  const fitting = blocks.filter(({ length }) => size + length < MOST_CHARACTERS && (size += length + 2));
  const rest =
    fitting.length < blocks.length
      ? ['**Some sections are too long for a comment.** Run `plumbline review` to read them.']
      : [];
  return [...fitting, ...rest, `<sub>${SCOPE}</sub>`].join('\n\n');
}
