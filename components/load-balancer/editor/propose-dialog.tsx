import type { ReactNode } from 'react';
import { OverrideFields, overridesIn } from '@/components/change/override-fields';
import { CheckField } from '@/components/form/check-field';
import { KeptFields } from '@/components/form/kept-fields';
import { ActionDialog } from '@/components/ui/action-dialog';
import type { FormValues } from '@/components/ui/action-form';
import { NoteField, TextField } from '@/components/ui/text-field';
import type { ActionResult } from '@/components/ui/use-action';
import type { Override } from '@/lib/change/stored';
import { countOf } from '@/lib/model/words';
import type { DraftSession } from './draft-session';
import { useEditor } from './editor-context';
import { useKeptForm } from './kept-form';
import type { Checked } from './use-problems';

export type Propose = (proposal: {
  version: number;
  title: string;
  description: string;
  ticket: string;
  autoUndo: boolean;
  overrides: Override[];
}) => Promise<ActionResult>;

interface ProposeDialogProps {
  session: DraftSession;
  checked: Checked;
  propose: Propose;
  disabledReason?: string;
}

export function ProposeDialog({ session, checked, propose, disabledReason }: ProposeDialogProps): ReactNode {
  const { draft, site } = useEditor();
  const form = useKeptForm('proposal');
  const { blocking } = checked;
  const mayOverride = draft.mayOverride && !blocking.some(({ rule }) => rule === 'unfinished-text');

  async function send(values: FormValues): Promise<ActionResult> {
    const saved = await session.flush();
    if (!saved.ok) return saved;
    const result = await propose({
      version: saved.value,
      title: String(values.title),
      description: String(values.description),
      autoUndo: Boolean(values.autoUndo),
      ticket: String(values.ticket),
      overrides: overridesIn(values),
    });
    if (!result.ok) checked.showRefusal(result.problems ?? []);
    return result;
  }

  const dialog = (trigger: string, reason: string | undefined, overriding: ReactNode): ReactNode => (
    <ActionDialog
      trigger={trigger}
      variant={overriding ? 'secondary' : 'primary'}
      disabledReason={reason}
      title={draft.revises ? 'Propose a new version of this change' : 'Propose this change'}
      description="You get a plan with a link to send for review. Nothing changes until it is applied."
      submit="Propose change"
      action={send}
    >
      <KeptFields form={form}>
        <TextField
          label="Title"
          name="title"
          required
          maxLength={200}
          defaultValue={draft.revises?.title ?? `${draft.base ? 'Edit' : 'Create'} ${site.name}`}
        />
        <NoteField
          label="Note for the reviewer"
          name="description"
          hint="Optional. Say why."
          defaultValue={draft.revises?.description}
        />
        <TextField
          label="Ticket"
          name="ticket"
          mono
          maxLength={200}
          autoComplete="off"
          hint={
            draft.revises
              ? 'Optional. Leave it empty to keep the current ticket.'
              : 'Optional. You can also add it on the review.'
          }
        />
        {draft.base && draft.watchMinutes > 0 && (
          <div>
            <CheckField
              name="autoUndo"
              label="Undo it automatically if things get worse"
              defaultChecked={draft.revises?.autoUndo}
              aria-describedby="auto-undo-hint"
            />
            <p id="auto-undo-hint" className="text-muted text-xs">
              Health and errors are checked for {countOf(draft.watchMinutes, 'minute')} after the apply.
              Reviewers see this request, and the undo needs no further review.
            </p>
          </div>
        )}
        {overriding}
      </KeptFields>
    </ActionDialog>
  );

  const blocked = blocking.length > 0 ? `Fix ${countOf(blocking.length, 'error')} first.` : undefined;
  return (
    <>
      {blocked &&
        mayOverride &&
        !disabledReason &&
        dialog('Override…', undefined, <OverrideFields errors={blocking} />)}
      {dialog('Propose', disabledReason ?? blocked, null)}
    </>
  );
}
