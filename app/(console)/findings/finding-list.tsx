'use client';

import { Wrench } from 'lucide-react';
import { useRouter, useSearchParams } from 'next/navigation';
import { useState, type ReactNode } from 'react';
import { CheckField } from '@/components/form/check-field';
import { ActionDialog } from '@/components/ui/action-dialog';
import { NoteField, TextField } from '@/components/ui/text-field';
import { whyNot } from '@/components/ui/why-not';
import { groupBy } from '@/lib/model/group-by';
import { capitalised, countOf } from '@/lib/model/words';
import type { FindingView } from '@/lib/services/views/findings';
import { urls } from '@/lib/urls';
import { AdoptDialog } from '../load-balancers/adopt-dialog';
import { proposeFixesAction, waiveAction } from './actions';
import { FindingItem } from './finding-item';

const TICK_FIRST = 'Select some findings first.';

interface FindingListProps {
  findings: FindingView[];
  /** On all pages. */
  total: number;
  /** The address names these findings, so they start selected. */
  isSelection: boolean;
}

export function FindingList({ findings, total, isSelection }: FindingListProps): ReactNode {
  const [ticked, setTicked] = useState<ReadonlySet<string>>(new Set(isSelection ? idsOf(findings) : []));
  const chosen = findings.filter(({ id }) => ticked.has(id));
  const canTick = findings[0].state !== 'unchecked';
  function tick(id: string, isOn: boolean): void {
    setTicked(new Set(isOn ? [...ticked, id] : [...ticked].filter((other) => other !== id)));
  }
  return (
    <>
      {canTick && (
        <div className="bg-surface sticky top-0 z-10 flex flex-wrap items-center gap-2 rounded-t-lg border-b px-4 py-2 print:hidden">
          <CheckField
            label={`Select ${findings.length < total ? 'these' : 'all'} ${findings.length}`}
            checked={chosen.length === findings.length}
            onChange={({ target }) => setTicked(new Set(target.checked ? idsOf(findings) : []))}
          />
          <span aria-live="polite" className="text-muted mr-auto">
            {chosen.length > 0 && `· ${chosen.length} selected`}
          </span>
          <WaiveDialog chosen={chosen} />
          <AdoptToFix chosen={chosen} />
          <FixDialog chosen={chosen} />
        </div>
      )}
      <ul aria-label="Findings" className="divide-y">
        {findings.map((finding) => (
          <FindingItem
            key={finding.id}
            finding={finding}
            isTicked={ticked.has(finding.id)}
            onTick={canTick ? (isOn) => tick(finding.id, isOn) : undefined}
          />
        ))}
      </ul>
    </>
  );
}

const idsOf = (findings: FindingView[]): string[] => findings.map(({ id }) => id);

function AdoptToFix({ chosen }: { chosen: FindingView[] }): ReactNode {
  const [router, query] = [useRouter(), Object.fromEntries(useSearchParams())];
  return (
    <AdoptDialog
      candidates={chosen.flatMap(({ adoptable, project }) =>
        adoptable ? { ...adoptable, project: project.name } : [],
      )}
      onAdopted={() => {
        // Their writer is now Plumbline, so that filter would hide them.
        const selected = idsOf(chosen).join('.');
        if (query.writer)
          router.replace(urls.findings({ ...query, selected, writer: undefined, page: undefined }));
      }}
    />
  );
}

function FixDialog({ chosen }: { chosen: FindingView[] }): ReactNode {
  const fixable = chosen.filter(({ may }) => may.fix.allowed);
  const leftOut = groupBy(chosen, ({ may }) => whyNot(may.fix));
  return (
    <ActionDialog
      icon={<Wrench aria-hidden />}
      trigger={fixable.length > 0 ? `Fix ${fixable.length}` : 'Fix'}
      variant="primary"
      disabledReason={fixable.length > 0 ? undefined : ([...leftOut.keys()][0] ?? TICK_FIRST)}
      title={`Fix ${countOf(fixable.length, 'finding')}`}
      description="Plumbline plans a change for each load balancer, and one review covers them all. Nothing is written yet."
      action={proposeFixesAction.bind(null, idsOf(fixable))}
      submit="Propose"
    >
      <ul className="marker:text-faint grid list-disc gap-1 pl-4 wrap-anywhere">
        {[...groupBy(fixable, ({ remedy }) => remedy)].map(([remedy, alike]) => (
          <li key={remedy}>
            {capitalised(remedy)}: {countOf(alike.length, 'resource')}
          </li>
        ))}
        {[...leftOut].map(([reason, alike]) => (
          <li key={reason} className="text-muted">
            {alike.length} left out. {reason}
          </li>
        ))}
      </ul>
      {fixable.some(({ check }) => check === 'no-logging') && (
        <TextField
          label="Logging sample rate (%)"
          hint="Google charges for logs by volume."
          name="percent"
          type="number"
          min={0.01}
          max={100}
          step="any"
          defaultValue={100}
          required
        />
      )}
      <NoteField label="Description" hint="Optional." name="description" />
    </ActionDialog>
  );
}

function WaiveDialog({ chosen }: { chosen: FindingView[] }): ReactNode {
  return (
    <ActionDialog
      trigger="Waive"
      disabledReason={
        chosen.length === 0 ? TICK_FIRST : chosen.map(({ may }) => whyNot(may.waive)).find(Boolean)
      }
      title={`Waive ${countOf(chosen.length, 'finding')}`}
      description="A finding is open again when its waiver ends. Your name and reason go into the auditor’s report."
      action={waiveAction.bind(null, idsOf(chosen))}
      submit="Waive"
    >
      <NoteField label="Why is it acceptable?" name="reason" required />
      <TextField label="Last day (UTC)" hint="A year ahead at most." name="until" type="date" required />
    </ActionDialog>
  );
}
