import { isAscii } from 'node:buffer';
import { createHash } from 'node:crypto';
import { open, type FileHandle } from 'node:fs/promises';
import { LIMITS } from '../../core/limits';
import { formatOfName, type Format } from '../options';
import { FileError } from '../problems';
import { openScratchFile, readPiece } from '../scratch-file';

export type FileInput = { name: string; partial?: boolean } & ({ path: string } | { stream: AsyncIterable<Buffer> });

/** A whole file on this machine's disk, which can be read more than once. */
export interface SourceFile {
  format: Format;
  handle: FileHandle;
  size: number;
  hash: string;
  /** It is the start of a longer file, cut anywhere. */
  partial: boolean;
  /** From where it stops being plain ASCII, which says nothing about the encoding. */
  encodingSample: Buffer;
}

const SAMPLE_BYTES = 128 * 1024;

export function refuseIfTooLarge(bytes: number): void {
  if (bytes > LIMITS.fileBytes) {
    throw new FileError('FILE_TOO_LARGE', `A file may have ${LIMITS.fileBytes / 1024 ** 3} GB. Split this one.`);
  }
}

/** A stream is first written to disk, so that a slow sender holds no lock and no database connection. */
export async function withSourceFile<Result>(
  input: FileInput,
  use: (file: SourceFile) => Promise<Result>,
): Promise<Result> {
  const kind = { format: formatOfName(input.name), partial: input.partial ?? false };
  const handle = 'path' in input ? await openPath(input.path) : await openScratchFile();
  try {
    if ('stream' in input) return await use({ ...kind, handle, ...(await survey(spool(input.stream, handle))) });
    const stats = await handle.stat();
    if (stats.isDirectory()) throw new FileError('UNREADABLE_FILE', `${input.path} is a folder.`);
    if (!stats.isFile()) return await withSourceFile({ name: input.name, stream: handle.createReadStream() }, use);
    refuseIfTooLarge(stats.size);
    return await use({ ...kind, handle, ...(await survey(piecesOf(handle))) });
  } finally {
    await handle.close();
  }
}

export async function* piecesOf(handle: FileHandle, start = 0, end = Infinity): AsyncGenerator<Buffer> {
  for (let position = start; position < end;) {
    const piece = await readPiece(handle, position, end - position);
    if (piece.length === 0) return;
    position += piece.length;
    yield piece;
  }
}

function openPath(path: string): Promise<FileHandle> {
  return open(path).catch((error: Error) => {
    throw new FileError('UNREADABLE_FILE', `The file cannot be opened: ${error.message}`);
  });
}

async function* spool(stream: AsyncIterable<Buffer>, handle: FileHandle): AsyncGenerator<Buffer> {
  for await (const piece of stream) {
    await handle.appendFile(piece);
    yield piece;
  }
}

async function survey(pieces: AsyncIterable<Buffer>) {
  const hash = createHash('sha256');
  const sample: Buffer[] = [];
  let size = 0;
  let sampled = 0;
  for await (const piece of pieces) {
    refuseIfTooLarge((size += piece.length));
    hash.update(piece);
    if (sampled < SAMPLE_BYTES && (sampled > 0 || !isAscii(piece) || piece.includes(0))) {
      sample.push(piece);
      sampled += piece.length;
    }
  }
  if (size === 0) throw new FileError('EMPTY_FILE', 'The file is empty.');
  return { size, hash: hash.digest('hex'), encodingSample: Buffer.concat(sample) };
}
