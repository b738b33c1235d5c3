import type { Choice, Field, Fields } from '../field';
import {
  block,
  choice,
  CIDR,
  field,
  flag,
  FRACTION,
  HEADER_NAME,
  hidden,
  integer,
  keyedBy,
  list,
  matching,
  NAME,
  object,
  oneOf,
  output,
  seconds,
  setOf,
  TEXT,
  text,
  TEXTS,
  unspecified,
} from './build';
import { DESCRIPTION, IDENTITY, LABELS } from './common';
import { allOf, is, isNot, isUnset, needs, refusing } from './conditions';

export const DEFAULT_PRIORITY = 2 ** 31 - 1;
export const MOST_RANGES = 10;
export const RATE_INTERVALS = [10, 30, 60, 120, 180, 240, 300, 600, 900, 1200, 1800, 2700, 3600];

const BACKEND = needs(is('/type', 'CLOUD_ARMOR'), 'Only a backend policy has this.');
const GLOBAL_BACKEND = needs(
  allOf(is('/type', 'CLOUD_ARMOR'), { level: ['global'] }),
  'Only a global backend policy has this.',
);
const NETWORK = needs(is('/type', 'CLOUD_ARMOR_NETWORK'), 'Only a network edge policy has this.');
const NOT_NETWORK = needs(
  isNot('/type', 'CLOUD_ARMOR_NETWORK'),
  'A network edge policy matches packets, not requests.',
);
const LIMITS = is('action', 'throttle', 'rate_based_ban', 'fairshare');
const BANS = needs(is('../action', 'rate_based_ban'), 'Only a rule that bans has this.');

const denials = (...statuses: number[]): Choice[] =>
  statuses.map((status) => choice(`deny(${status})`, `Deny with ${status}`, NOT_NETWORK));

const REDIRECT: Fields = {
  type: field(
    'Kind of redirect',
    'To an address of yours, or to a reCAPTCHA challenge.',
    oneOf(choice('EXTERNAL_302', 'To a URL'), choice('GOOGLE_RECAPTCHA', 'To reCAPTCHA')),
    { required: true },
  ),
  target: field('URL', 'Where the client is sent, with a 302.', matching(/^https?:\/\/\S+$/, 'a URL'), {
    when: [needs(is('type', 'EXTERNAL_302'), 'Only a redirect to a URL has one.')],
    required: true,
  }),
};

const THRESHOLD: Fields = {
  count: field('Requests', 'How many requests one client may send.', integer(1, 1_000_000), {
    required: true,
  }),
  intervalSec: field('Interval', `One of ${RATE_INTERVALS.join(', ')} seconds.`, seconds(1, 3600), {
    required: true,
  }),
};

const KEY = oneOf(
  choice('ALL', 'All clients together'),
  choice('IP', 'Client address'),
  choice('XFF_IP', 'First address in X-Forwarded-For'),
  choice('USER_IP', 'Address in a header that you name'),
  choice('HTTP_HEADER', 'Header'),
  choice('HTTP_COOKIE', 'Cookie'),
  choice('HTTP_PATH', 'Path'),
  choice('SNI', 'TLS server name'),
  choice('REGION_CODE', 'Country'),
  choice('ASN', 'Network (ASN)'),
  choice('TLS_JA3_FINGERPRINT', 'JA3 fingerprint'),
  choice('TLS_JA4_FINGERPRINT', 'JA4 fingerprint'),
);

const keyName = (kind: string): Field =>
  field('Header or cookie', 'The name of the header or cookie that identifies a client.', TEXT, {
    when: [needs(is(kind, 'HTTP_HEADER', 'HTTP_COOKIE'), 'Only a header or a cookie has a name.')],
    required: true,
  });

