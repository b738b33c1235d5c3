import pino from 'pino';
import { processWide } from '@/lib/process-wide';

/** No other property of an error is logged: a client's error can hold the whole request, secrets and all. */
const errorFields = (error: unknown): unknown =>
  error instanceof Error
    ? {
        type: error.name,
        message: error.message,
        code: (error as NodeJS.ErrnoException).code,
        stack: error.stack,
        cause: error.cause instanceof Error ? errorFields(error.cause) : undefined,
      }
    : String(error);

const createLogger = (): pino.Logger =>
  pino(
    {
      base: undefined,
      timestamp: pino.stdTimeFunctions.isoTime,
      // Cloud Logging reads `severity` and `message`.
      messageKey: 'message',
      formatters: {
        level: (label) => ({
          severity: label === 'fatal' ? 'CRITICAL' : label === 'warn' ? 'WARNING' : label.toUpperCase(),
        }),
      },
      serializers: { err: errorFields },
    },
    process.stderr,
  );

const shared = processWide<pino.Logger>('log');
shared.set(shared.peek() ?? createLogger());

/** JSON lines on standard error, which leaves standard output to what people read. */
export const log = shared.get();
