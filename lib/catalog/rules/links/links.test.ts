import { describe } from 'vitest';
import { documentOf } from '@/lib/model/document';
import { endpointGroup, instanceGroup, link, loadBalancer, REGION, resource } from '@/test/fixtures';
import { accepts, refuses, warnsOf } from '@/test/rule-cases';

const SERVICE = 'backendServices/web';
const MAP = 'urlMaps/web';
const SECOND = `${SERVICE} backends[1].group`;

describe('projects', () => {
  /** A map whose service, in another project, has one group of the given sort. */
  function routedElsewhere(type, scope, sort) {
    const group = sort && endpointGroup(sort);
    const theirs = group && { ...group, selfLink: group.selfLink.replace('/demo/', '/other/') };
    const service = { selfLink: link(scope, 'backendServices', 'web', 'other'), healthChecks: undefined };
    return loadBalancer(type, { service, groups: theirs ? [theirs] : [] });
  }
  refuses([
    [
      'a classic route to another project',
      routedElsewhere('CA', 'global'),
      `cross-project-route ${MAP} defaultService`,
    ],
    [
      'App Engine in another project',
      routedElsewhere('GA', 'global', 'appEngine'),
      `cross-project-route ${MAP} defaultService`,
    ],
    [
      'regional internet backends in another project',
      routedElsewhere('RA', REGION, 'regionalInternet'),
      `cross-project-route ${MAP} defaultService`,
    ],
    [
      "a passthrough rule on another project's service",
      routedElsewhere('IN', REGION),
      'same-project forwardingRules/web backendService',
    ],
    [
      "another project's certificate",
      loadBalancer('GA', {
        https: true,
        certificate: { selfLink: link('global', 'sslCertificates', 'web', 'other') },
      }),
      'same-project targetHttpsProxies/web sslCertificates[0]',
    ],
    [
      'a reference that leads nowhere in a known project',
      loadBalancer('GA', { check: null }),
      `missing-resource ${SERVICE} healthChecks[0]`,
      [],
    ],
  ]);
  warnsOf([
    [
      'the grant that a global route to another project needs',
      routedElsewhere('GA', 'global', 'cloudRun'),
      `cross-project-grant ${MAP} defaultService`,
      [],
    ],
  ]);
  accepts([
    ['a reference out of the file', loadBalancer('GA', { check: null })],
    [
      'a project written as its number',
      loadBalancer('CA', { map: { defaultService: link('global', 'backendServices', 'web', '1234') } }),
    ],
  ]);
});

describe('scopes', () => {
  const globalCheck = { check: { selfLink: link('global', 'healthChecks', 'web') } };
  refuses([
    [
      'a regional managed rule on a global proxy',
      loadBalancer('RA', { proxy: null, rule: { target: link('global', 'targetHttpProxies', 'x') } }),
      'chain-scope forwardingRules/web target',
    ],
    [
      'a regional service in a global map',
      loadBalancer('GA', { map: { defaultService: link(REGION, 'backendServices', 'x') } }),
      `chain-scope ${MAP} defaultService`,
    ],
    [
      'a global check on an external passthrough service',
      loadBalancer('EN', globalCheck),
      `chain-scope ${SERVICE} healthChecks[0]`,
    ],
    [
      'a regional check on a global service',
      loadBalancer('GP', { check: { selfLink: link(REGION, 'healthChecks', 'web') } }),
      `chain-scope ${SERVICE} healthChecks[0]`,
    ],
    [
      'an instance outside the region of its pool',
      loadBalancer('TP', { pool: { instances: [link('zones/us-east1-b', 'instances', 'vm')] } }),
      'same-region targetPools/web instances[0]',
    ],
    [
      'a regional SSL proxy',
      documentOf([
        resource(link(REGION, 'targetSslProxies', 'x'), {
          service: link(REGION, 'backendServices', 'x'),
          sslCertificates: [link(REGION, 'sslCertificates', 'x')],
        }),
      ]),
      'resource-scope targetSslProxies/x selfLink',
    ],
  ]);
  warnsOf([
    [
      'a global check on a regional internal Application service',
      loadBalancer('IA', globalCheck),
      `chain-scope ${SERVICE} healthChecks[0]`,
    ],
  ]);
  accepts([['a global check on an internal passthrough service', loadBalancer('IN', globalCheck)]]);
});

describe('schemes', () => {
  const managed = loadBalancer('CA', { service: { loadBalancingScheme: 'EXTERNAL_MANAGED' } });
  const BEHIND_CLASSIC = `managed-service-behind-classic-rule ${SERVICE} loadBalancingScheme`;
  const bucket = (type, body) => {
    const found = resource(link('global', 'backendBuckets', 'files'), { bucketName: 'files', ...body });
    return { ...loadBalancer(type, { map: { defaultService: found.selfLink } }), context: [found] };
  };
  const [rule, ...rest] = loadBalancer('GA', { service: { loadBalancingScheme: 'EXTERNAL' } }).resources;
  refuses([
    [
      "a mismatch behind a proxy that is not the document's own",
      { ...documentOf([rule]), context: rest },
      'chain-scheme forwardingRules/web target',
    ],
    ['a new managed service behind a classic rule', managed, BEHIND_CLASSIC, []],
    ['a scheme changed with no migration', managed, BEHIND_CLASSIC, loadBalancer('CA').resources],
    [
      'an internal bucket behind a global type',
      bucket('GA', { loadBalancingScheme: 'INTERNAL_MANAGED' }),
      `bucket-scheme ${MAP} defaultService`,
    ],
    ['a plain bucket behind the cross-region type', bucket('XA'), `bucket-scheme ${MAP} defaultService`],
    ['a bucket in a mesh', bucket('SM'), `backend-kind ${MAP} defaultService`],
  ]);
  warnsOf([
    ['a managed service behind a classic rule, offline', managed, BEHIND_CLASSIC],
    ['one that is already attached', managed, BEHIND_CLASSIC, managed.resources],
    [
      'one that is migrating',
      managed,
      BEHIND_CLASSIC,
      loadBalancer('CA', { service: { externalManagedMigrationState: 'TEST_ALL_TRAFFIC' } }).resources,
    ],
  ]);
});