const RATE_LIMIT: Fields = {
  rateLimitThreshold: block('Limit', 'Each backend service counts requests separately.', THRESHOLD, {
    required: true,
  }),
  enforceOnKey: field('Enforce on key', 'What identifies a client.', KEY, {
    default: 'ALL',
    common: true,
  }),
  enforceOnKeyName: keyName('enforceOnKey'),
  enforceOnKeyConfigs: field(
    'Enforce on several keys',
    'Up to three keys that together identify a client, instead of one key.',
    list(
      object({
        enforceOnKeyType: field('Key', 'One of the keys that identify a client.', KEY, { required: true }),
        enforceOnKeyName: keyName('enforceOnKeyType'),
      }),
      'set',
      3,
    ),
  ),
  conformAction: field('Under the limit', 'No later rule is tried.', oneOf(choice('allow', 'Allow')), {
    required: true,
  }),
  exceedAction: field(
    'Over the limit',
    'What happens to requests over the limit.',
    oneOf(...denials(429, 403, 404, 502), choice('redirect', 'Redirect', GLOBAL_BACKEND)),
    { required: true },
  ),
  exceedRedirectOptions: block('Redirect', 'Where requests over the limit go.', REDIRECT, {
    when: [needs(is('exceedAction', 'redirect'), 'Requests over the limit are not redirected.')],
    required: true,
  }),
  banDurationSec: field('Ban duration', 'How long a client stays banned.', seconds(1, 3600), {
    when: [BANS],
    required: true,
  }),
  banThreshold: block('Ban threshold', 'Below this, a client is only throttled.', THRESHOLD, {
    when: [BANS],
  }),
};

const excluded = (label: string): Field =>
  field(
    label,
    'These are not inspected.',
    setOf(
      object({
        op: field(
          'Match',
          'How the name is compared.',
          oneOf(
            choice('EQUALS', 'Is'),
            choice('STARTS_WITH', 'Starts with'),
            choice('ENDS_WITH', 'Ends with'),
            choice('CONTAINS', 'Contains'),
            choice('EQUALS_ANY', 'Any'),
          ),
          { required: true },
        ),
        val: field('Name', 'What it is compared with.', TEXT, {
          when: [needs(isNot('op', 'EQUALS_ANY'), 'Every name matches.')],
          common: true,
        }),
      }),
    ),
  );

const EXCLUSION: Fields = {
  targetRuleSet: field('WAF set', 'Such as sqli-v33-stable.', TEXT, { required: true }),
  targetRuleIds: field('Signatures', 'Left empty, all of the set.', TEXTS, { common: true }),
  requestHeadersToExclude: excluded('Headers'),
  requestCookiesToExclude: excluded('Cookies'),
  requestQueryParamsToExclude: excluded('Query parameters'),
  requestUrisToExclude: excluded('URIs'),
  requestBodiesToExclude: excluded('Body fields'),
};

const MATCH: Fields = {
  versionedExpr: field('Match by', 'Left unset, by an expression.', oneOf(choice('SRC_IPS_V1', 'Address')), {
    common: true,
  }),
  config: block(
    'Addresses',
    'For a match by address.',
    {
      srcIpRanges: field(
        'Source ranges',
        'Up to ten addresses or ranges, or * for all.',
        setOf(TEXT, MOST_RANGES),
        {
          required: true,
        },
      ),
    },
    {
      common: true,
      when: [needs({ value: 'versionedExpr', isSet: true }, 'The rule does not match by address.')],
    },
  ),
  expr: block(
    'Expression',
    'For any other match.',
    {
      expression: field(
        'Expression',
        "Such as request.path.startsWith('/admin') && origin.region_code != 'DE'.",
        text({ format: 'multiline', maxLength: 2048 }),
        { required: true },
      ),
      title: field('Title', 'A note for people.', TEXT),
      description: DESCRIPTION,
      location: field('Source', 'Where the text is kept, for error messages.', TEXT),
    },
    { common: true, when: [needs(isUnset('versionedExpr'), 'The rule matches by address.')] },
  ),
  exprOptions: block('Expression options', 'For expressions that read reCAPTCHA tokens.', {
    recaptchaOptions: block('reCAPTCHA', 'The site keys whose tokens count.', {
      actionTokenSiteKeys: field('Action token keys', 'Site keys of this project.', TEXTS),
      sessionTokenSiteKeys: field('Session token keys', 'Site keys of this project.', TEXTS),
    }),
  }),
};

