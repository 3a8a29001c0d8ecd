import { LRUCache } from 'lru-cache';
import sql from 'sql-template-tag';
import { log } from '../../core/log';
import type { Database } from '../../db/database';
import { isPassing, stopOnFault } from '../stop-run';
import { wakeSteps } from '../wake';
import { advanceStep, type Advance } from './advance-step';

const FIRST_BATCH = 2048;
const SMALLEST_BATCH = 64;
const LARGEST_BATCH = 8192;
const BATCH_MS = 250;
/** A step that has caught up with a slow source lets its inputs gather for this long. */
const GATHER_MS = 50;
const FEW_INPUTS = 256;

/** Gives one worker's local steps their turns: a batch a job, and one job at a time for each step. */
export class LocalSteps {
  /** The steps that are working or resting here, and whether each was woken meanwhile. */
  private readonly woken = new Map<number, boolean>();
  private readonly batchSizes = new LRUCache<number, number>({ max: 1000 });
  private readonly rests = new Set<NodeJS.Timeout>();

  constructor(private readonly db: Database) {}

  /** It never throws. */
  async advance(stepId: number): Promise<void> {
    const isBusy = this.woken.has(stepId);
    this.woken.set(stepId, isBusy);
    if (isBusy) return;

    const advance = await this.doBatch(stepId).catch((err: unknown) => this.failed(stepId, err));
    // The job that a continuing step left for itself may have come before its commit was answered.
    if (!advance || advance.isFinished || advance.continues) await this.release(stepId, false);
    else if (advance.restMs > 0) this.rest(stepId, advance.restMs, true);
    else if (advance.count > 0 && advance.count < FEW_INPUTS) this.rest(stepId, GATHER_MS, false);
    else await this.release(stepId, false);
  }

  stop(): void {
    for (const timer of this.rests) clearTimeout(timer);
  }

  /** Batches grow or shrink until they take a moment, however large the packets are. */
  private async doBatch(stepId: number): Promise<Advance | undefined> {
    const size = this.batchSizes.get(stepId) ?? FIRST_BATCH;
    const start = performance.now();
    const advance = await this.db.transaction((tx) => advanceStep(tx, stepId, size));
    const fitting = Math.ceil(((advance?.count ?? 0) * BATCH_MS) / (performance.now() - start));
    if (advance?.continues) {
      this.batchSizes.set(stepId, Math.min(LARGEST_BATCH, 4 * size, Math.max(fitting, SMALLEST_BATCH)));
    }
    return advance;
  }

  private rest(stepId: number, ms: number, wakesItself: boolean): void {
    const timer = setTimeout(
      () => {
        this.rests.delete(timer);
        void this.release(stepId, wakesItself);
      },
      Math.min(ms, 60_000),
    );
    this.rests.add(timer.unref());
  }

  /** Where a wake-up is lost, the worker's round of all unfinished steps makes up for it. */
  private async release(stepId: number, wakesItself: boolean): Promise<void> {
    const isDue = wakesItself || this.woken.get(stepId);
    this.woken.delete(stepId);
    if (!isDue) return;
    await wakeSteps(this.db, sql`s.id = ${stepId}`).catch((err: unknown) => log.warn({ err }, 'A step was not woken'));
  }

  private async failed(stepId: number, err: unknown): Promise<undefined> {
    this.woken.set(stepId, false);
    const found = isPassing(err)
      ? []
      : await this.db.rows<{ id: number }>(sql`select run_id as id from run_step where id = ${stepId}`).catch(() => []);
    if (found[0]) await stopOnFault(this.db, found[0].id, err);
    else log.warn({ err, stepId }, 'A batch will be tried again');
    return undefined;
  }
}
