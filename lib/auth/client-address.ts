/** Set on every request by the server itself, over anything that the client sent under this name. */
export const CLIENT_ADDRESS_HEADER = 'x-plumbline-client';

export const clientAddress = (headers: Headers): string => headers.get(CLIENT_ADDRESS_HEADER) ?? 'unknown';
