import { EventEmitter, once } from 'node:events';
import { Readable } from 'node:stream';
import { diskFull } from '../../db/faults';
import { openScratchFile, readPiece } from '../scratch-file';

const PIECES_PER_WRITE = 16;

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

  // Pieces are small, and a trip to the disk for each would leave the producer idle. The first goes at once.
  const gathered: Buffer[] = [];
  async function flush(): Promise<void> {
    const size = gathered.reduce((sum, { length }) => sum + length, 0);
    const { bytesWritten } = await file.writev(gathered.splice(0));
    if (bytesWritten < size) throw diskFull();
    written += size;
    progress.emit('step');
  }

  const started = once(progress, 'step');
  const producing = produce(async (piece) => {
    if (stream.destroyed) throw new Error('The export is no longer being read');
    gathered.push(typeof piece === 'string' ? Buffer.from(piece) : piece);
    if (written === 0 || gathered.length >= PIECES_PER_WRITE) await flush();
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
