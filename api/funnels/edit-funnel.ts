import { notFound } from '../core/errors';
import { isJsonObject } from '../core/json';
import type { Database } from '../db/database';
import { FunnelEntity } from '../db/entities/funnel.entity';
import { loadGraph } from '../store/graph';
import { insertFunnel } from './apply-funnel';
import { checkFunnel } from './check-funnel';
import { definitionOf } from './definition';
import { readFunnelFile } from './funnel-file';
import { nameTaken, openFunnel, saveFunnel } from './save-funnel';

/** An omitted field stays. */
export const given = (changes: object): object =>
  Object.fromEntries(Object.entries(changes).filter(([, value]) => value !== undefined));

/** `content` is a definition or a funnel file's text; its own name is ignored. */
export async function createFunnel(db: Database, name: string, content?: unknown): Promise<FunnelEntity> {
  const written = readFunnelFile(content ?? { processors: [] });
  const definition = checkFunnel(isJsonObject(written) ? { ...written, name } : written);
  return db.transaction(async (tx) => {
    const id = await insertFunnel(tx, definition.name);
    if (id === undefined) throw nameTaken(definition.name);
    return saveFunnel(tx, await openFunnel(tx, id), definition);
  });
}

/** The copy has no packets. */
export async function copyFunnel(db: Database, id: number, name: string): Promise<FunnelEntity> {
  const funnel = await db.orm.findOneBy(FunnelEntity, { id });
  if (!funnel) throw notFound('funnel', id);
  return createFunnel(db, name, definitionOf(funnel, await loadGraph(db, id)));
}

export function updateFunnel(
  db: Database,
  id: number,
  changes: { name?: unknown; schedule?: unknown; autoRun?: unknown },
  version?: number | null,
): Promise<FunnelEntity> {
  return db.transaction(async (tx) => {
    const open = await openFunnel(tx, id, version);
    return saveFunnel(tx, open, checkFunnel({ ...definitionOf(open.funnel, open.graph), ...given(changes) }));
  });
}
