import { Graph, layout } from '@dagrejs/dagre';
import type { Processor } from '@/features/funnels/live-funnel';

export const NODE_SIZE = { width: 400, height: 72 };
/** Leaves room for the edge's label. */
const TABLE_OFFSET = NODE_SIZE.width + 96;

export interface Link {
  source: string;
  target: string;
  /** The target looks things up in the source, and does not take its packets. */
  table: boolean;
  /** The source is this table and nothing else, so it stands beside the target. */
  beside: boolean;
}

export function linksOf(processors: readonly Processor[]): Link[] {
  const links = processors.flatMap(({ id: target, sources, config }) => {
    const table = processors.find(({ name }) => name === (config as { table?: string }).table);
    const feeds = sources.map(({ id }) => ({ source: id, target, table: false }));
    return table ? [...feeds, { source: table.id, target, table: true }] : feeds;
  });
  const linkCountOf = (id: string) => links.filter(({ source, target }) => source === id || target === id).length;
  return links.map((link) => ({ ...link, beside: link.table && linkCountOf(link.source) === 1 }));
}

/** Each processor's top left corner, with packets flowing down. */
export function positionsOf(ids: string[], links: Link[]): Map<string, { x: number; y: number }> {
  const readerOf = new Map(links.filter(({ beside }) => beside).map(({ source, target }) => [source, target]));
  const readers = new Set(readerOf.values());
  const graph = new Graph().setGraph({ rankdir: 'TB', ranksep: 40, nodesep: 32 });
  for (const id of ids.filter((id) => !readerOf.has(id))) {
    // Room on both sides keeps a reader in line with its source.
    graph.setNode(id, { ...NODE_SIZE, width: NODE_SIZE.width + (readers.has(id) ? 2 * TABLE_OFFSET : 0) });
  }
  for (const { source, target, table, beside } of links) {
    if (!beside) graph.setEdge(source, target, { weight: table ? 1 : 10 });
  }
  layout(graph);

  function cornerOf(id: string) {
    const { x, y } = graph.node(readerOf.get(id) ?? id) as { x: number; y: number };
    return { x: x - NODE_SIZE.width / 2 + (readerOf.has(id) ? TABLE_OFFSET : 0), y: y - NODE_SIZE.height / 2 };
  }
  return new Map(ids.map((id) => [id, cornerOf(id)]));
}
