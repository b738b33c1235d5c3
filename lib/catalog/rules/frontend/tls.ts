import { asObject, asString } from '@/lib/model/json';
import { parseLink } from '@/lib/model/link';
import { identityOf, type Resource } from '@/lib/model/resource';
import { parseSecretReference } from '@/lib/model/secret-reference';
import { error, removing, setTo, warning, type Finding, type Findings } from '../finding';
import { describeTypes, isOnly, type Rule, type Subject } from '../subject';
import { atRoot, byteLength, child, isInUse, repeats, stringsIn, type Located } from '../values';
import { blocksIn, readCertificate, readPrivateKey, type Certificate } from './pem';

const MAX_CHAIN = 5;
/** Five certificates with the largest keys come to a fraction of this. */
const MAX_LENGTH = 200_000;
const GLOBAL_KEYS = ['RSA-2048', 'P-256'];
const REGIONAL_KEYS = [...GLOBAL_KEYS, 'RSA-3072', 'RSA-4096', 'P-384'];
const PASTE_WHOLE = 'Paste the whole file, from -----BEGIN to -----END, with its line breaks.';

const PEM_KEYS = { certificate: 'pemCertificate', privateKey: 'pemPrivateKey' };

/** Compute takes the pair at the top or under `selfManaged`. Certificate Manager has other names for it. */
function partOf(resource: Resource, key: 'certificate' | 'privateKey'): Located<string> {
  const own = asObject(resource.selfManaged);
  if (identityOf(resource).api)
    return { value: asString(own[PEM_KEYS[key]]) ?? '', path: ['selfManaged', PEM_KEYS[key]] };
  const nested = asString(own[key]);
  return nested
    ? { value: nested, path: ['selfManaged', key] }
    : { value: asString(resource[key]) ?? '', path: [key] };
}

const chainIn = (pem: string): (Certificate | undefined)[] =>
  pem.length > MAX_LENGTH
    ? [undefined]
    : blocksIn(pem)
        .filter(({ label }) => !label.endsWith('PARAMETERS'))
        .map(readCertificate);

/** Exports often hold a word in the place of the chain. Every real certificate starts with MI. */
const isBlankedOut = (pem: string): boolean =>
  /^-----BEGIN CERTIFICATE-----\s+(?!MI)\w+\s+-----END CERTIFICATE-----\s*$/.test(pem);

/** Google never returns a key, so only a certificate that is known to be new must come with one. */
export function* ownCertificateIsSound({ resource, inputs }: Subject): Findings {
  if (resource.type === 'MANAGED' || resource.managed || resource.managedIdentity) return;
  const [chain, key] = [partOf(resource, 'certificate'), partOf(resource, 'privateKey')];
  const isNew = inputs.live ? !inputs.live.graph.get(resource.selfLink) : key.value !== '';
  if (!chain.value)
    yield (isNew || resource.certificate === '' ? error : warning)(
      'certificate-incomplete',
      chain.path,
      'A self-managed certificate needs its certificate chain.',
      'Paste it in PEM form, or let Google issue one.',
    );
  else if (!isNew && isBlankedOut(chain.value))
    yield warning(
      'certificate-unreadable',
      chain.path,
      'This is a placeholder, so the certificate was not checked.',
      'Paste the real chain before you create it anywhere.',
    );
  else yield* chainIsAccepted(resource, chain);
  if (isNew && !key.value)
    yield error(
      'certificate-incomplete',
      key.path,
      'A new certificate needs its private key.',
      'Paste it in PEM form.',
    );
  yield* privateKeyFits(resource);
}

function* chainIsAccepted(resource: Resource, { value, path }: Located<string>): Findings {
  const chain = chainIn(value);
  const [own] = chain;
  const { scope, api } = identityOf(resource);
  const allowed = scope === 'global' && !api ? GLOBAL_KEYS : REGIONAL_KEYS;
  if (!own || chain.includes(undefined))
    yield error(
      'certificate-unreadable',
      path,
      `${chain.length > 1 ? `Certificate ${chain.indexOf(undefined) + 1} of the chain` : 'The certificate'} cannot be read: it is empty, cut short, damaged or not a certificate.`,
      PASTE_WHOLE,
    );
  else if (chain.length > MAX_CHAIN)
    yield error(
      'certificate-chain',
      path,
      `The chain has ${chain.length} certificates, and the limit is ${MAX_CHAIN}.`,
      'Leave out the root.',
    );
  else if (!own.hasName)
    yield error(
      'certificate-name',
      path,
      'The certificate has neither a common name (CN) nor a subject alternative name (SAN).',
      'Have it issued again for your domains.',
    );
  else if (!allowed.includes(own.key.type))
    yield error(
      'certificate-key',
      path,
      `The certificate's key is ${own.key.type}, which Google does not take in this scope.`,
      `Use one of ${allowed.join(', ')}.`,
    );
}

