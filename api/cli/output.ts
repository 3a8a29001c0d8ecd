import { constants, createWriteStream } from 'node:fs';
import { access, realpath, rename, rm, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { UserError } from '../core/errors';

export async function refuseUnwritable(path: string): Promise<void> {
  const found = await stat(path).catch(() => undefined);
  if (found?.isDirectory()) throw new UserError('UNWRITABLE_FILE', `${path} is a folder.`);
  await access(found ? path : dirname(path), constants.W_OK);
}

/** A file appears whole or not at all. Without a path it goes to stdout, whose reader may stop early, as `head` does. */
export async function writeOutput(content: Readable, path: string | undefined, signal: AbortSignal): Promise<void> {
  if (path === undefined) {
    return pipeline(content, process.stdout, { signal, end: false }).catch((error: NodeJS.ErrnoException) => {
      if (error.code !== 'EPIPE') throw error;
    });
  }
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
