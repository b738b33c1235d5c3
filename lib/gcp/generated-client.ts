import { AsyncLocalStorage } from 'node:async_hooks';
import { CLIENT_MODULES, type Service } from './client-modules';
import { pathParametersOf, slimProtos, type Protos } from './protos';

/** A request as a generated client would send it, less its origin and its body. */
export interface RequestLine {
  verb: string;
  /** With the query. */
  path: string;
  headers?: Record<string, string>;
}

export type Parameters = Record<string, string | number | boolean | undefined>;

interface GeneratedClient {
  initialize(): Promise<unknown>;
  /** Unlike the public methods, these give one page of an aggregated list. */
  innerApiCalls: Record<string, (request: Parameters, options: { autoPaginate: false }) => Promise<unknown>>;
}

interface LoadedService {
  client: GeneratedClient;
  /** For each method, the parameter that names the resource: `urlMap` in one and `resource` in the next. */
  nameParameters: Map<string, string | undefined>;
}

const capture = new AsyncLocalStorage<(line: RequestLine) => void>();

/**
 * The library's encoder drops nulls, empty lists and unknown fields, and its decoder drops unknown fields.
 * So its clients get this in the place of an auth client, and bodies never pass through them.
 */
const capturingAuthClient = {
  getRequestHeaders: async () => new Headers(),
  async fetch(url: string, init: { method: string; headers: Headers }): Promise<Response> {
    const { pathname, search } = new URL(url);
    capture.getStore()?.({
      verb: init.method,
      path: pathname + search,
      headers: Object.fromEntries(init.headers),
    });
    return new Response('{}');
  },
};

const loaded = new Map<Service, Promise<LoadedService>>();

async function load(service: Service): Promise<LoadedService> {
  const gax = (await import('google-gax' as string)).default;
  const Client = (await CLIENT_MODULES[service]())[`${service}Client`];
  const nameParameters = new Map<string, string | undefined>();

  class SlimGrpcClient extends gax.fallback.GrpcClient {
    loadProtoJSON(protos: Protos): unknown {
      for (const [method, parameters] of pathParametersOf(protos, service))
        nameParameters.set(
          method,
          parameters.find((name) => !['project', 'region', 'zone'].includes(name)),
        );
      return super.loadProtoJSON(slimProtos(protos, service));
    }
  }

  const client: GeneratedClient = new Client(
    { authClient: capturingAuthClient },
    { fallback: { ...gax.fallback, GrpcClient: SlimGrpcClient } },
  );
  await client.initialize();
  return { client, nameParameters };
}

/** What every scan and poll asks of every project. With no filter or page token, there are few such lines. */
const REPEATED = ['list', 'aggregatedList', 'getXpnHost'];
const ANY_PROJECT = 'any-project-of-plumbline';
const linesForAnyProject = new Map<string, RequestLine | undefined>();

/** A method's verb, path and query, as the generated client has them. Nothing where it has no such method. */
export async function requestLine(
  service: Service,
  method: string,
  parameters: Parameters,
  name?: string,
): Promise<RequestLine | undefined> {
  const { project, filter, pageToken } = parameters;
  // The client escapes the id of a project in a domain, such as example.com:shop.
  if (
    !REPEATED.includes(method) ||
    filter ||
    pageToken ||
    name ||
    typeof project !== 'string' ||
    !/^[\w-]+$/.test(project)
  )
    return askClient(service, method, parameters, name);
  const general = { ...parameters, project: ANY_PROJECT };
  const key = JSON.stringify([service, method, general]);
  if (!linesForAnyProject.has(key)) linesForAnyProject.set(key, await askClient(service, method, general));
  const line = linesForAnyProject.get(key);
  if (!line) return undefined;
  const own = (text: string): string => text.replace(ANY_PROJECT, project);
  const headers = Object.entries(line.headers ?? {}).map(([header, value]) => [header, own(value)]);
  return { verb: line.verb, path: own(line.path), headers: Object.fromEntries(headers) };
}

async function askClient(
  service: Service,
  method: string,
  parameters: Parameters,
  name?: string,
): Promise<RequestLine | undefined> {
  if (!loaded.has(service)) loaded.set(service, load(service));
  const { client, nameParameters } = await loaded.get(service)!;
  if (!nameParameters.has(method)) return undefined;
  const nameParameter = nameParameters.get(method);
  const request = nameParameter ? { ...parameters, [nameParameter]: name } : parameters;
  let captured: RequestLine | undefined;
  await capture.run(
    (line) => (captured = line),
    () => client.innerApiCalls[method](request, { autoPaginate: false }),
  );
  return captured;
}
