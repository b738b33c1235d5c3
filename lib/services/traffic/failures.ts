import { applicability } from '@/lib/catalog/applicability';
import { fieldAt } from '@/lib/catalog/catalog';
import { ResourceGraph } from '@/lib/catalog/graph/graph';
import { explainDetail, type Suspect } from '@/lib/catalog/status-details';
import { usageOf } from '@/lib/catalog/usage';
import { findDrifts } from '@/lib/db/drifts';
import { overlapping } from '@/lib/diff/merge';
import { serviceOf } from '@/lib/journey/service';
import { groupBy } from '@/lib/model/group-by';
import { asObject, asString, asStrings, type JsonObject } from '@/lib/model/json';
import { lastSegment, partsOf } from '@/lib/model/link';
import { parsePath, valueAt } from '@/lib/model/path';
import { collectionOf, linkOf, nameOf, type Resource } from '@/lib/model/resource';
import type { User } from '@/lib/records/accounts';
import type { FailureGroup, FailuresView, SettingToCheck } from '../views/traffic';
import { askOnce, subjectOf, type Period } from './asking';
import { logFilter, logsUrl, selectionsOf } from './sources';

const MOST_ENTRIES = 500;
const MOST_EXAMPLES = 3;
const LONGEST_EXAMPLE = 200;
const MOST_DRIFTS = 200;
const MOST_HAND_EDITS = 3;

/** A request that got no answer has no status at all. A connection has a `proxyStatus` only if it failed. */
const FAILED = {
  errors: 'httpRequest.status>=500',
  refusals: 'NOT httpRequest.status>=500 AND NOT (httpRequest.status>0 AND httpRequest.status<400)',
  connections: 'jsonPayload.proxyStatus:*',
};

export type FailureKind = 'errors' | 'refusals';

/** The latest failed requests in a period, by Google's reason. Logging is asked at most once a minute for each view. */
export async function getFailures(
  user: User,
  id: string,
  { kind = 'errors', ...period }: Period & { kind?: FailureKind } = {},
): Promise<FailuresView> {
  const subject = await subjectOf(user, id, period);
  const { project, resources, from, to } = subject;
  const selections = selectionsOf(resources);
  const own = logFilter(selections);
  const simulated = project.connection !== 'google';
  const graph = new ResourceGraph(resources);
  const partlyLogged = graph
    .all('backendServices')
    .map((one) => ({ service: nameOf(one), share: serviceOf(linkOf(one), graph, {}, new Set()).logged }))
    .filter(({ share }) => share < 1);
  const view = { from: from.toISOString(), to: to.toISOString(), simulated, partlyLogged };
  if (!own)
    return {
      ...view,
      unavailable: 'Google logs no failures for this type of load balancer. Look at its health.',
    };

  const filter = `${own} AND ${FAILED[selections[0].source.metrics.requests ? kind : 'connections']}`;
  const found = await askOnce(
    'logging',
    project,
    { question: [filter, +to - +from, period.until], keptSeconds: 60 },
    async (gateway) => {
      const within = `timestamp>="${view.from}" AND timestamp<="${view.to}"`;
      const { entries, isWhole } = await gateway.listLogEntries(
        project.name,
        `${filter} AND ${within}`,
        MOST_ENTRIES,
      );
      return { groups: groupFailures(entries, graph), isPartial: !isWhole, readAt: new Date().toISOString() };
    },
  );
  return {
    ...view,
    ...found,
    ...('groups' in found && { groups: await withHandEdits(found.groups, project.id, to) }),
    logsUrl: simulated ? undefined : logsUrl(project.name, filter, subject),
  };
}