const packets = (label: string, help: string, type = TEXT): Field =>
  field(label, help, setOf(type), { common: true });

const NETWORK_MATCH: Fields = {
  srcIpRanges: packets('Source ranges', 'Addresses or ranges.'),
  destIpRanges: packets('Destination ranges', 'Addresses or ranges.', CIDR),
  ipProtocols: packets('Protocols', 'Names such as tcp, or numbers.'),
  srcPorts: packets('Source ports', 'Ports or ranges.'),
  destPorts: packets('Destination ports', 'Ports or ranges.'),
  srcRegionCodes: packets('Countries', 'Two-letter codes.'),
  srcAsns: packets('Source networks', 'Autonomous system numbers.', integer(0, 2 ** 32 - 1)),
  userDefinedFields: field(
    'User-defined fields',
    'Values of the fields that the policy defines.',
    keyedBy('name', {
      name: field('Name', 'As the policy defines it.', TEXT, { required: true }),
      values: packets('Values', 'Numbers or ranges, decimal or hexadecimal.'),
    }),
  ),
};

const RULE: Fields = {
  priority: field(
    'Priority',
    'Rules are tried from the lowest number up. The first match decides.',
    integer(0, DEFAULT_PRIORITY),
    {
      default: 0,
      common: true,
    },
  ),
  description: { ...DESCRIPTION, common: true },
  match: block('Match', 'The requests that the rule covers.', MATCH, {
    when: [refusing({ ...NOT_NETWORK, acceptedWhere: is('priority', DEFAULT_PRIORITY) })],
    common: true,
  }),
  networkMatch: block(
    'Packets',
    'The packets that the rule covers. A packet must match every condition that you set.',
    NETWORK_MATCH,
    {
      when: [refusing(NETWORK)],
      common: true,
    },
  ),
  action: field(
    'Action',
    'What happens to a request that matches.',
    oneOf(
      choice('allow', 'Allow'),
      ...denials(403, 404, 502),
      choice('deny', 'Drop', NETWORK),
      choice('throttle', 'Throttle', BACKEND),
      choice('rate_based_ban', 'Rate-based ban', BACKEND),
      choice('redirect', 'Redirect', GLOBAL_BACKEND),
      hidden('fairshare', 'Share fairly'),
    ),
    { required: true },
  ),
  preview: flag('Preview only', 'Logs what the rule would do, without doing it.', {
    common: true,
  }),
  rateLimitOptions: block('Rate limit', 'For rules that throttle or ban.', RATE_LIMIT, {
    when: [needs(LIMITS, 'Only a rule that throttles or bans has a limit.')],
    required: true,
  }),
  redirectOptions: block('Redirect', 'Where the client is sent.', REDIRECT, {
    when: [needs(is('action', 'redirect'), 'The rule does not redirect.')],
    required: true,
  }),
  headerAction: block(
    'Headers',
    'Added to requests that the rule lets through.',
    {
      requestHeadersToAdds: field(
        'Headers to set',
        'Each replaces a header of the same name.',
        keyedBy('headerName', {
          headerName: field('Name', 'Such as X-Suspect.', HEADER_NAME, { required: true }),
          headerValue: field('Value', 'What backends see.', TEXT, { common: true }),
        }),
      ),
    },
    { when: [GLOBAL_BACKEND] },
  ),
  preconfiguredWafConfig: block(
    'WAF tuning',
    'For a rule that evaluates a WAF set.',
    {
      exclusions: field(
        'Exclusions',
        'Parts of a request that cause false positives.',
        setOf(object(EXCLUSION)),
      ),
    },
    { when: [BACKEND] },
  ),
  kind: output('Kind'),
  ruleNumber: output('Rule number'),
};

