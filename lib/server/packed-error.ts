// A message between threads keeps an error's text, and drops what tells a refusal or an outage from a fault.

export interface PackedError {
  message: string;
  name?: string;
  stack?: string;
  kind?: string;
  code?: string;
  cause?: PackedError;
}

export function packError(error: unknown): PackedError {
  if (!(error instanceof Error)) return { message: String(error) };
  const { message, name, stack, kind, code, cause } = error as Error & Pick<PackedError, 'kind' | 'code'>;
  return { message, name, stack, kind, code, cause: cause === undefined ? undefined : packError(cause) };
}

export const unpackError = ({ message, cause, ...rest }: PackedError): Error =>
  Object.assign(new Error(message, cause && { cause: unpackError(cause) }), rest);
