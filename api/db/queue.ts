import { Logger } from 'graphile-worker';
import sql from 'sql-template-tag';
import { log } from '../core/log';
import type { Queryable } from './database';

/** Jobs only wake a worker up. What is left to do is always read from the tables, so a job may run twice. */
export interface Jobs {
  'advance-step': { stepId: number };
  'start-due-runs': Record<string, never>;
}

export async function enqueue<Name extends keyof Jobs>(
  db: Queryable,
  name: Name,
  payloads: Jobs[Name][],
  runAt: Date | null = null,
): Promise<void> {
  if (payloads.length === 0) return;
  await db.rows(sql`
    select from json_array_elements(${JSON.stringify(payloads)}::json) payload,
      graphile_worker.add_job(${name}, payload, run_at => ${runAt}::timestamptz, max_attempts => 1)`);
}

export const queueLogger = new Logger(() => (level, message) => {
  log[String(level) === 'error' ? 'warn' : 'debug'](message);
});
