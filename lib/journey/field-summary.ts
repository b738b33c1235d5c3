import { describeValue, fieldAtPathText } from '@/lib/catalog/describe-value';
import { nounOfPath } from '@/lib/catalog/nouns';
import { toNumber } from '@/lib/catalog/values';
import type { FieldChange } from '@/lib/diff/diff';
import type { Json } from '@/lib/model/json';
import { parseLink, partsOf, toLink, type Link } from '@/lib/model/link';
import { countOf } from '@/lib/model/words';
import { named, some } from './finding';

const MOST_FIELDS = 4;
const MOST_CHARACTERS_OF_VALUES = 120;

/** Fields whose whole meaning is the resource that they name. */
const ATTACHMENT =
  /^(securityPolicy|sslPolicy|sslCertificates|certificateMap|healthChecks|urlMap|target|service|backendService)$/;

/** What the edits to one resource's fields do, a sentence for each of the first few. */
export function describeFields(link: Link, fields: FieldChange[]): string[] {
  const sentences = fields
    .slice(0, MOST_FIELDS)
    .map((change) => describeSwitch(change) ?? describeAttachment(change) ?? describeNewValue(change));
  const rest = fields.length - MOST_FIELDS;
  return rest > 0 ? [...sentences, `Changes ${countOf(rest, 'more field')} of ${named(link)}.`] : sentences;
}

function describeSwitch({ resource, path, after }: FieldChange): string | undefined {
  if (typeof after !== 'boolean') return undefined;
  const feature = nounOfPath(partsOf(resource).collection, path.replace(/\.enabled?$/, ''));
  return `Turns ${after ? 'on' : 'off'} ${feature} for ${named(resource)}.`;
}

function describeAttachment({ resource, path, before, after }: FieldChange): string | undefined {
  if (!ATTACHMENT.test(path)) return undefined;
  const linksIn = (value: Json = []): string[] =>
    [value].flat().map((one) => toLink(String(one), partsOf(resource).project) ?? '');
  const [was, is] = [linksIn(before), linksIn(after)];
  if (![...was, ...is].every((link) => parseLink(link))) return undefined;
  const only = (links: Link[], others: Link[]): string =>
    some(links.filter((link) => !others.includes(link)).map(named));
  const [gone, come] = [only(was, is), only(is, was)];
  // A new order, or a resource of the same name in another place, is told by its values.
  if (gone === come) return undefined;
  if (gone && come) return `Switches ${named(resource)} from ${gone} to ${come}.`;
  return come ? `Attaches ${come} to ${named(resource)}.` : `Detaches ${gone} from ${named(resource)}.`;
}

function describeNewValue({ resource, path, before, after }: FieldChange): string {
  const { collection } = partsOf(resource);
  const field = fieldAtPathText(collection, path);
  const noun = nounOfPath(collection, path);
  const subject = `${noun} ${path.startsWith('backends[') ? 'in' : 'of'} ${named(resource)}`;
  const [was, is] = [before, after].map((value) => describeValue(field, value));
  const isShort = was.length + is.length < MOST_CHARACTERS_OF_VALUES;
  if (before === undefined && (path.endsWith(']') || !isShort)) return `Adds ${noun} to ${named(resource)}.`;
  if (after === undefined) return `Removes ${noun} from ${named(resource)}.`;
  if (before === undefined) return `Sets ${subject} to ${is}.`;
  const type = field?.type;
  // A higher priority number is a lower priority, and a port is no amount.
  const isAmount =
    (type?.kind === 'integer' || type?.kind === 'int64' || type?.kind === 'float') &&
    type.unit !== 'port' &&
    !/(priority|code|status)$/i.test(path);
  const rise = isAmount ? (toNumber(after) ?? NaN) - (toNumber(before) ?? NaN) : NaN;
  const verb = rise > 0 ? 'Raises' : rise < 0 ? 'Lowers' : 'Changes';
  return `${verb} ${subject}${isShort ? ` from ${was} to ${is}` : ''}.`;
}
