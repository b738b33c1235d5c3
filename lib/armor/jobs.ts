import { DEFAULT_PRIORITY, MOST_RANGES, RATE_INTERVALS } from '@/lib/catalog/fields/security-policy';
import { parseRange } from '@/lib/catalog/rules/frontend/addressing';
import { listed } from '@/lib/catalog/values';
import { rateOf } from '@/lib/journey/armor-rules';
import { batchesOf } from '@/lib/model/group-by';
import { asString } from '@/lib/model/json';
import type { Resource } from '@/lib/model/resource';
import { inUtc } from '@/lib/model/time';
import { countOf } from '@/lib/model/words';
import { widerThanItLooks } from './ranges';
import {
  byAddress,
  inOrder,
  isDefaultRule,
  isEnforced,
  priorityOf,
  rangesOf,
  ruleName,
  rulesOf,
  type PolicyRule,
} from './rules';
import { countryNamed, WAF_SETS } from './words';

export type WafSet = keyof typeof WAF_SETS;

/** One of the common jobs, as its short form asks for it. */
export type RuleJob = { preview?: boolean; note?: string } & (
  | { job: 'block'; addresses: string[]; until?: Date }
  | { job: 'allow-only'; addresses: string[] }
  | { job: 'rate-limit'; path: string; count: number; intervalSec: number }
  | { job: 'block-countries'; countries: string[] }
  | { job: 'waf'; sets: WafSet[]; sensitivity: number }
  // `timed` are the priorities of the rules that are due to be lifted.
  | { job: 'enforce' | 'remove'; priorities: number[]; timed?: number[] }
);

/** Why a job cannot be done as it was asked for, and what to do. */
export class JobError extends Error {}

/** Every ten addresses make a rule, and each rule is a call that takes Google some seconds. */
const MOST_ADDRESSES = 2000;
/** Google's pages give both five and ten as the limit. */
const CONDITIONS_IN_A_RULE = 5;
const ONLY_THESE = 'Allow only these addresses';
const BLOCKED_UNTIL = 'Blocked until';

/** Whether a rule's description promises that it ends. */
export const isTimedBlock = ({ description }: PolicyRule): boolean =>
  String(description).startsWith(BLOCKED_UNTIL);

export const USUAL_LIMIT = {
  rateLimitThreshold: { count: 100, intervalSec: 60 },
  enforceOnKey: 'IP',
  conformAction: 'allow',
  exceedAction: 'deny(429)',
};

/** A deny with no match yet, for somebody to fill in. It stands ahead of what allows, where there is room. */
export function newRuleFor(policy: Resource): PolicyRule {
  const all = rulesOf(policy);
  const blank =
    policy.type === 'CLOUD_ARMOR_NETWORK' ? { action: 'deny' } : deny({ versionedExpr: 'SRC_IPS_V1' });
  const before = (limit: number): PolicyRule | undefined => numbered([blank], all, -1, limit, 1000)?.[0];
  return before(priorityOf(all.find(letsThrough) ?? all[0])) ?? (before(DEFAULT_PRIORITY) as PolicyRule);
}

/** What a job adds and takes away. `changed` replace the rules at their priorities. */
type Outcome = { title: string; added: PolicyRule[]; removed?: PolicyRule[]; changed?: PolicyRule[] };

/**
 * The policy with a job done. `around` are rules that it doesn't hold and must reckon with: those that are live, and
 * those that open changes add.
 */
export function withJob(
  policy: Resource,
  job: RuleJob,
  around: PolicyRule[] = [],
): { policy: Resource; title: string } {
  if (policy.type === 'CLOUD_ARMOR_NETWORK' && !('priorities' in job))
    throw new JobError('A network edge policy matches packets. Use Edit to change its rules.');
  if (policy.type === 'CLOUD_ARMOR_EDGE' && (job.job === 'rate-limit' || job.job === 'waf'))
    throw new JobError('An edge policy only allows or denies. Do this in a backend policy.');
  const own = rulesOf(policy);
  const { title, added, removed = [], changed = [] } = outcomeOf(job, own, inOrder([...own, ...around]));
  const replaced = new Set([...removed, ...changed].map(priorityOf));
  const marked = added.map((rule) => ({
    ...rule,
    description: [asString(rule.description), job.note?.trim()].filter(Boolean).join(': ') || undefined,
    ...(job.preview && { preview: true }),
  }));
  const rules = inOrder([...own.filter((rule) => !replaced.has(priorityOf(rule))), ...changed, ...marked]);
  return { policy: { ...policy, rules }, title: job.preview ? `Preview: ${title}` : title };
}

