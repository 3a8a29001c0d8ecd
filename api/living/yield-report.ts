import sql, { join, raw } from 'sql-template-tag';
import type { Database } from '../db/database';
import type { ProcessorEntity } from '../db/entities/processor.entity';
import { madeBy } from '../db/ids';
import { loadExistingGraph } from '../deletion/deletion';
import { tableOf } from '../processors/registry';
import type { Graph } from '../store/graph';
import { fieldOrigins, labelsOfRoots, ROOT_ORIGINS, type Origins } from './origins';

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
export function yieldReport(db: Database, funnelId: number, { by, first }: YieldOptions = {}): Promise<YieldReport> {
  return db.transaction(async (tx) => {
    const graph = await loadExistingGraph(tx, funnelId);
    const ends = endsOf(graph);
    const processors = graph.withUpstream(ends.map(({ id }) => id));
    const origins = by?.trim() ? fieldOrigins(graph, processors, by.trim()) : ROOT_ORIGINS;
    const [total, ...rows] = await tx.rows<YieldRow & { originCount: number }>(
      reportQuery({ funnelId, processors, ends, origins, first }),
    );
    if (!total) throw new Error('The report has no total');

    const labels = await labelsOfRoots(
      tx,
      graph,
      rows.flatMap(({ packetId }) => packetId ?? []),
    );
    for (const row of rows) if (row.packetId !== null) row.origin = labels.get(row.packetId) ?? null;
    return { processors, rows, total, originCount: total.originCount };
  }, 'REPEATABLE READ');
}

/** The processors whose packets are leads. A register that is only searched or looked up in has none. */
function endsOf(graph: Graph): ProcessorEntity[] {
  const tables = graph.processors.map(tableOf);
  return graph.processors.filter(
    ({ id, name, kind }) => kind !== 'input' && graph.consumersOf(id).length === 0 && !tables.includes(name),
  );
}

interface ReportParts {
  funnelId: number;
  processors: ProcessorEntity[];
  ends: ProcessorEntity[];
  origins: Origins;
  first?: number;
}

/** Its first row is the total. Costs are added as `numeric`, so that they equal the ledger's to the last digit. */
function reportQuery({ funnelId, processors, ends, origins, first }: ReportParts) {
  const records = processors.map((processor, step) => {
    const leads = ends.includes(processor) ? 'count(p.payload)' : '0';
    return sql`select ${origins.anchor}, ${raw(`${step}, count(*), ${leads}`)}, 0, 0 from packet p
      where ${madeBy('p.id', processor.id)} and p.undone is null group by 1`;
  });
  const calls = sql`
    select ${origins.anchor} as anchor, -1 as step, 0 as records, 0 as leads,
      count(*) filter (where not l.cached) as calls, sum(l.cost) as cost
    from run r cross join lateral (select * from ledger where run_id = r.id offset 0) l
    left join lateral (select id, path from packet where id = l.packet_id offset 0) p on true
    where r.funnel_id = ${funnelId} group by 1`;
  const reached = processors.map((_, step) => `coalesce(sum(records) filter (where step = ${step}), 0)`);

  return sql`
    with fact as (${join([calls, ...records], ' union all ')}),
    origin as (
      select ${origins.key} as key, ${origins.label} as origin, ${origins.packetId} as packet_id,
        ${raw(reached.map((count, step) => `${count} as step_${step}, `).join(''))}
        sum(calls) as calls, sum(cost) as cost, sum(leads) as leads
      from fact ${origins.joins} group by 1
    )
    select origin, packet_id as "packetId", reached, calls::bigint, cost::float8, leads::bigint,
      (cost / nullif(leads, 0))::float8 as "costPerLead", origins as "originCount"
    from (
      select true as is_total, null as origin, null::bigint as packet_id, count(*) as origins,
        ${stepsArray(processors, (column) => `coalesce(sum(${column}), 0)`)} as reached,
        coalesce(sum(calls), 0) as calls, coalesce(sum(cost), 0) as cost, coalesce(sum(leads), 0) as leads
      from origin
      union all (
        select false, origin, packet_id, 1, ${stepsArray(processors, (column) => column)}, calls, cost, leads
        from origin order by ${BEST_FIRST} limit ${first ?? null})
    ) report order by is_total desc, ${BEST_FIRST}`;
}

const BEST_FIRST = raw('leads desc, cost desc, packet_id, origin');

function stepsArray(processors: ProcessorEntity[], read: (column: string) => string) {
  return raw(`array[${processors.map((_, step) => read(`step_${step}`)).join(', ')}]::bigint[]`);
}
