import sql from 'sql-template-tag';
import { oneRow } from '../../db/database';
import { CHUNK_SIZE, chunkIdOf, firstIdOf, processorIdIn, processorIdOf } from '../../db/ids';
import { countInChunk } from '../../store/backlog';
import { offsetsWith } from '../../store/chunk';
import { packetsBy } from '../../store/spans';
import { isAnyBusy, type OpenStep } from './open-step';

const CHUNKS_PER_READ = 4;

/** Moves the step's cursors past at most `limit` inputs, oldest first, and gives their ids. */
export async function takeInputs(open: OpenStep, limit: number): Promise<number[]> {
  const { step, processor } = open;
  limit = Math.min(limit, (step.maxPackets ?? Infinity) - step.taken);
  if (limit <= 0) return [];

  const bySource: number[][] = [];
  for (const sourceId of processor.sourceIds) bySource.push(await candidatesOf(open, sourceId, limit));
  const candidates = ([] as number[]).concat(...bySource);
  const ids = candidates.length > limit ? await oldestOf(open, candidates, limit) : candidates;

  processor.sourceIds.forEach((sourceId, index) => {
    const own = bySource[index] ?? [];
    const takenCount = ids === candidates ? own.length : ids.filter((id) => processorIdOf(id) === sourceId).length;
    const pastAll = own.length < limit ? endOf(open, sourceId) : (own.at(-1) ?? 0) + 1;
    step.cursors[sourceId] = own[takenCount] ?? pastAll;
  });
  step.taken += ids.length;
  return ids;
}

/** Some inputs may be there to take right now. */
export function hasInputs(open: OpenStep): boolean {
  const { step, processor } = open;
  return !isFull(open) && processor.sourceIds.some((id) => (step.cursors[id] ?? firstIdOf(id)) < endOf(open, id));
}

/** It has taken all that it ever will. */
export function isExhausted(open: OpenStep): boolean {
  return isFull(open) || (!hasInputs(open) && !isAnyBusy(open, open.processor.sourceIds));
}

/** The first id of a source or table that the step does not see. */
export function endOf({ step, graph }: OpenStep, processorId: number): number {
  return step.bounds[processorId] ?? firstIdOf(processorId) + graph.get(processorId).nextNumber;
}

const isFull = ({ step }: OpenStep) => step.taken >= (step.maxPackets ?? Infinity);

async function candidatesOf(open: OpenStep, sourceId: number, limit: number): Promise<number[]> {
  const { tx, step } = open;
  const end = endOf(open, sourceId);

  const ids: number[] = [];
  for (let from = step.cursors[sourceId] ?? firstIdOf(sourceId); from < end && ids.length < limit;) {
    const count = Math.min(CHUNKS_PER_READ, Math.ceil((limit - ids.length) / CHUNK_SIZE));
    const chunks = await tx.rows<{ id: number; statuses: string; outcomes: string | null }>(sql`
      select id, statuses, outcomes ->> ${step.processorId}::text as outcomes from chunk
      where id between ${chunkIdOf(from)} and ${chunkIdOf(end - 1)} and ${countInChunk(step.processorId, step.takes)} > 0
      order by id limit ${count}`);
    for (const chunk of chunks) {
      for (const offset of offsetsWith(step.takes, chunk)) {
        const id = chunk.id * CHUNK_SIZE + offset;
        if (id >= from && id < end && ids.length < limit) ids.push(id);
      }
    }
    from = chunks.length < count ? end : ((chunks.at(-1)?.id ?? 0) + 1) * CHUNK_SIZE;
  }
  return ids;
}

/** The running maximum keeps each source's packets in id order, whatever the clocks said. */
async function oldestOf({ tx }: OpenStep, ids: number[], limit: number): Promise<number[]> {
  const { oldest } = await oneRow<{ oldest: number[] }>(
    tx,
    sql`select array(
      select p.id from ${packetsBy('id', ids)}
      order by max(p.created_at) over (partition by ${processorIdIn('p.id')} order by p.id), p.id limit ${limit}
    ) as oldest`,
  );
  return oldest;
}
