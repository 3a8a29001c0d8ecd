import sql, { empty, join, type Sql } from 'sql-template-tag';
import { UserError } from '../core/errors';
import type { JsonObject } from '../core/json';
import type { Queryable } from '../db/database';
import type { ProcessorEntity } from '../db/entities/processor.entity';
import { madeBy, processorIdOf } from '../db/ids';
import { packetsBy } from '../store/spans';
import { PacketReader } from '../language/packet-reader';
import { pathsOf, resolveReference } from '../language/references';
import { fold, isAbsent } from '../language/sql-values';
import { textForm } from '../language/template';
import type { Graph } from '../store/graph';

const VALUES_IN_A_LABEL = 3;
const LABEL_LENGTH = 200;
const ROOTS_PER_READ = 2000;

/** How the yield report groups packets. */
export interface Origins {
  /** The id of the packet in the chain of `p` that decides its origin. */
  anchor: Sql;
  /** What `key` needs beside the column `fact.anchor`. */
  joins: Sql;
  key: Sql;
  /** Aggregates over one key. */
  label: Sql;
  packetId: Sql;
}

export const ROOT_ORIGINS: Origins = {
  anchor: sql`coalesce(p.path[1], p.id)`,
  joins: empty,
  key: sql`fact.anchor`,
  label: sql`null::text`,
  packetId: sql`min(fact.anchor)`,
};

/** A bare field is read where it first appears in a chain, so that a record has one origin at all its steps. */
export function fieldOrigins(graph: Graph, steps: ProcessorEntity[], reference: string): Origins {
  const resolved = resolveReference(reference, graph.scopeOf(graph.processors.map(({ id }) => id)));
  const { field } = resolved;
  const has = ({ columns }: ProcessorEntity) => pathsOf(field, columns).some(([key = '']) => columns.includes(key));
  const holders = resolved.type === 'chain' ? [graph.get(resolved.processor.id)] : steps.filter(has);
  if (holders.length === 0) throw new UserError('UNKNOWN_FIELD', `No step has a field "${reference}".`, ['by']);

  const isHolder = join(
    holders.map(({ id }) => madeBy('step', id)),
    ' or ',
  );
  const value = new PacketReader({ own: holders, chain: holders, allNames: [] }).read(field);
  return {
    anchor: sql`(select step from unnest(p.path || p.id) step where ${isHolder} limit 1)`,
    joins: sql`left join lateral (
      select ${value.text} as text from packet p where p.id = fact.anchor and not ${isAbsent(value)} offset 0
    ) value on true`,
    key: fold(sql`value.text`),
    label: sql`min(value.text collate "C")`,
    packetId: sql`null::bigint`,
  };
}

/** A root's first few values. Deleted roots have no label. */
export async function labelsOfRoots(db: Queryable, graph: Graph, ids: number[]): Promise<Map<number, string>> {
  const labels = new Map<number, string>();
  const sorted = Array.from(Float64Array.from(ids).sort());
  for (let from = 0; from < sorted.length; from += ROOTS_PER_READ) {
    const roots = await db.rows<{ id: number; payload: JsonObject }>(sql`
      select p.id, p.payload from ${packetsBy('id', sorted.slice(from, from + ROOTS_PER_READ))}
      where p.payload is not null`);
    for (const { id, payload } of roots) {
      const values = graph.get(processorIdOf(id)).columns.map((column) => textForm(payload[column]));
      labels.set(id, values.filter(Boolean).slice(0, VALUES_IN_A_LABEL).join(' · ').slice(0, LABEL_LENGTH));
    }
  }
  return labels;
}
