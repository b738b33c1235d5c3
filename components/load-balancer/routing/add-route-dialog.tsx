import type { ReactNode } from 'react';
import { CheckField } from '@/components/form/check-field';
import { useKept } from '@/components/form/kept-fields';
import { LINK_EXAMPLE, ReferencePicker } from '@/components/form/reference-control';
import { ResourceScope } from '@/components/form/resource-form';
import { Segmented } from '@/components/form/segmented';
import { ActionForm } from '@/components/ui/action-form';
import { Input } from '@/components/ui/input';
import { Labelled } from '@/components/ui/labelled';
import { Notice } from '@/components/ui/notice';
import { SelectField } from '@/components/ui/select-field';
import { TextField } from '@/components/ui/text-field';
import { addRoute, followedBy, hostsOfMatcher, routeNow } from '@/lib/edit/add-route';
import type { DestinationKind } from '@/lib/edit/destination';
import { readPaths } from '@/lib/edit/typed-paths';
import { withResource } from '@/lib/model/document';
import { asObjects } from '@/lib/model/json';
import { formatPath } from '@/lib/model/path';
import { linkOf, type Resource } from '@/lib/model/resource';
import { domainsOf } from '@/lib/model/words';
import { AddLabel, editingAction, FormDialog, type Read } from '../editor/edit-dialog';
import { useEditor } from '../editor/editor-context';
import { DESTINATIONS } from './route-form';

const OTHER_HOSTS = '';

/** Where most requests for a host and a path go now. */
const serviceNowAt = (urlMap: Resource, [host]: string[], path?: string): string | undefined =>
  routeNow(urlMap, host, path)
    .destinations.toSorted((a, b) => b.weight - a.weight)
    .at(0)?.service;

const covers = (pattern: string, host: string): boolean =>
  pattern.startsWith('*') ? host.endsWith(pattern.slice(1)) : pattern === host;

export function AddRouteDialog({ urlMap }: { urlMap: Resource }): ReactNode {
  return (
    <FormDialog trigger={<AddLabel>rule</AddLabel>} title="Add a rule" keptAs={`rule ${linkOf(urlMap)}`}>
      {(done) => <AddRouteForm urlMap={urlMap} onDone={done} />}
    </FormDialog>
  );
}

