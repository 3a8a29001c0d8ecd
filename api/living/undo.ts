import sql from 'sql-template-tag';
import { oneRow, type Queryable } from '../db/database';
import type { ProcessorEntity } from '../db/entities/processor.entity';
import { lastIdOf, madeBy } from '../db/ids';
import { withDescendants, type Plan } from '../deletion/plan';
import { childrenOf } from '../deletion/walk';
import { isSearch } from '../processors/registry';
import { deletedCountOf } from '../store/chunk';

/**
 * Takes back what a processor made of these inputs, and all below it. Earlier tombstones are left as they are, so a
 * lead that the user rejected keeps its dedupe key.
 */
export async function planUndoing(
  db: Queryable,
  processorId: number,
  inputIds: number[],
  below = lastIdOf(processorId),
): Promise<Plan> {
  const outputs = await childrenOf(db, inputIds, sql`${madeBy('p.id', processorId)} and p.id < ${below}`);
  const { live } = await withDescendants(db, outputs);
  return { ids: live, undoneIds: live };
}

/**
 * The inputs whose output the user deleted. They stay processed, so that it is not made again. A search may now find
 * other hits, so it has none.
 */
export async function rejectedInputs(db: Queryable, processor: ProcessorEntity): Promise<Set<number>> {
  if (isSearch(processor) || deletedCountOf(processor) === 0) return new Set();
  const { ids } = await oneRow<{ ids: number[] }>(
    db,
    sql`select array(
      select parent_id from packet where ${madeBy('id', processor.id)} and undone is null
      group by parent_id having count(payload) = 0) as ids`,
  );
  return new Set(ids);
}
