import { isBlind } from '@/lib/model/unread';
import { ComputeError, howToEnable } from './errors';
import type { Gateway } from './gateway';
import type { ReadFailure } from './lists';

export type Finding = {
  kind: 'credentials' | 'api-disabled' | 'unknown-project' | 'permissions' | 'unavailable';
  /** What is wrong and what to do, in words. */
  message: string;
  permissions?: string[];
  role?: string;
};

export type ConnectionReport = {
  canRead: boolean;
  /** Absent where it can't be told without writing. */
  canChange?: boolean;
  summary: string;
  findings: Finding[];
};

const VIEWER = 'roles/compute.viewer';
const ADMIN = 'roles/compute.loadBalancerAdmin';

/** A sample of what each role grants: enough to tell whether it, or its like, is held. */
const WRITE_NEEDS = [
  {
    role: ADMIN,
    purpose: 'change load balancers',
    permissions: [
      'compute.globalForwardingRules.create',
      'compute.forwardingRules.create',
      'compute.targetHttpsProxies.create',
      'compute.sslCertificates.create',
      'compute.urlMaps.update',
      'compute.backendServices.update',
      'compute.healthChecks.create',
    ],
  },
  {
    role: 'roles/compute.securityAdmin',
    purpose: 'create firewall rules',
    permissions: ['compute.firewalls.create', 'compute.networks.updatePolicy'],
  },
  {
    role: 'roles/compute.networkAdmin',
    purpose: 'create proxy-only subnets, name a managed group’s ports or use backend authentication',
    permissions: [
      'compute.subnetworks.create',
      'compute.instanceGroupManagers.update',
      'networksecurity.backendAuthenticationConfigs.use',
    ],
  },
  {
    role: 'roles/certificatemanager.editor',
    purpose: 'attach Certificate Manager certificates',
    permissions: ['certificatemanager.certs.use'],
  },
];

/** Reads the project as a scan would, and asks which write permissions are held. It writes nothing. */
export async function testConnection(gateway: Gateway, project: string): Promise<ConnectionReport> {
  const { failures } = await gateway.brief().readProject(project);
  const gaps = readFindings(project, failures);
  if (isBlind(failures))
    return { canRead: false, summary: `Plumbline cannot read ${project}.`, findings: gaps };

  const canRead = `Plumbline can read ${gaps.length > 0 ? 'part of ' : ''}${project}`;
  const lacks = await writeFindings(gateway.brief(), project);
  if (!Array.isArray(lacks))
    return {
      canRead: true,
      summary: `${canRead}. Write access could not be checked without making a change.`,
      findings:
        lacks.reason === 'accessNotConfigured'
          ? [...gaps, disabledApi(lacks, 'cloudresourcemanager', project)]
          : gaps,
    };
  const canChange = lacks.every((finding) => finding.role !== ADMIN);
  const summary = canChange
    ? gaps.length > 0
      ? `${canRead}, and can change it.`
      : `Plumbline can read and change ${project}.`
    : `${canRead} but not change it, which is enough to watch it.`;
  return { canRead: true, canChange, summary, findings: [...gaps, ...lacks] };
}

/** Google checks the project that pays for the call, which for a user's or another project's account is not this one. */
function disabledApi({ message, disabledIn }: ComputeError, api: string, project: string): Finding {
  const where = disabledIn ?? project;
  const whose =
    where === project
      ? ''
      : ` Project ${where} may be the quota project of Plumbline’s credentials, and not ${project}.`;
  return {
    kind: 'api-disabled',
    message: `${message}${whose} ${howToEnable(api, where)}`,
  };
}

function readFindings(project: string, failures: ReadFailure[]): Finding[] {
  const errors = failures.map((failure) => failure.error);
  const noCredentials = errors.find((error) => error.reason === 'credentials' || error.status === 401);
  if (noCredentials) return [{ kind: 'credentials', message: noCredentials.message }];

  const disabled = errors.find((error) => error.reason === 'accessNotConfigured');
  if (disabled) return [disabledApi(disabled, 'compute', project)];

  if (
    isBlind(failures) &&
    errors.some((error) => error.reason === 'notFound' || error.reason === 'invalid')
  ) {
    const message = `No project has the ID "${project}". Give the project's ID, not its display name.`;
    return [{ kind: 'unknown-project', message }];
  }

  const permissions = [...new Set(errors.flatMap((error) => error.permission ?? []))].sort();
  const others = new Set(errors.filter((error) => !error.permission).map((error) => error.message));
  return [
    ...(permissions.length > 0 ? [missing(permissions, VIEWER, 'read the project')] : []),
    ...[...others].slice(0, 3).map((message): Finding => ({ kind: 'unavailable', message })),
  ];
}

/** The error where Resource Manager gives no answer, as when that API is not enabled. */
async function writeFindings(gateway: Gateway, project: string): Promise<Finding[] | ComputeError> {
  try {
    const held = await gateway.heldPermissions(
      project,
      WRITE_NEEDS.flatMap((need) => need.permissions),
    );
    return WRITE_NEEDS.flatMap(({ role, purpose, permissions }) => {
      const lacking = permissions.filter((permission) => !held.includes(permission));
      return lacking.length > 0 ? [missing(lacking, role, purpose)] : [];
    });
  } catch (error) {
    if (error instanceof ComputeError) return error;
    throw error;
  }
}

function missing(permissions: string[], role: string, purpose: string): Finding {
  const more = permissions.length > 3 ? ` and ${permissions.length - 3} more` : '';
  const message = `To ${purpose}, the account lacks ${permissions.slice(0, 3).join(', ')}${more}. Grant it ${role}; that can take five minutes to work.`;
  return { kind: 'permissions', message, permissions, role };
}
