import { EventEmitter, once } from 'node:events';
import { Readable } from 'node:stream';
import { openScratchFile, readPiece } from '../scratch-file';

const GATHERED_BYTES = 512 * 1024;
const MOST_BYTES_PER_UNIT = 3;

export type Write = (piece: string | Buffer) => Promise<void>;

/**
 * Lets `produce` run at its own pace, writing to disk, while the stream follows at its reader's. A slow or stalled
 * download thus holds neither memory nor a database connection. A failure before the first write rejects; a later one
 * fails the stream. Once the stream is destroyed, `write` throws.
 */
export async function spool(produce: (write: Write) => Promise<void>): Promise<Readable> {
  const file = await openScratchFile();
  const progress = new EventEmitter();
  let written = 0;
  let position = 0;
  let finished = false;
  let failure: Error | undefined;

  async function nextPiece(): Promise<Buffer | null> {
    while (position === written && !finished) await once(progress, 'step');
    if (failure) throw failure;
    if (position === written) return null;
    const piece = await readPiece(file, position, written - position);
    position += piece.length;
    return piece;
  }

  const stream = new Readable({
    read: () =>
      void nextPiece().then(
        (piece) => stream.push(piece),
        (error: Error) => stream.destroy(error),
      ),
    destroy: (error, done) => void producing.then(() => file.close()).finally(() => done(error)),
  });

  async function append(bytes: Buffer): Promise<void> {
    await file.appendFile(bytes);
    written += bytes.length;
    progress.emit('step');
  }

  // Pieces of text are small, and a trip to the disk for each would leave the producer idle. The first goes at once.
  const gathered = Buffer.allocUnsafe(GATHERED_BYTES);
  let filled = 0;
  async function flush(): Promise<void> {
    if (filled > 0) await append(gathered.subarray(0, filled));
    filled = 0;
  }

  const started = once(progress, 'step');
  const producing = produce(async (piece) => {
    if (stream.destroyed) throw new Error('The export is no longer being read');
    const mostBytes = typeof piece === 'string' ? MOST_BYTES_PER_UNIT * piece.length : Infinity;
    if (filled + mostBytes > GATHERED_BYTES) await flush();
    if (typeof piece !== 'string') await append(piece);
    else if (written === 0 || mostBytes > GATHERED_BYTES) await append(Buffer.from(piece));
    else filled += gathered.write(piece, filled);
  })
    .then(flush)
    .catch((error: Error) => void (failure = error))
    .finally(() => {
      finished = true;
      progress.emit('step');
    });

  await started;
  if (!failure) return stream;
  stream.destroy();
  throw failure;
}
