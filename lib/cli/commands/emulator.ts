import { startEmulator } from '@/lib/emulator/server';
import { HOUR_MS } from '@/lib/model/time';
import { wholeNumber } from '@/lib/settings/values';
import type { Outcome } from '../outcome';
import { checkPortIsFree } from '../port';
import { readDocumentFile } from '../read-file';

type Options = { port: string; load?: string; latency?: string; operationTime?: string };

export async function emulator(options: Options): Promise<Outcome> {
  const milliseconds = (name: string, text?: string): number | undefined =>
    text === undefined ? undefined : wholeNumber(name, text, 0, HOUR_MS);
  const port = wholeNumber('--port', options.port, 0, 65_535);
  const latencyMs = milliseconds('--latency', options.latency);
  const operationTimeMs = milliseconds('--operation-time', options.operationTime);
  const document = options.load === undefined ? undefined : await readDocumentFile(options.load);
  const resources = document && [...(document.context ?? []), ...document.resources];

  await checkPortIsFree('127.0.0.1', port);
  const { url, close } = await startEmulator({ port, latencyMs, operationTimeMs, resources });
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => void close());
  return { json: { url }, lines: () => [`The Compute API emulator is listening on ${url}`] };
}
