/** What a stored document holds in the place of a secret: the encrypted row, and a digest to compare by. */
export interface SecretReference {
  id: string;
  sha256: string;
}

const REFERENCE = /^plumbline-secret:([\w-]+):([0-9a-f]{64})$/;

export const formatSecretReference = ({ id, sha256 }: SecretReference): string =>
  `plumbline-secret:${id}:${sha256}`;

export function parseSecretReference(value: unknown): SecretReference | undefined {
  const match = typeof value === 'string' ? REFERENCE.exec(value) : null;
  return match ? { id: match[1], sha256: match[2] } : undefined;
}
