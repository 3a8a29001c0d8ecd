import sql, { empty, join, type Sql } from 'sql-template-tag';
import type { Json } from '../core/json';
import type { Database } from '../db/database';
import { idList } from '../db/ids';
import { checkFilter, checkTemplate, unknownFields } from '../language/check';
import { PacketReader } from '../language/packet-reader';
import type { Problem } from '../language/problems';
import { mentionsInFilter, mentionsInTemplate, referencesInTemplate, resolveReference } from '../language/references';
import { isAbsent } from '../language/sql-values';
import type { Graph } from '../store/graph';
import { boundedRows } from './scan';
import { selectionOf } from './selection';
import { PacketView } from './view';

// Editors ask at every keystroke, so they are answered from the sources' first packets.
const TRIED_PACKETS = 10_000;
const TEMPLATE_CANDIDATES = 200;
const SAMPLES = 5;
const FREQUENT_VALUES = 20;
const LONGEST_SUGGESTION = 200;

export interface FilterPreview {
  problems: Problem[];
  hints: Problem[];
  total: number;
  passing: number;
  sampled: boolean;
  passingIds: number[];
  failingIds: number[];
}

export interface TemplatePreview {
  problems: Problem[];
  hints: Problem[];
  packetId?: number;
  result?: Json;
}

/** Help for writing filters and templates that will read the packets of these sources. It stores nothing. */
export class EditorHelp {
  private readonly sourceIds: number[];

  constructor(
    private readonly db: Database,
    private readonly graph: Graph,
    sourceIds: readonly number[],
  ) {
    this.sourceIds = [...new Set(sourceIds)];
  }

  private get scope() {
    return this.graph.scopeOf(this.sourceIds);
  }

  async previewFilter(expression: string): Promise<FilterPreview> {
    const problems = checkFilter(expression, this.scope);
    const none = { problems, hints: [], total: 0, passing: 0, sampled: false, passingIds: [], failingIds: [] };
    if (problems.length > 0) return none;

    const reader = new PacketReader(this.scope);
    const passes = reader.filter(expression);
    const { packets, sampled } = await this.sample(reader, TRIED_PACKETS);
    const groups = await boundedRows<{ passes: boolean; count: number; ids: number[] }>(
      this.db,
      sql`select passes, count(*), (array_agg(id order by id))[:${SAMPLES}::int] as ids
        from (select p.id, ${passes} as passes from ${packets}) tried group by passes`,
    );
    const [passing, failing] = [true, false].map((passed) => groups.find((group) => group.passes === passed));
    return {
      problems,
      hints: unknownFields(mentionsInFilter(expression), this.scope),
      total: (passing?.count ?? 0) + (failing?.count ?? 0),
      passing: passing?.count ?? 0,
      sampled,
      passingIds: passing?.ids ?? [],
      failingIds: failing?.ids ?? [],
    };
  }

  /** Shows it on a packet that has as many of its fields as any. */
  async previewTemplate(template: string): Promise<TemplatePreview> {
    const problems = checkTemplate(template, this.scope);
    if (problems.length > 0) return { problems, hints: [] };

    const reader = new PacketReader(this.scope);
    const result = reader.template(template);
    const gaps = referencesInTemplate(template).map((reference) => isAbsent(reader.read(reference)));
    const fewestGaps = gaps.length > 0 ? sql`cardinality(array_positions(array[${join(gaps)}], true)),` : empty;
    const { packets } = await this.sample(reader, TEMPLATE_CANDIDATES);
    const [shown] = await boundedRows<{ packetId: number; result: Json }>(
      this.db,
      sql`select p.id as "packetId", ${result} as result from ${packets} order by ${fewestGaps} p.id limit 1`,
    );
    return { problems, hints: unknownFields(mentionsInTemplate(template), this.scope), ...shown };
  }

  /** Own fields, then `processor.field` from the nearest processor upwards. */
  availableFields(): string[] {
    const { scope } = this;
    const own = scope.own.flatMap(({ columns }) => columns);
    const chained = scope.chain.toReversed().flatMap(({ name, columns }) => columns.map((field) => `${name}.${field}`));
    const references = [...own.filter((field) => resolveReference(field, scope).type === 'own'), ...chained];
    return [...new Set(references)].filter((reference) => !/[{}]/.test(reference));
  }

  async frequentValues(reference: string): Promise<{ value: Json; count: number }[]> {
    const reader = new PacketReader(this.scope, { lenient: true });
    const value = reader.read(reference);
    const { packets } = await this.sample(reader, TRIED_PACKETS);
    // A list's items are what CONTAINS would be given.
    return boundedRows(
      this.db,
      sql`select value, count(*) from (select ${value.json} as whole from ${packets}) tried,
          jsonb_path_query(whole, 'lax $[*]') value
        where jsonb_typeof(value) not in ('array', 'object') and not ${isAbsent(sql`value`)}
          and length(value::text) <= ${LONGEST_SUGGESTION}
        group by value order by count(*) desc, value limit ${FREQUENT_VALUES}`,
    );
  }

  /** At most `size` packets, shared out among the sources, as SQL to follow `from`. Call it after reading references. */
  private async sample(reader: PacketReader, size: number): Promise<{ packets: Sql; sampled: boolean }> {
    const selections = await Promise.all(
      this.sourceIds.map((id) => selectionOf(this.db, new PacketView(this.graph, id))),
    );
    const ids: number[] = [];
    let total = 0;
    for (const [index, selection] of selections.sort((a, b) => a.count() - b.count()).entries()) {
      ids.push(...selection.ids(Math.floor((size - ids.length) / (selections.length - index))));
      total += selection.count();
    }
    return {
      packets: sql`packet p ${reader.joins()} where p.id = any(${idList(ids)}) and p.payload is not null`,
      sampled: ids.length < total,
    };
  }
}
