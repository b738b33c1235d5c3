import { DEFAULT_PRIORITY } from '@/lib/catalog/fields/security-policy';
import { groupBy } from '@/lib/model/group-by';
import { lastSegment } from '@/lib/model/link';
import { canonicalJson, asObject, asObjects, sameJson, type JsonObject } from '@/lib/model/json';
import { capitalised } from '@/lib/model/words';
import { armorRulesOf, CLIENT_IP, signaturesOf, type ArmorRule } from '../armor-rules';
import { casesOf } from '../cases';
import { Named, named, some, type Finding } from '../finding';
import type { Policy, Service } from '../service';

const MOST_VALUES_TRIED = 100_000;

export const policiesOf = ({ edgePolicy, policy }: Service): Policy[] =>
  [edgePolicy, policy].flatMap((one) => one ?? []);

const rulesOf = ({ resource }: Policy): ArmorRule[] => (resource ? armorRulesOf(resource) : []);

/** A rule that takes the ordinary request, and not only one with some mark. */
const isBlanket = ({ tests }: ArmorRule): boolean =>
  tests.every(
    ({ variable, holds }) => holds(undefined) || (variable === 'request.path' && holds('/') && holds('/any')),
  );

const guardsAnApplication = ({ tests, lets }: ArmorRule): boolean =>
  (lets > 0 && lets < Infinity) || tests.some(({ variable }) => variable.startsWith('signatures'));

const shortName = ({ priority, text }: ArmorRule): string =>
  text === '*' && priority === DEFAULT_PRIORITY ? 'the default rule' : `rule ${priority} (${text})`;

const ruleName = (rule: ArmorRule): string => `${shortName(rule)} of ${lastSegment(rule.policy)}`;

/** Requests that the rule `was` stopped or limited, and the laxer rule that takes them now. */
type Freed = { was: ArmorRule; is: ArmorRule | undefined };

const isRaised = ({ was, is }: Freed): boolean => was.lets > 0 && is !== undefined && is.lets < Infinity;

const MOST_SENTENCES = 3;

/** "Rule 500 (…) of waf now allows requests that rule 1000 (…) blocked." */
function freedInWords(freed: Freed[]): string {
  const startOf = (one: Freed): string => {
    if (!one.is) return 'Nothing now stops';
    const verb = isRaised(one)
      ? 'lets through more of the'
      : one.is.lets < Infinity
        ? 'only limits'
        : 'allows';
    return `${capitalised(ruleName(one.is))} now ${verb}`;
  };
  const endOf = ({ was }: Freed): string => (was.lets ? 'limited' : 'blocked');
  const sorted = freed.toSorted((a, b) => a.was.priority - b.was.priority);
  const sentences = [...groupBy(sorted, (one) => `${startOf(one)} ${endOf(one)}`).values()].map((alike) => {
    const names = alike.map(({ was, is }) => (was.policy === is?.policy ? shortName(was) : ruleName(was)));
    return `${startOf(alike[0])} requests that ${some(names)} ${endOf(alike[0])}.`;
  });
  const rest = sentences.length > MOST_SENTENCES ? ['Other rules let more through too.'] : [];
  return [...sentences.slice(0, MOST_SENTENCES), ...rest].join(' ');
}

/** Compares two services' Cloud Armor policies by the requests that they let through. */
export function* armorFindings(before: Service, after: Service): Generator<Finding> {
  if (after.unknown.has('securityPolicy') || after.unknown.has('edgeSecurityPolicy')) return;
  const [old, next] = [policiesOf(before), policiesOf(after)];
  const bodies = (policies: Policy[]): unknown =>
    policies.map(({ link, resource }) => resource?.rules ?? link);
  const unread = [...old, ...next].filter(({ resource }) => !resource).map(({ link }) => lastSegment(link));
  yield* optionFindings(before, after);
  yield* cacheSkipsPolicy(before, after);
  if (sameJson(bodies(old), bodies(next))) return;
  if (unread.length === 0) yield* compare(old, next, before, after);
  else if (next.length < old.length && next.every(({ link }) => old.some((one) => one.link === link)))
    yield lost(
      before,
      after,
      old.filter(({ link }) => !next.some((one) => one.link === link)),
    );
  else
    yield `The rules of Cloud Armor policy ${some(unread)} could not be read, so what reaches ${named(after.link)} was not compared.`;
}

