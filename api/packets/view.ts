import sql, { join, type Sql } from 'sql-template-tag';
import { UserError } from '../core/errors';
import type { ProcessorEntity } from '../db/entities/processor.entity';
import { chunkOf, firstIdOf, idList, madeBy, parseId } from '../db/ids';
import { checkFilter } from '../language/check';
import { PacketReader } from '../language/packet-reader';
import { FilterSyntaxError } from '../language/problems';
import { STATUS, type Status } from '../store/chunk';
import type { Graph } from '../store/graph';
import { idsHolding } from './search-text';
import { orderOfKeys, sortKeyOf, type Direction } from './sort-key';

type Id = number | string;

/** All that is given must hold. An empty list matches nothing, and blank text everything. */
export interface PacketWhere {
  status?: readonly Status[] | null;
  search?: string | null;
  filter?: string | null;
  runId?: Id | null;
  createdAfter?: Date | null;
  ids?: readonly Id[] | null;
  errorCause?: string | null;
  stale?: boolean | null;
}

export interface PacketOrder {
  /** A reference without braces. */
  field: string;
  direction?: Direction | null;
}

/** These packets of a processor, in this order. Tables, exports and deletions all choose packets through it. */
export class PacketView {
  readonly processor: ProcessorEntity;
  /** Undefined stands for any status. */
  readonly statuses: readonly Status[] | undefined;
  readonly search: string;

  constructor(
    readonly graph: Graph,
    processorId: number,
    readonly where: PacketWhere = {},
    readonly orderBy?: PacketOrder | null,
  ) {
    this.processor = graph.get(processorId);
    this.search = where.search?.replaceAll('\0', '').trim() ?? '';
    // A note's cause is an error's only while its packet is in error.
    const possible: Status[] | undefined = where.errorCause == null ? undefined : ['error'];
    this.statuses = where.status?.filter((status) => possible?.includes(status) ?? true) ?? possible;

    const [problem] = checkFilter(where.filter ?? '', graph.scopeOf([processorId]));
    if (problem) throw new FilterSyntaxError(problem);
    if (orderBy?.field === '') throw new UserError('EMPTY_FIELD', 'Name the field to order by.');
    if (orderBy) this.reader().read(orderBy.field);
  }

  reader(): PacketReader {
    return new PacketReader(this.graph.scopeOf([this.processor.id]));
  }

  /** The whole view as one statement. `columns` gives its select list, on the packet `p`. */
  select(columns: (reader: PacketReader) => Sql = () => sql`p.id`): Sql {
    const { id } = this.processor;
    const reader = this.reader();
    const list = columns(reader);
    const conditions = [madeBy('p.id', id), sql`p.payload is not null`, ...this.rowConditions(reader)];
    if (this.statuses) {
      const letters = this.statuses.map((status) => STATUS[status]);
      conditions.push(sql`${this.statusLetter()} = any(${letters}::text[])`);
    }
    if (this.search) conditions.push(sql`p.id in (${idsHolding(this.search, firstIdOf(id), firstIdOf(id + 1))})`);
    const order = this.orderBy
      ? orderOfKeys({ ...sortKeyOf(reader.read(this.orderBy.field)), id: sql`p.id` }, this.orderBy.direction)
      : sql`p.id`;
    return sql`select ${list} from packet p ${reader.joins()} where ${join(conditions, ' and ')} order by ${order}`;
  }

  /** The status of `p`, as one of the letters in STATUS. The processor's chunks are read once for the statement. */
  statusLetter(): Sql {
    const { id } = this.processor;
    return sql`chr(get_byte(
      (select string_agg(convert_to(statuses, 'UTF8'), '' order by id) from chunk where ${chunkOf('id', id)}),
      (p.id - ${firstIdOf(id)})::int))`;
  }

  /** What `where` asks of the packet `p`, apart from its status and the search. */
  rowConditions(reader: PacketReader): Sql[] {
    const { filter, runId, createdAfter, ids, errorCause, stale } = this.where;
    const conditions: Sql[] = [];
    if (ids) conditions.push(sql`p.id = any(${idList(ids.map(numberOfId))})`);
    if (runId != null) conditions.push(sql`p.run_id = ${numberOfId(runId)}::bigint`);
    // Clients see milliseconds, and a packet is not after its own `createdAt`.
    if (createdAfter) conditions.push(sql`p.created_at >= ${createdAfter}::timestamptz + interval '1 ms'`);
    if (stale != null) conditions.push(sql`(p.id < ${this.processor.staleBelow}) = ${stale}`);
    if (errorCause != null) {
      conditions.push(sql`p.id in (select packet_id from outcome_note
        where ${madeBy('packet_id', this.processor.id)} and cause = ${errorCause.replaceAll('\0', '')})`);
    }
    if (filter?.trim()) conditions.push(reader.filter(filter));
    return conditions;
  }
}

const numberOfId = (id: Id): number => parseId(String(id));
