import type { ProjectRow } from '@/lib/db/projects';
import { createGateway, type Gateway } from '@/lib/gcp/gateway';
import { Refusal } from './refusal';
import { runtime } from './runtime';
import { runningSandbox } from './sandbox/emulator';

/** Made on first use, so nothing looks for credentials until a real project needs them. */
export function gatewayFor({
  connection,
  impersonate,
}: Pick<ProjectRow, 'connection' | 'impersonate'>): Gateway {
  if (connection === 'sandbox') return runningSandbox.get().gateway;
  const { gateways, settings, stopping } = runtime();
  const key = `${connection} ${impersonate}`;
  const known = gateways.get(key);
  if (known) return known;

  const endpoint = settings.computeEndpoint;
  if (connection === 'endpoint' && !endpoint)
    throw new Refusal(
      'unavailable',
      'This project is reached through PLUMBLINE_COMPUTE_ENDPOINT, which is not set.',
    );
  const gateway = createGateway(
    connection === 'endpoint' && endpoint
      ? { endpoint }
      : { google: true, impersonate: impersonate ?? undefined },
    { signal: stopping },
  );
  gateways.set(key, gateway);
  return gateway;
}
