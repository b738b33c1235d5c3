import { schemeOf } from '@/lib/model/load-balancer-types';
import { identityOf, type Resource } from '@/lib/model/resource';
import type { Field, Fields, ValueType } from '../field';
import {
  choice,
  field,
  hidden,
  integer,
  keyedBy,
  list,
  NAME,
  object,
  oneOf,
  output,
  reference,
  text,
  unspecified,
} from './build';
import { always, needs } from './conditions';

export const isGlobal = (resource: Resource): boolean => identityOf(resource).scope === 'global';

export const byLevel =
  (global: string, regional: string) =>
  (resource: Resource): string =>
    isGlobal(resource) ? global : regional;

export const DURATION_PARTS: Fields = {
  seconds: {
    label: 'Seconds',
    help: 'Whole seconds.',
    type: { kind: 'int64', min: 0, max: 315_576_000_000 },
    default: '0',
  },
  nanos: field('Nanoseconds', 'The part below one second.', integer(0, 999_999_999), { default: 0 }),
};

export const DESCRIPTION: Field = {
  label: 'Description',
  help: 'A note for people. It has no effect.',
  type: text({ maxLength: 2048 }),
};

/** What every resource has. */
export const IDENTITY: Fields = {
  name: field('Name', 'Lower-case letters, digits and hyphens. It cannot change later.', NAME, {
    common: true,
    update: 'immutable',
  }),
  kind: output('Kind'),
  id: output('Id'),
  selfLink: output('Link'),
  selfLinkWithId: output('Link by id'),
  creationTimestamp: output('Created'),
  fingerprint: output('Fingerprint'),
  region: output('Region'),
  zone: output('Zone'),
};

export const LABELS: Fields = {
  labels: {
    label: 'Labels',
    help: 'Keys and values for finding resources and breaking down costs.',
    type: {
      kind: 'map',
      maxItems: 64,
      keys: {
        pattern: /^[\p{Ll}\p{Lo}][\p{Ll}\p{Lo}\p{N}_-]{0,62}$/u,
        expected: 'up to 63 lower-case letters, digits, hyphens or underscores, starting with a letter',
      },
      values: {
        pattern: /^[\p{Ll}\p{Lo}\p{N}_-]{0,63}$/u,
        expected: 'up to 63 lower-case letters, digits, hyphens or underscores',
      },
    },
    update: 'setLabels',
  },
  labelFingerprint: output('Label fingerprint'),
};

export const PARAMS: Field = {
  label: 'At creation',
  help: 'Sent when the resource is created, and never read back.',
  type: object({
    resourceManagerTags: field('Resource tags', 'Tag keys and values to bind to it.', { kind: 'map' }),
  }),
  writeOnly: true,
};

export const USED_BY = output('Used by', list(object({ reference: output('User') }), 'set'));

export const IP_VERSION = oneOf(
  choice('IPV4', 'IPv4'),
  choice('IPV6', 'IPv6'),
  unspecified('UNSPECIFIED_VERSION'),
);

export const PROXY_HEADER = oneOf(choice('NONE', 'None'), choice('PROXY_V1', 'PROXY protocol, version 1'));

export const MIGRATION_STATE = oneOf(
  choice('PREPARE', 'Prepare'),
  choice('TEST_BY_PERCENTAGE', 'Test with a share of traffic'),
  choice('TEST_ALL_TRAFFIC', 'Test with all traffic'),
);

export const SECURITY_POLICY_LINK: Field = {
  label: 'Cloud Armor policy',
  help: 'Filters traffic before it reaches the backends.',
  type: reference('securityPolicies'),
  common: true,
  update: 'setSecurityPolicy',
};

export const METADATA_FILTERS: ValueType = list(
  object({
    filterMatchCriteria: {
      label: 'Match criteria',
      help: 'How many of the labels a client must present.',
      type: oneOf(
        choice('MATCH_ALL', 'All of them'),
        choice('MATCH_ANY', 'Any of them'),
        unspecified('NOT_SET'),
      ),
    },
    filterLabels: {
      label: 'Labels',
      help: 'Compared with the metadata that a client presents.',
      type: keyedBy(
        'name',
        {
          name: field('Name', 'The label’s key.', text({ maxLength: 1024 }), { required: true }),
          value: field('Value', 'What it must equal.', text({ maxLength: 1024 }), { common: true }),
        },
        64,
      ),
      required: true,
    },
  }),
  'set',
);

export const SCHEME = oneOf(
  choice('EXTERNAL_MANAGED', 'External, managed'),
  choice('EXTERNAL', 'External, classic or passthrough'),
  choice('INTERNAL_MANAGED', 'Internal, managed'),
  choice(
    'INTERNAL',
    'Internal passthrough',
    needs({ level: ['regional'] }, 'Internal passthrough load balancers are regional.'),
  ),
  choice(
    'INTERNAL_SELF_MANAGED',
    'Service mesh',
    needs({ level: ['global'] }, 'The resources of a service mesh are global.'),
  ),
  hidden(
    'EXTERNAL_PASSTHROUGH',
    'Global external passthrough',
    always('warn', 'This scheme is in Preview and not in the v1 API, so Plumbline can only show it.'),
  ),
);

export const isPassthroughService = (service: Resource): boolean =>
  schemeOf(service) === 'INTERNAL' || (schemeOf(service) === 'EXTERNAL' && !isGlobal(service));
