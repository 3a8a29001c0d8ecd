import sql from 'sql-template-tag';
import type { Queryable } from '../db/database';
import type { OutcomeNoteEntity } from '../db/entities/outcome-note.entity';
import type { ProcessorEntity } from '../db/entities/processor.entity';
import { CHUNK_SIZE, chunkIdOf, idList, processorIdOf } from '../db/ids';
import { OUTCOME, STATUS, STATUSES, statusOfOutcome, type ChunkRow, type Status } from '../store/chunk';
import type { Graph } from '../store/graph';
import { describeFailures, failedConditionsOf, type FailedCondition } from './failed-conditions';

export interface Outcome {
  processor: ProcessorEntity;
  status: Status;
  reason: string | null;
  failedConditions: FailedCondition[];
  duplicateOfId: number | null;
  skipped: boolean;
}

type Note = Pick<OutcomeNoteEntity, 'packetId' | 'consumerId' | 'cause' | 'message' | 'refersTo'>;

const STATUS_OF_LETTER = new Map<string | undefined, Status>(STATUSES.map((status) => [STATUS[status], status]));

export const statusOfLetter = (letter: string | undefined): Status => STATUS_OF_LETTER.get(letter) ?? 'created';

async function chunksOf<Column extends 'statuses' | 'outcomes'>(db: Queryable, ids: readonly number[], column: Column) {
  const rows = await db.rows<{ id: number; letters: ChunkRow[Column] }>(sql`
    select id, ${column === 'statuses' ? sql`statuses` : sql`outcomes`} as letters
    from chunk where id = any(${idList([...new Set(ids.map(chunkIdOf))])})`);
  return new Map(rows.map(({ id, letters }) => [id, letters]));
}

/** In the order of `ids`. */
export async function statusesOf(db: Queryable, ids: readonly number[]): Promise<Status[]> {
  const chunks = await chunksOf(db, ids, 'statuses');
  return ids.map((id) => statusOfLetter(chunks.get(chunkIdOf(id))?.[id % CHUNK_SIZE]));
}

/** What each consumer made of each of these packets of one funnel, in the order of `ids`. */
export async function outcomesOf(db: Queryable, graph: Graph, ids: readonly number[]): Promise<Outcome[][]> {
  const chunks = await chunksOf(db, ids, 'outcomes');
  const noteRows = await db.rows<Note>(sql`
    select packet_id as "packetId", consumer_id as "consumerId", cause, message, refers_to as "refersTo"
    from outcome_note where packet_id = any(${idList(ids)})`);
  const notes = new Map(noteRows.map((note) => [`${note.packetId} ${note.consumerId}`, note]));

  const outcomes = new Map(ids.map((id): [number, Outcome[]] => [id, []]));
  for (const consumer of graph.processors) {
    const letterOf = (id: number) => chunks.get(chunkIdOf(id))?.[consumer.id]?.[id % CHUNK_SIZE]?.toLowerCase() ?? '';
    const settled = [...outcomes.keys()].filter((id) => statusOfOutcome(letterOf(id)) !== 'created');
    const filtered = settled.filter((id) => letterOf(id) === OUTCOME.filtered);
    const scope = filtered.length > 0 && graph.scopeOf([...new Set(filtered.map(processorIdOf))]);
    const failed = scope ? await failedConditionsOf(db, consumer.filter ?? '', scope, filtered) : undefined;
    for (const id of settled) {
      outcomes.get(id)?.push(outcomeOf(consumer, letterOf(id), notes.get(`${id} ${consumer.id}`), failed?.get(id)));
    }
  }
  return ids.map((id) => outcomes.get(id) ?? []);
}

function outcomeOf(processor: ProcessorEntity, letter: string, note?: Note, failed: FailedCondition[] = []): Outcome {
  const outcome: Outcome = {
    processor,
    status: statusOfOutcome(letter),
    reason: note?.message ?? note?.cause ?? null,
    failedConditions: failed,
    duplicateOfId: null,
    skipped: letter === OUTCOME.skipped,
  };
  if (letter === OUTCOME.filtered) return { ...outcome, reason: describeFailures(failed) };
  if (outcome.skipped) return { ...outcome, reason: 'It failed "when", and was passed on unchanged.' };
  if (letter !== OUTCOME.duplicate || !note?.refersTo) return outcome;
  return { ...outcome, duplicateOfId: note.refersTo, reason: `Duplicate of packet ${note.refersTo}.` };
}

/** Why each packet is in error or filtered, in the order of `ids`; null for the others. */
export async function reasonsOf(db: Queryable, graph: Graph, ids: readonly number[]): Promise<(string | null)[]> {
  return (await outcomesOf(db, graph, ids)).map((outcomes) => {
    const decisive = outcomes.every(({ status }) => status === 'filtered') ? outcomes : errorsAmong(outcomes);
    return reasonAmong(decisive);
  });
}

export const errorsAmong = (outcomes: Outcome[]): Outcome[] => outcomes.filter(({ status }) => status === 'error');

/** Where there are several, each is named by its processor. */
export function reasonAmong(outcomes: Outcome[]): string | null {
  if (outcomes.length <= 1) return outcomes[0]?.reason ?? null;
  return outcomes.map(({ processor, reason }) => `${processor.name}: ${reason}`).join('\n');
}
