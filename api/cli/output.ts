import { constants, createWriteStream } from 'node:fs';
import { access, realpath, rename, rm, stat } from 'node:fs/promises';
import { dirname, sep } from 'node:path';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { UserError } from '../core/errors';

export async function refuseUnwritable(path: string): Promise<void> {
  const found = await stat(path).catch(() => undefined);
  if (found?.isDirectory() || path.endsWith(sep)) throw new UserError('UNWRITABLE_FILE', `${path} is a folder.`);
  if (found) await access(path, constants.W_OK);
  // A file is written beside its place, and then renamed. The separator refuses a folder that is a file.
  if (!found || found.isFile()) await access(dirname(found ? await realpath(path) : path) + sep, constants.W_OK);
}

/** False where the reader stopped early, as `head` does. */
export async function writeToStdout(content: Readable, signal: AbortSignal): Promise<boolean> {
  try {
    await pipeline(content, process.stdout, { signal, end: false });
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EPIPE') throw error;
    return false;
  }
}

/** The file appears whole or not at all. */
export async function writeToFile(content: Readable, path: string, signal: AbortSignal): Promise<void> {
  const found = await stat(path).catch(() => undefined);
  if (found && !found.isFile()) return pipeline(content, createWriteStream(path), { signal });

  const target = found ? await realpath(path) : path;
  const partial = `${target}.${process.pid}.partial`;
  try {
    await pipeline(content, createWriteStream(partial, { mode: found?.mode }), { signal });
    await rename(partial, target);
  } finally {
    await rm(partial, { force: true });
  }
}
