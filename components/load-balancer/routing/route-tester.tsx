import { useDeferredValue, useMemo, useState, type ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Mono } from '@/components/ui/mono';
import { NoteField, TextField } from '@/components/ui/text-field';
import { countOf } from '@/components/ui/words';
import { asList, sameJson } from '@/lib/model/json';
import { lastSegment } from '@/lib/model/link';
import { linkOf, type Resource } from '@/lib/model/resource';
import { testFor } from '@/lib/routing/map-tests';
import { RouteError, type RouteRequest } from '@/lib/routing/request';
import { routeRequest, type RouteResult } from '@/lib/routing/route';
import { applicability } from '@/lib/catalog/applicability';
import { fieldAt } from '@/lib/catalog/catalog';
import { situationOf } from '@/lib/catalog/situation';
import { useEditor } from '../editor/editor-context';
import { share } from './routing-rows';

type Tried = { request: RouteRequest; result: RouteResult } | { error: string };

function tryRoute(urlMap: Resource, url: string, headerLines: string, classic: boolean): Tried {
  const lines = headerLines.split('\n').filter((line) => line.trim());
  const headers = lines.map((line) => /^\s*(:?[^:\s]+)\s*:(.*)$/.exec(line));
  const unreadable = lines[headers.indexOf(null)];
  if (unreadable) return { error: `"${unreadable}" is not a header. Write it as Name: value.` };
  const request: RouteRequest = {
    url,
    headers: headers.flatMap((match) => (match ? [[match[1], match[2].trim()] as [string, string]] : [])),
  };
  try {
    return { request, result: routeRequest(urlMap, request, { classic }) };
  } catch (error) {
    if (error instanceof RouteError) return { error: error.message };
    throw error;
  }
}

export function RouteTester({ urlMap }: { urlMap: Resource }): ReactNode {
  const { site } = useEditor();
  const [url, setUrl] = useState('');
  const [headers, setHeaders] = useState('');
  const settledUrl = useDeferredValue(url.trim());
  const classic = site.type === 'CA';
  const tried = useMemo(
    () => (settledUrl ? tryRoute(urlMap, settledUrl, headers, classic) : undefined),
    [urlMap, settledUrl, headers, classic],
  );
  const saved = asList(urlMap.tests).length;
  return (
    <Card title="Try a request" actions={saved > 0 && <Badge>{countOf(saved, 'saved test')}</Badge>}>
      <div className="grid gap-3 sm:grid-cols-[3fr_2fr]">
        <TextField
          mono
          label="URL"
          placeholder="https://www.example.com/api/orders"
          value={url}
          onChange={({ target }) => setUrl(target.value)}
        />
        <NoteField
          mono
          label="Headers"
          rows={Math.min(6, headers.split('\n').length)}
          className="min-h-8 resize-none py-1"
          placeholder="Name: value"
          value={headers}
          onChange={({ target }) => setHeaders(target.value)}
        />
      </div>
      <div role="status">
        {tried &&
          ('error' in tried ? (
            <p className="text-danger mt-3 text-xs wrap-anywhere">{tried.error}</p>
          ) : (
            <Outcome urlMap={urlMap} {...tried} />
          ))}
      </div>
    </Card>
  );
}

function Outcome({
  urlMap,
  request,
  result,
}: {
  urlMap: Resource;
  request: RouteRequest;
  result: RouteResult;
}): ReactNode {
  const { host, open } = useEditor();
  const link = linkOf(urlMap);
  const { rule, path, destinations, redirect, rewrite } = result;
  const total = destinations.reduce((sum, { weight }) => sum + weight, 0);
  const test = testFor(request, result);
  const tests = asList(urlMap.tests);
  const field = fieldAt('urlMaps', ['tests']);
  const verdict = field && applicability(field, situationOf(urlMap, host.graph), ['tests']);
  const refusal =
    verdict?.applies === false
      ? verdict.reason
      : tests.some((other) => sameJson(other, test))
        ? 'This is already a test.'
        : undefined;
  return (
    <div className="bg-sunken mt-3 flex flex-wrap items-start justify-between gap-3 rounded-md p-3">
      <dl className="[&_dt]:text-muted grid min-w-0 grid-cols-[auto_minmax(0,1fr)] gap-x-4 gap-y-1">
        <dt>Rule</dt>
        <dd>
          <button
            type="button"
            className="link text-left wrap-anywhere"
            onClick={() => open(link, path || 'defaultService')}
          >
            {rule}
          </button>
        </dd>
        <dt>{redirect ? 'Redirects' : 'Goes to'}</dt>
        <dd>
          <Mono>
            {redirect
              ? `${redirect.status} ${redirect.url}`
              : destinations
                  .map(
                    ({ service, weight }) =>
                      lastSegment(service) + (destinations.length > 1 ? ` ${share(weight, total)}` : ''),
                  )
                  .join(', ') || 'nowhere'}
          </Mono>
        </dd>
        {rewrite && (
          <>
            <dt>Rewritten</dt>
            <dd>
              <Mono>{rewrite.url}</Mono>
            </dd>
          </>
        )}
      </dl>
      <Button
        size="sm"
        disabledReason={refusal}
        onClick={() => host.edit([{ resource: link, path: `tests[${tests.length}]`, value: test }])}
      >
        Save as a test
      </Button>
    </div>
  );
}
