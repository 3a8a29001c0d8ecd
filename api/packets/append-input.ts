import sql from 'sql-template-tag';
import { notFound, UserError } from '../core/errors';
import { LIMITS } from '../core/limits';
import { TOO_MANY_COLUMNS } from '../core/payload';
import type { Tx } from '../db/database';
import { ProcessorEntity } from '../db/entities/processor.entity';
import { addJob } from '../db/queue';
import { lockForAppend } from '../store/locks';
import { writeChanges } from '../store/write-changes';

type Store = (firstId: number) => Promise<{ count: number; columns: string[] }>;

const HIGHEST_LOCK_KEY = 2 ** 31 - 1;

/** Adds to an input processor the packet rows that `store` inserts, numbered from the id that it is given. */
export async function appendInput(tx: Tx, processorId: number, store: Store): Promise<void> {
  if (processorId > HIGHEST_LOCK_KEY) throw notFound('processor', processorId);
  const firstId = await lockForAppend(tx, processorId);
  const processor = await tx.orm.findOneBy(ProcessorEntity, { id: processorId });
  if (!processor) throw notFound('processor', processorId);
  if (processor.kind !== 'input') {
    throw new UserError('NOT_AN_INPUT', `"${processor.name}" makes its own packets. Add them to an input processor.`);
  }

  const { count, columns } = await store(firstId);
  if (count === 0) return;
  if (new Set([...processor.columns, ...columns]).size > LIMITS.columnsPerProcessor) {
    throw new UserError('TOO_MANY_COLUMNS', `${TOO_MANY_COLUMNS}.`);
  }
  await tx.rows(sql`
    insert into auto_run_request (funnel_id)
    select id from funnel where id = ${processor.funnelId} and auto_run is not null
    returning ${addJob('start-due-runs')}`);
  await writeChanges(tx, { appended: { firstId, count, columns } });
}
