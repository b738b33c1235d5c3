import fs from 'node:fs';
import { fileURLToPath } from 'node:url';
import { applicabilityGiven } from '@/lib/catalog/applicability';
import { fieldsInside, fieldsOf } from '@/lib/catalog/catalog';
import { judge, type Facts } from '@/lib/catalog/condition';
import type { Choice, Field, Fields } from '@/lib/catalog/field';
import { SCHEME } from '@/lib/catalog/fields/common';
import { formatTyped } from '@/lib/catalog/typed-values';
import { nounOf, type Collection } from '@/lib/model/collections';
import { isObject } from '@/lib/model/json';
import { ALL_TYPES, TYPES, type Family, type TypeCode } from '@/lib/model/load-balancer-types';

export const FIELD_TABLE_FILE = fileURLToPath(new URL('../docs/fields.md', import.meta.url));

const ofFamily = (...families: Family[]): TypeCode[] =>
  ALL_TYPES.filter((type) => families.includes(TYPES[type].family));

const OVER_HTTP = ofFamily('application', 'mesh');
const WITH_SERVICE = ALL_TYPES.filter((type) => type !== 'TP');
const WITH_TLS: TypeCode[] = [...ofFamily('application'), 'GP', 'CP'];

/** Each collection, with the types that use it. */
const SECTIONS: [Collection, TypeCode[]][] = [
  ['forwardingRules', ALL_TYPES],
  ['addresses', ofFamily('application', 'proxy', 'passthrough')],
  ['targetHttpProxies', OVER_HTTP],
  ['targetHttpsProxies', OVER_HTTP],
  ['targetTcpProxies', ofFamily('proxy', 'mesh')],
  ['targetSslProxies', ['GP', 'CP']],
  ['targetGrpcProxies', ['SM']],
  ['sslCertificates', WITH_TLS],
  ['certificates', []],
  ['dnsAuthorizations', []],
  ['certificateMaps', []],
  ['certificateMapEntries', []],
  ['sslPolicies', WITH_TLS],
  ['urlMaps', OVER_HTTP],
  ['backendServices', WITH_SERVICE],
  ['backendBuckets', ofFamily('application')],
  ['targetPools', ['TP']],
  ['healthChecks', WITH_SERVICE],
  ['httpHealthChecks', ['GA', 'CA', 'TP']],
  ['httpsHealthChecks', ['GA', 'CA']],
  ['networkEndpointGroups', []],
  ['firewalls', []],
];

/** A column of marks, with what is known of a resource in it. */
type Column = { name: string; facts: Facts };

const policyColumn = (name: string, type: string, level: Facts['level']): Column => ({
  name,
  facts: {
    uses: [],
    kinds: [],
    level,
    read: (address) => (address === '/type' ? { written: type, effective: type } : undefined),
  },
});

const POLICY_COLUMNS = [
  policyColumn('Global backend', 'CLOUD_ARMOR', 'global'),
  policyColumn('Regional backend', 'CLOUD_ARMOR', 'regional'),
  policyColumn('Edge', 'CLOUD_ARMOR_EDGE', 'global'),
  policyColumn('Network edge', 'CLOUD_ARMOR_NETWORK', 'regional'),
];

/** These stand in a scope of their own, or, for a classic rule, in either. */
const hasOwnScope = (collection: Collection, type: TypeCode): boolean =>
  collection === 'addresses' || (collection === 'forwardingRules' && (type === 'CA' || type === 'CP'));

const typeColumn = (collection: Collection, type: TypeCode): Column => ({
  name: type,
  facts: { uses: [[type]], kinds: [], level: hasOwnScope(collection, type) ? undefined : TYPES[type].scope },
});

const NO = '–';

function cell(entry: Field | Choice, facts: Facts): string {
  const verdict = applicabilityGiven(entry, facts);
  if (!verdict.applies) return NO;
  if (verdict.warning) return '?';
  return entry.when?.some((condition) => judge(condition, facts) === undefined) ? '○' : '●';
}

