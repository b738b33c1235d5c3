import { asObject } from '@/lib/model/json';
import type { Field, Fields } from '../../field';
import {
  block,
  byItem,
  choice,
  field,
  flag,
  HEADER_NAME,
  integer,
  keyedBy,
  list,
  matching,
  NAME,
  object,
  oneOf,
  output,
  reference,
  REGEX,
  setOf,
  text,
  TEXT,
  TEXTS,
} from '../build';
import { DESCRIPTION, IDENTITY, METADATA_FILTERS } from '../common';
import {
  ADVANCED_HTTP,
  advisedOnlyIf,
  needs,
  NOT_GRPC,
  NOT_PROXYLESS,
  onlyOn,
  refusing,
  typesBut,
} from '../conditions';
import { HEADER_ACTION, ROUTE_ACTION } from './route-action';

// No part of a match is ever set aside: without it, the rule would match more requests.
const ADVANCED = [refusing(onlyOn(...ADVANCED_HTTP))];
const NOT_FOR_GRPC = [refusing(NOT_GRPC)];

const EQUALS = field('Equals', 'The whole value.', TEXT, { common: true });
const OTHER_TESTS = ['exactMatch', 'prefixMatch', 'suffixMatch', 'regexMatch', 'rangeMatch'];
const PRESENT = flag('Is present', 'Any value matches.', {
  // Alone, `false` is a test of its own.
  default: (_map, match) => (OTHER_TESTS.some((key) => match[key] !== undefined) ? false : undefined),
});
const MATCHES = field('Matches', 'A regular expression in RE2 syntax, for the whole value.', REGEX, {
  when: ADVANCED,
});

const HEADER_MATCH: Fields = {
  headerName: {
    label: 'Header',
    help: 'Its name. Use :authority for the host and :method for the method.',
    type: HEADER_NAME,
    required: true,
  },
  exactMatch: EQUALS,
  prefixMatch: field('Starts with', 'The start of the value.', TEXT),
  suffixMatch: field('Ends with', 'The end of the value.', TEXT),
  regexMatch: MATCHES,
  presentMatch: PRESENT,
  rangeMatch: {
    label: 'Is a number in a range',
    help: 'The value must be a whole number.',
    type: object({
      rangeStart: field('From', 'The lowest number that matches.', { kind: 'int64' }, { default: '0' }),
      rangeEnd: field(
        'Below',
        'The end of the range. This number does not match.',
        { kind: 'int64' },
        { default: '0' },
      ),
    }),
    presenceMatters: true,
    when: ADVANCED,
  },
  invertMatch: flag('Invert', 'Matches the requests that fail the test.'),
};

const QUERY_MATCH: Fields = {
  name: field('Parameter', 'Its name.', TEXT, { required: true }),
  exactMatch: EQUALS,
  regexMatch: MATCHES,
  presentMatch: PRESENT,
};