/** A hand edit of a suspect setting is the likeliest cause. Any field of a health check can make it fail. */
async function withHandEdits(
  groups: FailureGroup[],
  projectId: string,
  until: Date,
): Promise<FailureGroup[]> {
  const links = [...new Set(groups.flatMap(({ settings }) => settings.map(({ resource }) => resource)))];
  if (links.length === 0) return groups;
  const drifts = await findDrifts({ projectIds: [projectId], links, open: true }, { take: MOST_DRIFTS });
  const edits = drifts
    .filter(({ openedAt }) => openedAt <= until)
    .map(({ id, link, path, openedAt }) => ({ id, resource: link, path, foundAt: openedAt.toISOString() }));
  return groups.map((group) => {
    const suspects = group.settings.map(({ resource, path }) => ({
      resource,
      path: partsOf(resource).collection === 'healthChecks' ? '' : path,
    }));
    return { ...group, handEdits: overlapping(edits, suspects).slice(0, MOST_HAND_EDITS) };
  });
}

function readEntry({ jsonPayload, httpRequest, resource, timestamp }: JsonObject) {
  const { statusDetails, proxyStatus } = asObject(jsonPayload);
  const labels = asObject(asObject(resource).labels);
  const { status, requestUrl } = asObject(httpRequest);
  // `error="connection_refused"; details="failed_to_connect_to_backend"`, or the first word alone.
  const written = asString(statusDetails) ?? asString(proxyStatus) ?? '';
  const [, detail = ''] = /details="?(\w+)/.exec(written) ?? /^(?:error=)?"?(\w+)/.exec(written) ?? [];
  return {
    detail: detail.toLowerCase(),
    service: asString(labels.backend_service_name ?? labels.backend_target_name) ?? '',
    rule: asString(labels.forwarding_rule_name),
    status: Number(status ?? 0),
    at: new Date(String(timestamp)).toISOString(),
    // A query can hold a token.
    url: asString(requestUrl)
      ?.replace(/[?#].*/s, '')
      .slice(0, LONGEST_EXAMPLE),
  };
}

/** `entries` are newest first. */
export function groupFailures(entries: JsonObject[], graph: ResourceGraph): FailureGroup[] {
  const named = (collection: string, name?: string): Resource | undefined =>
    graph.all(collection).find((resource) => nameOf(resource) === name);
  return [...groupBy(entries.map(readEntry), ({ detail, service }) => `${detail} ${service}`).values()]
    .map((group) => {
      const [{ detail, service, rule, at: lastAt }] = group;
      const { suspects, ...words } = explainDetail(detail);
      const [failing, frontend] = [named('backendServices', service), named('forwardingRules', rule)];
      const proxy = frontend && graph.get(asString(frontend.target), frontend);
      const holders = {
        service: failing,
        check: failing && graph.get(asStrings(failing.healthChecks)[0], failing),
        map: proxy && graph.get(asString(proxy.urlMap), proxy),
        proxy,
      };
      return {
        detail,
        service,
        count: group.length,
        statuses: [...new Set(group.flatMap(({ status }) => status || []))].sort(),
        firstAt: group[group.length - 1].at,
        lastAt,
        examples: [...new Set(group.flatMap(({ url }) => url ?? []))].slice(0, MOST_EXAMPLES),
        ...words,
        settings: suspects.flatMap((suspect) => settingOf(holders[suspect[0]], suspect, graph) ?? []),
        handEdits: [],
      };
    })
    .sort((a, b) => b.count - a.count);
}

function settingOf(
  resource: Resource | undefined,
  [of, asked]: Suspect,
  graph: ResourceGraph,
): SettingToCheck | undefined {
  if (!resource) return undefined;
  const top = parsePath(asked).slice(0, 1);
  const field = fieldAt(collectionOf(resource), top);
  // A Cloud Run service has no named port to look at.
  if (field && !applicability(field, usageOf(resource, graph), top).applies) return undefined;
  // What a check asks stands in a block that is named after its type.
  const block = Object.keys(resource).find((key) => key.endsWith('HealthCheck'));
  const isProbe = of === 'check' && asked === 'type' && collectionOf(resource) === 'healthChecks';
  const path =
    (isProbe && block && (/^http/.test(block) ? `${block}.requestPath` : `${block}.port`)) || asked;
  const value = valueAt(resource, parsePath(path));
  const isSingle = value !== undefined && typeof value !== 'object';
  const shown = String(value).includes('projects/') ? lastSegment(String(value)) : String(value);
  return { resource: linkOf(resource), path, value: isSingle ? shown : undefined };
}