function outcomeOf(job: RuleJob, own: PolicyRule[], all: PolicyRule[]): Outcome {
  switch (job.job) {
    case 'block': {
      const ranges = readRanges(job.addresses);
      const end = job.until && inUtc(job.until);
      const rules = batchesOf(ranges, MOST_RANGES).map((some) =>
        deny(byAddress(some), end && `${BLOCKED_UNTIL} ${end}`),
      );
      return {
        title: `Block ${nameOfRanges(ranges)}${end ? ` until ${end}` : ''}`,
        added: inFront(rules, all),
      };
    }
    case 'block-countries': {
      const codes = readCountries(job.countries);
      const rules = batchesOf(codes, CONDITIONS_IN_A_RULE).map((some) =>
        deny(byExpression(some.map((code) => `origin.region_code == '${code}'`).join(' || '))),
      );
      const names =
        codes.length > 3
          ? `${codes.length} countries`
          : listed(
              codes.map((code) => countryNamed(code) ?? code),
              'and',
            );
      return { title: `Block ${names}`, added: inFront(rules, all) };
    }
    case 'waf': {
      const sets = [...new Set(job.sets)];
      if (sets.length === 0) throw new JobError('Choose at least one kind of attack.');
      const rules = sets.map((set) =>
        deny(
          byExpression(`evaluatePreconfiguredWaf('${set}-v33-stable', {'sensitivity': ${job.sensitivity}})`),
        ),
      );
      const names =
        sets.length > 2
          ? `${sets.length} kinds of attack`
          : listed(
              sets.map((set) => WAF_SETS[set]),
              'and',
            );
      return { title: `Turn on the WAF for ${names}`, added: inFront(rules, all) };
    }
    case 'enforce':
    case 'remove': {
      const chosen = job.priorities.map((priority) => {
        const rule = own.find((one) => priorityOf(one) === priority);
        if (rule && !isDefaultRule(rule)) return rule;
        throw new JobError(
          rule
            ? 'Use Edit to change the default rule.'
            : `The policy has no rule ${priority}. If somebody added it by hand, accept or revert that drift.`,
        );
      });
      const rules = job.job === 'enforce' ? withWholeList(chosen, own) : chosen;
      const names = rules.length === 1 ? ruleName(rules[0]) : countOf(rules.length, 'rule');
      if (job.job === 'remove') return { title: `Remove ${names}`, added: [], removed: rules };
      // The approval to lift a rule covers only that exact rule, so a new rule replaces it and gets its own approval.
      const timed = rules.filter((rule) => !isEnforced(rule) && job.timed?.includes(priorityOf(rule)));
      const enforced = (rule: PolicyRule): PolicyRule => ({ ...rule, preview: false });
      return {
        title: `Enforce ${names}`,
        added: inFront(
          timed.map(({ priority, ...rule }) => enforced(rule)),
          all,
        ),
        removed: timed,
        changed: rules.filter((rule) => !timed.includes(rule)).map(enforced),
      };
    }
    case 'rate-limit':
      return rateLimit(job, all);
    case 'allow-only':
      return allowOnly(readRanges(job.addresses), Boolean(job.preview), own, all);
  }
}

const byExpression = (expression: string): PolicyRule => ({ expr: { expression } });

const deny = (match: PolicyRule, description?: string): PolicyRule => ({
  ...(description && { description }),
  match,
  action: 'deny(403)',
});

const letsThrough = (rule: PolicyRule): boolean => rateOf(rule) > 0;

const takesAll = (rule: PolicyRule): boolean =>
  isEnforced(rule) &&
  (isDefaultRule(rule) || rangesOf(rule).some((range) => range === '*' || range === '0.0.0.0/0'));

const nameOfRanges = (ranges: string[]): string =>
  ranges.length > 2 ? `${ranges.length} addresses and ranges` : listed(ranges, 'and');

