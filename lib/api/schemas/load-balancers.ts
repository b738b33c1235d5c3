import { z } from 'zod';
import { HEALTH_STATES } from '@/lib/model/health';
import { WRITERS } from '@/lib/model/owner-signs';
import { SUBJECT_KINDS } from '@/lib/model/subjects';
import { ChangeRef } from './changes';
import {
  Document,
  FieldChange,
  named,
  NamedRef,
  oneOf,
  ProjectRef,
  Resource,
  Severity,
  Time,
  TypeCode,
} from './common';
import { Drift, IgnoreRule, Scan } from './drift';

export const Mode = z.enum(['managed', 'watched']).describe('Plumbline never writes to one that it watches.');

export const HealthState = oneOf(...HEALTH_STATES).describe(
  '`down`: no endpoint is healthy. `empty`: it has none. `unknown`: not checked, unreadable or old. `unprobed`: Google probes nothing.',
);

export const HealthVerdict = z.object({
  state: HealthState,
  detail: z.string(),
  checkedAt: Time.optional(),
});

export const LoadBalancerSummary = NamedRef.extend({
  kind: oneOf(...SUBJECT_KINDS),
  title: z.string().describe('Its Kubernetes object, such as `Ingress shop/frontend`, or else its name.'),
  mode: Mode,
  writer: z.enum(WRITERS).describe('For a watched load balancer, the tool that seems to manage it.'),
  project: ProjectRef,
  type: TypeCode.optional(),
  region: z.string().optional().describe('Absent where it is global.'),
  addresses: z.array(z.string()),
  hosts: z.array(z.string()),
  revision: z.int(),
  drift: z.object({
    state: z.enum(['in-sync', 'drifted', 'unknown']),
    count: z.int(),
    snoozed: z.int(),
    worst: Severity.optional(),
    unknownSince: Time.optional().describe('Set while scans cannot see all of it, or have stopped.'),
  }),
  health: HealthVerdict.extend({
    affected: z.int().describe('How many of its services are in that state.'),
    services: z.int(),
    hasHidden: z
      .boolean()
      .optional()
      .describe('It has services in a project that you cannot see. They are not counted.'),
  }).describe('The worst of its services, as last checked.'),
  openChanges: z.array(ChangeRef),
  deletedAt: Time.optional(),
}).meta({ id: 'LoadBalancerSummary' });

export const LoadBalancer = LoadBalancerSummary.extend({
  document: Document,
  live: z
    .array(Resource)
    .describe('The resources that it owns, shares or gained by a hand edit, as last seen.'),
  notKept: z.array(FieldChange).describe('`before` is what was asked for; `after` is what Google kept.'),
  openDrift: z.array(Drift),
  ignoreRules: z.array(IgnoreRule),
  lastScan: Scan.optional(),
}).meta({ id: 'LoadBalancer' });

export const RevisionSummary = named('RevisionSummary', {
  number: z.int(),
  cause: oneOf(
    'applied',
    'partly-applied',
    'adopted',
    'watched',
    'inherited',
    'accepted',
    'followed',
    'pushed',
  ),
  authorName: z.string(),
  changeId: z.string().optional(),
  at: Time,
});
