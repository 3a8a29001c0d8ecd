import { to as copyTo } from 'pg-copy-streams';
import sql, { type Sql } from 'sql-template-tag';
import { LIMITS } from '../../core/limits';
import type { Tx } from '../../db/database';

const FIRST_FETCH = 50;
const LARGEST_FETCH = 1000;
const CHARACTERS_PER_FETCH = 200_000;
// What binary COPY puts around a single value.
const HEADER_BYTES = 25;
const TRAILER_BYTES = 2;

/** The values of a statement that selects one JSON text, in batches. It resolves once the first have been found. */
export async function readCursor<Value>(tx: Tx, statement: Sql): Promise<AsyncGenerator<Value[]>> {
  await tx.rows(sql`select set_config('statement_timeout', ${`${LIMITS.readSeconds}s`}, true)`);
  await tx.rows(sql`declare exported no scroll cursor for ${statement}`);
  const decoder = new TextDecoder();

  // The driver's parsing and decoding of rows would cost more than all of PostgreSQL's work.
  async function fetch(count: number): Promise<string> {
    const list = `select string_agg(line, ',') from fetch_exported(${count}) line`;
    const pieces = await tx.client.query(copyTo(`copy (${list}) to stdout (format binary)`)).toArray();
    // Streaming is the decoder's quicker way with text that is not ASCII.
    return decoder.decode(Buffer.concat(pieces).subarray(HEADER_BYTES, -TRAILER_BYTES), { stream: true });
  }

  async function* batches(text: string): AsyncGenerator<Value[]> {
    for (let count = FIRST_FETCH; text !== '';) {
      count = Math.min(LARGEST_FETCH, Math.ceil((count * CHARACTERS_PER_FETCH) / text.length));
      // PostgreSQL finds the next rows while these are written.
      const next = fetch(count);
      next.catch(() => undefined);
      yield JSON.parse(`[${text}]`) as Value[];
      text = await next;
    }
  }
  return batches(await fetch(FIRST_FETCH));
}
