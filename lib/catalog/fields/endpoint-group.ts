import type { Condition } from '../condition';
import type { Field, Fields } from '../field';
import {
  choice,
  COUNT,
  field,
  FRACTION,
  hidden,
  NAME,
  object,
  oneOf,
  output,
  OUTSIDE_LINK,
  PORT,
  reference,
  setOf,
  text,
  TEXT,
} from './build';
import { DESCRIPTION, IDENTITY, SECURITY_POLICY_LINK } from './common';
import { is, isNot, needs } from './conditions';

const ZONAL = needs({ level: ['zonal'] }, 'This kind of group belongs to one zone.');
const REGIONAL = needs({ level: ['regional'] }, 'This kind of group belongs to one region.');
const NOT_ZONAL = needs({ level: ['global', 'regional'] }, 'An internet group is global or regional.');

const PSC_ONLY = needs(
  is('networkEndpointType', 'PRIVATE_SERVICE_CONNECT'),
  'Only a Private Service Connect group takes this.',
);

const IN_A_NETWORK: Condition[] = [
  needs(isNot('networkEndpointType', 'SERVERLESS'), 'A serverless group is in no network.'),
  needs({ level: ['regional', 'zonal'] }, 'A global group is in no network.'),
];

const URL_MASK: Field = {
  label: 'URL mask',
  help: 'A pattern that reads the name from each request’s URL, so that one group serves many.',
  type: TEXT,
};

const product = (label: string, fields: Fields): Field => ({
  label,
  help: 'The serverless product that gets the traffic. A group can name only one.',
  type: object({ ...fields, urlMask: URL_MASK }),
  common: true,
  presenceMatters: true,
  when: [needs(is('networkEndpointType', 'SERVERLESS'), 'Only a serverless group takes this.')],
});

export const ENDPOINT_GROUP: Fields = {
  ...IDENTITY,
  networkEndpointType: {
    label: 'Endpoints',
    help: 'The type of endpoint in the group.',
    type: oneOf(
      choice('GCE_VM_IP_PORT', 'VMs or containers, by IP and port', ZONAL),
      choice('GCE_VM_IP', 'VMs, by IP', ZONAL),
      choice('NON_GCP_PRIVATE_IP_PORT', 'Private addresses outside Google Cloud', ZONAL),
      choice('SERVERLESS', 'Cloud Run, App Engine or functions', REGIONAL),
      choice('INTERNET_FQDN_PORT', 'Internet hosts, by name', NOT_ZONAL),
      choice('INTERNET_IP_PORT', 'Internet hosts, by IP', NOT_ZONAL),
      choice('PRIVATE_SERVICE_CONNECT', 'A Private Service Connect service', REGIONAL),
      choice('GCE_VM_IP_PORTMAP', 'VMs, by mapped port', REGIONAL),
      hidden('GCE_VM_IP_DEDICATED_BACKEND', 'Dedicated VMs'),
    ),
    common: true,
    default: 'GCE_VM_IP_PORT',
    required: [{ level: ['global', 'regional'] }],
  },
  cloudRun: product('Cloud Run', {
    service: field('Service', 'The name of a Cloud Run service in the group’s region.', NAME, {
      common: true,
    }),
    tag: field('Tag', 'Sends traffic to the revision with this tag.', NAME),
  }),
  appEngine: product('App Engine', {
    service: field('Service', 'Left empty, App Engine’s own routing decides.', text({ maxLength: 63 }), {
      common: true,
    }),
    version: field('Version', 'Sends traffic to this version alone.', text({ maxLength: 100 })),
  }),
  cloudFunction: product('Cloud Run function', {
    function: field('Function', 'The name of a function in the group’s region.', text({ maxLength: 63 }), {
      common: true,
    }),
  }),
  pscTargetService: {
    label: 'Target service',
    help: 'The host name of a Google API, or the link of a service attachment.',
    type: TEXT,
    required: true,
    when: [PSC_ONLY],
  },
  pscData: {
    label: 'Connection',
    help: 'Details of the Private Service Connect connection.',
    type: object({
      producerPort: field('Producer’s port', 'Left empty, the first port that the service publishes.', PORT, {
        serverChosen: true,
      }),
      consumerPscAddress: output('Address'),
      pscConnectionId: output('Connection ID'),
      pscConnectionStatus: output('Connection status'),
    }),
    when: [PSC_ONLY],
  },
  network: field('Network', 'The VPC network that the endpoints are in.', reference('networks'), {
    common: true,
    serverChosen: true,
    when: IN_A_NETWORK,
  }),
  subnetwork: field('Subnet', 'The subnet that the endpoints are in.', reference('subnetworks'), {
    common: true,
    serverChosen: true,
    when: IN_A_NETWORK,
  }),
  defaultPort: field('Default port', 'For endpoints that give no port.', PORT, {
    common: true,
    when: [
      needs(
        isNot('networkEndpointType', 'GCE_VM_IP', 'SERVERLESS', 'PRIVATE_SERVICE_CONNECT'),
        'Endpoints of this kind have no port.',
      ),
    ],
  }),
  annotations: {
    label: 'Annotations',
    help: 'Keys and values for other tools.',
    type: { kind: 'map' },
  },
  description: DESCRIPTION,
  size: output('Number of endpoints', COUNT),
  loadBalancer: output('Load balancer settings', object({})),
};

export const TARGET_POOL: Fields = {
  ...IDENTITY,
  instances: {
    label: 'Instances',
    help: 'Links to the VMs that get traffic, all in the pool’s region.',
    type: setOf(OUTSIDE_LINK),
    common: true,
    update: 'addInstance',
  },
  healthChecks: {
    label: 'Health check',
    help: 'A legacy HTTP check. With none, every VM counts as healthy.',
    type: setOf(reference('httpHealthChecks'), 1),
    common: true,
    update: 'addHealthCheck',
  },
  sessionAffinity: {
    label: 'Session affinity',
    help: 'Sends a client’s connections to the same VM.',
    type: oneOf(
      choice('NONE', 'None'),
      choice('CLIENT_IP', 'Client IP'),
      choice('CLIENT_IP_PROTO', 'Client IP and protocol'),
    ),
    default: 'NONE',
  },
  backupPool: {
    label: 'Backup pool',
    help: 'Takes over when too few of this pool’s VMs are healthy.',
    type: reference('targetPools'),
    update: 'setBackup',
  },
  failoverRatio: {
    label: 'Failover ratio',
    help: 'The share of healthy VMs at which the backup pool takes over.',
    type: FRACTION,
    alsoFilledAs: [0],
  },
  securityPolicy: { ...SECURITY_POLICY_LINK, common: false },
  description: DESCRIPTION,
};
