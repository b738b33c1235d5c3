import type { Resource } from '@/lib/model/resource';
import type { Permission, Time } from './common';

export type ConnectionKind = 'sandbox' | 'google' | 'endpoint';

/** `id` is Plumbline's own; `name` is the project's id in Google Cloud, as it stands in links. */
export type ProjectRef = { id: string; name: string; connection: ConnectionKind };

export type ScanFailure = { collection?: string; scope?: string; message: string };

export type ScanView = { status: 'complete' | 'partial' | 'failed'; at: Time; failures: ScanFailure[] };

export type ProjectView = ProjectRef & {
  impersonate?: string;
  approvalsNeeded: number;
  expectedWriters: string[];
  regions: string[];
  loadBalancerCount: number;
  lastScan?: ScanView;
  /** The last scan could not list operations, so changes show late and with no name. */
  operationsUnread: boolean;
  mayEdit: Permission;
  mayAdminister: boolean;
};

/** What forms need to know about a project, as last scanned. */
export type ProjectContext = { project: ProjectRef; surroundings: Resource[]; regions: string[] };
