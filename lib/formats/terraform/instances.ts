import { asObject, asObjects, asString, isObject, type Json, type JsonObject } from '@/lib/model/json';
import { DocumentError } from '../document-error';
import { MAX_RESOURCES, TOO_MANY } from '../limits';
import { Part } from '../read-document';

/** One resource of a state or plan, after `count` and `for_each`. */
export interface Instance {
  address: string;
  /** Such as `module.site["eu"].`, or empty in the root. */
  module: string;
  type: string;
  name: string;
  index?: Json;
  isData: boolean;
  values: JsonObject;
  /** In the shape of `values`, with `true` where a plan doesn't know the value yet. */
  unknown: JsonObject;
  /** A plan changes it in place. */
  isUpdated?: boolean;
}

export const KEY = String.raw`(?:\[(?:\d+|"(?:[^"\\]|\\.)*")\])`;

/** One module of an address, with its name and its key. */
export const MODULE_STEP = new RegExp(String.raw`module\.([\w-]+)(${KEY})?\.`, 'g');

export const isTerraformJson = (value: Json): value is JsonObject =>
  isObject(value) &&
  ('terraform_version' in value ||
    'format_version' in value ||
    'lineage' in value ||
    'encrypted_data' in value);

export const isPlan = (value: JsonObject): boolean =>
  'planned_values' in value || 'resource_changes' in value;

export const hasUnknown = (marks: Json | undefined): boolean =>
  marks === true || (typeof marks === 'object' && Object.values(marks ?? {}).some(hasUnknown));

const listAt = (part: Part, key: string): Part[] => (part.at(key).isSet ? part.at(key).items() : []);

export const indexText = (index: Json | undefined): string =>
  index === undefined || index === null ? '' : `[${JSON.stringify(index)}]`;

function instanceOf(resource: Part, module: string, index: Json | undefined, values: Part): Instance {
  const [type, name] = [resource.at('type').text(), resource.at('name').text()];
  const isData = resource.at('mode').value === 'data';
  const prefix = module ? `${module}.` : '';
  const address = `${prefix}${isData ? 'data.' : ''}${type}.${name}${indexText(index)}`;
  return {
    address,
    module: prefix,
    type,
    name,
    index,
    isData,
    values: values.isSet ? values.object() : {},
    unknown: {},
  };
}

function inStateFile(state: Part): Instance[] {
  if (state.at('version').value !== 4)
    state.at('version').refuse('must be 4. Run "terraform show -json" and give its output instead.');
  return listAt(state, 'resources').flatMap((resource) =>
    listAt(resource, 'instances')
      .filter((instance) => !instance.at('deposed').isSet)
      .map((instance) =>
        instanceOf(
          resource,
          asString(resource.at('module').value) ?? '',
          instance.at('index_key').value,
          instance.at('attributes'),
        ),
      ),
  );
}

function inModule(module: Part): Instance[] {
  if (!module.isSet) return [];
  const address = asString(module.at('address').value) ?? '';
  return [
    ...listAt(module, 'resources')
      .filter((resource) => !resource.at('deposed_key').isSet)
      .map((resource) => instanceOf(resource, address, resource.at('index').value, resource.at('values'))),
    ...listAt(module, 'child_modules').flatMap(inModule),
  ];
}

function inShownJson(top: Part): Instance[] {
  const values = top.at(isPlan(top.object()) ? 'planned_values' : 'values');
  const changes = new Map(
    asObjects(top.at('resource_changes').value)
      .filter(({ deposed }) => !deposed)
      .map(({ address, change }) => [address, asObject(change)]),
  );
  const instances = values.isSet ? inModule(values.at('root_module')) : [];
  return instances.map((instance) => {
    const { after_unknown: unknown, actions } = changes.get(instance.address) ?? {};
    return { ...instance, unknown: asObject(unknown), isUpdated: String(actions) === 'update' };
  });
}

/** The resources of a state file, or of what `show -json` prints for a state or a plan. */
export function instancesIn(value: JsonObject): Instance[] {
  if ('encrypted_data' in value)
    throw new DocumentError('This state is encrypted. Run "tofu show -json" and give its output instead.');
  if (value.errored === true)
    throw new DocumentError('Terraform could not finish this plan. Fix its errors, and plan again.');
  if ('format_version' in value && !('terraform_version' in value) && Object.keys(value).length > 1)
    throw new DocumentError('This is neither a state nor a plan. Give the output of "terraform show -json".');
  const top = new Part(value, [0]);
  const instances = 'format_version' in value ? inShownJson(top) : inStateFile(top);
  if (instances.length > MAX_RESOURCES) throw new DocumentError(TOO_MANY);
  return instances;
}

/** The resources as a plan finds them, each with whether the plan changes it in place. */
export function priorInstancesIn(plan: JsonObject): Map<Instance, boolean> {
  const changes = listAt(new Part(plan, [0]), 'resource_changes').filter(
    (one) => !one.at('deposed').isSet && isObject(asObject(one.at('change').value).before),
  );
  return new Map(
    changes.map((one) => {
      const [module, change] = [asString(one.at('module_address').value) ?? '', one.at('change')];
      return [
        instanceOf(one, module, one.at('index').value, change.at('before')),
        String(change.at('actions').value) === 'update',
      ];
    }),
  );
}
