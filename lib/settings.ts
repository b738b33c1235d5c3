import path from 'node:path';
import ipaddr from 'ipaddr.js';
import { version } from '../package.json';
import { isHostName, SettingError, SettingReader, type Environment } from './setting-reader';
import { signInSettings, type SignInSettings } from './sign-in-settings';

export { wholeNumber } from './setting-reader';

export const RELEASE = version;

const LOG_LEVELS = ['debug', 'info', 'warn', 'error'] as const;

export interface Settings {
  port: number;
  host: string;
  /** The origin that people reach the console on, with no trailing slash. */
  url: string;
  /** Further names that it answers to. */
  allowedHosts: string[];
  /** How many of the last addresses in X-Forwarded-For were put there by the operator's own proxies. */
  trustedProxies: number;
  /** Unset for a console that does both. */
  only?: 'web' | 'jobs';
  /** Absolute. */
  dataDir: string;
  /** Absolute. */
  migrationsDir: string;
  databaseUrl?: string;
  databaseConnections: number;
  backupsKept: number;
  /** In the place of `secret.key`. */
  secretKeys?: string;
  signIn: SignInSettings;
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
  /** Where the sandbox's emulator listens on 127.0.0.1, for other tools to reach. 0 takes any free port. */
  sandboxPort: number;
  /** Whether a new or reset sandbox has a sample past, with drift and a review that waits. */
  sandboxStory: boolean;
  logLevel: (typeof LOG_LEVELS)[number];
  metricsToken?: string;
}

const A_DAY_IN_SECONDS = 86_400;
const EVERY_INTERFACE = ['0.0.0.0', '::'];

export function settings(environment: Environment = process.env): Settings {
  const read = new SettingReader(environment);
  const port = read.whole('PORT', 3000, 1, 65_535);
  const host = read.text('PLUMBLINE_HOST') ?? '127.0.0.1';
  const ownOrigin = originOnHost(host, port);
  const url = read.origin('PLUMBLINE_URL', 'https://plumbline.example.com') ?? ownOrigin;
  const databaseUrl = postgresUrl(read.text('DATABASE_URL'));
  const only = read.choice('PLUMBLINE_ONLY', ['web', 'jobs']);
  if (only && !databaseUrl)
    throw new SettingError(
      `DATABASE_URL must be set to run ${only} only: no second console can open the embedded database to do the rest.`,
    );
  return {
    port,
    host,
    url,
    allowedHosts: read.list('PLUMBLINE_ALLOWED_HOSTS', isHostName, 'host names with no scheme or port'),
    // The console speaks only HTTP, so an https address means that there is a proxy.
    trustedProxies: read.whole('PLUMBLINE_TRUSTED_PROXIES', url.startsWith('https:') ? 1 : 0, 0, 9),
    only,
    dataDir: path.resolve(/* turbopackIgnore: true */ read.text('PLUMBLINE_DATA_DIR') ?? '.data'),
    migrationsDir: path.resolve(
      /* turbopackIgnore: true */ read.text('PLUMBLINE_MIGRATIONS_DIR') ?? 'prisma/migrations',
    ),
    databaseUrl,
    databaseConnections: read.whole('PLUMBLINE_DATABASE_CONNECTIONS', 10, 4, 500),
    backupsKept: read.whole('PLUMBLINE_BACKUPS_KEPT', 7, 1, 1_000),
    secretKeys: read.text('PLUMBLINE_SECRET_KEY'),
    signIn: signInSettings(read),
    sandboxEntry: read.flag('PLUMBLINE_SANDBOX_ENTRY'),
    computeEndpoint: computeEndpoint(environment),
    scanIntervalSeconds: read.whole('PLUMBLINE_SCAN_INTERVAL_SECONDS', 300, 1, A_DAY_IN_SECONDS),
    operationPollSeconds: read.whole('PLUMBLINE_OPERATION_POLL_SECONDS', 7, 1, 3_600),
    retentionDays: read.whole('PLUMBLINE_RETENTION_DAYS', 0, 0, 36_500) || undefined,
    webhookAllowed: read.list(
      'PLUMBLINE_WEBHOOK_ALLOW',
      (item) => ipaddr.isValid(item) || ipaddr.isValidCIDR(item),
      'IP addresses or ranges such as 10.0.0.0/8',
    ),
    sandboxOperationTimeMs: read.whole('PLUMBLINE_SANDBOX_OPERATION_MS', 600, 0, 600_000),
    sandboxPort: read.whole('PLUMBLINE_SANDBOX_PORT', 0, 0, 65_535),
    sandboxStory: read.flag('PLUMBLINE_SANDBOX_STORY') ?? true,
    logLevel: read.choice('PLUMBLINE_LOG_LEVEL', LOG_LEVELS) ?? 'info',
    metricsToken: read.text('PLUMBLINE_METRICS_TOKEN'),
  };
}

/** Every variable that `settings` looks at. */
export function settingNames(): string[] {
  const names = new Set<string>();
  settings(new Proxy({}, { get: (_environment, name: string) => void names.add(name) }));
  return [...names];
}

/** On its own for `snapshot`, which the console's other settings don't concern. */
export const computeEndpoint = (environment: Environment = process.env): string | undefined =>
  new SettingReader(environment).origin('PLUMBLINE_COMPUTE_ENDPOINT', 'http://127.0.0.1:8642');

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
