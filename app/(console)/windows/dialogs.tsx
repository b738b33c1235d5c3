import { Plus, Snowflake } from 'lucide-react';
import type { ReactNode } from 'react';
import { CheckField } from '@/components/form/check-field';
import { ActionDialog } from '@/components/ui/action-dialog';
import { SelectField } from '@/components/ui/select-field';
import { TextField } from '@/components/ui/text-field';
import { TimeZoneField } from '@/components/ui/time-zone-field';
import { whyNot } from '@/components/ui/why-not';
import { onClock } from '@/lib/model/time-zone';
import { capitalised } from '@/lib/model/words';
import { WEEKDAYS } from '@/lib/records/windows';
import type { FreezeView, WeeklyWindowView } from '@/lib/services/views/windows';
import { addFreezeAction, addWindowAction, editFreezeAction, editWindowAction } from './actions';

/** What the person administers: the ids and names of projects, and perhaps all of them. */
type Props = { scopes: (readonly [string, string])[] };

const whyNotAdd = ({ scopes }: Props): string | undefined =>
  scopes.length === 0 ? 'Only a project’s administrator can set this.' : undefined;

const Scope = ({ scopes }: Props): ReactNode => (
  <div className="grid gap-4 sm:grid-cols-2">
    <SelectField label="Project" name="projectId" options={scopes} />
    <TimeZoneField />
  </div>
);

/** In the place of `Scope`, which an edit cannot change. */
const Edited = ({ timeZone, version }: FreezeView | WeeklyWindowView): ReactNode => (
  <>
    <TimeZoneField defaultValue={timeZone} />
    <input type="hidden" name="version" value={version} />
  </>
);

function FreezeFields({ freeze, children }: { freeze?: FreezeView; children: ReactNode }): ReactNode {
  const shown = (time?: string): string | undefined =>
    time && freeze && onClock(new Date(time), freeze.timeZone);
  return (
    <>
      <TextField
        label="Reason"
        name="reason"
        defaultValue={freeze?.reason}
        placeholder="Black Friday"
        hint="Shown to everybody who is blocked by the freeze."
        maxLength={200}
        autoComplete="off"
        required
      />
      {children}
      <div className="grid gap-4 sm:grid-cols-2">
        <TextField
          label="Start"
          name="startsAt"
          defaultValue={shown(freeze?.startsAt)}
          type="datetime-local"
          hint="Leave it empty to start now."
        />
        <TextField
          label="End"
          name="endsAt"
          defaultValue={shown(freeze?.endsAt)}
          type="datetime-local"
          hint="Leave it empty to lift it manually."
        />
      </div>
    </>
  );
}

export function AddFreeze(props: Props): ReactNode {
  return (
    <ActionDialog
      icon={<Snowflake aria-hidden />}
      trigger="Add a freeze"
      variant="primary"
      disabledReason={whyNotAdd(props)}
      title="Add a freeze"
      description="No apply can start during a freeze, including scheduled ones. Applies that are already running will finish."
      action={addFreezeAction}
      submit="Add"
    >
      <FreezeFields>
        <Scope {...props} />
      </FreezeFields>
    </ActionDialog>
  );
}

export function EditFreeze({ freeze }: { freeze: FreezeView }): ReactNode {
  return (
    <ActionDialog
      trigger="Edit"
      size="sm"
      disabledReason={whyNot(freeze.mayManage)}
      title="Edit the freeze"
      description={`It covers ${freeze.project?.name ?? 'all projects'}. The new times apply at once, also to changes that are already scheduled.`}
      action={editFreezeAction.bind(null, freeze.id)}
      submit="Save"
    >
      <FreezeFields freeze={freeze}>
        <Edited {...freeze} />
      </FreezeFields>
    </ActionDialog>
  );
}

function WindowFields({ window, children }: { window?: WeeklyWindowView; children: ReactNode }): ReactNode {
  const { name, days = WEEKDAYS.slice(0, 5), opens = '09:00', closes = '17:00' } = window ?? {};
  return (
    <>
      <TextField
        label="Name"
        name="name"
        defaultValue={name}
        placeholder="Working hours"
        maxLength={80}
        autoComplete="off"
        required
      />
      {children}
      <fieldset>
        <legend className="mb-1.5 font-medium">Days on which it opens</legend>
        <div className="flex flex-wrap gap-x-4 gap-y-1">
          {WEEKDAYS.map((day) => (
            <CheckField key={day} label={capitalised(day)} name={day} defaultChecked={days.includes(day)} />
          ))}
        </div>
      </fieldset>
      <div className="grid gap-4 sm:grid-cols-2">
        <TextField label="Opens" name="opens" type="time" defaultValue={opens} required />
        <TextField
          label="Closes"
          name="closes"
          type="time"
          defaultValue={closes}
          hint="A time before the opening time means the next day."
          required
        />
      </div>
    </>
  );
}

export function AddWindow(props: Props): ReactNode {
  return (
    <ActionDialog
      icon={<Plus aria-hidden />}
      trigger="Add a window"
      disabledReason={whyNotAdd(props)}
      title="Add a weekly window"
      description="Once a project has a window, applies start only inside one."
      action={addWindowAction}
      submit="Add"
    >
      <WindowFields>
        <Scope {...props} />
      </WindowFields>
    </ActionDialog>
  );
}

export function EditWindow({ window }: { window: WeeklyWindowView }): ReactNode {
  return (
    <ActionDialog
      trigger="Edit"
      size="sm"
      disabledReason={whyNot(window.mayManage)}
      title="Edit the weekly window"
      description={`It covers ${window.project?.name ?? 'all projects'}. The new hours apply at once, also to changes that are already scheduled.`}
      action={editWindowAction.bind(null, window.id)}
      submit="Save"
    >
      <WindowFields window={window}>
        <Edited {...window} />
      </WindowFields>
    </ActionDialog>
  );
}
