import { useDeferredValue, useMemo, type ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { applicability } from '@/lib/catalog/applicability';
import { fieldAt } from '@/lib/catalog/catalog';
import { situationOf } from '@/lib/catalog/situation';
import { asList, sameJson, type JsonObject } from '@/lib/model/json';
import { linkOf, type Resource } from '@/lib/model/resource';
import { useEditor } from '../editor/editor-context';
import { AddRouteDialog } from './add-route-dialog';
import { RouteTester } from './route-tester';
import { routingRows, rowPathOf } from './routing-rows';
import { RuleList } from './rule-list';
import { RulePanel } from './rule-panel';
import { SavedTests } from './saved-tests';

export function RoutingPanel({ urlMap }: { urlMap: Resource }): ReactNode {
  const { site, host, open } = useEditor();
  const link = linkOf(urlMap);
  const openPath = host.target?.resource === link ? rowPathOf(host.target.path) : '';
  // The list trails what is typed in the panel, but a rule that was just added must be in it to be opened.
  const trailing = useDeferredValue(urlMap);
  const settled = useDeferredValue(openPath) === openPath && openPath ? trailing : urlMap;
  const rows = useMemo(() => routingRows(settled), [settled]);
  const editing = rows.find((row) => row.kind !== 'map' && row.path === openPath);
  const openRule = (path: string): void => open(link, path || 'defaultService');
  const classic = site.type === 'CA';
  return (
    <>
      <RuleList
        rows={rows}
        problems={host.problems.filter((problem) => problem.resource === link)}
        actions={<AddRouteDialog urlMap={urlMap} />}
        onOpen={openRule}
      />
      <RouteTester
        urlMap={settled}
        classic={classic}
        onOpen={openRule}
        actionFor={(test) => <SaveTest urlMap={urlMap} test={test} />}
      >
        <SavedTests urlMap={urlMap} />
      </RouteTester>
      {editing && (
        <RulePanel
          key={editing.path}
          urlMap={urlMap}
          kind={editing.kind}
          path={editing.path}
          hosts={editing.hosts}
        />
      )}
    </>
  );
}

function SaveTest({ urlMap, test }: { urlMap: Resource; test: JsonObject }): ReactNode {
  const { host } = useEditor();
  const tests = asList(urlMap.tests);
  const field = fieldAt('urlMaps', ['tests']);
  const verdict = field && applicability(field, situationOf(urlMap, host.graph), ['tests']);
  const isSaved = tests.some((other) => sameJson(other, test));
  return (
    <Button
      size="sm"
      disabledReason={
        verdict?.applies === false ? verdict.reason : isSaved ? 'This is already a test.' : undefined
      }
      onClick={() => host.edit([{ resource: linkOf(urlMap), path: `tests[${tests.length}]`, value: test }])}
    >
      Save as a test
    </Button>
  );
}
