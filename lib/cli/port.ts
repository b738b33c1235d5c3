import { once } from 'node:events';
import { createServer } from 'node:net';

export async function checkPortIsFree(host: string, port: number): Promise<void> {
  const probe = createServer((socket) => socket.destroy()).listen(port, host);
  try {
    await once(probe, 'listening');
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new Error(
      code === 'EADDRINUSE'
        ? `Port ${port} on ${host} is already in use. Stop what is using it, or choose another port.`
        : `Plumbline cannot listen on port ${port} of ${host} (${code}). Choose another port or host.`,
    );
  }
  await once(probe.close(), 'close');
}
