import { useMemo, useState, type ReactNode } from 'react';
import { ResourceForm } from '@/components/form/resource-form';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Dialog } from '@/components/ui/dialog';
import { Input } from '@/components/ui/input';
import { removeRoute } from '@/lib/catalog/blueprints/add-route';
import { withResource } from '@/lib/model/document';
import { parsePath } from '@/lib/model/path';
import { linkOf, type Resource } from '@/lib/model/resource';
import { useEditor } from '../editor/editor-context';
import { AddRouteDialog } from './add-route-dialog';
import { RouteTester } from './route-tester';
import { routingRows, rowPathOf, searchRows } from './routing-rows';
import { RuleList } from './rule-list';

const NOUNS = {
  hosts: 'Host rule',
  path: 'Path rule',
  route: 'Route rule',
  matcher: 'Path matcher',
  map: 'Default',
};

export function RoutingPanel({ urlMap }: { urlMap: Resource }): ReactNode {
  const { document, host, open, replace } = useEditor();
  const link = linkOf(urlMap);
  const [search, setSearch] = useState('');
  const rows = useMemo(() => routingRows(urlMap), [urlMap]);
  const found = useMemo(() => searchRows(rows, search), [rows, search]);
  const openPath = host.target?.resource === link ? rowPathOf(host.target.path) : '';
  const editing = rows.find((row) => row.kind !== 'map' && row.path === openPath);
  const close = (): void => open(link);

  function remove(): void {
    close();
    replace(withResource(document, removeRoute(urlMap, parsePath(openPath))));
  }

  return (
    <>
      <Card
        title="Rules"
        flush
        actions={
          <>
            <Input
              type="search"
              aria-label="Search rules"
              placeholder="Search hosts, paths, services"
              className="h-7 w-60"
              value={search}
              onChange={({ target }) => setSearch(target.value)}
            />
            <AddRouteDialog urlMap={urlMap} />
          </>
        }
      >
        <RuleList
          rows={found}
          problems={host.problems.filter((problem) => problem.resource === link)}
          onOpen={(row) =>
            open(link, row.path || (urlMap.defaultUrlRedirect ? 'defaultUrlRedirect' : 'defaultService'))
          }
        />
      </Card>
      <RouteTester urlMap={urlMap} />
      {editing && (
        <Dialog
          open
          onOpenChange={close}
          layout="side"
          title={NOUNS[editing.kind]}
          description={`${editing.match} → ${editing.outcome}`}
          footer={
            <>
              <Button variant="danger" className="mr-auto" onClick={remove}>
                {editing.kind === 'matcher' ? 'Remove with its rules and hosts' : 'Remove rule'}
              </Button>
              <Button variant="primary" onClick={close}>
                Done
              </Button>
            </>
          }
        >
          <ResourceForm
            host={host}
            resource={urlMap}
            path={parsePath(editing.path)}
            omit={['pathRules', 'routeRules']}
          />
        </Dialog>
      )}
    </>
  );
}
