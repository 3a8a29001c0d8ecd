import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { Option } from 'commander';
import { packageRoot } from '../core/package-root';
import type { Services } from '../db/services';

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

/** Aborts on Ctrl-C, SIGTERM or a closed terminal. From then on these no longer end the process by themselves. */
export function stopSignal(): AbortSignal {
  const stop = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => stop.abort());
  return stop.signal;
}

export function whenAborted(signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => (signal.aborted ? resolve() : signal.addEventListener('abort', () => resolve())));
}

/** Opens the installation for `work` and closes it after. Long work should wind up when `stop` aborts. */
export async function withInstallation(
  options: DataDirOptions,
  work: (services: Services, stop: AbortSignal) => Promise<void>,
): Promise<void> {
  const { openInstallation } = await import('./installation.js');
  const stop = stopSignal();
  const installation = await openInstallation(options);
  try {
    if (stop.aborted) process.exitCode = 130;
    else await work(installation, stop);
  } finally {
    await installation.close();
  }
}
