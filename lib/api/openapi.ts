import { OpenAPIHono, type RouteConfig } from '@hono/zod-openapi';
import { z } from 'zod';
import { version } from '../../package.json';
import { ProblemDetails } from './problem';
import { RATE_LIMIT } from './request';
import { BODY_LIMITS, type Route } from './route';
import { ROUTES } from './routes';

export const API_ROOT = '/api/v1';

let generated: object | undefined;

export const openApiDocument = (): object => (generated ??= generate());

function generate(): object {
  const described = new OpenAPIHono();
  described.openAPIRegistry.registerComponent('securitySchemes', 'token', { type: 'http', scheme: 'bearer' });
  for (const route of ROUTES) described.openAPIRegistry.registerPath(operationOf(route));
  return described.getOpenAPI31Document({
    openapi: '3.1.0',
    info: {
      title: 'Plumbline',
      version,
      description: `Everything that the console’s pages can do. A token may make ${RATE_LIMIT.most} requests a minute. A later release may add fields to a reply, and new values to a field that lists its known values.`,
    },
    servers: [{ url: API_ROOT }],
    security: [{ token: [] }],
  });
}

function operationOf(route: (typeof ROUTES)[number]): RouteConfig {
  const { name, tag, method, path, summary, description, needs, query, body, bodyLimit = 'usual' } = route;
  const parameters = [...path.matchAll(/\{(\w+)\}/g)].map(([, parameter]) => [parameter, z.string()]);
  return {
    operationId: name,
    method,
    path,
    tags: [tag],
    summary,
    description: [description, `Needs the ${needs} role.`].filter(Boolean).join(' '),
    request: {
      params: z.object(Object.fromEntries(parameters)),
      query,
      body: body && {
        description: `At most ${BODY_LIMITS[bodyLimit]} MB.`,
        required: !body.safeParse({}).success,
        content: { 'application/json': { schema: body } },
      },
    },
    responses: {
      ...successOf(route),
      default: {
        description: 'A refusal or a failure.',
        content: { 'application/problem+json': { schema: ProblemDetails } },
      },
    },
  };
}

function successOf({ reply, download, status }: Route): RouteConfig['responses'] {
  if (download)
    return {
      200: {
        description: 'A file.',
        content: Object.fromEntries(download.map((type) => [type, { schema: {} }])),
      },
    };
  if (!reply) return { 204: { description: 'Done.' } };
  const description = status ? { 201: 'Created.', 202: 'Started.' }[status] : 'The result.';
  return { [status ?? 200]: { description, content: { 'application/json': { schema: reply } } } };
}
