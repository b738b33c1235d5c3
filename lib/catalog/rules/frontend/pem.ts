import { bytesToHex } from '@noble/hashes/utils.js';

const CERTIFICATE = /-----BEGIN CERTIFICATE-----([A-Za-z0-9+/=\s]*)-----END CERTIFICATE-----/g;

/** The identifiers that open a certificate's public key, in DER. For RSA, the length of the modulus follows. */
const RSA_KEY = /2a864886f70d0101010500.{6,8}0030.{4,6}02(?:81(..)|82(....))00/;
const CURVES = new Map([
  ['2a8648ce3d020106082a8648ce3d030107', 'P-256'],
  ['2a8648ce3d020106052b81040022', 'P-384'],
  ['2a8648ce3d020106052b81040023', 'P-521'],
]);

/** The Base64 body of each certificate in a PEM text. */
export const certificatesIn = (pem: string): string[] =>
  [...pem.matchAll(CERTIFICATE)].map(([, body]) => body);

/** `RSA-2048` or `P-256`, or nothing for a key or a text that is not recognised. */
export function keyTypeOf(base64: string): string | undefined {
  const digits = base64.replace(/[\s=]/g, '');
  if (digits.length % 4 === 1) return undefined;
  const der = bytesToHex(Uint8Array.from(atob(digits), (character) => character.charCodeAt(0)));
  const rsa = RSA_KEY.exec(der);
  // The modulus starts with a zero byte that keeps it positive.
  if (rsa) return `RSA-${(parseInt(rsa[1] ?? rsa[2], 16) - 1) * 8}`;
  return [...CURVES].find(([identifier]) => der.includes(identifier))?.[1];
}
