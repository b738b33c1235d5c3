import { useMemo, type ReactNode } from 'react';
import { useKept } from '@/components/form/kept-fields';
import { SelectField } from '@/components/ui/select-field';
import { addCloudRunGroup } from '@/lib/edit/endpoint-group';
import { groupsFor, takesCloudRun } from '@/lib/edit/groups';
import { addService } from '@/lib/edit/parts';
import { settlePlace } from '@/lib/edit/place';
import { resourcesIn } from '@/lib/edit/site';
import { TYPES } from '@/lib/model/load-balancer-types';
import { valueAt } from '@/lib/model/path';
import { linkOf, nameOf, type Resource } from '@/lib/model/resource';
import { BackendPicker } from '../backend-picker';
import { CloudRunField } from '../cloud-run-field';
import { describeGroupGap } from '../describe-group';
import { useEditor } from '../editor/editor-context';
import { PlaceFields } from '../place-fields';
import { CreateForm, type Finish } from './create-form';

export function ServiceForm({ finish }: Finish): ReactNode {
  const { document, draft, site, host } = useEditor();
  const [cloudRun, setCloudRun] = useKept('cloudRun', '');
  const [region, setRegion] = useKept('region', site.region);
  const services = resourcesIn(document, 'backendServices');
  // Guards are easier to remove than to remember, so the form starts on a service that has some.
  const guarded = services.find((one) => one.securityPolicy || valueAt(one, ['iap', 'enabled']));
  const first = guarded ?? services.at(0);
  const serviceAt = (link: string): Resource | undefined => services.find((one) => linkOf(one) === link);
  const [model, setModel] = useKept(
    'like',
    first ? linkOf(first) : '',
    (kept) => !kept || Boolean(serviceAt(kept)),
  );
  const like = serviceAt(model);
  const place = settlePlace({ ...site, region }, draft.regions);
  const inView = useMemo(() => ({ ...site, surroundings: host.graph.resources }), [site, host.graph]);
  const offered = useMemo(() => groupsFor(inView), [inView]);
  const [ticked, setChosen] = useKept<string[]>('backends', []);
  const chosen = useMemo(
    () => ticked.filter((link) => offered.some((one) => linkOf(one) === link)),
    [ticked, offered],
  );
  const addable = useMemo(() => new Set(groupsFor(inView, chosen).map(linkOf)), [inView, chosen]);
  return (
    <CreateForm
      collection="backendServices"
      finish={finish}
      create={(named) => {
        const service = cloudRun.trim();
        const own =
          service &&
          place.site.region &&
          addCloudRunGroup(document, site, { service, region: place.site.region });
        return addService(own ? own.document : document, named, {
          groups: own ? [...chosen, own.link] : chosen,
          like,
        });
      }}
    >
      {services.length > 0 && (
        <SelectField
          label="Copy settings from"
          hint="Copies its Cloud Armor policies, Identity-Aware Proxy and logging."
          value={model}
          options={[...services.map((one) => [linkOf(one), nameOf(one)] as const), ['', 'No other service']]}
          onChange={({ target }) => setModel(target.value)}
        />
      )}
      <BackendPicker
        offered={offered}
        chosen={chosen}
        addable={addable}
        gap={describeGroupGap(draft)}
        onChange={setChosen}
      />
      {takesCloudRun(site.type) && (
        <CloudRunField region={place.site.region} value={cloudRun} onChange={setCloudRun} />
      )}
      {cloudRun && TYPES[site.type].scope === 'global' && (
        <PlaceFields {...place} inputs={['region']} onChange={(picked) => setRegion(picked.region)} />
      )}
    </CreateForm>
  );
}
