import { useDeferredValue, useMemo, useState, type ReactNode } from 'react';
import { Card } from '@/components/ui/card';
import { NoteField, TextField } from '@/components/ui/text-field';
import { asObjects, asStrings, type JsonObject } from '@/lib/model/json';
import type { Resource } from '@/lib/model/resource';
import { testFor } from '@/lib/routing/map-tests';
import { RouteError, type RouteRequest } from '@/lib/routing/request';
import { routeRequest, type RouteResult } from '@/lib/routing/route';
import { RouteOutcome } from './route-outcome';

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

interface RouteTesterProps {
  urlMap: Resource;
  classic: boolean;
  onOpen?: (path: string) => void;
  /** What can be done with the test that would expect this outcome. */
  actionFor?: (test: JsonObject) => ReactNode;
  children?: ReactNode;
}

export function RouteTester({ urlMap, classic, onOpen, actionFor, children }: RouteTesterProps): ReactNode {
  const [url, setUrl] = useState('');
  const [headers, setHeaders] = useState('');
  const settledUrl = useDeferredValue(url.trim());
  const tried = useMemo(
    () => (settledUrl ? tryRoute(urlMap, settledUrl, headers, classic) : undefined),
    [urlMap, settledUrl, headers, classic],
  );
  const host = asObjects(urlMap.hostRules)
    .flatMap(({ hosts }) => asStrings(hosts))
    .find((name) => !name.includes('*'));
  return (
    <Card title="Try a request">
      <div className="grid gap-3 sm:grid-cols-[3fr_2fr]">
        <TextField
          mono
          label="URL"
          placeholder={`https://${host ?? 'www.example.com'}/api/orders`}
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
            <div className="bg-sunken mt-3 flex flex-wrap items-start justify-between gap-3 rounded-md p-3">
              <RouteOutcome urlMap={urlMap} result={tried.result} onOpen={onOpen} />
              {actionFor?.(testFor(tried.request, tried.result))}
            </div>
          ))}
      </div>
      {children}
    </Card>
  );
}