/** What Google adds to a policy that is created without a default rule. */
export const DEFAULT_RULE = {
  priority: DEFAULT_PRIORITY,
  action: 'allow',
  description: 'default rule',
  match: { versionedExpr: 'SRC_IPS_V1', config: { srcIpRanges: ['*'] } },
};

const FLOAT = { kind: 'float', min: 0 } as const;

const THRESHOLDS: Fields = {
  name: field('Name', 'A name that is unique in this list.', NAME, { required: true }),
  detectionLoadThreshold: field('Detection load threshold', 'The load on the backend service.', FRACTION),
  detectionAbsoluteQps: field('Detection absolute QPS', 'Requests a second.', FLOAT),
  detectionRelativeToBaselineQps: field(
    'Detection QPS relative to baseline',
    'A multiple of the usual request rate.',
    FLOAT,
  ),
  autoDeployLoadThreshold: field('Auto-deploy load threshold', 'The load on the backend service.', FRACTION),
  autoDeployConfidenceThreshold: field(
    'Auto-deploy confidence threshold',
    'How sure Google must be.',
    FRACTION,
  ),
  autoDeployImpactedBaselineThreshold: field(
    'Impacted baseline threshold',
    'No rule is deployed that would block more than this share of normal traffic.',
    FRACTION,
  ),
  autoDeployExpirationSec: field('Auto-deploy expiration', 'How long a deployed rule stays.', seconds(1)),
  trafficGranularityConfigs: field(
    'Traffic granularity',
    'Hosts or paths that are watched separately.',
    setOf(
      object({
        type: field(
          'Kind',
          'Whether traffic is divided by host or by path.',
          oneOf(
            choice('HTTP_HEADER_HOST', 'Host'),
            choice('HTTP_PATH', 'Path'),
            unspecified('UNSPECIFIED_TYPE'),
          ),
          { required: true },
        ),
        value: field('Value', 'One host or path.', TEXT, { common: true }),
        enableEachUniqueValue: flag('Each value', 'Every host or path is watched separately.'),
      }),
    ),
  ),
};

