import path from 'node:path';

export interface Settings {
  port: number;
  host: string;
  /** The origin that people reach the console on, with no trailing slash. */
  url: string;
  /** Absolute. */
  dataDir: string;
  /** Absolute. */
  migrationsDir: string;
  databaseUrl?: string;
  /** In the place of `secret.key`. */
  secretKeys?: string;
  /** Whether the sandbox opens with no password. Unset, that depends on who can reach the console. */
  sandboxEntry?: boolean;
  /** The origin of the operator's own Compute API. It is never sent a Google token. */
  computeEndpoint?: string;
  scanIntervalSeconds: number;
  operationPollSeconds: number;
  /** How long closed drift and old snapshots are kept. Absent where nothing is deleted. */
  retentionDays?: number;
  /** Address ranges that webhooks may reach although they are private. */
  webhookAllowed: string[];
  sandboxOperationTimeMs: number;
}

export class SettingError extends Error {}

type Environment = Record<string, string | undefined>;

const A_DAY_IN_SECONDS = 86_400;
const EVERY_INTERFACE = ['0.0.0.0', '::'];

export function settings(environment: Environment = process.env): Settings {
  const text = (name: string): string | undefined => environment[name]?.trim() || undefined;
  const whole = (name: string, fallback: number, least: number, most: number): number =>
    wholeNumber(name, text(name) ?? String(fallback), least, most);

  const port = whole('PORT', 3000, 1, 65_535);
  const host = text('PLUMBLINE_HOST') ?? '127.0.0.1';
  const ownOrigin = originOnHost(host, port);
  return {
    port,
    host,
    url: httpOrigin(environment, 'PLUMBLINE_URL', 'https://plumbline.example.com') ?? ownOrigin,
    dataDir: path.resolve(/* turbopackIgnore: true */ text('PLUMBLINE_DATA_DIR') ?? '.data'),
    migrationsDir: path.resolve(
      /* turbopackIgnore: true */ text('PLUMBLINE_MIGRATIONS_DIR') ?? 'prisma/migrations',
    ),
    databaseUrl: postgresUrl(text('DATABASE_URL')),
    secretKeys: text('PLUMBLINE_SECRET_KEY'),
    sandboxEntry: text('PLUMBLINE_SANDBOX_ENTRY') ? text('PLUMBLINE_SANDBOX_ENTRY') === 'true' : undefined,
    computeEndpoint: computeEndpoint(environment),
    scanIntervalSeconds: whole('PLUMBLINE_SCAN_INTERVAL_SECONDS', 300, 1, A_DAY_IN_SECONDS),
    operationPollSeconds: whole('PLUMBLINE_OPERATION_POLL_SECONDS', 7, 1, A_DAY_IN_SECONDS),
    retentionDays: whole('PLUMBLINE_RETENTION_DAYS', 0, 0, 36_500) || undefined,
    webhookAllowed: text('PLUMBLINE_WEBHOOK_ALLOW')?.split(/[\s,]+/) ?? [],
    sandboxOperationTimeMs: whole('PLUMBLINE_SANDBOX_OPERATION_MS', 600, 0, 600_000),
  };
}

/** On its own for `snapshot`, which the console's other settings don't concern. */
export const computeEndpoint = (environment: Environment = process.env): string | undefined =>
  httpOrigin(environment, 'PLUMBLINE_COMPUTE_ENDPOINT', 'http://127.0.0.1:8642');

export function wholeNumber(name: string, text: string, least: number, most: number): number {
  const value = Number(text);
  if (/^\d+$/.test(text) && value >= least && value <= most) return value;
  throw new SettingError(`${name} must be a whole number from ${least} to ${most}, not "${text}".`);
}

/** The value is left out of the message: an address can hold a password. */
function httpOrigin(environment: Environment, name: string, example: string): string | undefined {
  const text = environment[name]?.trim();
  if (!text) return undefined;
  const url = URL.parse(text);
  if (url && /^https?:$/.test(url.protocol) && url.href === `${url.origin}/`) return url.origin;
  throw new SettingError(
    `${name} must be an http or https address with no path or user, such as ${example}.`,
  );
}

function originOnHost(host: string, port: number): string {
  const name = EVERY_INTERFACE.includes(host) ? '127.0.0.1' : host.includes(':') ? `[${host}]` : host;
  const url = URL.parse(`http://${name}:${port}`);
  if (url?.pathname === '/') return url.origin;
  throw new SettingError(`PLUMBLINE_HOST must be an IP address or a host name with no port, not "${host}".`);
}

function postgresUrl(text: string | undefined): string | undefined {
  if (text === undefined || /^postgres(ql)?:\/\//.test(text)) return text;
  throw new SettingError(
    'DATABASE_URL must look like postgresql://user:password@host/database. Leave it unset to use the embedded database.',
  );
}
