import type { JsonObject } from '@/lib/model/json';

/** Reads lines such as `origin.example.com:443` and `[2001:db8::1]:443`. What is not a port stays in the host. */
export function parseEndpoints(text: string, networkEndpointType: string): JsonObject[] {
  return text
    .split(/[\s,]+/)
    .filter(Boolean)
    .map((line) => {
      const [, bracketed, plain, port] = /^(?:\[(.+)\]|([^:]+)):(\d+)$/.exec(line) ?? [];
      const host = bracketed ?? plain ?? line;
      const key = networkEndpointType.includes('FQDN')
        ? 'fqdn'
        : host.includes(':')
          ? 'ipv6Address'
          : 'ipAddress';
      return { [key]: host, ...(port && { port: Number(port) }) };
    });
}

export const formatEndpoints = (endpoints: JsonObject[]): string =>
  endpoints
    .map(({ fqdn, ipAddress, ipv6Address, port }) => {
      const host = fqdn ?? ipAddress ?? (port ? `[${ipv6Address}]` : ipv6Address);
      return port ? `${host}:${port}` : host;
    })
    .join('\n');