function lost(before: Service, after: Service, policies: Policy[]): Finding {
  const names = some(policies.map(({ link }) => lastSegment(link)));
  return {
    kind: 'protection-removed',
    topic: 'armor',
    resource: after.link,
    cause:
      before.link === after.link
        ? `${Named(after.link)} loses its Cloud Armor policy ${names}, so requests are no longer filtered by it.`
        : `${Named(after.link)} lacks the Cloud Armor policy ${names}, which guards ${lastSegment(before.link)}.`,
    fix: after.isBucket
      ? 'Give the bucket an edge policy with the same rules.'
      : `Attach ${names} to ${lastSegment(after.link)}.`,
  };
}

function* compare(old: Policy[], next: Policy[], before: Service, after: Service): Generator<Finding> {
  const lists = [...old, ...next].map(rulesOf);
  const budget = { left: MOST_VALUES_TRIED };
  const strictest = (winners: (ArmorRule | undefined)[]): ArmorRule | undefined =>
    winners.flatMap((rule) => rule ?? []).sort((a, b) => (a.lets < b.lets ? -1 : Number(a.lets > b.lets)))[0];
  const outcomes = casesOf(lists, budget, (variable) => variable !== CLIENT_IP).map(({ winners }) => ({
    was: strictest(winners.slice(0, old.length)),
    is: strictest(winners.slice(old.length)),
  }));

  const opaqueIn = (policies: Policy[]): string[] =>
    policies.flatMap(rulesOf).flatMap(({ tests }) => tests.flatMap(({ opaque }) => opaque ?? []));
  const [oldTexts, nextTexts] = [new Set(opaqueIn(old)), new Set(opaqueIn(next))];
  const gone = [...oldTexts].filter((text) => !nextTexts.has(text));
  const added = [...nextTexts].filter((text) => !oldTexts.has(text));
  const subjectOf = (text: string): string =>
    /(?:origin|request|token)\.\w+|^the rule set [a-z]+/.exec(text)?.[0] ?? '';
  // A new expression on the same subject may mean what the old one did.
  const rewritten = gone.filter((text) => added.some((other) => subjectOf(other) === subjectOf(text)));
  const isInDoubt = (rule: ArmorRule | undefined): boolean =>
    rule?.tests.some(
      ({ variable, opaque = '' }) =>
        variable.startsWith('whether') && rewritten.some((text) => subjectOf(text) === subjectOf(opaque)),
    ) ?? false;
  const isReworded = (policies: Policy[], lets: (rate: number) => boolean): boolean =>
    policies.flatMap(rulesOf).some((rule) => lets(rule.lets) && isInDoubt(rule));
  const allowInDoubt = isReworded([...old, ...next], (rate) => rate > 0);
  if (rewritten.length > 0)
    yield `Cloud Armor’s ${some(rewritten)} was rewritten for ${named(after.link)}. Plumbline cannot prove that the new form matches the same requests.`;
  if (budget.left < 0) yield `The Cloud Armor rules of ${named(after.link)} are too many to compare in full.`;

  const sure = outcomes.filter(({ was, is }) => !isInDoubt(was) && !isInDoubt(is));
  const rate = (rule: ArmorRule | undefined): number => rule?.lets ?? Infinity;
  const freed = sure
    .flatMap(({ was, is }): Freed[] => (was && rate(is) > was.lets ? [{ was, is }] : []))
    .filter(({ was }) => !(after.isBucket && !before.isBucket && guardsAnApplication(was)));
  const edited = next.find(({ link }) => freed.some(({ was }) => was.policy === link));
  const dropped = old.filter(({ link }) => freed.some(({ was }) => was.policy === link));
  if (freed.length > 0 && !edited && next.length < old.length) yield lost(before, after, dropped);
  else if (freed.length > 0)
    yield {
      kind: 'protection-removed',
      topic: 'armor',
      resource: edited?.link ?? after.link,
      cause: freedInWords(freed),
      fix: freed.every(isRaised)
        ? 'Keep the limit, unless the backends can take that many.'
        : 'Keep those rules enforced, out of preview and ahead of any rule that allows.',
    };
  const shut = sure.find(({ was, is }) => rate(was) > 0 && is?.lets === 0 && isBlanket(is))?.is;
  if (shut && !allowInDoubt)
    yield {
      kind: 'traffic-stops',
      topic: 'armor-denies',
      resource: old.some(({ link }) => link === shut.policy) ? shut.policy : after.link,
      cause: `Cloud Armor now denies clients that it let through, by ${ruleName(shut)}.`,
      fix: 'Allow the clients that must get in first, or try the rule in preview.',
    };
}

