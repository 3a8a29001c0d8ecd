import { Graph, layout } from '@dagrejs/dagre';
import type { Processor } from '@/features/funnels/live-funnel';

export const NODE_SIZE = { width: 400, height: 72 };

export interface Link {
  source: string;
  target: string;
  /** The target looks things up in the source, and does not take its packets. */
  table: boolean;
}

export function linksOf(processors: readonly Processor[]): Link[] {
  return processors.flatMap(({ id: target, sources, config }) => {
    const table = processors.find(({ name }) => name === (config as { table?: string }).table);
    const feeds = sources.map(({ id }) => ({ source: id, target, table: false }));
    return table ? [...feeds, { source: table.id, target, table: true }] : feeds;
  });
}

/** Each processor's top left corner, with packets flowing down. */
export function positionsOf(ids: string[], links: Link[]): Map<string, { x: number; y: number }> {
  const graph = new Graph().setGraph({ rankdir: 'TB', ranksep: 38, nodesep: 32 });
  for (const id of ids) graph.setNode(id, { ...NODE_SIZE });
  for (const { source, target, table } of links) graph.setEdge(source, target, { weight: table ? 1 : 10 });
  layout(graph);
  const cornerOf = ({ x, y }: { x: number; y: number }) => ({
    x: x - NODE_SIZE.width / 2,
    y: y - NODE_SIZE.height / 2,
  });
  return new Map(ids.map((id) => [id, cornerOf(graph.node(id))]));
}
