import type { Flaw } from '@/lib/armor/order';
import type { FieldAddress, FieldChange } from '@/lib/diff/diff';
import type { Endpoints } from '@/lib/diff/endpoints';
import type { RiskKind } from '@/lib/journey/finding';
import type { LoadBalancerDocument, SetAsideValue } from '@/lib/model/document';
import type { JsonObject } from '@/lib/model/json';
import type { Link } from '@/lib/model/link';
import type { Problem } from '@/lib/model/problem';
import type { Resource } from '@/lib/model/resource';
import type { Unread } from '@/lib/model/unread';

export type Traffic = 'unaffected' | 'changes' | 'interrupted';

/** A step that writes nothing. It ends when its condition has been met for `holdSeconds`. */
export type Wait = {
  /** The condition. Each has a file in `waits/`. */
  until:
    | 'certificate-active'
    | 'certificate-issued'
    | 'entry-serving'
    | 'migration-settled'
    | 'service-ready'
    | 'service-healthy';
  /** What is read to check it. */
  watches: Link[];
  holdSeconds: number;
  /** How long the condition may stay unmet, and what then becomes of the step. */
  deadlineSeconds: number;
  onDeadline: 'fail';
};

/** `subject` is what is at fault, such as a domain; `code` is Google's word for it; `records` are the DNS records that it needs. */
export type Cause = { subject: string; code: string; message: string; records: string[] };

/** Why a wait is stuck. `isFinal` if more waiting cannot help. */
export type Trouble = {
  title: string;
  isFinal: boolean;
  /** Nothing has gone wrong: Google has yet to find the DNS records. */
  awaitsDns?: boolean;
  causes: Cause[];
};

/** One API call, or a wait. It holds secrets only as references. */
export type Step = {
  /** The API's method, such as `insert`, `update` or `setUrlMap`; or `wait`. */
  method: string;
  resource: Link;
  /** Present exactly where the method is `wait`. */
  wait?: Wait;
  /** The indexes of the steps that must finish first. All are lower than this step's own. */
  after: number[];
  traffic: Traffic;
  reason: string;
  /** The resource whose place this one takes. */
  replaces?: Link;
  changes: FieldChange[];
  /** The resource as the step must find it; absent where it must not exist. */
  expected?: Resource;
  /** The resource as the step leaves it; absent where it is deleted. */
  result?: Resource;
  /** The request, for a call whose subject is not in the resource's body, such as endpoints. */
  request?: { body?: JsonObject; query?: Record<string, string> };
  /** Paths that the step neither checks nor changes. */
  ignored?: string[];
  /** An earlier step created the resource, so a value that Google did not keep is not a hand edit. */
  followsInsert?: true;
  /** It adds or removes a copy of a Cloud Armor rule, which is gone when the plan ends. */
  temporary?: true;
  /** On the first of a policy's rule calls: what is wrong with their order. */
  flaws?: Flaw[];
};

/** Something that the plan touches or depends on, as it was found. */
export type Premise = {
  resource: Link;
  exists: boolean;
  /** Absent where it only matters that the resource exists. */
  state?: Resource;
  ignored?: string[];
};

export type Risk = {
  kind: RiskKind | 'address-released' | 'certificate-wait' | 'cannot-restore' | 'rule-shadowed';
  resource: Link;
  message: string;
  /** An example of an affected request, as a URL. */
  example?: string;
  /** The services in other projects whose settings the message reveals. */
  quotes?: Link[];
  /** The ephemeral IP that would be kept if it were reserved first. */
  reservable?: string;
  /** It is the end of a temporary block, which was asked for with the block. It is told calmly, and gated as any other. */
  isExpected?: true;
};

/** A resource that leaves the load balancer but is not deleted. One with no users could not be read. */
export type KeptResource = { resource: Link; usedBy: Link[] };

/** Plain JSON. A plan with an error among its problems has no steps. */
export type Plan = {
  /** Of this shape. `readStoredPlan` reads earlier ones. */
  version: 2;
  steps: Step[];
  /** The desired state once the plan is applied, with the names of replacements written in. */
  revision: LoadBalancerDocument;
  problems: Problem[];
  /** Covers the revision, the steps and the premises. */
  checksum: string;
  summary: string[];
  risks: Risk[];
  /** What may hide a risk. A plan that was made before requests were followed has no such list. */
  unchecked?: string[];
  /** The net effect on live resources, whatever the steps on the way. */
  changes: FieldChange[];
  /** Values that this change sets aside. They stay in the revision and are not sent. */
  setAside: SetAsideValue[];
  kept: KeptResource[];
  /** Drift that the change leaves alone, and that must stay open after the read-back. */
  untouchedDrift: FieldAddress[];
  /** Hand edits that an undo puts back, or that a rollback leaves. They are no part of the revision, so they open as drift again. */
  restoredDrift?: FieldAddress[];
  premises: Premise[];
};

export type PlanInput = {
  /** The revision that the draft began from; nothing for a new load balancer. */
  base: LoadBalancerDocument | undefined;
  draft: LoadBalancerDocument;
  /** The latest revision, where it is newer than `base`. */
  current?: LoadBalancerDocument;
  /** What the load balancer owns, as last read. */
  live: Resource[];
  /** The endpoints of its groups, as last read. Those of any other group are taken to be as in `base`. */
  liveEndpoints?: Endpoints;
  /** What it owned when it was last read back. */
  applied?: Resource[];
  /** Everything live in the project. */
  surroundings?: Resource[];
  /** What could not be read. Where it covers one of `surroundings`, that is as it was last seen. */
  unread?: Unread[];
  /** Drifted fields, or deleted resources, to put back. */
  revert?: FieldAddress[];
  /** Fields that somebody else manages. */
  ignored?: FieldAddress[];
  /** Hand edits that stay live, even where the draft edits the same field. */
  spared?: FieldAddress[];
  /** Certificates that are ACTIVE, but not for long enough to serve alone. */
  justIssued?: Link[];
  /** A rollback sends requests back at once, with no wait for health. */
  isRollback?: boolean;
};

export type Call = { method: string; link: Link; body?: JsonObject; query?: Record<string, string> };
