import sql from 'sql-template-tag';
import type { Tx } from '../../db/database';
import { idList } from '../../db/ids';
import type { Share } from './shares';

interface ClaimRow {
  id: number;
  workerId: string | null;
  ids: number[];
}

/**
 * A step's claims as one worker sees and changes them, under the step's lock. That worker has one claim. Inputs that
 * were taken but are nobody's, after a pause or a crash or just ahead of need, are in free claims.
 */
export class Claims {
  mine: Set<number>;
  free: number[];
  readonly otherShares: Share[];
  private readonly before: string;

  private constructor(
    private readonly stepId: number,
    private readonly workerId: string,
    private readonly rows: ClaimRow[],
    shares: Share[],
    readonly othersHoldSome: boolean,
  ) {
    this.mine = new Set(rows.flatMap((row) => (row.workerId === null ? [] : row.ids)));
    this.free = rows.flatMap((row) => (row.workerId === null ? row.ids : []));
    this.otherShares = shares.filter((share) => share.workerId !== workerId);
    this.before = this.summary(shares.find((share) => share.workerId === workerId));
  }

  /** The lock on the worker's row keeps a sweep from freeing its claim before this transaction ends. */
  static async read(tx: Tx, stepId: number, workerId: string): Promise<Claims | undefined> {
    const [found] = await tx.rows<{ claims: ClaimRow[]; shares: Share[]; othersHoldSome: boolean }>(sql`
      select
        (select coalesce(json_agg(json_build_object('id', id, 'workerId', worker_id, 'ids', input_ids) order by id), '[]')
          from claim where step_id = ${stepId} and (worker_id = w.id or worker_id is null)) as claims,
        (select coalesce(json_agg(json_build_object('workerId', worker_id, 'wanted', wanted, 'held', held)), '[]')
          from call_share where step_id = ${stepId}) as shares,
        exists (select from claim where step_id = ${stepId} and worker_id <> w.id) as "othersHoldSome"
      from worker w where id = ${workerId} for key share`);
    return found && new Claims(stepId, workerId, found.claims, found.shares, found.othersHoldSome);
  }

  /** They go to the front, as they are older than the rest. */
  release(ids: number[]): void {
    this.free = [...ids.filter((id) => this.mine.delete(id)).sort((a, b) => a - b), ...this.free];
  }

  adopt(count: number): number[] {
    const ids = this.free.splice(0, Math.max(0, count));
    for (const id of ids) this.mine.add(id);
    return ids;
  }

  async save(tx: Tx, share: Omit<Share, 'workerId'>): Promise<void> {
    if (this.summary(share) === this.before) return;
    const { stepId, workerId } = this;
    await tx.rows(sql`
      with replaced as (
        delete from claim where id = any(${idList(this.rows.map(({ id }) => id))})
      ), claimed as (
        insert into claim (step_id, worker_id, input_ids)
        select ${stepId}, * from (values (${workerId}, ${idList([...this.mine])}), (null, ${idList(this.free)})) c(worker, ids)
        where cardinality(ids) > 0
      )
      insert into call_share values (${stepId}, ${workerId}, ${share.wanted}, ${share.held})
      on conflict (step_id, worker_id) do update set wanted = excluded.wanted, held = excluded.held`);
  }

  private summary({ wanted, held } = { wanted: 0, held: 0 }): string {
    return [wanted, held, [...this.mine].join(), this.free.join()].join(' ');
  }
}
