import sql from 'sql-template-tag';
import type { Database } from '../db/database';
import { notify } from '../db/notifications';

const SILENT_AFTER = sql`interval '6 seconds'`;
/** After a database outage every worker looks silent, until each has had time to report again. */
const GRACE_MS = 3000;

export const applicationNameOf = (workerId: string) => `datapackets worker ${workerId}`;

/** Says that a worker is alive, and hands on the work of those that are not. */
export class Presence {
  private failedAt = 0;

  constructor(
    private readonly db: Database,
    private readonly workerId: string,
  ) {}

  async beat(): Promise<void> {
    try {
      await this.db.rows(sql`
        insert into worker (id) values (${this.workerId}) on conflict (id) do update set seen_at = now()`);
    } catch (error) {
      this.failedAt = Date.now();
      throw error;
    }
  }

  /** A frozen worker keeps its row locks, so its backends are ended. Deleting its row then frees its claims. */
  async sweep(): Promise<void> {
    if (Date.now() - this.failedAt < GRACE_MS) return;
    const isSilent = sql`w.id <> ${this.workerId} and w.seen_at < now() - ${SILENT_AFTER}`;
    const silent = await this.db.rows<{ id: string }>(sql`select id from worker w where ${isSilent}`);
    for (const { id } of silent) {
      await this.db.rows(sql`
        select pg_terminate_backend(pid) from pg_stat_activity where application_name = ${applicationNameOf(id)}`);
      await this.db.rows(sql`delete from worker w where id = ${id} and ${isSilent}`);
      await notify(this.db, 'calls');
    }
  }

  async leave(): Promise<void> {
    await this.db.rows(sql`delete from worker where id = ${this.workerId}`);
    await notify(this.db, 'calls');
  }
}
