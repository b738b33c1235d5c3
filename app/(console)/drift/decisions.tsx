import type { ReactNode } from 'react';
import { ChoiceField } from '@/components/drift/choice-field';
import { DriftDifference } from '@/components/drift/drift-difference';
import { IgnoreFields } from '@/components/drift/ignore-fields';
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
import { acceptAction, ignoreAction, revertAction, snoozeAction, wakeAction } from './actions';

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
      {snoozedUntil ? (
        <ActionButton size="sm" disabledReason={notAnEditor} action={wakeAction.bind(null, id)}>
          End snooze
        </ActionButton>
      ) : (
        <ActionDialog
          trigger="Snooze…"
          size="sm"
          disabledReason={notAnEditor}
          title="Snooze this drift"
          description="It stays open, and leaves the dashboard until the time is up or its value changes again."
          action={snoozeAction.bind(null, id)}
          submit="Snooze"
        >
          <ChoiceField
            label="For"
            name="hours"
            defaultValue={24}
            options={[
              [1, 'An hour'],
              [8, '8 hours'],
              [24, 'A day'],
              [168, 'A week'],
              [720, '30 days'],
            ]}
          />
          <NoteField label="Note" hint="Optional." name="note" />
        </ActionDialog>
      )}
      <ActionDialog
        trigger="Ignore…"
        size="sm"
        disabledReason={whyNot(may(user, project, 'administrator'))}
        title={`Ignore a field of the ${describeLink(resource)}`}
        description="For what somebody else manages. It is no longer drift, and applies leave it alone."
        action={ignoreAction.bind(null, loadBalancer.id)}
        submit="Ignore"
      >
        <input type="hidden" name="resource" value={resource} />
        <ChoiceField label="Field" name="path" options={scopesOf(drift)} />
        <IgnoreFields />
      </ActionDialog>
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
