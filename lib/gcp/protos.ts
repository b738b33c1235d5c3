interface Method {
  requestType: string;
  responseType: string;
  options: Record<string, string>;
}

/** The library's protos.json, as far as it is read here. */
export interface Protos {
  nested?: Record<string, Protos>;
  methods?: Record<string, Method>;
  fields?: Record<string, { type: string }>;
}

const PACKAGE = ['google', 'cloud', 'compute', 'v1'];

const definitionsIn = (protos: Protos): Record<string, Protos> =>
  PACKAGE.reduce((parent, name) => parent.nested![name], protos).nested!;

/**
 * One service and its requests, with every body and reply left empty. Resolving all of Compute's messages
 * costs over a second, and only paths and queries are built from them.
 */
export function slimProtos(protos: Protos, service: string): Protos {
  const all = definitionsIn(protos);
  const kept: Record<string, Protos> = { [service]: all[service] };
  for (const { requestType, responseType } of Object.values(all[service].methods!)) {
    kept[requestType] = all[requestType];
    const fieldTypes = Object.values(all[requestType].fields!).map((field) => field.type);
    for (const type of [responseType, ...fieldTypes]) if (all[type]) kept[type] ??= { fields: {} };
  }
  return PACKAGE.reduceRight<Protos>((inner, name) => ({ nested: { [name]: inner } }), { nested: kept });
}

/** For each method of a service, the parameters in its path. Both are spelt as the client spells them. */
export function pathParametersOf(protos: Protos, service: string): [string, string[]][] {
  return Object.entries(definitionsIn(protos)[service].methods!).map(([method, { options }]) => {
    const template = Object.values(options).find((value) => String(value).startsWith('/compute/')) ?? '';
    const parameters = [...template.matchAll(/\{(\w+)\}/g)].map(([, name]) => camelCase(name));
    return [method[0].toLowerCase() + method.slice(1), parameters];
  });
}

export const camelCase = (snakeCase: string): string =>
  snakeCase.replace(/_([a-z\d])/g, (_, letter: string) => letter.toUpperCase());