export const SECURITY_POLICY: Fields = {
  ...IDENTITY,
  type: field(
    'Type',
    'Where the policy is enforced. It cannot change later.',
    oneOf(
      choice('CLOUD_ARMOR', 'Backend'),
      choice(
        'CLOUD_ARMOR_EDGE',
        'Edge, in front of the cache',
        needs({ level: ['global'] }, 'An edge policy is global.'),
      ),
      choice(
        'CLOUD_ARMOR_NETWORK',
        'Network edge',
        needs({ level: ['regional'] }, 'A network edge policy is regional.'),
      ),
      hidden('CLOUD_ARMOR_INTERNAL_SERVICE', 'Service mesh'),
    ),
    { default: 'CLOUD_ARMOR', update: 'immutable' },
  ),
  rules: field('Rules', 'Tried in order of priority.', keyedBy('priority', RULE), {
    default: [DEFAULT_RULE],
    update: 'patchRule',
  }),
  adaptiveProtectionConfig: block(
    'Adaptive Protection',
    'Learns normal traffic and reports attacks.',
    {
      layer7DdosDefenseConfig: block('Layer 7 defence', 'Against floods of requests.', {
        enable: flag('On', 'Turns attack detection on.', { common: true }),
        ruleVisibility: field(
          'Rule visibility',
          'How much suggested rules reveal.',
          oneOf(choice('STANDARD', 'Standard'), choice('PREMIUM', 'Premium')),
          { default: 'STANDARD' },
        ),
        thresholdConfigs: field(
          'Thresholds',
          'When an attack is reported or blocked.',
          keyedBy('name', THRESHOLDS),
        ),
      }),
    },
    { when: [GLOBAL_BACKEND] },
  ),
  advancedOptionsConfig: block('Advanced options', 'How requests are read and logged.', {
    jsonParsing: field(
      'JSON parsing',
      'Whether the WAF looks inside JSON bodies.',
      oneOf(
        choice('DISABLED', 'Off'),
        choice('STANDARD', 'JSON'),
        choice('STANDARD_WITH_GRAPHQL', 'JSON and GraphQL'),
      ),
      { default: 'DISABLED' },
    ),
    jsonCustomConfig: block('Custom JSON content types', 'Other bodies to read as JSON.', {
      contentTypes: field('Content types', 'Such as application/vnd.api+json.', TEXTS),
    }),
    logLevel: field(
      'Log level',
      'Verbose entries quote the part of a request that matched.',
      oneOf(choice('NORMAL', 'Normal'), choice('VERBOSE', 'Verbose')),
      { default: 'NORMAL' },
    ),
    requestBodyInspectionSize: field(
      'Request body inspection size',
      'How much of a body the WAF reads.',
      text({
        ignoresCase: true,
        syntax: { pattern: /^(8|16|32|48|64)KB$/i, expected: '8KB, 16KB, 32KB, 48KB or 64KB' },
      }),
      { serverChosen: true },
    ),
    userIpRequestHeaders: field(
      'Client address headers',
      'Where origin.user_ip is read from, behind another proxy.',
      list(HEADER_NAME, 'ordered'),
    ),
  }),
  recaptchaOptionsConfig: block(
    'reCAPTCHA',
    'For rules that redirect to a challenge.',
    { redirectSiteKey: field('Site key', 'Left empty, Google’s own.', TEXT) },
    { when: [GLOBAL_BACKEND] },
  ),
  ddosProtectionConfig: block(
    'Network DDoS protection',
    'For passthrough load balancers.',
    {
      ddosProtection: field(
        'Level',
        'Advanced needs Cloud Armor Enterprise.',
        oneOf(
          choice('STANDARD', 'Standard'),
          choice('ADVANCED', 'Advanced'),
          choice('ADVANCED_PREVIEW', 'Advanced, in preview'),
        ),
      ),
      ddosAdaptiveProtection: field(
        'Adaptive Protection',
        'Learns normal traffic.',
        oneOf(
          choice('DISABLED', 'Off'),
          choice('ENABLED', 'On'),
          choice('PREVIEW', 'In preview'),
          unspecified('DDOS_ADAPTIVE_PROTECTION_UNSPECIFIED'),
          unspecified('UNSPECIFIED_ADAPTIVE_PROTECTION'),
        ),
      ),
      ddosImpactedBaselineThreshold: field(
        'Impacted baseline threshold',
        'Above this, no mitigation is used.',
        FRACTION,
      ),
    },
    { when: [NETWORK] },
  ),
  userDefinedFields: field(
    'User-defined fields',
    'Up to four bytes at a fixed place, for rules to match.',
    keyedBy('name', {
      name: field('Name', 'What rules call it.', TEXT, { required: true }),
      base: field(
        'Header',
        'Where the offset counts from.',
        oneOf(choice('IPV4', 'IPv4'), choice('IPV6', 'IPv6'), choice('TCP', 'TCP'), choice('UDP', 'UDP')),
        { required: true },
      ),
      offset: field('Offset', 'In bytes.', integer(0), { common: true, default: 0 }),
      size: field('Size', 'In bytes.', integer(1, 4), { common: true }),
      mask: field('Mask', 'The bits that count.', matching(/^0x[\da-f]{1,8}$/i, 'hexadecimal, such as 0x0F')),
    }),
    { when: [NETWORK] },
  ),
  description: { ...DESCRIPTION, common: true },
  ...LABELS,
  parent: output('Parent'),
  // Only an organisation's policy has these.
  shortName: output('Short name'),
  associations: output('Associations', list(object({}), 'set')),
};