/** A stored key is only a reference here. The console opens it and asks again when a change is proposed. */
export function* privateKeyFits(resource: Resource): Findings {
  const { value, path } = partOf(resource, 'privateKey');
  if (!value || parseSecretReference(value)) return;
  const refuse = (message: string, fix: string): Finding => error('private-key', path, message, fix);
  const block =
    value.length > MAX_LENGTH
      ? undefined
      : blocksIn(value).find(({ label }) => label.endsWith('PRIVATE KEY'));
  const key = block && readPrivateKey(block);
  const expected = chainIn(partOf(resource, 'certificate').value).at(0)?.key;
  if (/BEGIN ENCRYPTED |Proc-Type: 4,ENCRYPTED/.test(value))
    yield refuse(
      'The private key has a passphrase, and Google takes only a key without one.',
      'Remove the passphrase with: openssl pkey -in KEY',
    );
  else if (!key)
    yield refuse(
      'The private key cannot be read: it is cut short, damaged, or has lost its line breaks.',
      PASTE_WHOLE,
    );
  else if (
    expected &&
    (expected.type !== key.type || (key.publicPart && key.publicPart !== expected.publicPart))
  )
    yield refuse(
      'The private key does not belong to the first certificate of the chain.',
      'Give the key of this certificate, and put your own certificate first.',
    );
}

const MAX_COMPUTE_CERTIFICATES = 15;
const MAX_CERTIFICATES = 100;

const isFromCertificateManager = (link: string): boolean => parseLink(link)?.collection === 'certificates';

function* proxyHasCertificates({ resource, types }: Subject): Findings {
  if (types.includes('SM') || isInUse(resource.sslCertificates) || resource.certificateMap) return;
  yield error(
    'certificate-needed',
    ['sslCertificates'],
    'A proxy that terminates TLS needs a certificate or a certificate map.',
    'Choose or add a certificate.',
  );
}

function* mapHidesCertificates({ resource }: Subject): Findings {
  if (resource.certificateMap && isInUse(resource.sslCertificates))
    yield warning(
      'certificates-hidden-by-map',
      ['sslCertificates'],
      'The proxy has a certificate map, so these certificates are not served.',
      'Remove them once the map covers their domains.',
    );
}

function* certificatesSuitTheType({ resource, types }: Subject): Findings {
  const all = stringsIn(atRoot(resource), 'sslCertificates');
  const managed = all.filter(({ value }) => isFromCertificateManager(value));
  const compute = all.filter(({ value }) => !isFromCertificateManager(value));
  const proxy = `The proxy of ${describeTypes(types)}`;
  if (managed.length > 0 && isOnly(types, 'GA', 'CA', 'GP', 'CP'))
    yield error(
      'certificate-kind',
      managed[0].path,
      `${proxy} takes Certificate Manager certificates only through a certificate map.`,
      'Set certificateMap, or use Compute certificates.',
    );
  else if (compute.length > 0 && isOnly(types, 'XA'))
    yield error(
      'certificate-kind',
      compute[0].path,
      `${proxy} takes only Certificate Manager certificates.`,
      'Use one of those, with the scope ALL_REGIONS.',
    );
  else if (compute.length > 0 && managed.length > 0)
    yield error(
      'certificates-mixed',
      ['sslCertificates'],
      'Compute and Certificate Manager certificates cannot be mixed on one proxy.',
      'Use only one kind.',
    );
  else if (compute.length > MAX_COMPUTE_CERTIFICATES || all.length > MAX_CERTIFICATES)
    yield error(
      'certificate-count',
      ['sslCertificates'],
      `A proxy holds at most ${MAX_COMPUTE_CERTIFICATES} Compute certificates, or ${MAX_CERTIFICATES} from Certificate Manager.`,
      'Put several domains in one certificate.',
    );
  for (const { path } of repeats(all, ({ value }) => value.slice(value.indexOf('projects/'))))
    yield error(
      'certificate-once',
      path,
      'This certificate is already on the proxy.',
      'List it once.',
      removing('Remove this one', path),
    );
}

function* managedDomainsAreSound({ resource }: Subject): Findings {
  const domains = stringsIn(child(atRoot(resource), 'managed'), 'domains');
  for (const { value, path } of domains.filter((domain) => domain.value.includes('*')))
    yield error(
      'managed-wildcard',
      path,
      `A Google-managed Compute certificate cannot cover a wildcard such as ${value}.`,
      'List each domain, or use Certificate Manager.',
    );
  if (domains.length > 0 && byteLength(domains[0].value) > 64)
    yield error(
      'managed-first-domain',
      domains[0].path,
      "The first domain becomes the certificate's common name, which is 64 bytes at most.",
      'Put a shorter domain first.',
    );
}

export function* tlsVersionSuitsTheProfile({ resource }: Subject): Findings {
  if (resource.profile === 'FIPS_202205') {
    if (resource.minTlsVersion !== 'TLS_1_2')
      yield error(
        'fips-tls-version',
        ['minTlsVersion'],
        'The FIPS_202205 profile needs a minimum of TLS 1.2.',
        'Set the minimum to TLS_1_2.',
        setTo(['minTlsVersion'], 'TLS_1_2'),
      ).against(['profile']);
  } else if (resource.minTlsVersion === 'TLS_1_3' && resource.profile !== 'RESTRICTED')
    yield error(
      'tls-1-3-profile',
      ['profile'],
      'A minimum of TLS 1.3 needs the RESTRICTED profile.',
      'Use that profile, or a lower minimum.',
      setTo(['profile'], 'RESTRICTED'),
    ).against(['minTlsVersion']);
}

export const TLS_PROXY_RULES: Rule[] = [proxyHasCertificates, certificatesSuitTheType, mapHidesCertificates];

export const CERTIFICATE_RULES: Rule[] = [managedDomainsAreSound, ownCertificateIsSound];
