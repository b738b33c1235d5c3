'use client';

import { Download } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Dialog } from '@/components/ui/dialog';
import { SelectField } from '@/components/ui/select-field';
import { TextField } from '@/components/ui/text-field';
import { urls } from '@/lib/urls';

type Range = { from: string; to: string };

const ALL_TIME: Range = { from: '', to: '' };

/** A calendar month in UTC: 0 is this one and -1 the last. */
function month(offset: number): Range {
  const now = new Date();
  const day = (months: number, date: number): string =>
    new Date(Date.UTC(now.getUTCFullYear(), now.getUTCMonth() + months, date)).toISOString().slice(0, 10);
  return { from: day(offset, 1), to: day(offset + 1, 0) };
}

export function ExportHistory({
  projectId,
  loadBalancerId,
  size,
}: {
  projectId?: string;
  loadBalancerId?: string;
  size?: 'sm';
}): ReactNode {
  const [open, setOpen] = useState(false);
  const [{ from, to }, setRange] = useState(ALL_TIME);
  return (
    <>
      <Button size={size} onClick={() => setOpen(true)}>
        <Download aria-hidden /> Export history
      </Button>
      <Dialog
        open={open}
        onOpenChange={setOpen}
        title="Export history"
        description="One row for each field that a change wrote or that drifted, with who did it and who approved it."
      >
        <form action={urls.driftExport()} data-kept className="grid gap-4">
          <input type="hidden" name="project" value={projectId ?? ''} />
          <input type="hidden" name="loadBalancer" value={loadBalancerId ?? ''} />
          <div className="flex flex-wrap gap-2">
            <Button size="sm" onClick={() => setRange(month(-1))}>
              Last month
            </Button>
            <Button size="sm" onClick={() => setRange(month(0))}>
              This month
            </Button>
            <Button size="sm" onClick={() => setRange(ALL_TIME)}>
              All time
            </Button>
          </div>
          <div className="grid gap-4 sm:grid-cols-2">
            <TextField
              label="First day (UTC)"
              type="date"
              name="from"
              value={from}
              max={to}
              onChange={({ target }) => setRange({ from: target.value, to })}
            />
            <TextField
              label="Last day (UTC)"
              type="date"
              name="to"
              value={to}
              min={from}
              onChange={({ target }) => setRange({ from, to: target.value })}
            />
          </div>
          <SelectField
            label="Format"
            name="format"
            options={Object.entries({ csv: 'CSV, for a spreadsheet', json: 'JSON' })}
          />
          <Button type="submit" variant="primary" className="justify-self-end">
            Download
          </Button>
        </form>
      </Dialog>
    </>
  );
}
