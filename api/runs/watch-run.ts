import { setTimeout as sleep } from 'node:timers/promises';
import { RunEntity } from '../db/entities/run.entity';
import { wakeUps } from '../db/notifications';
import type { Services } from '../db/services';
import { despiteOutage } from '../outbound/waiting';

const SHORTEST_GAP_MS = 10;
const LONGEST_GAP_MS = 200;

/** The run now and after each change, up to its final state. The longer it has been watched, the more are coalesced. */
export async function* watchRun({ db, notifications }: Services, id: number, signal: AbortSignal) {
  const start = Date.now();
  for await (const _ of wakeUps(notifications, `run:${id}`, signal)) {
    const run = await despiteOutage(() => db.orm.findOneBy(RunEntity, { id }), signal).catch(() => null);
    if (!run) return;
    yield run;
    if (run.finishedAt) return;
    await sleep(Math.min(LONGEST_GAP_MS, SHORTEST_GAP_MS + (Date.now() - start) / 50));
  }
}