/** What is inside a block is no more available than the block. */
const narrower = (outer: string | undefined, inner: string): string =>
  outer === NO || (outer === '?' && inner !== NO) ? outer : inner;

const row = (cells: string[]): string => `| ${cells.join(' | ')} |`;

function defaultText({ default: usual, type, serverChosen }: Field): string {
  if (typeof usual === 'function') return 'varies';
  if (Array.isArray(usual) && usual.some(isObject)) return 'Google adds one';
  if (usual !== undefined) return `\`${formatTyped(type, usual)}\``;
  return serverChosen ? 'Google picks' : '';
}

function section(collection: Collection, columns: Column[]): string {
  const firstSeenAt = new Map<Fields, string>();

  const rowsOf = (fields: Fields, prefix: string, outer: string[]): string[] =>
    Object.entries(fields).flatMap(([key, field]) => {
      if (field.outputOnly) return [];
      const path = prefix + key;
      const within = (around: string[], entry: Field | Choice): string[] =>
        columns.map(({ facts }, index) => narrower(around[index], cell(entry, facts)));
      const cells = within(outer, field);
      const inner = field.type.kind === 'duration' ? undefined : fieldsInside(field.type);
      const twin = inner && firstSeenAt.get(inner);
      if (inner && !twin) firstSeenAt.set(inner, path);
      // A scheme, or a policy's type, is what makes a column, so its choices need no marks.
      const makesColumn = field.type === SCHEME || (collection === 'securityPolicies' && path === 'type');
      const choices =
        field.type.kind === 'enum' && !makesColumn ? field.type.choices.filter(({ hidden }) => !hidden) : [];
      return [
        row([`\`${path}\``, field.label + (twin ? ` (as \`${twin}\`)` : ''), defaultText(field), ...cells]),
        ...(choices.some(({ when }) => when) ? choices : []).map((choice) =>
          row([`&emsp;\`${choice.value}\``, choice.label, '', ...within(cells, choice)]),
        ),
        ...(inner && !twin ? rowsOf(inner, `${path}${field.type.kind === 'list' ? '[]' : ''}.`, cells) : []),
      ];
    });

  const noun = collection === 'certificates' ? 'Certificate Manager certificate' : nounOf(collection);
  const head = ['Field', 'In the form', 'Default', ...columns.map(({ name }) => name)];
  return [
    `## ${noun.startsWith('gRPC') ? noun : noun[0].toUpperCase() + noun.slice(1)}\n`,
    row(head),
    row(head.map(() => '---')),
    ...rowsOf(fieldsOf(collection) ?? {}, '', []),
  ].join('\n');
}

const INTRODUCTION = `# Fields by type

<!-- prettier-ignore-start -->

Which fields each type of load balancer or Cloud Armor policy takes, and the fields of Certificate Manager. The forms and \`plumbline validate\` read the same catalog.
To change this page, edit \`lib/catalog/fields\` and run \`npx tsx scripts/field-table.ts\`.

| Mark | Meaning |
| --- | --- |
| ● | Applies |
| ○ | Depends on the backends, the scope or another field; the form says which |
| ? | Offered with a warning, because Google's documentation disagrees, is silent or advises against it |
| ${NO} | Not offered |

| Code | Type | Scheme |
| --- | --- | --- |
${ALL_TYPES.map((type) => row([type, TYPES[type].name, `\`${TYPES[type].scheme}\``])).join('\n')}`;

export function fieldTable(): string {
  const sections = [
    ...SECTIONS.map(([collection, types]) =>
      section(
        collection,
        types.map((type) => typeColumn(collection, type)),
      ),
    ),
    section('securityPolicies', POLICY_COLUMNS),
  ];
  return `${[INTRODUCTION, ...sections].join('\n\n')}\n\n<!-- prettier-ignore-end -->\n`;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) fs.writeFileSync(FIELD_TABLE_FILE, fieldTable());
