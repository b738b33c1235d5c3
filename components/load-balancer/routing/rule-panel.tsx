import { ArrowDown, ArrowUp } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import { FieldAt, FieldGroup } from '@/components/form/field-group';
import { FieldRow } from '@/components/form/field-row';
import { useFormScope } from '@/components/form/form-host';
import { ProblemsAt } from '@/components/form/problem-notes';
import { ResourceForm } from '@/components/form/resource-form';
import { Button } from '@/components/ui/button';
import { Dialog } from '@/components/ui/dialog';
import { Select } from '@/components/ui/input';
import { TextField } from '@/components/ui/text-field';
import { removeRoute } from '@/lib/edit/add-route';
import { moveRouteRule, renameMatcher, toRouteRules } from '@/lib/edit/edit-rules';
import { withResource } from '@/lib/model/document';
import { asObjects, asString } from '@/lib/model/json';
import { parsePath, valueAt, type Path } from '@/lib/model/path';
import { linkOf, type Resource } from '@/lib/model/resource';
import { EditDialog } from '../editor/edit-dialog';
import { useEditor } from '../editor/editor-context';
import { MatchRows } from './match-rows';
import { FormHeading, RouteForm } from './route-form';
import type { RoutingRow } from './routing-rows';

const TITLES = {
  hosts: 'Host rule',
  path: 'Path rule',
  route: 'Route rule',
  matcher: 'Any other path',
  map: 'Default',
};

type RulePanelProps = { urlMap: Resource } & Pick<RoutingRow, 'kind' | 'path' | 'hosts'>;

/** The side panel in which one row is edited. It is not drawn again when the page catches up with an edit. */
export const RulePanel = memo(function RulePanel({ urlMap, ...row }: RulePanelProps): ReactNode {
  const { document, host, open, replace } = useEditor();
  const path = parsePath(row.path);
  const close = (): void => open(linkOf(urlMap));
  const put = (next: Resource): void => replace(withResource(document, next));
  function leaveWith(next: Resource): void {
    close();
    put(next);
  }
  return (
    <Dialog
      open
      onOpenChange={close}
      layout="side"
      title={TITLES[row.kind]}
      description={
        <span className="line-clamp-2 wrap-anywhere">
          {row.kind === 'hosts'
            ? 'Chooses the path matcher for these hosts.'
            : `For ${row.hosts || 'no host yet'}`}
        </span>
      }
      footer={
        <>
          <Button variant="danger" className="mr-auto" onClick={() => leaveWith(removeRoute(urlMap, path))}>
            {row.kind === 'matcher' ? 'Remove with its rules and hosts' : 'Remove rule'}
          </Button>
          <Button variant="primary" onClick={close}>
            Done
          </Button>
        </>
      }
    >
      <ResourceForm host={host} resource={urlMap}>
        <ProblemsAt path={path} />
        {row.kind === 'hosts' && <HostRuleRows path={path} />}
        {row.kind === 'matcher' && (
          <>
            <MatcherNameRow path={path} put={put} />
            <FormHeading>Then</FormHeading>
            <RouteForm path={path} level="matcher" omit={['name', 'pathRules', 'routeRules']} />
          </>
        )}
        {row.kind === 'path' && (
          <>
            <FormHeading>If</FormHeading>
            <FieldAt path={[...path, 'paths']} />
            <p className="text-muted text-xs">
              Only a route rule can match headers or queries.{' '}
              <button
                type="button"
                className="link"
                onClick={() => leaveWith(toRouteRules(urlMap, path.slice(0, 2)))}
              >
                Convert these hosts’ path rules to route rules
              </button>
              . Routing stays the same.
            </p>
            <FormHeading>Then</FormHeading>
            <RouteForm path={path} level="pathRule" omit={['paths']} />
          </>
        )}
        {row.kind === 'route' && (
          <>
            <FieldAt path={[...path, 'priority']} />
            <MoveButtons path={path} put={put} />
            <FormHeading>If</FormHeading>
            <MatchRows path={[...path, 'matchRules']} />
            <FormHeading>Then</FormHeading>
            <RouteForm path={path} level="routeRule" omit={['priority', 'matchRules']} />
          </>
        )}
      </ResourceForm>
    </Dialog>
  );
});

type MapEdit = { path: Path; put: (urlMap: Resource) => void };

function MoveButtons({ path, put }: MapEdit): ReactNode {
  const { resource } = useFormScope();
  return (
    <div className="flex justify-end gap-1.5">
      {([-1, 1] as const).map((step) => {
        const moved = moveRouteRule(resource, path, step);
        return (
          <Button
            key={step}
            size="sm"
            disabledReason={moved ? undefined : `This rule is already ${step < 0 ? 'first' : 'last'}.`}
            onClick={() => moved && put(moved)}
          >
            {step < 0 ? <ArrowUp aria-hidden /> : <ArrowDown aria-hidden />}
            {step < 0 ? 'Move up' : 'Move down'}
          </Button>
        );
      })}
    </div>
  );
}

function MatcherNameRow({ path, put }: MapEdit): ReactNode {
  const { resource } = useFormScope();
  const name = asString(valueAt(resource, [...path, 'name']));
  return (
    <FieldRow label="Path matcher" path={[...path, 'name']}>
      {({ id }) => (
        <div className="flex items-center justify-between gap-2">
          <output id={id} className="font-mono text-[13px] wrap-anywhere">
            {name}
          </output>
          <EditDialog
            trigger="Rename"
            title="Rename the path matcher"
            keptAs={`matcher ${resource.selfLink} ${name}`}
            description="Host rules that use it are updated."
            submit="Rename"
            onSubmit={(read) => {
              const renamed = renameMatcher(resource, path, read('name'));
              return typeof renamed === 'string' ? renamed : put(renamed);
            }}
          >
            <TextField mono required label="Name" name="name" defaultValue={name} />
          </EditDialog>
        </div>
      )}
    </FieldRow>
  );
}

function HostRuleRows({ path }: { path: Path }): ReactNode {
  const { resource, set } = useFormScope();
  const at = [...path, 'pathMatcher'];
  const chosen = asString(valueAt(resource, at)) ?? '';
  const names = new Set([...asObjects(resource.pathMatchers).map(({ name }) => String(name)), chosen]);
  return (
    <>
      <FieldAt path={[...path, 'hosts']} />
      <FieldRow label="Path matcher" path={at} help="The set of rules that these hosts follow." required>
        {(control) => (
          <Select {...control} mono value={chosen} onChange={({ target }) => set(at, target.value)}>
            {[...names].map((name) => (
              <option key={name}>{name}</option>
            ))}
          </Select>
        )}
      </FieldRow>
      <FieldGroup path={path} omit={['hosts', 'pathMatcher']} />
    </>
  );
}
