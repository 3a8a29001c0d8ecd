import sql from 'sql-template-tag';
import type { Database } from '../db/database';
import type { PacketEntity } from '../db/entities/packet.entity';
import type { ProcessorEntity } from '../db/entities/processor.entity';
import { idList, madeBy, processorIdIn, processorIdOf } from '../db/ids';
import { backlogOf } from '../store/backlog';
import { deletedCountOf, OUTCOME } from '../store/chunk';
import type { Graph } from '../store/graph';
import { endsOf, readerOfTable } from './funnel-ends';
import { outcomesOf, type Outcome } from './outcomes';
import { packetsById } from './read-packets';
import { boundedRows } from './scan';
import { selectionOf, type Selection } from './selection';
import { PacketView } from './view';
import { ViewMemory } from './view-memory';

export enum TraceEnd {
  ARRIVED = 'ARRIVED',
  WAITING = 'WAITING',
  FILTERED = 'FILTERED',
  ERROR = 'ERROR',
  NO_OUTPUT = 'NO_OUTPUT',
  DELETED = 'DELETED',
}

export interface Trace {
  /** Root first. Deleted packets are among them. */
  ids: number[];
  end: TraceEnd;
  stoppedAt?: ProcessorEntity;
  reason?: string | null;
}

const COPYING_KINDS = ['filter', 'dedupe', 'validate'];

type Ending = Omit<Trace, 'ids'>;
type Step = Pick<PacketEntity, 'id' | 'path'> & { deleted?: boolean; undone?: boolean | null };

/** Where did it go? Follows each record that holds the text down every branch, to where it stopped. */
export async function trace(db: Database, graph: Graph, text: string, limit: number): Promise<Trace[]> {
  if (text.trim() === '') return [];
  const tracesIn = async (processors: ProcessorEntity[]) => {
    const starts = await ViewMemory.of(db).holdBuildsUntil(firstHolders(db, graph, processors, text, limit));
    return follow(db, graph, starts, limit);
  };
  // What only fills a table is searched last, so that it cannot use up the limit; a plain register only if need be.
  const registers = graph.processors.filter(({ id, kind }) => kind === 'input' && readerOfTable(graph, id));
  const toLeads = graph.withUpstream(endsOf(graph).map(({ id }) => id));
  const others = graph.processors.filter((other) => !toLeads.includes(other) && !registers.includes(other));
  const traces = await tracesIn([...toLeads, ...others]);
  const inFlow = traces.filter((found) => !endsInTable(found));
  if (inFlow.length > 0) return inFlow;
  return unmatched(db, graph, traces.length > 0 ? traces : await tracesIn(registers));
}

const endsInTable = ({ end, stoppedAt }: Trace) => end === TraceEnd.ARRIVED && stoppedAt !== undefined;

/** For records that got as far as a table, and that its reader has not brought into the funnel. */
async function unmatched(db: Database, graph: Graph, traces: Trace[]): Promise<Trace[]> {
  const toCome = new Set<ProcessorEntity | undefined>();
  for (const reader of new Set(traces.flatMap(({ stoppedAt }) => stoppedAt ?? []))) {
    for (const step of graph.withUpstream([reader.id])) {
      if (step.kind !== 'input' && (await backlogOf(db, step, OUTCOME.pending)) > 0) toCome.add(reader);
    }
  }
  const reason = 'It is in the table that this step reads, but no packet of the funnel holds the text.';
  return traces.map((found) =>
    toCome.has(found.stoppedAt) ? { ...found, end: TraceEnd.WAITING } : { ...found, end: TraceEnd.NO_OUTPUT, reason },
  );
}

/** Packets that hold the text while none of their ancestors does. */
async function firstHolders(db: Database, graph: Graph, processors: ProcessorEntity[], search: string, limit: number) {
  const holders = new Map<number, Selection>();
  const found: Step[] = [];
  for (const { id } of processors) {
    if (found.length >= limit) break;
    if (await holdsOnlyCopies(db, graph, id)) continue;
    const selection = await selectionOf(db, new PacketView(graph, id, { search }));
    holders.set(id, selection);
    for (const packet of await packetsById(db, selection.ids(limit))) {
      if (packet && !packet.path.some((above) => holders.get(processorIdOf(above))?.has(above))) found.push(packet);
    }
  }
  return found.slice(0, limit);
}

