import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { Option } from 'commander';
import { packageRoot } from '../core/package-root';
import type { Database } from '../db/database';
import type { Services } from '../db/services';
import type { Closable } from './installation';

export const EXIT_INTERRUPTED = 130;
// One Ctrl-C arrives twice under npm, which passes on its own.
const ECHO_MS = 1000;

export interface DataDirOptions {
  dataDir: string;
}

/** A checkout keeps its own data. An installed package must not, as an upgrade replaces its folder. */
export function dataDirOption(): Option {
  const home = existsSync(join(packageRoot, 'tsconfig.json')) ? packageRoot : homedir();
  return new Option('--data-dir <dir>', 'where the private database and keys live')
    .env('DATAPACKETS_DATA_DIR')
    .default(join(home, '.datapackets'));
}

export async function untilStopped(stop: AbortSignal): Promise<void> {
  if (!stop.aborted) await once(stop, 'abort');
  console.log('Stopping, once the calls in flight are stored. A second Ctrl-C does not wait.');
}

/**
 * Runs `work` on what `open` gives, and closes that after. Ctrl-C, SIGTERM or a closed terminal aborts `stop`, and the
 * work should then wind up. A second one ends the process without waiting for it.
 */
async function withOpened<Opened extends Closable>(
  open: () => Promise<Opened>,
  work: (opened: Opened, stop: AbortSignal) => Promise<void>,
): Promise<void> {
  const stop = new AbortController();
  let stoppedAt: number | undefined;
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(signal, () => {
      stoppedAt ??= Date.now();
      stop.abort();
      if (Date.now() - stoppedAt < ECHO_MS) return;
      void opening.then((opened) => opened.abandon()).finally(() => process.exit(EXIT_INTERRUPTED));
    });
  }
  const opening = open();
  const opened = await opening;
  try {
    if (stop.signal.aborted) process.exitCode = EXIT_INTERRUPTED;
    else await work(opened, stop.signal);
  } finally {
    await opened.close();
  }
}

export async function withInstallation(
  options: DataDirOptions,
  work: (services: Services, stop: AbortSignal) => Promise<void>,
): Promise<void> {
  const { openInstallation } = await import('./installation.js');
  await withOpened(() => openInstallation(options), work);
}

/** For commands that must leave the database as it is: unmigrated, and whatever its key. */
export async function withDatabase(
  options: DataDirOptions,
  work: (db: Database, stop: AbortSignal) => Promise<void>,
): Promise<void> {
  const { openDatabase } = await import('./installation.js');
  await withOpened(
    () => openDatabase(options),
    ({ db }, stop) => work(db, stop),
  );
}
