import sql from 'sql-template-tag';
import { notFound } from '../core/errors';
import type { Queryable } from '../db/database';
import { ProcessorEntity } from '../db/entities/processor.entity';
import type { Scope } from '../language/scope';

/** One funnel's processors, sources before their consumers. */
export class Graph<Node extends GraphNode = ProcessorEntity> {
  constructor(readonly processors: Node[]) {}

  get(id: number): Node {
    const processor = this.processors.find((candidate) => candidate.id === id);
    if (!processor) throw notFound('processor', id);
    return processor;
  }

  has(id: number): boolean {
    return this.processors.some((processor) => processor.id === id);
  }

  named(name: string): Node | undefined {
    return this.processors.find((processor) => processor.name === name);
  }

  consumersOf(id: number): Node[] {
    return this.processors.filter((processor) => processor.sourceIds.includes(id));
  }

  /** These processors and all that can be in their packets' chains. */
  withUpstream(ids: readonly number[]): Node[] {
    const found = new Set(ids);
    for (const id of found) for (const sourceId of this.get(id).sourceIds) found.add(sourceId);
    return this.processors.filter(({ id }) => found.has(id));
  }

  /** These processors and all that read from them, however indirectly. */
  withDownstream(ids: readonly number[]): Node[] {
    const found = new Set(ids);
    for (const id of found) for (const consumer of this.consumersOf(id)) found.add(consumer.id);
    return this.processors.filter(({ id }) => found.has(id));
  }

  /** What references mean on the packets of these processors: a table's own, or a consumer's sources. */
  scopeOf(ids: readonly number[]): Scope {
    return {
      own: ids.map((id) => this.get(id)),
      chain: this.withUpstream(ids),
      allNames: this.processors.map(({ name }) => name),
    };
  }
}

export type GraphNode = Pick<ProcessorEntity, 'id' | 'name' | 'sourceIds' | 'columns'>;

export async function loadGraph(db: Queryable, funnelId: number): Promise<Graph> {
  return new Graph(await db.orm.find(ProcessorEntity, { where: { funnelId }, order: { position: 'ASC' } }));
}

export async function loadExistingGraph(db: Queryable, funnelId: number): Promise<Graph> {
  const [funnel] = await db.rows(sql`select from funnel where id = ${funnelId}`);
  if (!funnel) throw notFound('funnel', funnelId);
  return loadGraph(db, funnelId);
}

export async function funnelIdOf(db: Queryable, processorId: number): Promise<number> {
  const [row] = await db.rows<{ id: number }>(sql`select funnel_id as id from processor where id = ${processorId}`);
  if (!row) throw notFound('processor', processorId);
  return row.id;
}

export async function loadGraphAround(db: Queryable, processorId: number): Promise<Graph> {
  return loadGraph(db, await funnelIdOf(db, processorId));
}