/** A copy of a packet that is still there is never the first to hold a text, and finding so is far quicker than a search. */
async function holdsOnlyCopies(db: Database, graph: Graph, processorId: number): Promise<boolean> {
  if (!COPYING_KINDS.includes(graph.get(processorId).kind)) return false;
  const intact = graph.processors.filter((processor) => deletedCountOf(processor) === 0).map(({ id }) => id);
  const perhapsOrphans = await boundedRows(
    db,
    sql`select from packet where ${madeBy('id', processorId)} and payload is not null
      and ${processorIdIn('parent_id')} <> all(${idList(intact)}) limit 1`,
  );
  return perhapsOrphans.length === 0;
}

async function follow(db: Database, graph: Graph, starts: Step[], limit: number): Promise<Trace[]> {
  const traces: Trace[] = [];
  const deleted = new Set<number>();
  for (let steps = starts; steps.length > 0 && traces.length < limit;) {
    const ids = steps.map(({ id }) => id);
    const outcomes = await outcomesOf(db, graph, ids);
    const children = await boundedRows<Step & { parentId: number }>(
      db,
      sql`select id, path, parent_id as "parentId", deleted, undone from (
          select id, path, parent_id, payload is null as deleted, undone,
            row_number() over (partition by parent_id, ${processorIdIn('id')} order by undone nulls first, id) as place
          from packet where parent_id = any(${idList(ids)})
        ) child where place <= ${limit} order by undone nulls first, parent_id, id`,
    );
    steps.forEach((step, index) => {
      const below = children.filter(({ parentId }) => parentId === step.id);
      const ids = [...step.path, step.id];
      if (!step.deleted) {
        traces.push(...endingsOf(graph, step, outcomes[index], below).map((ending) => ({ ...ending, ids })));
        return;
      }
      deleted.add(step.id);
      if (step.undone || below.some((child) => !child.undone)) return;
      // Deleted with its descendants, a record stopped at the first of them.
      const cut = ids.slice(0, ids.findLastIndex((id) => !deleted.has(id)) + 2);
      if (!traces.some((told) => told.ids.at(-1) === cut.at(-1))) traces.push(traceOfDeleted(graph, cut));
    });
    // Each child gives a trace at least, unless its work was undone.
    steps = children.filter(({ id }) => graph.has(processorIdOf(id))).slice(0, limit);
  }
  return traces.slice(0, limit);
}

function traceOfDeleted(graph: Graph, ids: number[]): Trace {
  const stoppedAt = graph.get(processorIdOf(ids.at(-1) ?? 0));
  return { ids, end: TraceEnd.DELETED, stoppedAt, reason: 'Its packet there was deleted.' };
}

function endingsOf(graph: Graph, { id }: Step, outcomes: Outcome[] = [], children: Step[]): Ending[] {
  const consumers = graph.consumersOf(processorIdOf(id));
  // Where it has arrived only in a table, `trace` decides what to tell of it.
  if (consumers.length === 0) return [{ end: TraceEnd.ARRIVED, stoppedAt: readerOfTable(graph, processorIdOf(id)) }];
  return consumers.flatMap((stoppedAt): Ending[] => {
    const { status, reason } = outcomes.find(({ processor }) => processor === stoppedAt) ?? {};
    if (status === undefined) return [{ end: TraceEnd.WAITING, stoppedAt }];
    if (status === 'error') return [{ end: TraceEnd.ERROR, stoppedAt, reason }];
    if (status === 'filtered') return [{ end: TraceEnd.FILTERED, stoppedAt, reason }];
    const wentOn = children.some((child) => processorIdOf(child.id) === stoppedAt.id && !child.undone);
    return wentOn ? [] : [{ end: TraceEnd.NO_OUTPUT, stoppedAt, reason }];
  });
}
