import sql, { raw, type Sql } from 'sql-template-tag';

// A packet's id is its processor's id times 2^32 plus its number there. Numbers are dense, in commit order and never
// reused, so the primary key alone finds a processor's packets, and an id tells which processor made it.
const IDS_PER_PROCESSOR = 2 ** 32;
export const CHUNK_SIZE = 4096;

export const firstIdOf = (processorId: number): number => processorId * IDS_PER_PROCESSOR;
export const lastIdOf = (processorId: number): number => firstIdOf(processorId + 1) - 1;
export const processorIdOf = (packetId: number): number => Math.floor(packetId / IDS_PER_PROCESSOR);
export const chunkIdOf = (packetId: number): number => Math.floor(packetId / CHUNK_SIZE);

/** True where the packet id in `column` belongs to that processor. */
export function madeBy(column: string, processorId: number): Sql {
  return raw(`${column} between ${firstIdOf(processorId)} and ${lastIdOf(processorId)}`);
}

/** `processorIdOf`, for the packet id in `column`. */
export const processorIdIn = (column: string): Sql => raw(`(${column} / ${IDS_PER_PROCESSOR})`);

/** True where the chunk id in `column` belongs to that processor. */
export function chunkOf(column: string, processorId: number): Sql {
  return raw(`${column} between ${chunkIdOf(firstIdOf(processorId))} and ${chunkIdOf(lastIdOf(processorId))}`);
}

/** `chunkOf` for the table `chunk`, where the processor's id is in a column too. */
export function chunkOfColumn(processorId: string): Sql {
  const chunks = IDS_PER_PROCESSOR / CHUNK_SIZE;
  return raw(`chunk.id >= ${processorId} * ${chunks} and chunk.id < (${processorId} + 1) * ${chunks}`);
}

/** Many ids as one parameter; far quicker than the driver's own array encoding. */
export function idList(ids: readonly number[]): Sql {
  return sql`${`{${ids.join(',')}}`}::bigint[]`;
}

/** An id from outside. Text that can be no id gives -1, which matches nothing. */
export function parseId(text: string): number {
  return /^\d{1,16}$/.test(text) && Number.isSafeInteger(Number(text)) ? Number(text) : -1;
}
