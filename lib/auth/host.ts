import type { Settings } from '@/lib/settings';

export const isLoopback = (host: string): boolean =>
  /^(localhost|127(\.\d{1,3}){3}|::1|\[::1\])$/i.test(host);

/** Behind a proxy on the same machine, a console listens on loopback and is still on a network. */
export const isLocalOnly = ({ host, url }: Pick<Settings, 'host' | 'url'>): boolean =>
  isLoopback(host) && isLoopback(new URL(url).hostname);

/** Entry needs no password, so it is offered only where nobody else can reach the console, unless asked for. */
export const isSandboxOpen = (settings: Settings): boolean => settings.sandboxEntry ?? isLocalOnly(settings);

/** Any web page can point its own name at 127.0.0.1, so a console there answers only to the names it knows. */
export function isAllowedHost(header: string | null, { host, url }: Pick<Settings, 'host' | 'url'>): boolean {
  if (!isLoopback(host)) return true;
  const name = /^(\[[\d:a-f]+\]|[\w.-]+)(:\d+)?$/i.exec(header ?? '')?.[1];
  return name !== undefined && (isLoopback(name) || name.toLowerCase() === new URL(url).hostname);
}
