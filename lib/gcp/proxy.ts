import type { Agent, AgentOptions } from 'node:http';

export interface Route {
  /** A proxy's, where one applies. */
  agent?: Agent & { options?: AgentOptions };
  /** Those with which Google's client names itself. */
  headers: Record<string, string>;
}

/** How Google's client would reach an origin, so that a request takes the same way as its token. Nothing is sent. */
export async function routeTo(origin: string): Promise<Route> {
  const { PassThroughClient } = await import('google-auth-library');
  const { config } = await new PassThroughClient().request({
    url: origin,
    noProxy: ['127.0.0.1', 'localhost', '[::1]'],
    adapter: async (config) => ({ status: 200, config }) as never,
  });
  return { agent: config.agent as Agent | undefined, headers: Object.fromEntries(config.headers) };
}