describe('groups', () => {
  const withGroups = (type, ...groups) => loadBalancer(type, { groups });
  const farRun = endpointGroup('cloudRun', 'far', 'regions/us-east1');
  refuses([
    [
      'serverless backends behind a TCP proxy',
      withGroups('GP', endpointGroup('cloudRun')),
      `backend-kind ${SERVICE} backends[0].group`,
    ],
    [
      'App Engine on a regional type',
      withGroups('RA', endpointGroup('appEngine')),
      `backend-kind ${SERVICE} backends[0].group`,
    ],
    [
      'an internet address in a mesh',
      withGroups('SM', endpointGroup('internetIp')),
      `backend-kind ${SERVICE} backends[0].group`,
    ],
    [
      'instance groups mixed with endpoint groups',
      withGroups('GA', instanceGroup('vms'), endpointGroup('zonal')),
      `one-backend-kind ${SECOND}`,
    ],
    [
      'two global internet groups',
      withGroups('GA', endpointGroup('internet'), endpointGroup('internetIp')),
      `backend-count ${SECOND}`,
    ],
    [
      'two groups for a Google API',
      withGroups('GA', endpointGroup('googleApi'), endpointGroup('googleApi', 'far', 'regions/us-east1')),
      `backend-count ${SECOND}`,
    ],
    [
      'two serverless products',
      withGroups('GA', endpointGroup('appEngine'), farRun),
      `one-serverless-product ${SECOND}`,
    ],
  ]);
  accepts([
    ['zonal and hybrid groups together', withGroups('GA', endpointGroup('zonal'), endpointGroup('hybrid'))],
    [
      'a serverless group in each region on the cross-region type',
      withGroups('XA', endpointGroup('cloudRun'), farRun),
    ],
  ]);
});

describe('health checks', () => {
  const FIT = `health-check-fit ${SERVICE} healthChecks[0]`;
  const legacy = {
    selfLink: link('global', 'httpHealthChecks', 'web'),
    type: undefined,
    httpHealthCheck: undefined,
  };
  const typed = (type, block) => ({ type, httpHealthCheck: undefined, [block]: { port: 80 } });
  const serving = loadBalancer('IN', {
    check: { httpHealthCheck: { portSpecification: 'USE_SERVING_PORT' } },
  }).resources;
  const isCheck = ({ kind }) => kind === 'compute#healthCheck';
  refuses([
    [
      'a legacy check on endpoint groups',
      loadBalancer('CA', { check: legacy, groups: [endpointGroup('zonal')] }),
      `legacy-health-check ${SERVICE} healthChecks[0]`,
    ],
    ['an HTTP check on a gRPC service', loadBalancer('SM', { service: { protocol: 'GRPC' } }), FIT],
    [
      'a gRPC check on hybrid endpoints',
      loadBalancer('IA', { check: typed('GRPC', 'grpcHealthCheck'), groups: [endpointGroup('hybrid')] }),
      FIT,
    ],
    [
      'a TCP check for weighted Maglev',
      loadBalancer('EN', {
        check: typed('TCP', 'tcpHealthCheck'),
        service: { localityLbPolicy: 'WEIGHTED_MAGLEV' },
      }),
      FIT,
    ],
    [
      'a check with source regions',
      loadBalancer('GA', {
        check: { checkIntervalSec: 30, sourceRegions: ['us-east1', 'us-west1', 'europe-west1'] },
      }),
      FIT,
    ],
    [
      "another's serving-port check on a passthrough service",
      documentOf(serving.filter((each) => !isCheck(each))),
      FIT,
      serving.filter(isCheck),
    ],
  ]);
  accepts([['a legacy check on instance groups', loadBalancer('GA', { check: legacy })]]);
});

describe('mirrors', () => {
  const mirroredTo = (group) => {
    const mirror = resource(link('global', 'backendServices', 'mirror'), {
      ...loadBalancer('GA', { groups: [group] }).resources.find(
        ({ kind }) => kind === 'compute#backendService',
      ),
      selfLink: link('global', 'backendServices', 'mirror'),
      name: 'mirror',
    });
    return loadBalancer('GA', {
      map: { defaultRouteAction: { requestMirrorPolicy: { backendService: mirror.selfLink } } },
      extra: [mirror, group],
    });
  };
  const MIRROR = `mirror-backends ${MAP} defaultRouteAction.requestMirrorPolicy.backendService`;
  refuses([
    ['a mirror with another sort of backend', mirroredTo(endpointGroup('zonal')), MIRROR],
    ['a serverless mirror', mirroredTo(endpointGroup('cloudRun')), MIRROR],
  ]);
  accepts([['a mirror with the same sort', mirroredTo(instanceGroup('shadow'))]]);
});
