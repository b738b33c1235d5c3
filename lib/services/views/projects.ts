import type { Resource } from '@/lib/model/resource';
import type { Time } from '@/lib/model/time';
import type { Unread } from '@/lib/model/unread';
import type { ConnectionKind, ScanView, WatchReport } from '@/lib/records/projects';
import type { Permission } from './common';

/** `id` is Plumbline's own; `name` is the project's id in Google Cloud, as it stands in links. */
export type ProjectRef = { id: string; name: string; connection: ConnectionKind };

/** Polls for changes between scans have failed, or have missed part of the project. */
export type PollTrouble = {
  status: 'partial' | 'failed';
  since: Time;
  message: string;
  /** The time between scans, which is how long a change that polls miss can take to show. */
  scanIntervalSeconds: number;
};

export type ProjectView = ProjectRef & {
  impersonate?: string;
  approvalsNeeded: number;
  expectedWriters: string[];
  regions: string[];
  /** Since then only its history is kept. */
  removedAt?: Time;
  loadBalancerCount: number;
  /** Whether new load balancers are watched without being asked for, and whether that work is under way. */
  watching: WatchReport & { isOn: boolean; isBusy: boolean };
  lastScan?: ScanView;
  pollTrouble?: PollTrouble;
  mayEdit: Permission;
  mayAdminister: boolean;
};

/** What forms need to know about a project, as last scanned. */
export type ProjectContext = {
  project: ProjectRef;
  surroundings: Resource[];
  unread: Unread[];
  regions: string[];
};

/** A project that the credentials can see. */
export type AvailableProject = {
  name: string;
  displayName: string;
  /** Its folders, from the top down. A folder that can't be read has its number as its name. */
  folders: { id: string; name: string }[];
  /** Each as `key=value`. */
  labels: string[];
  isAdded: boolean;
};

/** `notes` say what could not be listed, and what to grant. */
export type AvailableProjects = { projects: AvailableProject[]; notes: string[] };

export type ProjectChoice = { search?: string; folder?: string; labels?: string[] };

/** A folder is given by its number or its name, and includes those inside it. A label is `key` or `key=value`. */
export function fitsChoice(
  project: AvailableProject,
  { search = '', folder, labels = [] }: ProjectChoice,
): boolean {
  const folderId = folder?.replace(/^folders\//, '').toLowerCase();
  return (
    `${project.name} ${project.displayName}`.toLowerCase().includes(search.trim().toLowerCase()) &&
    (!folderId ||
      project.folders.some(({ id, name }) => id === folderId || name.toLowerCase() === folderId)) &&
    labels
      .map((label) => label.toLowerCase())
      .every((wanted) => project.labels.some((label) => label === wanted || label.startsWith(`${wanted}=`)))
  );
}
