import type { Field, Fields } from '../../field';
import {
  block,
  choice,
  field,
  flag,
  high,
  integer,
  matching,
  medium,
  object,
  oneOf,
  reference,
  setOf,
  text,
} from '../build';
import { REROUTED } from '../common';
import { NOT_GRPC, onlyOn, refusing } from '../conditions';
import { ROUTE_ACTION } from './route-action';

export const SERVICE_OR_BUCKET = reference('backendServices', 'backendBuckets');

const SERVICE = field('Send to', 'A backend service or a backend bucket.', SERVICE_OR_BUCKET, {
  common: true,
  drift: REROUTED,
});

const REDIRECT = block(
  'Redirect',
  'Answers with another URL, and asks no backend.',
  {
    httpsRedirect: flag('To HTTPS', 'Only for a URL map behind an HTTP proxy.', {
      common: true,
      drift: high(
        'Clients are redirected to another scheme.',
        'Clients are no longer sent to HTTPS.',
        'Clients are now sent to HTTPS.',
      ),
    }),
    hostRedirect: field('Host', 'Left empty, the host stays.', text({ maxLength: 255 }), { common: true }),
    pathRedirect: field('Whole path', 'Replaces the path.', text({ maxLength: 1024 }), { common: true }),
    prefixRedirect: field(
      'Path prefix',
      'Replaces the part of the path that matched.',
      text({ maxLength: 1024 }),
    ),
    stripQuery: flag('Drop the query', 'Otherwise it is carried over.'),
    redirectResponseCode: field(
      'Status',
      'Browsers remember a permanent redirect. 307 and 308 keep the method.',
      oneOf(
        choice('MOVED_PERMANENTLY_DEFAULT', '301 Moved permanently'),
        choice('FOUND', '302 Found'),
        choice('SEE_OTHER', '303 See other'),
        choice('TEMPORARY_REDIRECT', '307 Temporary redirect'),
        choice('PERMANENT_REDIRECT', '308 Permanent redirect'),
      ),
      {
        common: true,
        default: 'MOVED_PERMANENTLY_DEFAULT',
        drift: medium('Browsers treat the redirect differently.'),
      },
    ),
  },
  {
    presenceMatters: true,
    when: [refusing(NOT_GRPC)],
    drift: high(
      'Clients are redirected differently.',
      'Clients are no longer redirected.',
      'Clients are redirected, and no backend is asked.',
    ),
  },
);

const ACTION = block('Route action', 'What else happens to a request on its way.', ROUTE_ACTION, {
  drift: medium('Requests on this route are handled differently.'),
});

const ERROR_PAGES: Field = block(
  'Error pages',
  'Serves pages of your own in the place of error responses. The most specific level wins.',
  {
    errorService: field('Bucket with the pages', 'A backend bucket.', reference('backendBuckets'), {
      common: true,
    }),
    errorResponseRules: field(
      'Pages',
      'An exact status wins over 4xx or 5xx.',
      setOf(
        object({
          matchResponseCodes: field(
            'Statuses',
            'Such as 404, 503 or 5xx.',
            setOf(matching(/^[45](\d\d|xx)$/, 'a status from 400 to 599, 4xx or 5xx')),
            { required: true },
          ),
          path: field(
            'Page',
            'Its path in the bucket.',
            matching(/^\/.*[^/]$/, 'a path that starts with / and does not end with one', 1024),
            { common: true },
          ),
          overrideResponseCode: field(
            'Answer with status',
            'Left empty, the original status stays.',
            integer(200, 599),
          ),
        }),
      ),
      { common: true },
    ),
  },
  { when: [onlyOn('GA')], drift: medium('Clients see different error pages.') },
);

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
