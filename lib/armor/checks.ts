import { DEFAULT_RULE, RATE_INTERVALS } from '@/lib/catalog/fields/security-policy';
import { error, exclusive, removing, setTo, warning, type Findings } from '@/lib/catalog/rules/finding';
import { parseRange } from '@/lib/catalog/rules/frontend/addressing';
import type { Rule, Subject } from '@/lib/catalog/rules/subject';
import {
  atRoot,
  child,
  isInUse,
  objectsIn,
  repeats,
  stringsIn,
  type Located,
} from '@/lib/catalog/rules/values';
import { listed, toNumber } from '@/lib/catalog/values';
import { sameJson } from '@/lib/model/json';
import { faultIn } from './expression';
import { widerThanItLooks } from './ranges';
import { expressionOf, isDefaultRule, priorityOf, rangesOf, ruleName } from './rules';
import { shadowsIn } from './shadows';

const MOST_REQUESTS_BEFORE_A_BAN = 10_000;

const rulesIn = ({ resource }: Subject): Located[] => objectsIn(atRoot(resource), 'rules');

function* prioritiesAreDistinct(subject: Subject): Findings {
  for (const { value, path } of repeats(rulesIn(subject), ({ value }) => priorityOf(value)))
    yield error(
      'armor-priority-taken',
      [...path, 'priority'],
      `Another rule has the priority ${priorityOf(value)}.`,
      'Give each rule a different priority.',
    );
}

function* defaultRuleTakesAll(subject: Subject): Findings {
  const rules = rulesIn(subject);
  const last = rules.find(({ value }) => isDefaultRule(value));
  if (rules.length > 0 && !last)
    yield error(
      'armor-default-rule',
      ['rules'],
      `A policy needs a default rule, with the priority ${DEFAULT_RULE.priority}.`,
      'Add one that allows or denies all other requests.',
      setTo(['rules', rules.length], DEFAULT_RULE, 'Add a default allow rule'),
    );
  if (!last) return;
  const [preview, match] = [
    [...last.path, 'preview'],
    [...last.path, 'match'],
  ];
  if (last.value.preview === true)
    yield error(
      'armor-default-rule',
      preview,
      'The default rule cannot be in preview.',
      'Turn preview off, and preview a rule with a lower priority number instead.',
      removing('Enforce it', preview),
    );
  if (subject.resource.type !== 'CLOUD_ARMOR_NETWORK' && !sameJson(rangesOf(last.value), ['*']))
    yield error(
      'armor-default-rule',
      match,
      'The default rule must match every address.',
      'Give it the range *.',
      setTo(match, DEFAULT_RULE.match, 'Match all'),
    );
}

function* matchesAreSound(subject: Subject): Findings {
  for (const rule of rulesIn(subject)) {
    const match = child(rule, 'match');
    const ranges = stringsIn(child(match, 'config'), 'srcIpRanges');
    const expression = expressionOf(rule.value);
    if (ranges.length === 0 && !expression && subject.resource.type !== 'CLOUD_ARMOR_NETWORK')
      yield error(
        'armor-match-missing',
        [...match.path, ...(match.value.versionedExpr ? ['config', 'srcIpRanges'] : ['expr', 'expression'])],
        'The rule does not say which requests it covers.',
        'Give it addresses or an expression.',
      );
    if (ranges.length > 0 && !match.value.versionedExpr && !expression)
      yield error(
        'armor-match-missing',
        [...match.path, 'versionedExpr'],
        'A match by address needs versionedExpr.',
        'Set it to SRC_IPS_V1.',
        setTo([...match.path, 'versionedExpr'], 'SRC_IPS_V1'),
      );
    for (const { value, path } of [...ranges, ...stringsIn(child(rule, 'networkMatch'), 'srcIpRanges')]) {
      const wide = widerThanItLooks(value);
      if (wide)
        yield warning(
          'armor-range-wider',
          path,
          wide.meaning,
          'Write it that way, or leave out the prefix length for one address.',
          setTo(path, wide.range, `Use ${wide.range}`),
        );
      if (value !== '*' && !parseRange(value))
        yield error(
          'armor-range',
          path,
          `“${value.slice(0, 80)}” is not an address or a range.`,
          'Write it like 203.0.113.7 or 203.0.113.0/24.',
        );
    }
    const fault = expression && faultIn(expression);
    if (fault) yield { ...fault, rule: 'armor-expression', path: [...match.path, 'expr', 'expression'] };
  }
}

function* limitsAreSound(subject: Subject): Findings {
  for (const rule of rulesIn(subject)) {
    const options = child(rule, 'rateLimitOptions');
    const limit = child(options, 'rateLimitThreshold');
    for (const { value, path } of [limit, child(options, 'banThreshold')]) {
      const interval = toNumber(value.intervalSec);
      if (interval !== undefined && !RATE_INTERVALS.includes(interval))
        yield error(
          'armor-rate-interval',
          [...path, 'intervalSec'],
          `Google does not allow an interval of ${interval} seconds.`,
          `Use ${listed(RATE_INTERVALS.map(String), 'or')}.`,
        );
    }
    if (rule.value.action === 'rate_based_ban' && Number(limit.value.count) > MOST_REQUESTS_BEFORE_A_BAN)
      yield error(
        'armor-rate-count',
        [...limit.path, 'count'],
        `A rule that bans allows a threshold of at most ${MOST_REQUESTS_BEFORE_A_BAN} requests.`,
        'Use a shorter interval, or only throttle.',
      );
    if (isInUse(options.value.enforceOnKeyConfigs) && (options.value.enforceOnKey || 'ALL') !== 'ALL')
      yield exclusive('armor-rate-key', options.path, ['enforceOnKey', 'enforceOnKeyConfigs']);
  }
}

function* everyRuleCanMatch(subject: Subject): Findings {
  const shadows = shadowsIn(subject.resource);
  for (const { value, path } of rulesIn(subject)) {
    const takers = shadows.get(priorityOf(value));
    if (!takers) continue;
    const limit = takers.find(({ rateLimitOptions }) => rateLimitOptions);
    yield warning(
      'armor-rule-unreachable',
      [...path, 'priority'],
      `Rule ${priorityOf(value)} can never match: ${listed(takers.slice(0, 5).map(ruleName), 'or')} matches all its requests first.${limit ? ' A rate limit allows what is under the limit, and no later rule is tried.' : ''}`,
      `Give it a priority below ${priorityOf(takers[0])}, or remove it.`,
    );
  }
}

export const POLICY_RULES: Rule[] = [
  prioritiesAreDistinct,
  defaultRuleTakesAll,
  matchesAreSound,
  limitsAreSound,
  everyRuleCanMatch,
];
