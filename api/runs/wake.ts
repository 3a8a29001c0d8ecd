import sql, { type Sql } from 'sql-template-tag';
import type { Queryable } from '../db/database';
import type { RunEntity } from '../db/entities/run.entity';
import { CHANNEL, notify } from '../db/notifications';
import { addJob } from '../db/queue';
import { serviceKinds } from '../processors/services';

/** True where the processor `p` calls outside. */
export const CALLS_OUTSIDE = sql`p.kind = any(${serviceKinds.map(({ name }) => name)})`;

// The step that has done the least goes first, so a large run cannot starve a small one.
const PRIORITY = sql`length(s.taken::text)`;

/** Has the workers look at the unfinished steps `s` that `which` selects, once the transaction commits. */
export async function wakeSteps(db: Queryable, which: Sql): Promise<void> {
  await db.rows(sql`
    select case when ${CALLS_OUTSIDE} then pg_notify(${CHANNEL}, 'calls') is null
      else ${addJob('advance-step', sql`json_build_object('stepId', s.id)`, PRIORITY)} is null end
    from run_step s join processor p on p.id = s.processor_id where s.finished_at is null and ${which}`);
}

export function announceRun(db: Queryable, { id, funnelId }: Pick<RunEntity, 'id' | 'funnelId'>): Promise<void> {
  return notify(db, `run:${id}`, `funnel:${funnelId}`);
}
