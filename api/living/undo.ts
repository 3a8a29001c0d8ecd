import sql from 'sql-template-tag';
import type { Queryable } from '../db/database';
import { lastIdOf, madeBy } from '../db/ids';
import { withDescendants, type Plan } from '../deletion/plan';
import { childrenOf } from '../deletion/walk';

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
