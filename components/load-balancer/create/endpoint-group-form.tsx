import type { ReactNode } from 'react';
import { useKept } from '@/components/form/kept-fields';
import { SelectField } from '@/components/ui/select-field';
import { NoteField, TextField } from '@/components/ui/text-field';
import { addEndpointGroup, locationKindOf } from '@/lib/edit/endpoint-group';
import { endpointExample, holdsEndpoints, parseEndpoints } from '@/lib/edit/endpoints';
import { endpointKindsFor } from '@/lib/edit/groups';
import { placeError, settlePlace, type PickedPlace } from '@/lib/edit/place';
import type { JsonObject } from '@/lib/model/json';
import { TYPES } from '@/lib/model/load-balancer-types';
import { CloudRunField } from '../cloud-run-field';
import type { Read } from '../editor/edit-dialog';
import { useEditor } from '../editor/editor-context';
import { PlaceFields, type PlaceInput } from '../place-fields';
import { CreateForm, type Finish } from './create-form';

const PRODUCTS = [
  ['cloudRun', 'Cloud Run'],
  ['cloudFunction', 'Cloud Run function'],
  ['appEngine', 'App Engine'],
] as const;

function placeInputsFor(kind: string, isRegional: boolean): PlaceInput[] {
  const region: PlaceInput[] = locationKindOf(kind) && !isRegional ? ['region'] : [];
  if (kind === 'SERVERLESS') return region;
  if (kind.startsWith('INTERNET_')) return isRegional ? ['network'] : [];
  return [...region, 'network', ...(kind.startsWith('NON_GCP_') ? [] : (['subnetwork'] as const))];
}

function fieldsFrom(kind: string, read: Read): JsonObject {
  if (kind === 'PRIVATE_SERVICE_CONNECT') return { pscTargetService: read('target') };
  if (kind !== 'SERVERLESS') return {};
  return {
    [read('product')]: { [read('product') === 'cloudFunction' ? 'function' : 'service']: read('target') },
  };
}

export function EndpointGroupForm({ finish }: Finish): ReactNode {
  const { document, draft, site } = useEditor();
  const kinds = endpointKindsFor(site.type);
  const [kind, setKind] = useKept('kind', kinds[0][0], (kept) => kinds.some(([one]) => one === kept));
  const [picked, setPicked] = useKept<PickedPlace>('place', {});
  const [product, setProduct] = useKept('product', 'cloudRun');
  const [service, setService] = useKept('service', '');
  const isCloudRun = kind === 'SERVERLESS' && product === 'cloudRun';
  const place = settlePlace({ ...site, ...picked }, draft.regions);
  const { region } = place.site;
  const isRegional = TYPES[site.type].scope === 'regional';
  return (
    <CreateForm
      collection="networkEndpointGroups"
      suffix="endpoints"
      finish={finish}
      create={({ name }, read) =>
        placeError(place.site, placeInputsFor(kind, isRegional)) ??
        addEndpointGroup(
          document,
          { ...place.site, name },
          {
            kind,
            location: read('zone') || region,
            fields: isCloudRun ? { cloudRun: { service: service.trim() } } : fieldsFrom(kind, read),
            endpoints: parseEndpoints(read('endpoints'), kind),
          },
        )
      }
    >
      <SelectField
        label="Kind"
        options={kinds}
        value={kind}
        onChange={({ target }) => setKind(target.value)}
      />
      <div className="grid gap-4 empty:hidden sm:grid-cols-2">
        <PlaceFields
          {...place}
          inputs={placeInputsFor(kind, isRegional)}
          onChange={(values) => setPicked({ ...picked, ...values })}
        />
        {locationKindOf(kind) === 'zone' && (
          <TextField
            key={region}
            mono
            required
            label="Zone"
            name="zone"
            pattern={`${region?.replaceAll('-', '\\-')}\\-[a-z]`}
            title={`A zone of ${region}, such as ${region}-b`}
            defaultValue={`${region}-b`}
          />
        )}
        {kind === 'SERVERLESS' && (
          <SelectField
            label="Product"
            name="product"
            options={[...PRODUCTS]}
            value={product}
            onChange={({ target }) => setProduct(target.value)}
          />
        )}
      </div>
      {isCloudRun && (
        <CloudRunField
          required
          label="Service or function"
          region={region}
          value={service}
          onChange={setService}
        />
      )}
      {kind === 'SERVERLESS' && !isCloudRun && (
        <TextField mono required label="Service or function" name="target" hint="Its name, in that region." />
      )}
      {kind === 'PRIVATE_SERVICE_CONNECT' && (
        <TextField
          mono
          required
          label="Target service"
          name="target"
          hint="The link of a service attachment, or the host name of a Google API."
        />
      )}
      {holdsEndpoints(kind) && (
        <NoteField
          mono
          label="Endpoints"
          name="endpoints"
          hint="One on each line."
          placeholder={endpointExample(kind)}
        />
      )}
    </CreateForm>
  );
}
