import { asObject, type Json } from '@/lib/model/json';
import type { Resource } from '@/lib/model/resource';
import type { Fields } from '../../field';
import { block, choice, field, flag, FRACTION, object, oneOf, reference, seconds, TEXT } from '../build';
import { always, anyOf, is, needs, onlyOn, usedOnlyIf } from '../conditions';

const PASSTHROUGH_ONLY = onlyOn('EN', 'IN');

const ipMoveOf = (service: Resource): Json => asObject(service.haPolicy).fastIPMove || 'DISABLED';

export const PASSTHROUGH_SETTINGS: Fields = {
  failoverPolicy: {
    label: 'Failover',
    help: 'When the failover backends take over.',
    type: object({
      failoverRatio: {
        label: 'Failover ratio',
        help: 'Failover backends take over when the share of healthy primary VMs falls below this. At 0%, only when none is healthy.',
        type: FRACTION,
        default: 0,
      },
      dropTrafficIfUnhealthy: flag(
        'Drop traffic when all are unhealthy',
        'Otherwise it is spread over the primary VMs as a last resort.',
      ),
      disableConnectionDrainOnFailover: flag(
        'Disable connection draining on failover',
        'Otherwise open connections have some minutes to finish.',
      ),
    }),
    when: [PASSTHROUGH_ONLY],
  },
  connectionTrackingPolicy: {
    label: 'Connection tracking',
    help: 'How packets of one connection or session find the same VM.',
    type: object({
      trackingMode: {
        label: 'Tracking mode',
        help: 'The session affinity decides what counts as one session.',
        type: oneOf(choice('PER_CONNECTION', 'Each connection'), choice('PER_SESSION', 'Each session')),
        default: 'PER_CONNECTION',
      },
      connectionPersistenceOnUnhealthyBackends: {
        label: 'Connection persistence on unhealthy VMs',
        help: 'Whether open connections stay on a VM that becomes unhealthy.',
        type: oneOf(
          choice('DEFAULT_FOR_PROTOCOL', 'Default for the protocol'),
          choice('NEVER_PERSIST', 'Move'),
          choice('ALWAYS_PERSIST', 'Stay'),
        ),
        default: 'DEFAULT_FOR_PROTOCOL',
      },
      idleTimeoutSec: field('Idle timeout', 'How long an idle entry is kept.', seconds(60, 57_600), {
        when: [onlyOn('IN')],
        default: (service) => (service.loadBalancingScheme === 'INTERNAL' ? 600 : 60),
      }),
      enableStrongAffinity: flag('Strong affinity', 'Keeps sessions on their VM when the group changes.', {
        when: [onlyOn('EN'), always('warn', 'Google has not made strong affinity generally available.')],
      }),
    }),
    when: [PASSTHROUGH_ONLY],
  },
  networkPassThroughLbTrafficPolicy: {
    label: 'Traffic steering',
    help: 'Keeps traffic near the client.',
    type: object({
      zonalAffinity: block('Zonal affinity', 'Prefers backends in the client’s zone.', {
        spillover: {
          label: 'Spillover',
          help: 'Whether traffic may leave the client’s zone.',
          type: oneOf(
            choice('ZONAL_AFFINITY_DISABLED', 'Use all zones equally'),
            choice('ZONAL_AFFINITY_SPILL_CROSS_ZONE', 'Use other zones when needed'),
            choice('ZONAL_AFFINITY_STAY_WITHIN_ZONE', 'Stay in the zone'),
          ),
          default: 'ZONAL_AFFINITY_DISABLED',
        },
        spilloverRatio: {
          label: 'Spillover ratio',
          help: 'Other zones get traffic when the share of healthy endpoints in the zone falls below this.',
          type: FRACTION,
          when: [
            usedOnlyIf(
              is('spillover', 'ZONAL_AFFINITY_SPILL_CROSS_ZONE'),
              'The ratio counts only where traffic may spill into other zones.',
            ),
          ],
          default: 0,
        },
      }),
    }),
    when: [onlyOn('IN')],
  },
  haPolicy: {
    label: 'High availability (HA) policy',
    help: 'Sends all traffic to one endpoint that you choose, with no health check. It can be added only at creation.',
    type: object({
      fastIPMove: {
        label: 'Fast IP move',
        help: 'Lets a VM claim the traffic by announcing the address.',
        type: oneOf(
          choice('DISABLED', 'Off'),
          choice('GARP_RA', 'By gratuitous ARP or router advertisement'),
        ),
        default: 'DISABLED',
      },
      leader: block('Leader', 'The endpoint that gets the traffic.', {
        backendGroup: field('Group', 'One of this service’s groups.', reference('networkEndpointGroups')),
        networkEndpoint: block('Endpoint', 'An endpoint of that group.', {
          instance: field('Instance', 'The VM’s name.', TEXT),
        }),
      }),
    }),
    presenceMatters: true,
    when: [PASSTHROUGH_ONLY],
    update: (current, next = current) =>
      current.haPolicy && next.haPolicy && ipMoveOf(current) === ipMoveOf(next) ? 'update' : 'immutable',
  },
  network: field('Network', 'The VPC network of the backends.', reference('networks'), {
    serverChosen: true,
    when: [
      PASSTHROUGH_ONLY,
      needs(
        anyOf({ types: ['IN'] }, is('haPolicy/fastIPMove', 'GARP_RA')),
        'An external service names a network only for fast IP move.',
      ),
    ],
    update: 'immutable',
  }),
};
