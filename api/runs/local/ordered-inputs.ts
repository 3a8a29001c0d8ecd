import sql, { raw } from 'sql-template-tag';
import { idList } from '../../db/ids';
import { packetsBy } from '../../store/spans';
import type { OpenStep } from '../steps/open-step';
import { takeInputs } from '../steps/take-inputs';

const IDS_PER_CLAIM = raw('8192');

/**
 * The next inputs in lineage order. Call it once the sources have finished: the first call takes all their packets, and
 * keeps them in that order as claims.
 */
export async function takeInLineageOrder(open: OpenStep, limit: number): Promise<{ ids: number[]; hasMore: boolean }> {
  const { tx, step } = open;
  const taken = await takeInputs(open, Infinity);
  if (taken.length > 0) {
    await tx.rows(sql`
      insert into claim (step_id, input_ids)
      select ${step.id}, array_agg(id order by place) from (
        select p.id, row_number() over (order by p.path || p.id) - 1 as place from ${packetsBy('id', taken)}
      ) placed group by place / ${IDS_PER_CLAIM} order by place / ${IDS_PER_CLAIM}`);
  }

  const [first, next] = await tx.rows<{ id: number; ids: number[] }>(sql`
    select id, input_ids as ids from claim where step_id = ${step.id} order by id limit 2`);
  if (!first) return { ids: [], hasMore: false };
  const ids = first.ids.splice(0, limit);
  if (first.ids.length === 0) await tx.rows(sql`delete from claim where id = ${first.id}`);
  else if (ids.length > 0) await tx.rows(sql`update claim set input_ids = ${idList(first.ids)} where id = ${first.id}`);
  return { ids, hasMore: first.ids.length > 0 || next !== undefined };
}
