import type { FieldAddress } from '@/lib/diff/diff';
import type { Beside, SaveStamp } from '@/lib/edit/draft-work';
import type { LoadBalancerDocument } from '@/lib/model/document';
import type { Json } from '@/lib/model/json';
import type { TypeCode } from '@/lib/model/load-balancer-types';
import type { Resource } from '@/lib/model/resource';
import type { SubjectKind } from '@/lib/model/subjects';
import type { Time } from '@/lib/model/time';
import type { ProjectContext, ProjectRef } from './projects';

export type DraftSummary = {
  id: string;
  name: string;
  kind: SubjectKind;
  project: ProjectRef;
  type?: TypeCode;
  /** Absent for a new load balancer. */
  loadBalancerId?: string;
  baseRevision?: number;
  authorName: string;
  mine: boolean;
  updatedAt: Time;
};

export type DraftView = DraftSummary &
  ProjectContext & {
    document: LoadBalancerDocument;
    /** The revision that it began from. */
    base?: LoadBalancerDocument;
    /** What the load balancer owns, as last seen. */
    live: Resource[];
    version: number;
    mayOverride: boolean;
    /** How long a change is watched after its apply. */
    watchMinutes: number;
    /** The open change that proposing this draft would replace. */
    revises?: { title: string; description: string; autoUndo?: boolean };
  };

export type DraftConflicts = {
  version: number;
  /** Absent if the draft is already based on it. */
  latestRevision?: number;
  /** A side with no value has removed the field. */
  conflicts: (FieldAddress & { latest?: Json; draft?: Json })[];
};

/** What only its author gets. */
export type OwnDraftView = DraftView & { beside: Beside; stamp?: SaveStamp; browserKey: string };
