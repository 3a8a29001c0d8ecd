import { DatabaseError } from 'pg';
import { together, type Tx } from '../../db/database';
import type { Note } from '../../processors/kind';

// Bad data, a broken constraint, a program limit, a raised exception, or a row that cannot be read.
const CAUSED_BY_DATA = /^(22|23|54|P0|XX)/;

/** Does `work` on all the items. Where their data makes it fail, it is done on halves until the culprits stand alone. */
export async function isolatingFailures<Item>(
  tx: Tx,
  items: Item[],
  work: (items: Item[]) => Promise<void>,
  onFailure: (item: Item, note: Note) => void,
): Promise<void> {
  const [first] = items;
  if (first === undefined) return;
  try {
    await together(tx.client.query('savepoint batch'), work(items));
  } catch (error) {
    if (!(error instanceof DatabaseError) || !CAUSED_BY_DATA.test(error.code ?? '')) throw error;
    await tx.client.query('rollback to batch; release batch');
    const cause = 'The database could not handle this packet';
    if (items.length === 1) return onFailure(first, { cause, message: `${cause}: ${error.message}` });
    const half = items.length >> 1;
    for (const part of [items.slice(0, half), items.slice(half)]) await isolatingFailures(tx, part, work, onFailure);
  }
}
