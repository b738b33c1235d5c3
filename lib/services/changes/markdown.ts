import { sharingInWords } from '@/lib/change/covered';
import { describeValue, fieldAtPathText, labelOfPath } from '@/lib/catalog/describe-value';
import { watchLines } from '@/lib/change/watch';
import type { FieldChange } from '@/lib/diff/diff';
import { code, fenced, list, plain, section } from '@/lib/formats/markdown';
import { partsOf } from '@/lib/model/link';
import { describeLink } from '@/lib/model/resource';
import { describeFate, describeQualifiers, describeRequests } from '@/lib/journey/reroutes';
import { inUtc } from '@/lib/model/time';
import { countOf } from '@/lib/model/words';
import { RULE_WORDS, statusInWords } from '../views/change-words';
import type { ChangeReport } from '../views/changes';

/** For a ticket or a pull request. Nothing that a person typed can become a link, a mention or markup. */
export function changeAsMarkdown(change: ChangeReport, url?: string): string {
  const { plan, live, impact = [], shared = [], checks = [], unread = [], overrides, description } = change;
  const approvers = change.history.filter(({ kind, voided }) => kind === 'approved' && !voided);
  const blocks = [
    `## ${plain(change.title)}`,
    list([
      `Load balancer: ${code(change.loadBalancerName)} in ${code(change.project.name)}`,
      `Status: ${statusInWords(change)}, version ${change.version}, plan ${code(plan.checksum.slice(0, 12))}`,
      `Proposed by ${plain(change.authorName)}`,
      ...(change.ticket ? [`Ticket: ${code(change.ticket)}`] : []),
      ...approvers.map(({ userName, userEmail }) => `Approved by ${plain(`${userName} ${userEmail ?? ''}`)}`),
      ...change.history.flatMap(({ userName, version, voided, acknowledged = [] }) =>
        acknowledged.length > 0 && version === change.version && !voided
          ? `${plain(userName)} acknowledged ${countOf(acknowledged.length, 'risk')}`
          : [],
      ),
      ...(url ? [`Review: <${url}>`] : []),
    ]),
    description && fenced(description),
    section('What this does', plan.summary.map(plain)),
    section(
      'Later, under the same approval',
      (change.followUps?.isWithdrawn ? [] : (change.followUps?.parts ?? [])).map(
        ({ title, dueAt, preview }) =>
          plain([`${title}, at ${dueAt}.`, ...preview.risks.map(({ message }) => message)].join(' ')),
      ),
    ),
    section(
      'Team rules',
      change.rules.map(({ state, rule, detail }) => plain(`${RULE_WORDS[state]}: ${rule} ${detail}`)),
    ),
    section('Risks', [
      ...plan.risks.map(
        ({ message, example }) => plain(message) + (example ? ` For example: ${code(example)}` : ''),
      ),
      ...overrides.map(({ rule, reason }) => `The rule ${code(rule)} was overridden: ${plain(reason)}`),
      ...checks
        .filter(({ result }) => result !== 'passed')
        .map((one) => plain(`${one.subject}: ${one.detail}`)),
    ]),
    live &&
      section(`Live, as checked at ${inUtc(new Date(live.checkedAt))}`, [
        ...[...live.risks, ...live.facts].map(({ message }) => plain(message)),
        ...live.unchecked.map(({ message }) => `Not checked: ${plain(message)}`),
      ]),
    section('After the apply', watchLines(change).map(plain)),
    section('Not checked', (plan.unchecked ?? []).map(plain)),
    section('Inferred, because the plan does not say', (change.terraform?.inferred ?? []).map(plain)),
    section('Could not be read', unread.map(plain)),
    section('Traffic impact', [
      ...impact.flatMap(({ reroutings, gaps }) => [
        ...reroutings.map((one) => {
          const requests = [code(describeRequests(one)), ...describeQualifiers(one).map(plain)].join(', ');
          return `${requests}: ${plain(describeFate(one.before))} → ${plain(describeFate(one.after))}`;
        }),
        ...gaps.map(plain),
      ]),
      ...shared.map(sharingInWords).map(plain),
    ]),
    section('Fields', plan.changes.filter(({ path }) => path !== '').map(fieldLine)),
    section(
      'Calls, in order',
      plan.steps.map(({ method, resource, traffic }) => {
        const warning = traffic === 'interrupted' ? ' **Traffic stops.**' : '';
        return `${code(method)} ${plain(describeLink(resource))}${warning}`;
      }),
      'numbered',
    ),
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}

function fieldLine({ resource, path, before, after }: FieldChange): string {
  const { collection } = partsOf(resource);
  const [from, to] = [before, after].map((value) =>
    code(describeValue(fieldAtPathText(collection, path), value)),
  );
  return `${plain(`${labelOfPath(collection, path)} of ${describeLink(resource)}`)}: ${from} → ${to}`;
}
