import { openClients } from '../peers/clients';
import { plumbline, scratchFile, stopLater } from './processes';

export const PROJECT = 'demo-project';

export const linkTo = (collection, name, project = PROJECT) =>
  `projects/${project}/global/${collection}/${name}`;

/** Five resources: a forwarding rule, a proxy, a URL map, a backend service and a health check. */
export function chain(name) {
  const link = (collection) => linkTo(collection, name);
  const loadBalancingScheme = 'EXTERNAL_MANAGED';
  return [
    { selfLink: link('healthChecks'), type: 'HTTP', httpHealthCheck: { port: 80 } },
    { selfLink: link('backendServices'), loadBalancingScheme, healthChecks: [link('healthChecks')] },
    { selfLink: link('urlMaps'), defaultService: link('backendServices') },
    { selfLink: link('targetHttpProxies'), urlMap: link('urlMaps') },
    {
      selfLink: link('forwardingRules'),
      loadBalancingScheme,
      portRange: '80',
      target: link('targetHttpProxies'),
    },
  ];
}

export const chainNames = (count) => Array.from({ length: count }, (_, index) => `site-${index}`);

export const snapshot = (emulator) =>
  plumbline(['snapshot', '--project', PROJECT, '--json'], { PLUMBLINE_COMPUTE_ENDPOINT: emulator.url });

/** Makes chains through an emulator's API, and gives them as the server spells them. */
export async function build(emulator, count) {
  for (const name of chainNames(count))
    for (const { selfLink, ...body } of chain(name)) await emulator.insert(selfLink, body);
  return JSON.parse(await snapshot(emulator)).resources;
}

export const inProject = (resources, project) =>
  JSON.parse(JSON.stringify(resources).replaceAll(`/${PROJECT}/`, `/${project}/`));

/** OpenTofu in a folder of its own, with these resources as its configuration. */
export async function tofuWith(emulator, resources) {
  const clients = await openClients(emulator.url);
  stopLater(clients.close);
  // Straight to the emulator, as Plumbline goes: the clients' proxy would add to OpenTofu's times.
  clients.environment.GOOGLE_COMPUTE_CUSTOM_ENDPOINT = `${emulator.url}/compute/v1/`;
  clients.write('main.tf', await plumbline(['convert', scratchFile(resources), '--to', 'terraform']));
  return clients;
}

/** A new value in some backend services, behind both tools' backs. */
export const editByHand = (emulator, names, timeoutSec, project = PROJECT) =>
  Promise.all(
    names.map((name) =>
      emulator.patch(linkTo('backendServices', name, project), { timeoutSec }, 'on-call@example.com'),
    ),
  );
