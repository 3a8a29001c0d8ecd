import { In } from 'typeorm';
import type { Queryable } from '../db/database';
import { FunnelEntity } from '../db/entities/funnel.entity';
import { ProcessorEntity } from '../db/entities/processor.entity';
import { RunEntity } from '../db/entities/run.entity';
import { Graph } from '../store/graph';

function byId<Entity extends { id: number }>(entity: new () => Entity) {
  return async (db: Queryable, ids: readonly number[]): Promise<(Entity | null)[]> => {
    const rows = await db.orm.createQueryBuilder(entity, 'row').where('row.id = any(:ids)', { ids }).getMany();
    const found = new Map(rows.map((row) => [row.id, row]));
    return ids.map((id) => found.get(id) ?? null);
  };
}

export const funnelById = byId(FunnelEntity);
export const processorById = byId(ProcessorEntity);
export const runById = byId(RunEntity);

export async function graphByFunnelId(db: Queryable, ids: readonly number[]): Promise<Graph[]> {
  const all = await db.orm.find(ProcessorEntity, { where: { funnelId: In(ids) }, order: { position: 'ASC' } });
  return ids.map((id) => new Graph(all.filter(({ funnelId }) => funnelId === id)));
}
