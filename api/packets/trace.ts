import sql from 'sql-template-tag';
import type { Database } from '../db/database';
import type { PacketEntity } from '../db/entities/packet.entity';
import type { ProcessorEntity } from '../db/entities/processor.entity';
import { idList, madeBy, processorIdIn, processorIdOf } from '../db/ids';
import type { Graph } from '../store/graph';
import { outcomesOf, type Outcome } from './outcomes';
import { packetsById } from './read-packets';
import { boundedRows } from './scan';
import { selectionOf, type Selection } from './selection';
import { PacketView } from './view';
import { deletedCountOf } from './view-memory';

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
  const inFlow = graph.processors.filter(({ id }) => !readerOfTable(graph, id));
  const traces = await follow(db, graph, await firstHolders(db, graph, inFlow, text, limit), limit);
  if (traces.length > 0) return traces;

  const registers = graph.processors.filter((processor) => !inFlow.includes(processor));
  return (await firstHolders(db, graph, registers, text, limit)).map(({ id, path }) => ({
    ids: [...path, id],
    end: TraceEnd.NO_OUTPUT,
    stoppedAt: readerOfTable(graph, processorIdOf(id)),
    reason: 'It is in the table that this step reads, but no packet of the funnel holds the text.',
  }));
}

/** For a register, which is only matched against: the first processor that does so. */
function readerOfTable(graph: Graph, processorId: number): ProcessorEntity | undefined {
  const { name, sourceIds } = graph.get(processorId);
  if (sourceIds.length > 0 || graph.consumersOf(processorId).length > 0) return undefined;
  return graph.processors.find(({ config }) => 'table' in config && config.table === name);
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
            row_number() over (partition by parent_id, id >> 32 order by undone nulls first, id) as place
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
  if (consumers.length === 0) return [{ end: TraceEnd.ARRIVED }];
  return consumers.flatMap((stoppedAt): Ending[] => {
    const { status, reason } = outcomes.find(({ processor }) => processor === stoppedAt) ?? {};
    if (status === undefined) return [{ end: TraceEnd.WAITING, stoppedAt }];
    if (status === 'error') return [{ end: TraceEnd.ERROR, stoppedAt, reason }];
    if (status === 'filtered') return [{ end: TraceEnd.FILTERED, stoppedAt, reason }];
    const wentOn = children.some((child) => processorIdOf(child.id) === stoppedAt.id && !child.undone);
    return wentOn ? [] : [{ end: TraceEnd.NO_OUTPUT, stoppedAt, reason }];
  });
}
