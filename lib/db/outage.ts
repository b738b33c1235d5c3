/** Node's and Prisma's codes for a lost connection, and PostgreSQL's classes 08 (connection) and 57P (shutdown). */
const CODES =
  /^(E(CONN(REFUSED|RESET)|PIPE|TIMEDOUT|HOSTUNREACH|NETUNREACH|NOTFOUND|AI_AGAIN)|P10(01|02|08|17)|P2024|08...|57P0[1-3])$/;

/**
 * The `pg` driver gives these no code, and Prisma passes PostgreSQL's on as text. A transaction expires when the
 * console is paused in the middle of it.
 */
const MESSAGES =
  /Connection terminated|timeout exceeded when trying to connect|connection error and is not queryable|Can't reach database server|Server has closed the connection|terminating connection|the database system is|Unable to start a transaction|on an expired transaction/;

/** The embedded database turns read-only just before its disk is full, as hosted servers do. */
const NO_ROOM = /read-only transaction|no space left on device/i;

/** Why the database cannot do its work now, where the same call may well succeed later. */
export function outageOf(error: unknown): 'away' | 'full' | undefined {
  // Google's outages have codes like these too, but the gateway turns them into errors of its own.
  if (!(error instanceof Error) || error.name === 'ComputeError' || error.name === 'Refusal')
    return undefined;
  const { code = '' } = error as { code?: string };
  if (CODES.test(code) || MESSAGES.test(error.message)) return 'away';
  return NO_ROOM.test(error.message) ? 'full' : outageOf(error.cause);
}

export const OUTAGES = {
  away: 'The database does not answer.',
  full: 'The database refuses writes, which usually means that its disk is full.',
};