function AddRouteForm({ urlMap, onDone }: { urlMap: Resource; onDone: () => void }): ReactNode {
  const { document, site, host, replace, open } = useEditor();
  // A rule under "any host" is not tried for a host that has rules of its own, so those come first.
  const known = [
    ...new Set([
      ...asObjects(urlMap.hostRules).map(({ pathMatcher }) => hostsOfMatcher(urlMap, pathMatcher).join(', ')),
      '*',
    ]),
  ].filter(Boolean);
  const [chosen, setChosen] = useKept(
    'for',
    known[0],
    (kept) => kept === OTHER_HOSTS || known.includes(kept),
  );
  const [otherHosts, setOtherHosts] = useKept('hosts', '');
  const [pathText, setPathText] = useKept('paths', '');
  const [andBelow, setAndBelow] = useKept('andBelow', true);
  const hosts = domainsOf(chosen || otherHosts);
  const typed = readPaths(pathText, andBelow);
  const followed = hosts.length > 0 ? followedBy(urlMap, hosts) : undefined;
  const leaves =
    followed && !('error' in followed) && !followed.isTheirOwn && followed.ruleCount > 0 && followed;
  const [destination, setDestination] = useKept<DestinationKind>(
    'destination',
    'service',
    (kept) => kept !== 'split' || site.type !== 'CA',
  );
  const [picked, setPicked] = useKept<string | undefined>('service', undefined);
  const [typedLink, setTypedLink] = useKept<string | undefined>('link', undefined);
  const service = typedLink?.trim() || picked;
  const anyHost = known.length > 1 ? 'Any other host' : 'Any host';

  function add(read: Read): string | void {
    if ('error' in typed) return typed.error;
    if (hosts.length === 0) return 'Give a host.';
    const { paths } = typed;
    const stray = typed.hosts.find((pasted) => !hosts.some((pattern) => covers(pattern, pasted)));
    if (stray) return `That URL is for ${stray}. Choose that host under “For”, or give only the path.`;
    if (paths.length === 0 && chosen !== OTHER_HOSTS) return 'Give a path, or choose other hosts.';
    if (destination === 'service' && !service) return 'Choose where to send these requests.';
    const added = addRoute(urlMap, {
      hosts,
      paths,
      destination,
      service: destination === 'service' ? service : serviceNowAt(urlMap, hosts, paths.at(0)),
      kind: 'pathRules',
      startEmpty: Boolean(leaves) && !read('keep'),
    });
    if ('error' in added) return added.error;
    replace(withResource(document, added.urlMap));
    onDone();
    if (destination !== 'service') open(linkOf(urlMap), formatPath(added.path));
  }

  return (
    <ActionForm submit="Add rule" action={editingAction(add)}>
      <SelectField
        label="For"
        value={chosen}
        onChange={({ target }) => setChosen(target.value)}
        options={[
          ...known.map((hosts) => [hosts, hosts === '*' ? anyHost : hosts] as const),
          [OTHER_HOSTS, 'Other hosts…'],
        ]}
      />
      {chosen === OTHER_HOSTS && (
        <TextField
          mono
          required
          label="Hosts"
          hint="Such as www.example.com, *.example.com"
          value={otherHosts}
          onChange={({ target }) => setOtherHosts(target.value)}
        />
      )}
      {leaves && (
        <Notice>
          These hosts leave the rules for{' '}
          {leaves.listed.includes('*') ? 'any host' : leaves.listed.join(', ')}, and get rules of their own.
          <CheckField
            label={`Start with a copy of ${leaves.ruleCount === 1 ? 'that rule' : `those ${leaves.ruleCount} rules`}`}
            name="keep"
            defaultChecked
          />
        </Notice>
      )}
      <div className="grid gap-1.5">
        <TextField
          mono
          label="Paths"
          autoComplete="off"
          placeholder="/api"
          hint={
            'error' in typed
              ? typed.error
              : typed.paths.length > 0
                ? `Matches ${typed.paths.join(', ')}`
                : 'Separate several with commas.'
          }
          value={pathText}
          onChange={({ target }) => setPathText(target.value)}
        />
        <CheckField
          label="And everything below them"
          checked={andBelow}
          onChange={({ target }) => setAndBelow(target.checked)}
        />
      </div>
      <Segmented
        label="Destination"
        options={DESTINATIONS.filter(([kind]) => kind !== 'split' || site.type !== 'CA')}
        value={destination}
        onChange={setDestination}
      />
      {destination === 'service' ? (
        <ResourceScope host={{ ...host, openerOf: () => undefined }} resource={urlMap}>
          <Labelled label="Send to">
            {(control) =>
              typedLink !== undefined ? (
                <Input
                  {...control}
                  mono
                  autoFocus={!typedLink}
                  placeholder={LINK_EXAMPLE}
                  value={typedLink}
                  onChange={({ target }) => setTypedLink(target.value)}
                  onBlur={() => typedLink.trim() || setTypedLink(undefined)}
                />
              ) : (
                <ReferencePicker
                  path={['defaultService']}
                  control={control}
                  prompt="Choose…"
                  value={service}
                  onPick={setPicked}
                  onType={() => setTypedLink('')}
                />
              )
            }
          </Labelled>
        </ResourceScope>
      ) : (
        <p className="text-muted">
          {destination === 'split'
            ? 'At first, all traffic goes where it goes now. You set the percentages in the next step.'
            : 'You set the redirect’s target in the next step.'}
        </p>
      )}
    </ActionForm>
  );
}
