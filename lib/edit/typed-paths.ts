import { wordsOf } from '@/lib/model/words';

const URL_START = /^https?:\/\/([^/?#]*)/i;

/** A path as people type or paste it. Of a whole URL, it also gives the host. */
export function readPath(typed: string): { path: string; host?: string } | { error: string } {
  const [start = '', host] = URL_START.exec(typed) ?? [];
  const rest = typed.slice(start.length);
  if (/[?#]/.test(rest)) return { error: `A path has no ? or #. Leave that part out of “${typed}”.` };
  if (rest.slice(0, -1).includes('*'))
    return { error: `A * is allowed only at the end of a path. Correct “${typed}”.` };
  return { path: rest.startsWith('/') ? rest : `/${rest}`, host: host?.toLowerCase() };
}

/** Commas, spaces and lines all part paths. With `andBelow`, `/api` stands for `/api` and `/api/*`. */
export function readPaths(
  text: string,
  andBelow = false,
): { paths: string[]; hosts: string[] } | { error: string } {
  const [paths, hosts] = [new Set<string>(), new Set<string>()];
  for (const word of wordsOf(text)) {
    const read = readPath(word);
    if ('error' in read) return read;
    const { path, host } = read;
    if (host) hosts.add(host);
    const widens = andBelow && !path.endsWith('*');
    if (!widens || !path.endsWith('/')) paths.add(path);
    if (widens) paths.add(path.endsWith('/') ? `${path}*` : `${path}/*`);
  }
  return { paths: [...paths], hosts: [...hosts] };
}

/** A path rule takes `/img/*`. Only a route rule can match `/img*`. */
export const needsRouteRule = (path: string): boolean => /[^/]\*$/.test(path);

export const notForPathRules = (path: string): string =>
  `A path rule takes * only after a slash. Write ${path.slice(0, -1)}/*, or turn the path rules into route rules.`;
