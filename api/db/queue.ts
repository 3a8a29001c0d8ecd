import { Logger } from 'graphile-worker';
import sql, { type Sql } from 'sql-template-tag';
import { log } from '../core/log';

/** Jobs only wake a worker up. What is left to do is always read from the tables, so a job may run twice. */
export interface Jobs {
  'advance-step': { stepId: number };
  'start-due-runs': Record<string, never>;
}

/** An expression that adds a job. The lower its priority, the sooner it starts. */
export function addJob(name: keyof Jobs, payload: Sql = sql`'{}'`, priority: Sql = sql`0`): Sql {
  return sql`(graphile_worker.add_job(${name}, ${payload}, priority => ${priority}, max_attempts => 1)).id`;
}

export const queueLogger = new Logger(() => (level, message) => {
  log[String(level) === 'error' ? 'warn' : 'debug'](message);
});
