import { pipeline } from 'node:stream/promises';
import { from as copyFrom } from 'pg-copy-streams';
import { MOST_BYTES_PER_UNIT } from '../core/json';
import type { Tx } from '../db/database';
import { refuseIfDiskIsShort } from '../db/disk-reserve';

// COPY's binary format needs no escaping here and no scanning in PostgreSQL, which is the slower side.
const HEADER = Buffer.from('PGCOPY\n\xff\r\n\0\0\0\0\0\0\0\0\0', 'latin1');
const TRAILER = Buffer.from([0xff, 0xff]);
const ROW_OVERHEAD = 19;
const JSONB_VERSION = 1;

/** Inserts packets with these JSON texts as payloads, numbered from `firstId`, and gives their count. */
export async function copyPayloads(
  tx: Tx,
  firstId: number,
  batches: AsyncIterable<string[]> | Iterable<string[]>,
): Promise<number> {
  let count = 0;
  async function* encoded() {
    yield HEADER;
    for await (const payloads of batches) {
      refuseIfDiskIsShort();
      if (payloads.length > 0) yield encode(payloads, firstId + count);
      count += payloads.length;
    }
    yield TRAILER;
  }
  const statement = 'copy packet (id, payload) from stdin (format binary)';
  await pipeline(encoded, tx.client.query(copyFrom(statement, { highWaterMark: 1024 ** 2 })));
  return count;
}

function encode(payloads: string[], firstId: number): Buffer {
  const room = payloads.reduce((sum, payload) => sum + ROW_OVERHEAD + payload.length * MOST_BYTES_PER_UNIT, 0);
  const buffer = Buffer.allocUnsafe(room);
  let at = 0;
  for (const [index, payload] of payloads.entries()) {
    const id = firstId + index;
    const bytes = buffer.write(payload, at + ROW_OVERHEAD);
    at = buffer.writeInt16BE(2, at);
    at = buffer.writeInt32BE(8, at);
    at = buffer.writeUInt32BE(Math.floor(id / 2 ** 32), at);
    at = buffer.writeUInt32BE(id % 2 ** 32, at);
    at = buffer.writeInt32BE(bytes + 1, at);
    at = buffer.writeUInt8(JSONB_VERSION, at) + bytes;
  }
  return buffer.subarray(0, at);
}