export const MATCH: Fields = {
  prefixMatch: {
    label: 'Path starts with',
    help: 'A * here is an ordinary character.',
    type: matching(/^\//, 'a path that starts with /', 1024),
    common: true,
  },
  fullPathMatch: field('Path equals', 'The whole path, without the query.', text({ maxLength: 1024 }), {
    common: true,
  }),
  pathTemplateMatch: field('Path matches a template', 'Such as /users/{id}/**.', text({ maxLength: 1024 }), {
    when: ADVANCED,
  }),
  regexMatch: { ...MATCHES, label: 'Path matches' },
  ignoreCase: flag('Ignore case', 'For a prefix or a whole path.', { when: NOT_FOR_GRPC }),
  headerMatches: field('Headers', 'All of these must match.', setOf(object(HEADER_MATCH))),
  queryParameterMatches: field('Query parameters', 'All of these must match.', setOf(object(QUERY_MATCH)), {
    when: NOT_FOR_GRPC,
  }),
  metadataFilters: {
    label: 'Metadata filters',
    help: 'Only mesh clients whose metadata matches get this rule.',
    type: METADATA_FILTERS,
    when: [
      ...ADVANCED,
      refusing(NOT_PROXYLESS),
      needs(
        { types: ['SM'] },
        'Google accepts metadata filters here, but only a service mesh applies them.',
        {
          otherwise: 'warn',
          fix: 'Remove them, and match on a header instead.',
        },
      ),
    ],
  },
};

export const SERVICE_OR_BUCKET = reference('backendServices', 'backendBuckets');

const SERVICE = field('Send to', 'A backend service or a backend bucket.', SERVICE_OR_BUCKET, {
  common: true,
});

const REDIRECT: Field = {
  label: 'Redirect',
  help: 'Redirects the client to another URL. No backend gets the request.',
  type: object({
    httpsRedirect: flag('To HTTPS', 'Only for a URL map behind an HTTP proxy.', {
      common: true,
    }),
    hostRedirect: field('Host', 'Left empty, the host stays.', text({ maxLength: 255 }), { common: true }),
    pathRedirect: field('Whole path', 'Replaces the path.', text({ maxLength: 1024 }), { common: true }),
    prefixRedirect: {
      label: 'Path prefix',
      help: 'Replaces the part of the path that matched.',
      type: text({ maxLength: 1024 }),
    },
    stripQuery: flag('Drop the query', 'Otherwise the redirect keeps the query.'),
    redirectResponseCode: {
      label: 'Status',
      help: 'Browsers remember a permanent redirect. 307 and 308 keep the method.',
      type: oneOf(
        choice('MOVED_PERMANENTLY_DEFAULT', '301 Moved permanently'),
        choice('FOUND', '302 Found'),
        choice('SEE_OTHER', '303 See other'),
        choice('TEMPORARY_REDIRECT', '307 Temporary redirect'),
        choice('PERMANENT_REDIRECT', '308 Permanent redirect'),
      ),
      common: true,
      default: 'MOVED_PERMANENTLY_DEFAULT',
    },
  }),
  presenceMatters: true,
  when: [refusing(NOT_GRPC)],
};

const ACTION = block(
  'Route action',
  'Traffic splits, rewrites, retries, timeouts and other actions for the request.',
  ROUTE_ACTION,
);

const ERROR_PAGES: Field = {
  label: 'Error pages',
  help: 'Serves your own pages instead of error responses. The most specific level wins.',
  type: object({
    errorService: field('Bucket with the pages', 'A backend bucket.', reference('backendBuckets'), {
      common: true,
    }),
    errorResponseRules: {
      label: 'Pages',
      help: 'An exact status wins over 4xx or 5xx.',
      type: setOf(
        object({
          matchResponseCodes: {
            label: 'Statuses',
            help: 'Such as 404, 503 or 5xx.',
            type: setOf(matching(/^[45](\d\d|xx)$/, 'a status from 400 to 599, 4xx or 5xx')),
            required: true,
          },
          path: {
            label: 'Page',
            help: 'Its path in the bucket.',
            type: matching(/^\/.*[^/]$/, 'a path that starts with / and does not end with one', 1024),
            common: true,
          },
          overrideResponseCode: {
            label: 'Answer with status',
            help: 'Left empty, the original status stays.',
            type: integer(200, 599),
          },
        }),
      ),
      common: true,
    },
  }),
  when: [onlyOn('GA')],
};

/** Where a path rule or a route rule sends what it matches. */
export const RULE_DESTINATION: Fields = {
  service: SERVICE,
  urlRedirect: REDIRECT,
  routeAction: ACTION,
  customErrorResponsePolicy: ERROR_PAGES,
};

/** Where a map or a matcher sends what no rule matches. */
export const DEFAULT_DESTINATION: Fields = {
  defaultService: { ...SERVICE, label: 'Default backend', help: 'Gets the requests that no rule matches.' },
  defaultUrlRedirect: { ...REDIRECT, label: 'Default redirect' },
  defaultRouteAction: { ...ACTION, label: 'Default route action' },
  defaultCustomErrorResponsePolicy: ERROR_PAGES,
};

const HOST_RULE: Fields = {
  hosts: field('Hosts', 'Such as example.com or *.example.com.', setOf(TEXT, 1000), { required: true }),
  pathMatcher: field('Path matcher', 'The name of the matcher that routes these hosts.', TEXT, {
    required: true,
  }),
  description: DESCRIPTION,
};

const PATH_RULE: Fields = {
  paths: field('Paths', 'Such as /about or /images/*. The longest match wins.', TEXTS, { required: true }),
  ...RULE_DESTINATION,
};

const ROUTE_RULE: Fields = {
  priority: field('Priority', 'Rules are tried from the lowest number up.', integer(0), {
    common: true,
    default: 0,
  }),
  matchRules: field('Matches', 'Any one of these is enough.', setOf(object(MATCH)), { common: true }),
  ...RULE_DESTINATION,
  headerAction: HEADER_ACTION,
  description: { ...DESCRIPTION, type: text({ maxLength: 1024 }) },
};

const PATH_MATCHER: Fields = {
  name: field('Name', 'What host rules call this matcher.', NAME, { required: true }),
  ...DEFAULT_DESTINATION,
  pathRules: field('Path rules', 'Route by path alone, in any order.', keyedBy('paths', PATH_RULE, 1000), {
    common: true,
  }),
  routeRules: {
    label: 'Route rules',
    help: 'Route by path, headers and query, in order of priority.',
    type: keyedBy('priority', ROUTE_RULE, 1000),
    common: true,
  },
  headerAction: HEADER_ACTION,
  description: DESCRIPTION,
};

const TEST: Fields = {
  host: field('Host', 'The host of the request to try.', TEXT, { required: true }),
  path: field('Path', 'Its path, with any query.', TEXT, { required: true }),
  headers: {
    label: 'Headers',
    help: 'Its headers.',
    type: setOf(
      object({
        name: field('Header', 'Its name.', TEXT, { required: true }),
        value: field('Value', 'Its value.', TEXT, { common: true }),
      }),
    ),
  },
  service: field('Expected backend', 'Where the request must go.', SERVICE_OR_BUCKET, { common: true }),
  expectedOutputUrl: field('Expected URL', 'What the URL must be after a rewrite or a redirect.', TEXT),
  expectedRedirectResponseCode: field('Expected redirect status', 'Such as 301.', integer(301, 308)),
  description: DESCRIPTION,
};

export const URL_MAP: Fields = {
  ...IDENTITY,
  ...DEFAULT_DESTINATION,
  hostRules: {
    label: 'Host rules',
    help: 'Choose a path matcher by the request’s host.',
    type: keyedBy('hosts', HOST_RULE),
    common: true,
  },
  pathMatchers: field('Path matchers', 'Named sets of rules for paths.', keyedBy('name', PATH_MATCHER), {
    common: true,
  }),
  headerAction: HEADER_ACTION,
  tests: {
    label: 'Tests',
    help: 'Sample requests and their expected results. On an external load balancer, Google refuses an update that fails one.',
    type: byItem(list(object(TEST), 'set'), (test) => `${asObject(test).host}${asObject(test).path}`),
    when: [
      NOT_PROXYLESS,
      advisedOnlyIf(
        { types: typesBut('IA', 'XA') },
        'Google’s sources disagree on whether internal load balancers take tests.',
      ),
    ],
  },
  description: DESCRIPTION,
  status: output('Status', object({})),
};
