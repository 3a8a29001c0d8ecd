import { statfsSync } from 'node:fs';
import { LIMITS } from '../core/limits';
import type { UserError } from '../core/errors';
import { diskFull } from './faults';

let watchedFolder: string | undefined;

/**
 * PostgreSQL crashes when its write-ahead log finds no room, and can then record no pause. So where this process can see
 * the database's disk, work that adds packets stops before the disk is quite full.
 */
export function keepReserveOn(folder: string): void {
  watchedFolder = folder;
}

export function diskShortage(): UserError | undefined {
  if (!watchedFolder) return undefined;
  const { bavail, bsize } = statfsSync(watchedFolder);
  return bavail * bsize < LIMITS.diskReserveBytes ? diskFull() : undefined;
}

export function refuseIfDiskIsShort(): void {
  const shortage = diskShortage();
  if (shortage) throw shortage;
}
