import { discover } from '@/lib/catalog/graph/discover';
import { holdsAt } from '@/lib/findings/checks';
import { checkFootprint } from '@/lib/findings/find';
import { noteText } from '@/lib/formats/format';
import type { Imported, ImportOptions } from '@/lib/formats/import';
import { Footprint } from '@/lib/journey/footprint';
import { append } from '@/lib/model/group-by';
import type { Link } from '@/lib/model/link';
import type { Path } from '@/lib/model/path';
import { linkOf } from '@/lib/model/resource';
import { countOf } from '@/lib/model/words';
import type { Outcome } from '../outcome';
import { importFiles } from '../read-file';

/** Where a plan cannot place some certificates or entries, no proxy's certificates are known in full. */
function unknownIn({ document, unknown: { fields, unplaced } }: Imported): Footprint['unknown'] {
  if (![...unplaced].some((collection) => /certificate/i.test(collection))) return fields;
  const proxies = document.resources.filter(({ certificateMap }) => certificateMap).map(linkOf);
  const marked = proxies.map((link): [Link, Path[]] => [
    link,
    [...(fields.get(link) ?? []), ['certificateMap']],
  ]);
  return new Map([...fields, ...marked]);
}

/** The files are read together, so that a service in one is judged by the frontend in another. */
export async function check(files: string[], options: ImportOptions): Promise<Outcome> {
  const imported = await importFiles(files, options);
  const footprint = Footprint.of(imported.document, unknownIn(imported));
  const checked = checkFootprint(footprint, {
    isWhole: footprint.listeners.length > 0 && imported.unknown.unplaced.size === 0,
  });

  const users = new Map<Link, string[]>();
  for (const { name, resources } of discover(footprint.graph.resources).loadBalancers)
    for (const link of resources) append(users, link, name);
  // Context belongs to others, whose users the files need not hold.
  const own = new Set(imported.document.resources.map(linkOf));
  const now = new Date().toISOString();
  const findings = checked.findings
    .filter((finding) => holdsAt(finding, now) && (finding.rules.length > 0 || own.has(finding.resource)))
    .map(({ check, severity, resource, rules, message, fix }) => {
      const loadBalancers = [...new Set(rules.flatMap((rule) => users.get(rule) ?? []))].sort();
      return { check, severity, resource, loadBalancers, message, fix };
    });

  const unchecked = [
    ...(footprint.listeners.length > 0
      ? []
      : ['The files contain no forwarding rule, so no request could be followed.']),
    // A check that needs a field which is not known says so itself.
    ...imported.notCarried
      .filter(({ unrelated, message, path }) => !unrelated && message && !path)
      .map(noteText),
    ...checked.gaps.map(({ resource, message }) => `${message}${resource && ` (${resource})`}`),
  ];
  const tally = findings.length > 0 ? countOf(findings.length, 'finding') : 'No findings';
  return {
    json: { findings },
    lines: () => [
      ...findings.flatMap((finding) => [
        `${finding.severity}: ${finding.resource} (${finding.check})`,
        `  ${finding.message}`,
        `  Fix: ${finding.fix}`,
      ]),
      `${tally}${unchecked.length > 0 ? `, and ${countOf(unchecked.length, 'thing')} not checked` : ''}.`,
    ],
    warnings: unchecked.map((text) => `Not checked: ${text}`),
    isFinding: findings.length > 0,
  };
}
