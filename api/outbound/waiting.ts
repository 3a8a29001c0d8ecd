import { setTimeout as sleep } from 'node:timers/promises';
import { log } from '../core/log';

const DATABASE_RETRY_MS = 250;

/** Throws the signal's own reason when it is aborted. */
export async function wait(ms: number, signal: AbortSignal): Promise<void> {
  await sleep(ms, undefined, { signal }).catch(() => signal.throwIfAborted());
}

/** Stops waiting when the signal is aborted. The work itself goes on. */
export function unlessAborted<Result>(work: Promise<Result>, signal: AbortSignal): Promise<Result> {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason as Error);
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort);
    void work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}

/** A database outage is no packet's fault, so a call sits it out. */
export async function despiteOutage<Result>(query: () => Promise<Result>, signal: AbortSignal): Promise<Result> {
  for (;;) {
    try {
      return await query();
    } catch (err) {
      log.debug({ err }, 'A call waits for the database');
      await wait(DATABASE_RETRY_MS, signal);
    }
  }
}