const enforcedIn = ({ resource }: Policy): JsonObject[] =>
  asObjects(resource?.rules).filter(({ preview }) => preview !== true);

/** Each part of a request that a WAF set is told not to inspect, with the name of that set. */
const exclusionsOf = (policy: Policy): Map<string, string> =>
  new Map(
    enforcedIn(policy)
      .flatMap(({ preconfiguredWafConfig }) => asObjects(asObject(preconfiguredWafConfig).exclusions))
      .flatMap(({ targetRuleSet, targetRuleIds = [], ...parts }) =>
        Object.entries(parts).flatMap(([part, fields]) =>
          [fields ?? []]
            .flat()
            .map((field): [string, string] => [
              canonicalJson([targetRuleSet, targetRuleIds, part, field]),
              String(targetRuleSet),
            ]),
        ),
      ),
  );

/** How each rate limit tells clients apart, and what it does to those that exceed it. */
const limitersOf = (policy: Policy): string[] =>
  enforcedIn(policy).flatMap(({ action, rateLimitOptions }) =>
    rateLimitOptions
      ? canonicalJson({ ...asObject(rateLimitOptions), action, rateLimitThreshold: null })
      : [],
  );

/** What a policy does besides choosing a rule. The two may be different policies. */
function* optionFindings({ policy: old }: Service, { policy: next }: Service): Generator<Finding> {
  if (!old?.resource || !next?.resource || old.resource === next.resource) return;
  const [was, is] = [exclusionsOf(old), exclusionsOf(next)];
  const inspects = (set: string): boolean =>
    rulesOf(old).some(({ tests }) => tests.some(({ variable }) => variable === signaturesOf(set)));
  const spared = [...is].filter(([key, set]) => !was.has(key) && inspects(set)).map(([, set]) => set);
  // One that takes the place of another may be narrower.
  const isRewritten = (set: string): boolean =>
    [...was].some(([key, other]) => other === set && !is.has(key));
  if (spared.some((set) => !isRewritten(set)))
    yield {
      kind: 'protection-removed',
      topic: 'armor',
      resource: next.link,
      cause: `${Named(next.link)} has a new WAF exclusion, so ${some(spared)} no longer inspects a part of each request.`,
      fix: 'Exclude only the fields and signatures that cause false positives.',
    };
  else if (spared.length > 0)
    yield `The WAF exclusions of ${named(next.link)} were rewritten. Their effect was not compared.`;

  const limiters = limitersOf(next);
  if (limiters.length > 0 && limitersOf(old).some((one) => !limiters.includes(one)))
    yield `A rate limit of ${named(next.link)} changes its key, its ban or its action. Only its rate was compared.`;
  const optionsOf = ({ resource }: Policy): unknown => [
    resource?.adaptiveProtectionConfig,
    resource?.advancedOptionsConfig,
    resource?.ddosProtectionConfig,
  ];
  if (!sameJson(optionsOf(old), optionsOf(next)))
    yield `Adaptive Protection, DDoS protection or the advanced options change with ${named(next.link)}. Their effect was not compared.`;
}

/** The cache answers before a backend policy is asked. Only an edge policy stands in front of it. */
export function* cacheSkipsPolicy(before: Service, after: Service): Generator<Finding> {
  const shuts = (policy: Policy | undefined): boolean =>
    policy !== undefined && rulesOf(policy).some((rule) => rule.lets === 0 && isBlanket(rule));
  const wasShut = shuts(before.edgePolicy) || (!before.cache && shuts(before.policy));
  if (wasShut && after.cache && shuts(after.policy) && !after.edgePolicy)
    yield {
      kind: 'protection-removed',
      topic: 'armor-cache',
      resource: after.link,
      cause: `Cloud CDN answers for ${named(after.link)} before its Cloud Armor policy is evaluated, so blocked clients get cached responses.`,
      fix: 'Add an edge policy with the same rules.',
    };
}
