import sql from 'sql-template-tag';
import type { Database } from '../db/database';
import { createDemo } from '../files/create-from-example';

/** Creates the demo on a database's first start only, so that a deleted demo stays away. */
export function offerDemo(db: Database): Promise<void> {
  return db.transaction(async (tx) => {
    const isFirst = await tx.rows(sql`insert into first_start default values on conflict do nothing returning 1`);
    // All in this transaction, so that a killed first start leaves no demo without its data.
    if (isFirst.length > 0)
      await createDemo({ ...db, ...tx, transaction: (work) => tx.orm.transaction(() => work(tx)) });
  });
}
