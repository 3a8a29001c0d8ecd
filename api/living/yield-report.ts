import sql, { join, raw, type Sql } from 'sql-template-tag';
import { oneRow, type Database, type Queryable } from '../db/database';
import type { ProcessorEntity } from '../db/entities/processor.entity';
import { madeBy } from '../db/ids';
import { endsOf } from '../packets/funnel-ends';
import { loadExistingGraph } from '../store/graph';
import { fieldOrigins, rootOrigins } from './origins';

export interface YieldRow {
  /** Null for a deleted root, and for the records that have no value. */
  origin: string | null;
  packetId: number | null;
  /** One count for each of the report's processors. */
  reached: number[];
  calls: number;
  cost: number;
  leads: number;
  costPerLead: number | null;
}

export interface YieldReport {
  processors: ProcessorEntity[];
  rows: YieldRow[];
  total: YieldRow;
  originCount: number;
}

export interface YieldOptions {
  /** A reference without braces. Without it, each root packet is an origin. */
  by?: string | null;
  /** Default: all origins. */
  first?: number;
}

/** What each origin gave and cost, those with the most leads first. */
export function yieldReport(db: Database, funnelId: number, options: YieldOptions): Promise<YieldReport> {
  return db.transaction(async (tx) => {
    const { processors, tables, rows, total } = await yieldQuery(tx, funnelId, options);
    const report = await oneRow<Omit<YieldReport, 'processors'>>(
      tx,
      sql`${tables} select to_json(array(${rows})) as rows, (${total}) as total, (select count(*) from origin) as "originCount"`,
    );
    return { processors, ...report };
  }, 'REPEATABLE READ');
}

/** `rows` and `total` each select `YieldRow`s as JSON, and follow `tables`. */
export async function yieldQuery(db: Queryable, funnelId: number, { by, first }: YieldOptions) {
  const graph = await loadExistingGraph(db, funnelId);
  const ends = endsOf(graph);
  const processors = graph.withUpstream(ends.map(({ id }) => id));
  const origins = by?.trim() ? fieldOrigins(graph, processors, by.trim()) : rootOrigins(graph);

  const steps = processors.map((_, step) => `step_${step}`);
  const figures = [...steps, 'calls', 'cost', 'leads'];
  const sums = figures.map((figure) => `coalesce(sum(${figure}), 0) as ${figure}`).join();
  // Costs are added as `numeric`, so that they equal the ledger's to the last digit.
  const facts = [
    sql`select ${origins.anchor} as anchor, ${valuesOf(figures, { calls: '(not l.cached)::int', cost: 'l.cost' })}
      from run r cross join lateral (select * from ledger where run_id = r.id offset 0) l
      left join lateral (select id, path from packet where id = l.packet_id offset 0) p on true
      where r.funnel_id = ${funnelId}`,
    ...processors.map((processor, step) => {
      const leads = ends.includes(processor) ? '(p.payload is not null)::int' : 'null::int';
      return sql`select ${origins.anchor}, ${valuesOf(figures, { [`step_${step}`]: '1', leads })}
        from packet p where ${madeBy('p.id', processor.id)} and p.undone is null`;
    }),
  ];
  const asJson = (label: Sql, packetId: string) => sql`json_build_object(
    'origin', ${label}, 'packetId', ${raw(packetId)}, 'reached', ${raw(`array[${steps.join()}]::bigint[]`)},
    'calls', calls, 'cost', cost, 'leads', leads, 'costPerLead', cost / nullif(leads, 0))`;

  return {
    processors,
    tables: sql`
      with anchored as (select anchor, ${raw(sums)} from (${join(facts, ' union all ')}) fact group by anchor),
      origin as (${origins.group(figures)})`,
    rows: sql`select ${asJson(origins.label, 'packet_id')} as line from (
      select * from origin order by leads desc, cost desc, packet_id, text limit ${first ?? null} offset 0) best`,
    total: sql`select ${asJson(sql`null`, 'null')} from (select ${raw(sums)} from origin) total`,
  };
}

/** A select list with these values, and null for the other figures. */
function valuesOf(figures: string[], values: Record<string, string>): Sql {
  const nothing = (figure: string) => (figure === 'cost' ? 'null::numeric' : 'null::int');
  return raw(figures.map((figure) => `${values[figure] ?? nothing(figure)} as ${figure}`).join());
}
