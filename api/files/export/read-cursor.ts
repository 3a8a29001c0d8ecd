import { transcode } from 'node:buffer';
import { to as copyTo } from 'pg-copy-streams';
import sql, { type Sql } from 'sql-template-tag';
import { LIMITS } from '../../core/limits';
import type { Tx } from '../../db/database';

const FIRST_FETCH = 50;
const LARGEST_FETCH = 1000;
const BYTES_PER_FETCH = 400_000;
// A longer text would outlive its use in V8's heap, which then grows by hundreds of megabytes.
const BYTES_PER_BATCH = 40_000;
// What binary COPY puts around a single value.
const HEADER_BYTES = 25;
const TRAILER_BYTES = 2;

/** The values of a statement that selects one JSON text, in batches. It resolves once the first have been found. */
export async function readCursor<Value>(tx: Tx, statement: Sql): Promise<AsyncGenerator<Value[]>> {
  await tx.rows(sql`select set_config('statement_timeout', ${`${LIMITS.readSeconds}s`}, true)`);
  await tx.rows(sql`declare exported no scroll cursor for ${statement}`);

  // The driver's parsing and decoding of rows would cost more than all of PostgreSQL's work.
  async function fetch(count: number): Promise<Buffer> {
    const list = `select string_agg(line, e'\\n,') from fetch_exported(${count}) line`;
    const pieces = await tx.client.query(copyTo(`copy (${list}) to stdout (format binary)`)).toArray();
    return Buffer.concat(pieces).subarray(HEADER_BYTES, -TRAILER_BYTES);
  }

  async function* batches(list: Buffer): AsyncGenerator<Value[]> {
    for (let count = FIRST_FETCH; list.length > 0;) {
      count = Math.min(LARGEST_FETCH, Math.ceil((count * BYTES_PER_FETCH) / list.length));
      // PostgreSQL finds the next rows while these are written.
      const next = fetch(count);
      next.catch(() => undefined);
      yield* parsed<Value>(list);
      list = await next;
    }
  }
  return batches(await fetch(FIRST_FETCH));
}

/** `list` has a line break and a comma between its JSON values. */
function* parsed<Value>(list: Buffer): Generator<Value[]> {
  for (let start = 0; start < list.length;) {
    const found = list.indexOf('\n,', start + BYTES_PER_BATCH);
    const end = found < 0 ? list.length : found;
    // With text that is not ASCII, this is several times as quick as decoding UTF-8 into a string.
    const text = transcode(list.subarray(start, end), 'utf8', 'utf16le').toString('utf16le');
    yield JSON.parse(`[${text}]`) as Value[];
    start = end + 2;
  }
}