function readRanges(typed: string[]): string[] {
  if (typed.length === 0) throw new JobError('Give at least one address or range.');
  if (typed.length > MOST_ADDRESSES)
    throw new JobError(`Give at most ${MOST_ADDRESSES} addresses or ranges at a time.`);
  const ranges = typed.map((text) => {
    const range = parseRange(text.trim());
    if (!range)
      throw new JobError(
        `“${text.slice(0, 80)}” is not an address or a range. Write it like 203.0.113.7 or 203.0.113.0/24.`,
      );
    return widerThanItLooks(text.trim())?.range ?? `${range.base}/${range.bits}`;
  });
  return [...new Set(ranges)];
}

function readCountries(typed: string[]): string[] {
  if (typed.length === 0) throw new JobError('Give at least one country.');
  const codes = typed.map((text) => {
    const code = text.trim().toUpperCase();
    // Such as UK, which the list of names takes for GB. Google would never match it.
    const current = countryNamed(code) && new Intl.Locale('en', { region: code }).region;
    if (current === code && !['EU', 'EZ', 'UN', 'ZZ', 'QO'].includes(code)) return code;
    throw new JobError(
      `“${text.slice(0, 80)}” is not a country’s code. ${current && current !== code ? `Did you mean ${current}?` : 'Use two letters, such as DE or BR.'}`,
    );
  });
  return [...new Set(codes)];
}

/** Gives rules free priorities between two others, starting near `wished` and leaving room between them if it can. */
function numbered(
  rules: PolicyRule[],
  all: PolicyRule[],
  above: number,
  below: number,
  wished: number,
): PolicyRule[] | undefined {
  const taken = new Set(all.map(priorityOf));
  const roomy = Math.ceil(Math.min(wished, (above + below) / 2) / 10) * 10;
  for (const [start, step] of [
    [roomy, 10],
    [roomy, 1],
    [above + 1, 1],
  ]) {
    const free: number[] = [];
    for (let priority = start; priority < below && free.length < rules.length; priority += step)
      if (priority > above && !taken.has(priority)) free.push(priority);
    if (free.length === rules.length) return rules.map((rule, index) => ({ priority: free[index], ...rule }));
  }
  return undefined;
}

/** Ahead of every rule that lets requests through, since no rule after that one is tried for them. */
function inFront(rules: PolicyRule[], all: PolicyRule[]): PolicyRule[] {
  const first = all.find(letsThrough);
  const placed = numbered(rules, all, -1, first ? priorityOf(first) : DEFAULT_PRIORITY, 1000);
  if (placed) return placed;
  throw new JobError(
    `This needs ${countOf(rules.length, 'rule')} ahead of ${ruleName(first as PolicyRule)}, which lets requests through, and there is no room. Use Edit to give that rule a higher number first.`,
  );
}

/** Right after the last rule that turns requests away, so that all those are still tried. */
function afterDenials(rules: PolicyRule[], all: PolicyRule[]): PolicyRule[] {
  const last = all.slice(0, all.findIndex(takesAll)).findLast((rule) => !letsThrough(rule));
  const above = last ? priorityOf(last) : -1;
  const next = all.find(
    (rule) => priorityOf(rule) > above && (takesAll(rule) || letsThrough(rule)),
  ) as PolicyRule;
  const placed = numbered(rules, all, above, priorityOf(next), Math.max(above + 1000, 100_000));
  if (placed) return placed;
  throw new JobError(
    `There is no free priority for this just ahead of ${ruleName(next)}. Use Edit to give that rule a higher number first.`,
  );
}

