import { randomUUID } from 'node:crypto';
import { open, unlink, type FileHandle } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** A temporary file that has no name, so its content goes when it is closed or the process is killed. */
export async function openScratchFile(): Promise<FileHandle> {
  const path = join(tmpdir(), `datapackets-${randomUUID()}`);
  const file = await open(path, 'ax+', 0o600);
  await unlink(path);
  return file;
}

// Small enough for what is made from one piece to die young in V8's heap.
const PIECE_BYTES = 64 * 1024;

/** The next bytes from this position; none at the end. */
export async function readPiece(file: FileHandle, position: number, atMost = PIECE_BYTES): Promise<Buffer> {
  const length = Math.min(atMost, PIECE_BYTES);
  const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(length), 0, length, position);
  return buffer.subarray(0, bytesRead);
}
