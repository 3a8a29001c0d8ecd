import { availableParallelism } from 'node:os';
import { run, type Runner } from 'graphile-worker';
import { Pool } from 'pg';
import { log } from '../core/log';
import { KEEP_ALIVE } from '../db/database';
import { queueLogger, type Jobs } from '../db/queue';
import { repeat } from './repeat';

/** Each is one statement at a time in PostgreSQL. */
export const JOBS_AT_ONCE = Math.min(8, Math.max(4, availableParallelism()));
const RESTART_MS = 1000;

type Tasks = { [Name in keyof Jobs]: (payload: Jobs[Name]) => Promise<void> };

/** Runs jobs until it is stopped. graphile-worker gives up in a long database outage, and is then started again. */
export async function startJobRunner(databaseUrl: string, tasks: Tasks): Promise<{ stop(): Promise<void> }> {
  const onError = (err: Error) => log.debug({ err }, 'A connection of the job queue was lost');
  // Jobs are only wake-ups, so taking and completing one need not wait for the disk.
  const pgPool = new Pool({
    connectionString: databaseUrl,
    ...KEEP_ALIVE,
    max: JOBS_AT_ONCE,
    options: '-c synchronous_commit=off',
  });
  pgPool.on('error', onError).on('connect', (client) => client.on('error', onError));

  let runner: Runner | undefined;
  async function start(): Promise<void> {
    runner = await run({
      pgPool,
      taskList: tasks as Record<string, (payload: unknown) => Promise<void>>,
      parsedCronItems: [],
      logger: queueLogger,
      noHandleSignals: true,
      // Only batched completions survive an outage; the others end in an unhandled rejection.
      preset: { worker: { concurrentJobs: JOBS_AT_ONCE, completeJobBatchDelay: 50, failJobBatchDelay: 50 } },
    });
    void runner.promise.catch(onError).finally(() => (runner = undefined));
  }

  await start();
  const stopped = new AbortController();
  const supervising = repeat(RESTART_MS, stopped.signal, async () => {
    if (!runner) await start();
  });
  return {
    async stop() {
      stopped.abort();
      await supervising;
      await runner?.stop().catch(onError);
      await pgPool.end();
    },
  };
}
