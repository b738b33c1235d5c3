'use client';

import { Plus, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { proposeRolloutAction } from '@/app/(console)/changes/rollouts/actions';
import { useKeptIn } from '@/components/form/kept-fields';
import { PageForm, usePageForm } from '@/components/form/page-form';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Input, Select } from '@/components/ui/input';
import { SelectField } from '@/components/ui/select-field';
import { StepNumber } from '@/components/ui/step-number';
import { NoteField, TextField } from '@/components/ui/text-field';
import { LONGEST_STAGE_MINUTES, MOST_STAGES } from '@/lib/canary/rollout';
import { lastSegment } from '@/lib/model/link';
import type { RolloutChoices } from '@/lib/services/views/rollouts';

/** As typed. The minutes stay while a stage waits for Next, in case it is timed again. */
type Row = { key: number; percent: string; minutes: string; isTimed: boolean };

const FIRST_ROWS: Row[] = ['5', '25', '100'].map((percent, key) => ({
  key,
  percent,
  minutes: '10',
  isTimed: true,
}));

export function RolloutForm({
  loadBalancerId,
  routes,
}: {
  loadBalancerId: string;
  routes: RolloutChoices['routes'];
}): ReactNode {
  // The map's own default takes only what no host rule does, so it is the last guess.
  const usable = routes.filter(({ obstacle }) => !obstacle);
  const keyOf = ({ urlMap, route }: (typeof routes)[number]): string => `${urlMap} ${route}`;
  const guess = usable.find(({ route }) => route) ?? usable[0] ?? routes[0];
  const keptAs = `rollout ${loadBalancerId}`;
  const form = usePageForm(keptAs);
  const [chosen, choose] = useKeptIn(form, 'route', keyOf(guess), (kept) =>
    routes.some((one) => keyOf(one) === kept),
  );
  const [picked, pick] = useKeptIn(form, 'service', '');
  const [rows, setRows] = useKeptIn(form, 'stages', FIRST_ROWS);
  const { urlMap, route, obstacle, services } = routes.find((one) => keyOf(one) === chosen) ?? routes[0];
  const service = services.find((link) => link === picked) ?? '';
  const hasMaps = routes.some((one) => one.urlMap !== urlMap);
  const stages = rows.map(({ percent, minutes, isTimed }) => ({
    percent,
    minutes: isTimed ? minutes : undefined,
  }));
  return (
    <Card className="max-w-3xl">
      <PageForm
        keptAs={keptAs}
        submit="Propose rollout"
        action={(notes) => proposeRolloutAction(loadBalancerId, { urlMap, route, service, stages }, notes)}
      >
        <SelectField
          label="Route"
          value={chosen}
          onChange={({ target }) => choose(target.value)}
          hint={obstacle && `This route cannot have a rollout. ${obstacle}`}
          options={routes.map((one) => [
            keyOf(one),
            `${hasMaps ? `${lastSegment(one.urlMap)}: ` : ''}${one.label}${one.service ? ` (now ${lastSegment(one.service)})` : ''}`,
          ])}
        />
        <SelectField
          label="New service"
          value={service}
          onChange={({ target }) => pick(target.value)}
          mono
          required
          disabled={Boolean(obstacle)}
          hint="A backend service of the same scope and scheme. If it was just made outside Plumbline, choose Scan now on the Drift page. If it does not exist yet, add it: Edit, then Backends."
          options={[['', 'Choose a service'], ...services.map((link) => [link, lastSegment(link)] as const)]}
        />
        <Stages rows={rows} setRows={setRows} />
        <NoteField label="Note for the reviewer" hint="Optional." name="description" />
        <TextField label="Ticket" hint="Optional, unless a team rule asks for one." name="ticket" />
      </PageForm>
    </Card>
  );
}

function Stages({ rows, setRows }: { rows: Row[]; setRows(rows: Row[]): void }): ReactNode {
  function add(): void {
    const halfway = Math.round((Number(rows.at(-2)?.percent ?? 0) + 100) / 2);
    const key = Math.max(...rows.map((row) => row.key)) + 1;
    setRows(rows.toSpliced(-1, 0, { ...rows.at(-1)!, key, percent: String(halfway) }));
  }
  return (
    <fieldset className="grid min-w-0 gap-2">
      <legend className="mb-1.5 font-medium">Stages</legend>
      {rows.map((row, index) => {
        const [name, isLast] = [`Stage ${index + 1}`, index === rows.length - 1];
        const set = (fields: Partial<Row>): void => setRows(rows.with(index, { ...row, ...fields }));
        return (
          <div key={row.key} className="flex items-start gap-2 rounded-md border p-2">
            <StepNumber tone="neutral">{index + 1}</StepNumber>
            <div className="flex min-w-0 flex-1 flex-wrap items-center gap-x-4 gap-y-2">
              <span className="flex items-center gap-1.5">
                <Input
                  aria-label={`${name}: share in percent`}
                  className="w-20!"
                  type="number"
                  min={0.1}
                  max={100}
                  step={0.1}
                  required
                  readOnly={isLast}
                  value={row.percent}
                  onChange={({ target }) => set({ percent: target.value })}
                />
                % of requests
              </span>
              <span className="flex flex-wrap items-center gap-1.5">
                <Select
                  aria-label={`${name}: how it ends`}
                  className="w-44"
                  value={row.isTimed ? 'timed' : 'manual'}
                  onChange={({ target }) => set({ isTimed: target.value === 'timed' })}
                >
                  <option value="timed">{isLast ? 'Finish after' : 'Continue after'}</option>
                  <option value="manual">{isLast ? 'Finish manually' : 'Continue manually'}</option>
                </Select>
                {row.isTimed && (
                  <span className="flex items-center gap-1.5">
                    <Input
                      aria-label={`${name}: minutes`}
                      className="w-20!"
                      type="number"
                      min={1}
                      max={LONGEST_STAGE_MINUTES}
                      required
                      value={row.minutes}
                      onChange={({ target }) => set({ minutes: target.value })}
                    />
                    minutes
                  </span>
                )}
              </span>
            </div>
            {!isLast && (
              <Button
                variant="ghost"
                aria-label={`Remove stage ${index + 1}`}
                onClick={() => setRows(rows.toSpliced(index, 1))}
              >
                <X aria-hidden />
              </Button>
            )}
          </div>
        );
      })}
      <p className="text-muted text-xs">
        A stage continues automatically only when Cloud Monitoring has data for the whole stage, and the
        checks pass.
      </p>
      <Button
        size="sm"
        className="justify-self-start"
        disabledReason={
          rows.length < MOST_STAGES ? undefined : `A rollout can have at most ${MOST_STAGES} stages.`
        }
        onClick={add}
      >
        <Plus aria-hidden /> Add a stage
      </Button>
    </fieldset>
  );
}
