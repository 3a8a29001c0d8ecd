import { setTimeout as sleep } from 'node:timers/promises';
import { log } from '../core/log';

/** Does the chore after each pause, whatever came of the last time, until the signal is aborted. */
export async function repeat(
  pauseMs: number,
  signal: AbortSignal,
  chore: () => Promise<void>,
  firstPauseMs = pauseMs,
): Promise<void> {
  for (let ms = firstPauseMs; await sleep(ms, true, { signal }).catch(() => false); ms = pauseMs) {
    await chore().catch((err: unknown) => log.warn({ err }, 'A recurring task of the worker failed'));
  }
}
