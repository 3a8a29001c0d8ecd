import sql from 'sql-template-tag';
import { log } from '../core/log';
import type { Database } from '../db/database';
import { notify } from '../db/notifications';

const APPLICATION = 'datapackets worker ';
/** After a database outage or the machine's sleep every worker looks silent, until each has had time to report. */
const GRACE_MS = 2500;

/** A killed worker's connections close with it. One that froze, or whose machine is gone, only falls silent. */
const IS_GONE = sql`w.seen_at < now() - case
  when exists (select from pg_stat_activity where application_name = ${APPLICATION} || w.id) then interval '6 seconds'
  else interval '2 seconds' end`;

export const applicationNameOf = (workerId: string) => APPLICATION + workerId;

/** Says that a worker is alive, and hands on the work of those that are not. */
export class Presence {
  private beatAt = 0;
  /** Since then every beat has arrived in time. */
  private steadySince = 0;

  constructor(
    private readonly db: Database,
    private readonly workerId: string,
  ) {}

  async beat(): Promise<void> {
    try {
      await this.db.rows(sql`
        insert into worker (id) values (${this.workerId}) on conflict (id) do update set seen_at = now()`);
    } catch (error) {
      this.beatAt = 0;
      throw error;
    }
    if (Date.now() - this.beatAt > GRACE_MS) this.steadySince = Date.now();
    this.beatAt = Date.now();
  }

  /** A frozen worker keeps its row locks, so its backends are ended. Deleting its row then frees its claims. */
  async sweep(): Promise<void> {
    if (Date.now() - this.steadySince < GRACE_MS || Date.now() - this.beatAt > GRACE_MS) return;
    for (const { id } of await this.db.rows<{ id: string }>(sql`select id from worker w where ${IS_GONE}`)) {
      log.warn({ workerId: id }, 'A worker is gone, and its work is handed on');
      await this.db.rows(sql`
        select pg_terminate_backend(pid) from pg_stat_activity where application_name = ${applicationNameOf(id)}`);
      await this.db.rows(sql`delete from worker w where id = ${id} and ${IS_GONE}`);
      await notify(this.db, 'calls');
    }
  }

  async leave(): Promise<void> {
    await this.db.rows(sql`delete from worker where id = ${this.workerId}`);
    await notify(this.db, 'calls');
  }
}
