import sql from 'sql-template-tag';
import { In, IsNull } from 'typeorm';
import type { Queryable } from '../db/database';
import { RunStepEntity } from '../db/entities/run-step.entity';
import { RunEntity } from '../db/entities/run.entity';
import { idList, processorIdIn } from '../db/ids';

const MOST_ERROR_GROUPS = 100;

export interface RunsPage {
  funnelId: number;
  /** Only runs with a lower id. */
  below: number;
  limit: number;
}

export interface ErrorGroup {
  cause: string;
  count: number;
  sourceId: number;
}

/** Each page's runs, newest first. */
export async function runsOfPages(db: Queryable, pages: readonly RunsPage[]): Promise<RunEntity[][]> {
  const found = await db.rows<{ ids: number[] }>(sql`
    select array(select id from run where funnel_id = "funnelId" and id < below order by id desc limit page.limit) as ids
    from rows from (json_to_recordset(${JSON.stringify(pages)}) as ("funnelId" bigint, below bigint, "limit" int))
      with ordinality page order by ordinality`);
  const wanted = found.flatMap(({ ids }) => ids);
  const runs = await db.orm.createQueryBuilder(RunEntity, 'run').where('run.id = any(:wanted)', { wanted }).getMany();
  const byId = new Map(runs.map((run) => [run.id, run]));
  return found.map(({ ids }) => ids.flatMap((id) => byId.get(id) ?? []));
}

export async function runCountsOf(db: Queryable, funnelIds: readonly number[]): Promise<number[]> {
  const rows = await db.rows<{ count: number }>(sql`
    select (select count(*) from run where funnel_id = f.id)
    from unnest(${idList(funnelIds)}) with ordinality f(id, place) order by place`);
  return rows.map(({ count }) => count);
}

/** Oldest first, paused ones included. */
export async function unfinishedRunsOf(db: Queryable, funnelIds: readonly number[]): Promise<RunEntity[][]> {
  const where = { funnelId: In(funnelIds), finishedAt: IsNull() };
  const runs = await db.orm.find(RunEntity, { where, order: { id: 'ASC' } });
  return funnelIds.map((id) => runs.filter(({ funnelId }) => funnelId === id));
}

/** Sources come before their consumers. */
export async function stepsOfRuns(db: Queryable, runIds: readonly number[]): Promise<RunStepEntity[][]> {
  const steps = await db.orm.find(RunStepEntity, { where: { runId: In(runIds) }, order: { id: 'ASC' } });
  return runIds.map((id) => steps.filter(({ runId }) => runId === id));
}

/** The inputs that the step is known to have left, given all the steps of its run. */
export function remainingOf(step: RunStepEntity, sourceIds: number[], steps: RunStepEntity[]): number {
  if (step.finishedAt) return 0;
  const sources = steps.filter(({ processorId }) => sourceIds.includes(processorId));
  const known = sources.reduce((sum, { created }) => sum + created, step.backlog);
  return Math.max(0, Math.min(known, step.maxPackets ?? Infinity) - step.processed - step.filtered - step.error);
}

/** Each step's inputs that are still in error, the most frequent cause first. */
export async function errorGroupsOf(db: Queryable, steps: readonly RunStepEntity[]): Promise<ErrorGroup[][]> {
  const groups: ErrorGroup[][] = [];
  for (const { processorId, runId, error } of steps) {
    const query = sql`
      select cause, count(*), ${processorIdIn('packet_id')} as "sourceId" from outcome_note
      where consumer_id = ${processorId} and run_id = ${runId} and is_error
      group by 1, 3 order by 2 desc, 1 limit ${MOST_ERROR_GROUPS}`;
    groups.push(error > 0 ? await db.rows<ErrorGroup>(query) : []);
  }
  return groups;
}
