import sql from 'sql-template-tag';
import { notFound, UserError } from '../core/errors';
import type { Tx } from '../db/database';
import { FunnelEntity } from '../db/entities/funnel.entity';
import { notify } from '../db/notifications';
import { loadGraph, type Graph } from '../store/graph';
import { lockFunnel } from '../store/locks';
import type { Definition } from './definition';
import { saveProcessors, type Renames } from './save-processors';
import { nextTick } from './schedule';
import { waitingFor } from './waiting';

const UNIQUE_VIOLATION = '23505';

export interface OpenFunnel {
  funnel: FunnelEntity;
  graph: Graph;
}

/** Locks the funnel for an edit that was made on `version`. */
export async function openFunnel(tx: Tx, id: number, version?: number | null): Promise<OpenFunnel> {
  const [exists] = await tx.rows(sql`select from funnel where id = ${id}`);
  if (exists) await lockFunnel(tx, id);
  const [funnel] = await tx.orm.findBy(FunnelEntity, { id });
  if (!funnel) throw notFound('funnel', id);
  if (version != null && version !== funnel.version) {
    throw new UserError('EDIT_CONFLICT', `"${funnel.name}" was changed by another edit. Nothing was overwritten.`);
  }
  return { funnel, graph: await loadGraph(tx, id) };
}

export function nameTaken(name: string): UserError {
  return new UserError('NAME_TAKEN', `Another funnel is named "${name}".`, ['name']);
}

/** Every edit ends here, with the funnel's whole new definition as `checkFunnel` gave it. */
export async function saveFunnel(
  tx: Tx,
  { funnel, graph }: OpenFunnel,
  { name, schedule, autoRun, processors }: Definition,
  renames?: Renames,
): Promise<FunnelEntity> {
  const own = { name, schedule: schedule ?? null, autoRun: autoRun ?? null };
  const ownChanged = JSON.stringify({ ...funnel, ...own }) !== JSON.stringify(funnel);
  // Before the processors: a new name waits for those who hold a key to the funnel, and they may need a processor's row.
  if (ownChanged) await saveOwn(tx, funnel, own);
  const processorsChanged = await saveProcessors(tx, funnel.id, graph, processors, renames);
  if (!ownChanged && !processorsChanged && funnel.version > 0) return funnel;

  if (autoRun && !funnel.autoRun) await requestRunIfWaiting(tx, funnel.id);
  await tx.orm.update(FunnelEntity, funnel.id, { version: funnel.version + 1 });
  await notify(tx, `funnel:${funnel.id}`);
  return tx.orm.findOneByOrFail(FunnelEntity, { id: funnel.id });
}

async function saveOwn(tx: Tx, funnel: FunnelEntity, own: Pick<FunnelEntity, 'name' | 'schedule' | 'autoRun'>) {
  const { name, schedule } = own;
  const sameTicks = schedule?.cron === funnel.schedule?.cron && schedule?.timeZone === funnel.schedule?.timeZone;
  const nextTickAt = sameTicks ? funnel.nextTickAt : schedule && nextTick(schedule, new Date());
  await tx.orm.update(FunnelEntity, funnel.id, { ...own, nextTickAt }).catch((error: unknown) => {
    throw (error as { code?: string }).code === UNIQUE_VIOLATION ? nameTaken(name) : error;
  });
}

async function requestRunIfWaiting(tx: Tx, funnelId: number): Promise<void> {
  const ids = (await loadGraph(tx, funnelId)).processors.map(({ id }) => id);
  const counts = (await waitingFor(tx, ids)).flatMap((bySource) => [...bySource.values()]);
  if (counts.some((count) => count > 0))
    await tx.rows(sql`insert into auto_run_request (funnel_id) values (${funnelId})`);
}
