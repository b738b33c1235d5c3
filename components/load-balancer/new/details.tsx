import type { ComponentProps, ReactNode } from 'react';
import { Input } from '@/components/ui/input';
import { Labelled } from '@/components/ui/labelled';
import { SelectField } from '@/components/ui/select-field';
import { defaultPort } from '@/lib/edit/add-frontend';
import { portsHint } from '@/lib/edit/ports';
import { isValidName, NAME_RULE, offersStandardTier } from '@/lib/edit/site';
import { linkOf, nameOf } from '@/lib/model/resource';
import { BackendPicker } from '../backend-picker';
import { CloudRunField } from '../cloud-run-field';
import { PlaceFields } from '../place-fields';
import type { Entries, Start } from './start-document';

type TextKey = 'name' | 'domains' | 'certificate' | 'port' | 'probePort' | 'bucket' | 'instances';
type Caption = { hint?: string; error?: string } & ComponentProps<'input'>;

interface DetailsProps {
  entries: Entries;
  start: Start;
  enter: (values: Partial<Entries>) => void;
}

/** The few values that the chosen blueprint can't do without. */
export function Details({ entries, start, enter }: DetailsProps): ReactNode {
  const { blueprint, site, offered, chosen, standby, addable, errors } = start;
  const asks = (input: (typeof blueprint.inputs)[number]): boolean => blueprint.inputs.includes(input);
  const text = (key: TextKey, label: string, { hint, error, ...input }: Caption): ReactNode => (
    <Labelled label={label} hint={hint} error={error}>
      {(control) => (
        <Input
          mono
          required
          autoComplete="off"
          autoCapitalize="off"
          {...control}
          {...input}
          value={entries[key]}
          onChange={({ target }) => enter({ [key]: target.value })}
        />
      )}
    </Labelled>
  );
  // A name may end in a hyphen on its way to being longer.
  const nameError = entries.name && !isValidName(entries.name.replace(/-$/, '0')) ? NAME_RULE : undefined;
  const certificates = (site.surroundings ?? [])
    .map(linkOf)
    .filter((link) => site.type !== 'XA' && link.includes(`/regions/${site.region}/sslCertificates/`));
  return (
    <div className="grid gap-4 sm:grid-cols-2">
      {text('name', 'Name', {
        hint: 'Its resources are named after it.',
        error: nameError,
        placeholder: 'shop',
      })}
      {asks('domains') &&
        text('domains', 'Domains', {
          hint: 'For the certificate. Separate several with commas.',
          placeholder: 'shop.example.com',
        })}
      {asks('port') &&
        text('port', 'Port', {
          hint: portsHint(site.type),
          error: errors.port,
          placeholder: String(defaultPort(blueprint.protocol)),
          required: false,
        })}
      {start.probe &&
        text('probePort', 'Health check port', {
          hint: `The backends must answer ${start.probe.protocol} there.`,
          error: entries.probePort ? errors.probePort : undefined,
          placeholder: start.probe.served?.toString(),
          required: !start.probe.served,
        })}
      {asks('bucket') &&
        text('bucket', 'Cloud Storage bucket', { hint: 'It must exist, and be publicly readable.' })}
      {offersStandardTier(site.type) && (
        <SelectField
          label="Network tier"
          hint="Standard costs less: traffic crosses the public internet to one region."
          value={entries.networkTier}
          options={[
            ['PREMIUM', 'Premium'],
            ['STANDARD', 'Standard'],
          ]}
          onChange={({ target }) => enter({ networkTier: target.value })}
        />
      )}
      {start.asksCloudRun && (
        <CloudRunField
          region={site.region}
          value={entries.cloudRun}
          onChange={(cloudRun) => enter({ cloudRun })}
        />
      )}
      <PlaceFields site={site} choices={start.places} inputs={start.placeInputs} onChange={enter} />
      {asks('certificate') && (
        <>
          {text('certificate', 'Certificate', {
            hint: 'Its link, in Certificate Manager or in Compute. Leave it empty to add one in the draft.',
            list: 'certificates',
            required: false,
          })}
          <datalist id="certificates">
            {certificates.map((link) => (
              <option key={link} value={link} />
            ))}
          </datalist>
        </>
      )}
      {blueprint.backend === 'pool' &&
        text('instances', 'Instances', {
          hint: 'Each VM with its zone. Separate several with commas.',
          error: errors.instances,
          placeholder: `${site.region}-b/vm-1`,
          required: false,
        })}
      {start.policies && (
        <SelectField
          label="Cloud Armor policy"
          hint={
            start.policies.length > 0
              ? 'Filters traffic before it reaches the backends.'
              : 'This project has no policy that fits. You can attach one later.'
          }
          value={start.securityPolicy ?? ''}
          options={[
            ['', 'None'],
            ...start.policies.map((policy) => [linkOf(policy), nameOf(policy)] as const),
          ]}
          onChange={({ target }) => enter({ securityPolicy: target.value })}
        />
      )}
      {asks('backends') && (
        <BackendPicker
          offered={offered}
          chosen={chosen}
          addable={addable}
          gap={start.groupGap}
          onChange={(backends) => enter({ backends })}
        />
      )}
      {asks('standby') && (
        <BackendPicker
          label="Failover backends"
          offered={offered.filter((group) => !chosen.includes(linkOf(group)))}
          chosen={standby}
          addable={addable}
          gap={start.groupGap}
          onChange={(picked) => enter({ standby: picked })}
        />
      )}
    </div>
  );
}
