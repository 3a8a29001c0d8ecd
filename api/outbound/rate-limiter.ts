import { setTimeout as sleep } from 'node:timers/promises';
import sql from 'sql-template-tag';
import { oneRow, type Queryable } from '../db/database';
import { despiteOutage, unlessAborted } from './waiting';

/** A worker books turns for about this long at once, so that a high rate does not cost a statement a call. */
const BLOCK_MS = 50;
/** Requests do not arrive as evenly as they leave. */
const MARGIN = 1.02;

interface Waiter {
  intervalMs: number;
  signal: AbortSignal;
  go(): void;
}

/** Spaces the requests to one service evenly, across all workers. */
export class RateLimiter {
  private waiters: Waiter[] = [];
  private serving = false;

  constructor(
    private readonly db: Queryable,
    private readonly service: string,
    private readonly closed: AbortSignal,
  ) {}

  turn(perSecond: number, signal: AbortSignal): Promise<void> {
    const turn = new Promise<void>((go) => this.waiters.push({ intervalMs: (1000 * MARGIN) / perSecond, signal, go }));
    if (!this.serving) this.serve().catch(() => this.closed.aborted);
    return unlessAborted(turn, signal);
  }

  private async serve(): Promise<void> {
    this.serving = true;
    for (let first = this.firstWaiter(); first; first = this.firstWaiter()) {
      const { intervalMs } = first;
      const count = Math.min(this.waiters.length, Math.ceil(BLOCK_MS / intervalMs));
      const delayMs = await despiteOutage(() => this.book(count * intervalMs), this.closed);
      const start = performance.now() + delayMs;
      for (let turn = 0; turn < count; turn++) {
        const earlyMs = start + turn * intervalMs - performance.now();
        if (earlyMs >= 1) await sleep(earlyMs, undefined, { signal: this.closed });
        if (this.firstWaiter()) this.waiters.shift()?.go();
      }
    }
    this.serving = false;
  }

  private firstWaiter(): Waiter | undefined {
    while (this.waiters[0]?.signal.aborted) this.waiters.shift();
    return this.waiters[0];
  }

  /** Books the next free stretch of this length, and gives the time until it begins. */
  private async book(lengthMs: number): Promise<number> {
    const length = sql`${lengthMs}::float8 * interval '1 ms'`;
    const { delayMs } = await oneRow<{ delayMs: number }>(
      this.db,
      sql`
        insert into rate_turn values (${this.service}, clock_timestamp() + ${length})
        on conflict (service) do update set next_at = greatest(rate_turn.next_at, clock_timestamp()) + ${length}
        returning extract(epoch from next_at - ${length} - clock_timestamp())::float8 * 1000 as "delayMs"`,
    );
    return Math.max(0, delayMs);
  }
}