function rateLimit(
  { path, count, intervalSec }: Extract<RuleJob, { job: 'rate-limit' }>,
  all: PolicyRule[],
): Outcome {
  const prefix = path.trim().replace(/\*+$/, '');
  if (!/^\/[^\s'"\\?#*]*$/.test(prefix))
    throw new JobError('Give the start of a path, such as /login, with no host, query, quote or space.');
  if (!RATE_INTERVALS.includes(intervalSec))
    throw new JobError(`The interval must be ${listed(RATE_INTERVALS.map(String), 'or')} seconds.`);
  const closing = all.find((rule) => takesAll(rule) && !letsThrough(rule));
  if (closing)
    throw new JobError(
      `A rate limit allows what is under the limit, so it would open ${prefix} to everyone whom ${ruleName(closing)} denies. Use Edit to add a limit that names their addresses too.`,
    );
  const rule = {
    match: byExpression(`request.path.startsWith('${prefix}')`),
    action: 'throttle',
    rateLimitOptions: { ...USUAL_LIMIT, rateLimitThreshold: { count, intervalSec } },
  };
  return { title: `Rate-limit ${prefix}`, added: afterDenials([rule], all) };
}

const isOfOurList = ({ description }: PolicyRule): boolean => String(description).startsWith(ONLY_THESE);

const isOldList = (rule: PolicyRule): boolean =>
  !isDefaultRule(rule) &&
  ((rule.action === 'allow' && rangesOf(rule).length > 0 && !rule.headerAction) || isOfOurList(rule));

const isListInPreview = (rule: PolicyRule): boolean => isOfOurList(rule) && !isEnforced(rule);

/** A part of an allowed list, or a list beside the one that it was to replace, would shut out those whom it names. */
function withWholeList(chosen: PolicyRule[], own: PolicyRule[]): PolicyRule[] {
  if (!chosen.some(isListInPreview)) return chosen;
  const earlier = own.find(
    (rule) => isEnforced(rule) && (isOldList(rule) || (takesAll(rule) && !letsThrough(rule))),
  );
  if (earlier)
    throw new JobError(
      `This list cannot be enforced beside ${ruleName(earlier)}. Use Allow only again, with preview off. That replaces this preview and any earlier list.`,
    );
  return [...new Set([...chosen, ...own.filter(isListInPreview)])];
}

/** It takes the place of any earlier list of allowed addresses. A preview only takes the place of an earlier preview. */
function allowOnly(ranges: string[], isPreview: boolean, own: PolicyRule[], all: PolicyRule[]): Outcome {
  const title = `Allow only ${nameOfRanges(ranges)}`;
  const removed = own.filter(isPreview ? isListInPreview : isOldList);
  const staying = all.filter((rule) => !removed.some((old) => priorityOf(old) === priorityOf(rule)));
  const ways = staying.filter(
    (rule) =>
      isEnforced(rule) &&
      letsThrough(rule) &&
      !(isDefaultRule(rule) && rule.action === 'allow') &&
      !(isPreview && isOldList(rule)),
  );
  const allows = batchesOf(ranges, MOST_RANGES).map((some) => ({
    description: ONLY_THESE,
    match: byAddress(some),
    action: 'allow',
  }));
  const fallback = own.at(-1) as PolicyRule;
  // The old list's priorities stay taken, so that the new rules are in place before the old ones go.
  const reckoned = [...staying, ...removed.map((rule) => ({ ...rule, action: 'deny(403)', preview: true }))];

  if (ways.length > 0 || isPreview) {
    if (ranges.length > CONDITIONS_IN_A_RULE && ways.length > 0)
      throw new JobError(
        `Other clients could still get in by ${listed(ways.slice(0, 3).map(ruleName), 'and')}. One rule ahead of those can name ${CONDITIONS_IN_A_RULE} ranges at most. Give fewer, or use Edit.`,
      );
    if (ranges.length > CONDITIONS_IN_A_RULE)
      return { title, removed, added: afterDenials([...allows, deny(byAddress(['*']), ONLY_THESE)], all) };
    const others = byExpression(ranges.map((range) => `!inIpRange(origin.ip, '${range}')`).join(' && '));
    const gate = inFront([deny(others, ONLY_THESE)], all);
    const isClosed = !isPreview && staying.some((rule) => takesAll(rule) && !letsThrough(rule));
    const last = Math.max(...staying.filter((rule) => !takesAll(rule)).map(priorityOf), priorityOf(gate[0]));
    const behind = isClosed
      ? afterDenials(allows, inOrder([...reckoned, { priority: last, action: 'deny(403)' }]))
      : [];
    return { title, removed, added: [...gate, ...behind] };
  }
  const changed = fallback.action === 'allow' ? [{ ...fallback, action: 'deny(403)' }] : [];
  return { title, removed, changed, added: afterDenials(allows, inOrder(reckoned)) };
}
