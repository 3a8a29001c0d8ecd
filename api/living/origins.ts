import sql, { join, raw, type Sql } from 'sql-template-tag';
import { UserError } from '../core/errors';
import type { ProcessorEntity } from '../db/entities/processor.entity';
import { madeBy } from '../db/ids';
import { PacketReader } from '../language/packet-reader';
import { pathsOf, resolveReference } from '../language/references';
import { fold, isAbsent, sqlValue } from '../language/sql-values';
import type { Graph } from '../store/graph';

const VALUES_IN_A_LABEL = 3;
const LABEL_LENGTH = 200;
const ROOT = 'coalesce(p.path[1], p.id)';

/** How the yield report groups packets. */
export interface Origins {
  /** The id of the packet in the chain of `p` that decides its origin. */
  anchor: Sql;
  /** Turns the table `anchored`, with these figures for each `anchor`, into one of `text`, `packet_id` and them. */
  group(figures: string[]): Sql;
  /** What a row of that table is called. */
  label: Sql;
}

/** A root is called by its first few values. A deleted one has none. */
export function rootOrigins(graph: Graph): Origins {
  const inputs = graph.processors.filter(({ kind }) => kind === 'input');
  const columns = inputs.map(({ id, columns }) => sql`when ${madeBy('p.id', id)} then ${columns}::text[]`);
  const columnsOfRoot = columns.length > 0 ? join(columns, ' ', 'case ', ' end') : sql`'{}'::text[]`;
  const value = sqlValue(sql`p.payload -> name`);
  return {
    anchor: raw(ROOT),
    group: (figures) => raw(`select null::text as text, anchor as packet_id, ${figures.join()} from anchored`),
    label: sql`(
      select left(array_to_string(array(
        select ${value.text} from unnest(${columnsOfRoot}) name
        where not ${isAbsent(value)} limit ${VALUES_IN_A_LABEL}), ' · '), ${LABEL_LENGTH})
      from packet p where p.id = packet_id and p.payload is not null)`,
  };
}

/** A bare field is read where it first appears in a chain, so that a record has one origin at all its steps. */
export function fieldOrigins(graph: Graph, steps: ProcessorEntity[], reference: string): Origins {
  const resolved = resolveReference(reference, graph.scopeOf(graph.processors.map(({ id }) => id)));
  const { field } = resolved;
  const has = ({ columns }: ProcessorEntity) => pathsOf(field, columns).some(([key = '']) => columns.includes(key));
  // A processor that is named may have no columns just now, and still have costs below it.
  const named = resolved.type === 'chain' ? graph.get(resolved.processor.id) : undefined;
  const holders = named?.columns.length === 0 ? [named] : (named ? [named] : steps).filter(has);
  if (holders.length === 0) throw new UserError('UNKNOWN_FIELD', `No step has a field "${reference}".`, ['by']);

  const isHolder = (column: string) =>
    join(
      holders.map(({ id }) => madeBy(column, id)),
      ' or ',
    );
  const value = new PacketReader({ own: holders, chain: holders, allNames: [] }).read(field);
  return {
    // Trying the root first saves most reports a search of each path.
    anchor: sql`case when ${isHolder(ROOT)} then ${raw(ROOT)}
      else (select step from unnest(p.path || p.id) step where ${isHolder('step')} limit 1) end`,
    group(figures) {
      const sums = raw(figures.map((figure) => `sum(${figure}) as ${figure}`).join());
      // Packets are read in their order on disk, and each spelling is folded once.
      return sql`
        select min(text) as text, null::bigint as packet_id, ${sums} from (
          select value.text collate "C" as text, ${sums}
          from (select * from anchored order by anchor offset 0) anchored left join lateral (
            select ${value.text} as text from packet p where p.id = anchor and not ${isAbsent(value)} offset 0
          ) value on true group by 1
        ) spelling group by ${fold(sql`spelling.text`)}`;
    },
    label: sql`text`,
  };
}
