import { EventEmitter, once } from 'node:events';
import { Readable } from 'node:stream';
import { MOST_BYTES_PER_UNIT } from '../../core/json';
import { openScratchFile, readPiece } from '../scratch-file';

const GATHERED_BYTES = 512 * 1024;

export type Write = (piece: string | Buffer) => Promise<void>;

/**
 * Lets `produce` run at its own pace, while the stream follows at its reader's. What the reader is behind by waits on
 * disk, so a slow or stalled download holds neither memory nor a database connection. A failure before the first write
 * rejects; a later one fails the stream. Once the stream is destroyed, `write` throws.
 */
export async function spool(produce: (write: Write) => Promise<void>): Promise<Readable> {
  const file = await openScratchFile();
  const progress = new EventEmitter();
  let written = 0;
  let position = 0;
  /** It comes before all that is unread on disk. */
  let atHand: Buffer | undefined;
  let hasBegun = false;
  let finished = false;
  let failure: Error | undefined;

  const isCaughtUp = () => !atHand && position === written;

  async function nextPiece(): Promise<Buffer | null> {
    while (isCaughtUp() && !finished) await once(progress, 'step');
    if (failure) throw failure;
    if (isCaughtUp()) return null;
    if (atHand) {
      const piece = atHand;
      atHand = undefined;
      return piece;
    }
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
    if (isCaughtUp()) atHand = bytes;
    else {
      await file.appendFile(bytes);
      written += bytes.length;
    }
    hasBegun = true;
    progress.emit('step');
  }

  // Pieces of text are small, and a write for each would leave the producer idle. The first goes at once.
  const gathered = Buffer.allocUnsafe(GATHERED_BYTES);
  let filled = 0;
  async function flush(): Promise<void> {
    if (filled > 0) await append(Buffer.from(gathered.subarray(0, filled)));
    filled = 0;
  }

  const started = once(progress, 'step');
  const producing = produce(async (piece) => {
    if (stream.destroyed) throw new Error('The export is no longer being read');
    if (piece.length === 0) return;
    const mostBytes = typeof piece === 'string' ? MOST_BYTES_PER_UNIT * piece.length : Infinity;
    if (filled + mostBytes > GATHERED_BYTES) await flush();
    if (typeof piece !== 'string') await append(piece);
    else if (!hasBegun || mostBytes > GATHERED_BYTES) await append(Buffer.from(piece));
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
