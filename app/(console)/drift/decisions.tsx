import type { ReactNode } from 'react';
import { DriftDifference } from '@/components/drift/drift-difference';
import { ActionButton } from '@/components/ui/action-button';
import { ActionDialog } from '@/components/ui/action-dialog';
import { NoteField } from '@/components/ui/text-field';
import { labelOfPath } from '@/lib/catalog/describe-value';
import { stepsOf } from '@/lib/catalog/keyed-path';
import { partsOf } from '@/lib/model/link';
import { describeLink } from '@/lib/model/resource';
import { may } from '@/lib/services/access';
import type { User } from '@/lib/services/views/accounts';
import type { Permission } from '@/lib/services/views/common';
import type { DriftView } from '@/lib/services/views/drift';
import { acceptAction, revertAction } from './actions';
import { PutOff } from './put-off';

export const whyNot = (permission: Permission): string | undefined =>
  permission.allowed ? undefined : permission.reason;

/** The four things that can be done about one open drift. */
export function Decisions({ user, drift }: { user: User; drift: DriftView }): ReactNode {
  const { id, loadBalancer, project, resource, snoozedUntil } = drift;
  const notAnEditor = whyNot(may(user, project, 'editor'));
  return (
    <>
      <ActionButton
        size="sm"
        disabledReason={notAnEditor ?? drift.whyNoRevert}
        action={revertAction.bind(null, loadBalancer.id, [id])}
      >
        Revert…
      </ActionButton>
      <AcceptDialog drifts={[drift]} trigger="Accept…" disabledReason={notAnEditor} />
      <PutOff
        id={id}
        loadBalancerId={loadBalancer.id}
        resource={resource}
        subject={describeLink(resource)}
        scopes={scopesOf(drift)}
        isSnoozed={Boolean(snoozedUntil)}
        notAnEditor={notAnEditor}
        notAnAdministrator={whyNot(may(user, project, 'administrator'))}
      />
    </>
  );
}

/** All of `drifts` are of one load balancer. */
export function AcceptDialog({
  drifts,
  trigger,
  disabledReason,
}: {
  drifts: DriftView[];
  trigger: string;
  disabledReason?: string;
}): ReactNode {
  const [first] = drifts;
  const seenAt = drifts.map(({ changedAt }) => changedAt).sort()[drifts.length - 1];
  return (
    <ActionDialog
      trigger={trigger}
      size="sm"
      disabledReason={disabledReason}
      title={drifts.length === 1 ? 'Accept what was found' : `Accept all ${drifts.length} differences`}
      description="What is live becomes the desired state. Nothing is written to Google Cloud."
      action={acceptAction.bind(
        null,
        first.loadBalancer.id,
        drifts.map(({ id }) => id),
        seenAt,
      )}
      submit="Accept"
    >
      {drifts.length === 1 && <DriftDifference kind={first.kind} change={first} />}
      <NoteField label="Note" hint="Optional. It is kept in the history." name="note" />
    </ActionDialog>
  );
}

/** The drifted field, and then each that holds it. */
function scopesOf({ kind, resource, path }: DriftView): [string, string][] {
  if (kind !== 'changed')
    return [[path, kind === 'recreated' ? 'That it is made again' : 'The whole resource']];
  const spelt = stepsOf(path).map((step, index) =>
    typeof step === 'string'
      ? `${index > 0 ? '.' : ''}${step}`
      : typeof step === 'number'
        ? `[${step}]`
        : `[${step.key}=${step.text}]`,
  );
  return spelt.map((_, dropped) => {
    const scope = dropped === 0 ? path : spelt.slice(0, spelt.length - dropped).join('');
    return [scope, `${labelOfPath(partsOf(resource).collection, scope)}${dropped > 0 ? ', all of it' : ''}`];
  });
}
