import { formatLink, partsOf, type Link, type LinkParts } from '@/lib/model/link';

const MAX_NAME_LENGTH = 63;

/** The same link if its name is free. Otherwise `shop` becomes `shop-r2`, and that `shop-r3`. */
export function freeLink(parts: LinkParts, taken: Set<Link>): Link {
  const [, stem = parts.name, count = '1'] = /^(.+)-r(\d{1,6})$/.exec(parts.name) ?? [];
  let link = formatLink(parts);
  for (let next = Number(count) + 1; taken.has(link); next++) {
    const suffix = `-r${next}`;
    link = formatLink({ ...parts, name: stem.slice(0, MAX_NAME_LENGTH - suffix.length) + suffix });
  }
  return link;
}

/** Whether `freeLink` could have made one of these from the other, or both from a third. */
export function areVersions(first: Link, second: Link): boolean {
  const [shorter, longer] = [first, second].map((link) => link.replace(/-r\d{1,6}$/, '')).sort();
  const wasCut = [first, second].some((link) => partsOf(link).name.length === MAX_NAME_LENGTH);
  return shorter === longer || (wasCut && longer.startsWith(shorter));
}
