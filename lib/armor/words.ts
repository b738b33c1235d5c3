import { isBlank, listed, toNumber } from '@/lib/catalog/values';
import { asList, asObject, asObjects, type Json, type JsonObject } from '@/lib/model/json';
import { regionOf } from '@/lib/model/link';
import { identityOf, type Resource } from '@/lib/model/resource';
import { durationInWords } from '@/lib/model/time';
import { expressionOf, isDefaultRule, isEnforced, rangesOf, type PolicyRule } from './rules';

/** The preconfigured sets that the short form offers, by the start of their names. */
export const WAF_SETS = {
  sqli: 'SQL injection',
  xss: 'cross-site scripting',
  lfi: 'local file inclusion',
  rfi: 'remote file inclusion',
  rce: 'remote code execution',
  protocolattack: 'protocol attacks',
  methodenforcement: 'unusual methods',
  scannerdetection: 'scanners',
  sessionfixation: 'session fixation',
  php: 'PHP injection',
  java: 'Java attacks',
  nodejs: 'Node.js attacks',
};

/** Made at first use: loading the names would slow the start of every command. */
let countries: Intl.DisplayNames | undefined;

export const countryNamed = (code: string): string | undefined =>
  /^[A-Z]{2}$/.test(code)
    ? (countries ??= new Intl.DisplayNames('en', { type: 'region', fallback: 'none' })).of(code)
    : undefined;

const POLICY_TYPES: Record<string, string> = {
  CLOUD_ARMOR_EDGE: 'Edge',
  CLOUD_ARMOR_NETWORK: 'Network edge',
};

/** "Backend policy · Global" */
export const describePolicy = (policy: Resource): string =>
  `${POLICY_TYPES[String(policy.type)] ?? 'Backend'} policy · ${regionOf(identityOf(policy).scope) ?? 'Global'}`;

/** The requests that a rule covers, or nothing where only its expression can say that. */
export function whoInWords(rule: PolicyRule): string | undefined {
  const [ranges, expression] = [rangesOf(rule), expressionOf(rule)?.trim().replaceAll('"', "'")];
  if (isDefaultRule(rule)) return 'all other requests';
  if (ranges.includes('*')) return 'every request';
  if (!expression && ranges.length > 0) return `requests from ${listed(ranges, 'or')}`;
  if (!expression && rule.match) return 'no request yet';
  if (!expression) return packetsInWords(asObject(rule.networkMatch));
  const each = (operator: string, pattern: RegExp): string[] | undefined => {
    const found = expression.split(operator).map((part) => pattern.exec(part.trim())?.[1] ?? '');
    return found.every(Boolean) ? found : undefined;
  };
  const countries = each('||', /^origin\.region_code\s*==\s*'(\w\w)'$/);
  if (countries)
    return `requests from ${listed(
      countries.map((code) => countryNamed(code) ?? code),
      'or',
    )}`;
  const insiders = each('&&', /^!inIpRange\(origin\.ip,\s*'([^']+)'\)$/);
  if (insiders) return `requests from anywhere but ${listed(insiders, 'and')}`;
  const paths = each('||', /^request\.path\.startsWith\('([^'\\]+)'\)$/);
  if (paths) return `requests whose path starts with ${listed(paths, 'or')}`;
  const [, set, level] =
    /^evaluatePreconfigured(?:Waf|Expr)\('([a-z]+)-[\w-]+'(?:,\s*\{'sensitivity':\s*([1-4])\})?\)$/.exec(
      expression,
    ) ?? [];
  const attack = Object.entries(WAF_SETS).find(([name]) => name === set)?.[1];
  return attack && `requests that look like ${attack}${level ? ` (sensitivity ${level})` : ''}`;
}

function packetsInWords(match: JsonObject): string {
  const parts = Object.entries(match)
    .filter(([, value]) => !isBlank(value))
    .map(
      ([key, values]) =>
        `${key} ${asList(values)
          .map((one) => (typeof one === 'object' ? JSON.stringify(one) : one))
          .join(', ')}`,
    );
  return parts.length > 0 ? `packets with ${parts.join('; ')}` : 'every packet';
}

const KEYS: Record<string, string> = {
  IP: 'address',
  XFF_IP: 'forwarded address',
  USER_IP: 'user address',
  HTTP_PATH: 'path',
  REGION_CODE: 'country',
};

function limitInWords(options: JsonObject): string {
  const { count, intervalSec } = asObject(options.rateLimitThreshold);
  const { enforceOnKey, enforceOnKeyName, enforceOnKeyConfigs } = options;
  const keys = [{ enforceOnKeyType: enforceOnKey, enforceOnKeyName }, ...asObjects(enforceOnKeyConfigs)]
    .filter(({ enforceOnKeyType: type }) => type && type !== 'ALL')
    .map(({ enforceOnKeyType: type, enforceOnKeyName: name }) =>
      String(name || (KEYS[String(type)] ?? type)),
    );
  const each = keys.length > 0 ? `for each ${listed(keys, 'and')}` : 'for all clients together';
  return `to ${count} in ${durationInWords(toNumber(intervalSec) ?? 0)} ${each}`;
}

const whereTo = (options: Json | undefined): string =>
  asObject(options).type === 'GOOGLE_RECAPTCHA' ? 'a reCAPTCHA challenge' : String(asObject(options).target);

/** What a rule does, to be read as verb, requests, rest: "Deny", "with 403". */
export function actionInWords({
  action,
  rateLimitOptions,
  redirectOptions,
}: PolicyRule): [verb: string, rest: string] {
  const options = asObject(rateLimitOptions);
  const status = /^deny\((\d+)\)$/.exec(String(action))?.[1];
  if (status) return ['Deny', `with ${status}`];
  if (action === 'redirect') return ['Redirect', `to ${whereTo(redirectOptions)}`];
  if (action === 'throttle') return ['Limit', limitInWords(options)];
  if (action === 'rate_based_ban')
    return [
      'Limit',
      `${limitInWords(options)}, then ban for ${durationInWords(toNumber(options.banDurationSec) ?? 0)}`,
    ];
  return [action === 'allow' ? 'Allow' : action === 'deny' ? 'Drop' : String(action ?? 'No action for'), ''];
}

/** "deny requests from 203.0.113.0/24 with 403" */
export function ruleInWords(rule: PolicyRule): string {
  const [verb, rest] = actionInWords(rule);
  const who = whoInWords(rule) ?? `requests that match ${expressionOf(rule)?.replace(/\s+/g, ' ').trim()}`;
  return `${[verb.toLowerCase(), who, rest].join(' ').trim()}${isEnforced(rule) ? '' : ', in preview only'}`;
}
