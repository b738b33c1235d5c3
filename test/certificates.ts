import { generateKeyPairSync, sign } from 'node:crypto';
import { isIPv4 } from 'node:net';
import {
  BitString,
  Constructed,
  fromBER,
  Integer,
  ObjectIdentifier,
  OctetString,
  Primitive,
  Sequence,
  Set as SetOf,
  UTCTime,
  Utf8String,
} from 'asn1js';

const sequence = (...value) => new Sequence({ value });
const id = (value) => new ObjectIdentifier({ value });
const tag = (tagNumber, inner) => new Constructed({ idBlock: { tagClass: 3, tagNumber }, value: [inner] });
const nameOf = (attribute, value) =>
  sequence(new SetOf({ value: [sequence(id(attribute), new Utf8String({ value }))] }));

/** A new self-signed certificate and its key, in PEM form. `namedIn` is `subject`, `extension` or `nowhere`. */
export function makeCertificate(
  host,
  { type = 'ec', namedIn = 'subject', keyForm = 'pkcs8', valid = ['2025-01-01', '2049-01-01'], ...size } = {},
) {
  const { publicKey, privateKey } = generateKeyPairSync(type, {
    namedCurve: 'P-256',
    modulusLength: 2048,
    ...size,
  });
  const algorithm = sequence(id(type === 'ec' ? '1.2.840.10045.4.3.2' : '1.2.840.113549.1.1.11'));
  const name = namedIn === 'subject' ? nameOf('2.5.4.3', host) : nameOf('2.5.4.10', 'Example');
  const hosts = sequence(
    isIPv4(host)
      ? new Primitive({ idBlock: { tagClass: 3, tagNumber: 7 }, valueHex: Buffer.from(host.split('.')) })
      : new Primitive({ idBlock: { tagClass: 3, tagNumber: 2 }, valueHex: Buffer.from(host) }),
  );
  const body = sequence(
    tag(0, new Integer({ value: 2 })),
    new Integer({ value: 1 }),
    algorithm,
    name,
    sequence(...valid.map((day) => new UTCTime({ valueDate: new Date(day) }))),
    name,
    fromBER(publicKey.export({ type: 'spki', format: 'der' })).result,
    ...(namedIn === 'extension'
      ? [tag(3, sequence(sequence(id('2.5.29.17'), new OctetString({ valueHex: hosts.toBER() }))))]
      : []),
  );
  const signature = new BitString({ valueHex: sign('sha256', Buffer.from(body.toBER()), privateKey) });
  const lines = Buffer.from(sequence(body, algorithm, signature).toBER())
    .toString('base64')
    .match(/.{1,64}/g);
  return {
    certificate: `-----BEGIN CERTIFICATE-----\n${lines.join('\n')}\n-----END CERTIFICATE-----\n`,
    privateKey: privateKey.export({ type: keyForm, format: 'pem' }),
  };
}

const made = new Map();

/** The same pair for the same host, for as long as the process runs. */
export function certificateFor(host) {
  if (!made.has(host)) made.set(host, makeCertificate(host));
  return made.get(host);
}
