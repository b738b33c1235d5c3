import fs from 'node:fs';
import path from 'node:path';

export type BackupCause = 'daily' | 'before-migration' | 'before-restore';
export type StoredBackup = { name: string; cause: BackupCause; createdAt: Date; bytes: number };

const NAME = /^\d{8}T\d{9}Z-(?<cause>[a-z-]+)\.jsonl\.gz$/;

export const backupFolder = (dataDir: string): string => path.join(dataDir, 'backups');

export function newBackupFile(dataDir: string, cause: BackupCause): string {
  fs.mkdirSync(backupFolder(dataDir), { recursive: true, mode: 0o700 });
  return path.join(
    backupFolder(dataDir),
    `${new Date().toISOString().replace(/[-:.]/g, '')}-${cause}.jsonl.gz`,
  );
}

/** Those that the console took by itself, newest first. */
export function storedBackups(dataDir: string): StoredBackup[] {
  const folder = backupFolder(dataDir);
  const names = fs.existsSync(folder) ? fs.readdirSync(folder) : [];
  return names
    .sort()
    .reverse()
    .flatMap((name) => {
      const cause = NAME.exec(name)?.groups?.cause as BackupCause | undefined;
      if (!cause) return [];
      const { mtime, size } = fs.statSync(path.join(folder, name));
      return [{ name, cause, createdAt: mtime, bytes: size }];
    });
}

export function pruneBackups(dataDir: string, cause: BackupCause, kept: number): void {
  for (const { name } of storedBackups(dataDir)
    .filter((backup) => backup.cause === cause)
    .slice(kept))
    fs.rmSync(path.join(backupFolder(dataDir), name));
}
