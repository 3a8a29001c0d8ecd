import sql from 'sql-template-tag';
import type { Database, Tx } from '../db/database';
import { FunnelEntity } from '../db/entities/funnel.entity';
import { checkFunnel } from './check-funnel';
import type { Definition } from './definition';
import { readFunnelFile } from './funnel-file';
import { openFunnel, saveFunnel } from './save-funnel';

/** Creates the funnel of that name, or updates it. `content` is a definition, or a funnel file's text. */
export async function applyFunnel(db: Database, content: unknown): Promise<FunnelEntity> {
  const definition = checkFunnel(readFunnelFile(content));
  return db.transaction((tx) => applyDefinition(tx, definition));
}

/** For a definition as `checkFunnel` gave it. */
export async function applyDefinition(tx: Tx, definition: Definition): Promise<FunnelEntity> {
  const { name } = definition;
  const find = async () => (await tx.orm.findOneBy(FunnelEntity, { name }))?.id;
  // The last look finds one that another transaction has just made.
  const id = (await find()) ?? (await insertFunnel(tx, name)) ?? (await find());
  return saveFunnel(tx, await openFunnel(tx, id ?? -1), definition);
}

/** The id of a new, empty funnel, unless the name is taken. Saving its definition gives it version 1. */
export async function insertFunnel(tx: Tx, name: string): Promise<number | undefined> {
  const [row] = await tx.rows<{ id: number }>(sql`
    insert into funnel (name, version) values (${name}, 0) on conflict (name) do nothing returning id`);
  return row?.id;
}
