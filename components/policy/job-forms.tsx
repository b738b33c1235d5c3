'use client';

import { Ban, Gauge, Globe, ListChecks, ShieldCheck, type LucideIcon } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { CheckField } from '@/components/form/check-field';
import { ActionDialog } from '@/components/ui/action-dialog';
import type { FormValues } from '@/components/ui/action-form';
import { SelectField } from '@/components/ui/select-field';
import { NoteField, TextField } from '@/components/ui/text-field';
import type { ActionResult } from '@/components/ui/use-action';
import { explainRanges } from '@/lib/armor/ranges';
import { countryNamed, WAF_SETS } from '@/lib/armor/words';
import { MOST_RANGES, RATE_INTERVALS } from '@/lib/catalog/fields/security-policy';
import { listed } from '@/lib/catalog/values';
import { durationInWords, HOUR_MS } from '@/lib/model/time';
import { countOf, pastedItemsOf } from '@/lib/model/words';

function AddressField(): ReactNode {
  const [items, setItems] = useState<string[]>([]);
  const count = new Set(items).size;
  const ranges = explainRanges(items);
  return (
    <NoteField
      mono
      required
      label="Addresses and ranges"
      name="addresses"
      rows={5}
      placeholder={'203.0.113.7\n198.51.100.0/24'}
      onChange={({ target }) => setItems(pastedItemsOf(target.value))}
      hint={
        ranges ? (
          <span className="text-warning wrap-anywhere">{ranges}</span>
        ) : count > MOST_RANGES ? (
          `These ${count} take ${countOf(Math.ceil(count / MOST_RANGES), 'rule')}: Google allows ${MOST_RANGES} in each.`
        ) : (
          'IPv4 or IPv6, with lines, commas or spaces between them.'
        )
      }
    />
  );
}

function CountryField(): ReactNode {
  const [codes, setCodes] = useState<string[]>([]);
  const names = codes.map((code) => countryNamed(code.toUpperCase()) ?? `“${code}” (unknown)`);
  return (
    <TextField
      mono
      required
      label="Countries"
      name="countries"
      onChange={({ target }) => setCodes(pastedItemsOf(target.value))}
      hint={listed(names, 'and') || 'Two-letter codes, such as DE or BR, with commas or spaces between them.'}
    />
  );
}

const HOURS = [1, 4, 24, 72, 168, 720];
const USUAL_SETS = ['sqli', 'xss'];

interface JobForm {
  job: string;
  Icon: LucideIcon;
  label: string;
  description: string;
  needsBackend?: boolean;
  fields: ReactNode;
  read: (values: FormValues) => object;
}

const FORMS: JobForm[] = [
  {
    job: 'block',
    Icon: Ban,
    label: 'Block addresses',
    description: 'They get a 403, whatever later rules allow.',
    fields: (
      <>
        <AddressField />
        <SelectField
          label="For how long"
          name="hours"
          hint="If you choose a duration, it starts now. Plumbline then removes the block with no further approval."
          options={[
            ['', 'Until somebody removes it'],
            ...HOURS.map((hours) => [hours, durationInWords(hours * 3600)] as const),
          ]}
        />
      </>
    ),
    read: ({ addresses, hours }) => ({
      addresses: pastedItemsOf(String(addresses)),
      until: hours ? new Date(Date.now() + Number(hours) * HOUR_MS).toISOString() : undefined,
    }),
  },
  {
    job: 'allow-only',
    Icon: ListChecks,
    label: 'Allow only',
    description: 'Every other client gets a 403. This list replaces any earlier list of allowed addresses.',
    fields: <AddressField />,
    read: ({ addresses }) => ({ addresses: pastedItemsOf(String(addresses)) }),
  },
  {
    job: 'rate-limit',
    Icon: Gauge,
    label: 'Rate-limit a path',
    description: 'Each client address may send this many requests. The rest get a 429.',
    needsBackend: true,
    fields: (
      <>
        <TextField mono required label="Path starts with" name="path" placeholder="/login" />
        <div className="grid grid-cols-2 gap-3">
          <TextField
            required
            type="number"
            min={1}
            max={1_000_000}
            label="Requests"
            name="count"
            defaultValue={100}
          />
          <SelectField
            label="In"
            name="intervalSec"
            defaultValue={60}
            options={RATE_INTERVALS.map((seconds) => [seconds, durationInWords(seconds)])}
          />
        </div>
      </>
    ),
    read: ({ path, count, intervalSec }) => ({
      path,
      count: Number(count),
      intervalSec: Number(intervalSec),
    }),
  },
  {
    job: 'block-countries',
    Icon: Globe,
    label: 'Block countries',
    description: 'Clients that Google locates in these countries get a 403.',
    fields: <CountryField />,
    read: ({ countries }) => ({ countries: pastedItemsOf(String(countries)) }),
  },
  {
    job: 'waf',
    Icon: ShieldCheck,
    label: 'Turn on WAF rules',
    description:
      'Google’s preconfigured WAF rules, from the OWASP Core Rule Set 3.3. They can also block legitimate requests, so start in preview.',
    needsBackend: true,
    fields: (
      <>
        <fieldset className="grid gap-x-4 sm:grid-cols-2">
          <legend className="mb-1.5 font-medium">Deny requests that look like</legend>
          {Object.entries(WAF_SETS).map(([set, label]) => (
            <CheckField key={set} name={set} label={label} defaultChecked={USUAL_SETS.includes(set)} />
          ))}
        </fieldset>
        <SelectField
          label="Sensitivity"
          name="sensitivity"
          options={[
            [1, '1: fewest false positives'],
            [2, '2'],
            [3, '3'],
            [4, '4: every signature'],
          ]}
        />
      </>
    ),
    read: (values) => ({
      sets: Object.keys(WAF_SETS).filter((set) => values[set]),
      sensitivity: Number(values.sensitivity),
    }),
  },
];

interface JobFormsProps {
  isEdge: boolean;
  disabledReason?: string;
  propose: (job: object) => Promise<ActionResult>;
}

/** A button and a short form for each of the common jobs. Each ends in a change for review. */
export function JobForms({ isEdge, disabledReason, propose }: JobFormsProps): ReactNode {
  return (
    <div role="group" aria-label="Common tasks" className="flex flex-wrap gap-2">
      {FORMS.filter(({ needsBackend }) => !(needsBackend && isEdge)).map(
        ({ job, Icon, label, description, fields, read }) => (
          <ActionDialog
            key={job}
            icon={<Icon aria-hidden />}
            trigger={`${label}…`}
            disabledReason={disabledReason}
            title={label}
            description={description}
            submit="Propose change"
            action={(values) =>
              propose({ job, ...read(values), preview: Boolean(values.preview), note: values.note })
            }
          >
            {fields}
            <TextField
              label="Reason"
              name="note"
              maxLength={200}
              hint="Optional. It becomes the rule’s description, and the reviewer sees it."
            />
            <CheckField
              name="preview"
              label="Start in preview: only log what it would do"
              defaultChecked={job === 'waf'}
            />
          </ActionDialog>
        ),
      )}
    </div>
  );
}
