import { setTimeout as sleep } from 'node:timers/promises';
import { log } from '../core/log';

/** Does the chore after each pause, whatever came of the last time, until the signal is aborted. */
export async function repeat(pauseMs: number, signal: AbortSignal, chore: () => Promise<void>): Promise<void> {
  while (await sleep(pauseMs, true, { signal }).catch(() => false)) {
    await chore().catch((err: unknown) => log.warn({ err }, 'A recurring task of the worker failed'));
  }
}
