import { SANDBOX_ACCOUNTS } from '@/lib/auth/sandbox-accounts';
import { exclusively } from '@/lib/db/client';
import { insertProject } from '@/lib/db/projects';
import { findSandboxState, storeSandboxState } from '@/lib/db/sandbox-state';
import { insertUser } from '@/lib/db/users';
import { startEmulator, type EmulatorState } from '@/lib/emulator/server';
import { createGateway, type Gateway, type Write } from '@/lib/gcp/gateway';
import { linkOf, type Resource } from '@/lib/model/resource';
import { PLUMBLINE } from '../audit';
import { recordScan } from '../drift/scan';
import { adoptResources } from '../load-balancers/adopt';
import { CONSOLE_ACCOUNT } from './emulator';
import { FOUNDATIONS, PARTNER_PROJECT, REGIONAL_CERTIFICATE, SANDBOX_PROJECT } from './estate';
import { EXAMPLES } from './examples';

/** The stored state of the sandbox's emulator. The first start builds it, all in one transaction or not at all. */
export async function seededSandboxState(): Promise<EmulatorState> {
  if (!(await findSandboxState())) await seed();
  return (await findSandboxState()) as EmulatorState;
}

async function seed(): Promise<void> {
  const { state, projects, regions } = await buildEstate();
  await exclusively('sandbox', async () => {
    if (await findSandboxState()) return;
    await storeSandboxState(state);
    for (const account of Object.values(SANDBOX_ACCOUNTS)) await insertUser(account);
    for (const { name, resources } of projects) {
      const project = await insertProject({ connection: 'sandbox', name });
      await recordScan(project, { startedAt: new Date(), resources, regions, failures: [], operations: [] });
      for (const example of name === SANDBOX_PROJECT ? EXAMPLES : [])
        await adoptResources(PLUMBLINE, project, {
          name: example.name,
          resources: example.resources.map(linkOf),
        });
    }
  });
}

/** Through the API of an emulator that takes no time, so that everything has the server's defaults. */
async function buildEstate() {
  const emulator = await startEmulator({
    operationTimeMs: 0,
    certificateTimeMs: 0,
    resources: [REGIONAL_CERTIFICATE],
  });
  try {
    const gateway = createGateway({
      endpoint: emulator.url,
      headers: { 'x-emulator-user': CONSOLE_ACCOUNT },
    });
    for (const resource of [...FOUNDATIONS, ...EXAMPLES.flatMap((example) => example.resources)])
      await create(gateway, resource);
    const projects = await Promise.all(
      [SANDBOX_PROJECT, PARTNER_PROJECT].map(async (name) => ({
        name,
        ...(await gateway.readProject(name)),
      })),
    );
    const regions = await gateway.listRegions(SANDBOX_PROJECT);
    return { projects, regions, state: { ...emulator.exportState(), operations: [] } };
  } finally {
    await emulator.close();
  }
}

/** What an insert cannot set has a call of its own. */
async function create(
  gateway: Gateway,
  { selfLink: link, securityPolicy, instances, networkEndpoints, ...body }: Resource,
): Promise<void> {
  const write = async (call: Write): Promise<unknown> =>
    gateway.awaitOperation(await gateway.start(call, crypto.randomUUID()));
  await write({ method: 'insert', link, body });
  if (securityPolicy) await write({ method: 'setSecurityPolicy', link, body: { securityPolicy } });
  if (instances) await write({ method: 'addInstances', link, body: { instances } });
  if (networkEndpoints) await write({ method: 'attachNetworkEndpoints', link, body: { networkEndpoints } });
}
