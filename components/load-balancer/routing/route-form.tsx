import { useState, type ReactNode } from 'react';
import { arrangeFields } from '@/components/form/arrange-fields';
import { ArrangedFields, FieldAt, FieldGroup } from '@/components/form/field-group';
import { useFormScope } from '@/components/form/form-host';
import { ProblemsAt } from '@/components/form/problem-notes';
import { Segmented } from '@/components/form/segmented';
import { applicability } from '@/lib/catalog/applicability';
import { fieldAt } from '@/lib/catalog/catalog';
import { asRoute, type Route } from '@/lib/catalog/rules/url-map/routes';
import { destinationKindsOf, withDestinationKind, type DestinationKind } from '@/lib/edit/destination';
import { asObject, type JsonObject } from '@/lib/model/json';
import { formatPath, valueAt, type Path } from '@/lib/model/path';
import { SplitRows } from './split-rows';

export const DESTINATIONS = [
  ['service', 'One backend'],
  ['split', 'Split traffic'],
  ['redirect', 'Redirect'],
] as const;

const SPLIT = 'weightedBackendServices';

interface RouteFormProps {
  path: Path;
  level: Route['level'];
  /** The route's fields that the screen edits in its own way. */
  omit: string[];
}

export function FormHeading({ children }: { children: string }): ReactNode {
  return <h3 className="eyebrow not-first:mt-3">{children}</h3>;
}

/** Where a rule or a default sends requests, and what happens to them on the way. */
export function RouteForm({ path, level, omit }: RouteFormProps): ReactNode {
  const { resource, usage, problems } = useFormScope();
  const route = asRoute({ value: asObject(valueAt(resource, path)), path }, level);
  const { service, redirect, action } = route.keys;
  const own = arrangeFields(path, usage, problems, [...omit, service, redirect, action]);
  const actions = arrangeFields([...path, action], usage, problems, [SPLIT]);
  // A redirect takes no route action.
  const shown = route.value[redirect] && !route.value[action] ? [own] : [actions, own];
  const options = shown.flatMap(({ first, folded }) => [...first, ...folded]);
  return (
    <>
      <Destination route={route} />
      {level !== 'map' && <FormHeading>Route actions</FormHeading>}
      <ProblemsAt path={[...path, action]} />
      <ArrangedFields
        first={level === 'map' ? [] : options}
        folded={level === 'map' ? options : []}
        hidden={shown.flatMap(({ hidden }) => hidden)}
        unknown={shown.flatMap(({ unknown }) => unknown)}
      />
    </>
  );
}

function Destination({ route }: { route: Route }): ReactNode {
  const { host, link, usage } = useFormScope();
  const [left, setLeft] = useState<Partial<Record<DestinationKind, JsonObject>>>({});
  const { keys, path } = route;
  const paths = {
    service: [...path, keys.service],
    split: [...path, keys.action, SPLIT],
    redirect: [...path, keys.redirect],
  };
  const held = destinationKindsOf(route);
  const kind = held.at(0) ?? 'service';
  function applies(candidate: DestinationKind): boolean {
    const field = fieldAt('urlMaps', paths[candidate]);
    return (
      held.includes(candidate) || Boolean(field && applicability(field, usage, paths[candidate]).applies)
    );
  }
  function choose(next: DestinationKind): void {
    setLeft({ ...left, [kind]: route.value });
    const chosen = withDestinationKind(route, next, left[next] ?? left.service);
    host.edit(
      [keys.service, keys.action, keys.redirect].map((key) => ({
        resource: link,
        path: formatPath([...path, key]),
        value: chosen[key],
      })),
    );
  }
  // More than one is an error, and each then stays in sight so that it can be mended.
  const shown = held.length > 0 ? held : [kind];
  return (
    <>
      <Segmented
        label="Destination"
        options={DESTINATIONS.filter(([value]) => applies(value))}
        value={kind}
        onChange={choose}
      />
      {shown.includes('service') && <FieldAt path={paths.service} />}
      {shown.includes('split') && <SplitRows path={paths.split} />}
      {shown.includes('redirect') && (
        <>
          <ProblemsAt path={paths.redirect} />
          <FieldGroup path={paths.redirect} />
        </>
      )}
    </>
  );
}
