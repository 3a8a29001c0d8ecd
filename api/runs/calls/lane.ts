import { setMaxListeners } from 'node:events';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { databaseFault } from '../../db/faults';
import { PacketFailure, RunPause } from '../../outbound/caller';
import { openConnection } from '../../outbound/connections';
import { Destination } from '../../outbound/destination';
import type { CallRecord, CallTerms } from '../../outbound/input-caller';
import type { Outbound } from '../../outbound/outbound';
import { RetryPolicy } from '../../outbound/retry-policy';
import { isPassing, stopOnFault } from '../stop-run';
import { CallGate } from './call-gate';
import type { CallStep, ClaimedInput } from './call-step';
import { commitLane, type LaneOrders, type LaneReport } from './commit-lane';
import { Permits } from './permits';
import { runTask, type Ending } from './task';

const RETRY_MS = 250;
const MOST_AHEAD = 1000;

/** The worker that a lane belongs to. */
export interface LaneHost {
  outbound: Outbound;
  capacity: number;
  /** The worker is stopping and has waited long enough for the database. */
  readonly hasGivenUp: boolean;
  /** Starts inputs, of this lane or others, as far as the capacity allows. */
  fill(): void;
}

/** One worker's part in one call step: it runs the inputs that it has claimed, and commits their results back to back. */
export class Lane {
  readonly running = new Set<number>();
  private queue: ClaimedInput[] = [];
  private readonly endings: Ending[] = [];
  private readonly records: CallRecord[] = [];
  private slots = 0;
  /** How many inputs may run besides one for each slot. */
  private early = 0;
  private pause?: RunPause;
  private terms?: CallTerms;
  private connectionChanged = true;

  private readonly policy = new RetryPolicy();
  private readonly halted = new AbortController();
  private readonly permits = new Permits(this.halted.signal, () => this.wake());
  private readonly gate: CallGate;
  private isDue = true;
  private resume = () => {};
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly step: CallStep,
    private readonly host: LaneHost,
  ) {
    setMaxListeners(0, this.halted.signal);
    this.gate = new CallGate(step.config.concurrency, this.halted.signal);
  }

  /** Resolves once the lane has been halted and has handed everything in. */
  async run(): Promise<void> {
    for (let isDone = false; !isDone;) {
      if (!this.isDue) await new Promise<void>((resolve) => (this.resume = resolve));
      // Answers that came in together then share a commit, each with its ledger entry.
      await nextTurn();
      this.isDue = false;
      const isLast = this.isHalted && this.running.size === 0;
      if (await this.commit()) isDone = isLast && this.endings.length + this.queue.length === 0;
      else if (isLast && this.host.hasGivenUp) break;
      if (this.endings.length > 0 || (this.isHalted && this.running.size === 0)) this.wake();
    }
    clearTimeout(this.timer);
  }

  wake(): void {
    this.isDue = true;
    this.resume();
  }

  /** No further call starts. */
  halt(pause?: RunPause): void {
    if (this.isHalted) return;
    this.pause = pause;
    this.halted.abort();
    this.wake();
  }

  reopenConnection(): void {
    this.connectionChanged = true;
    this.wake();
  }

  get isHalted(): boolean {
    return this.halted.signal.aborted;
  }

  get canStart(): boolean {
    const hasRoom = this.running.size < this.slots + this.early;
    return hasRoom && this.queue.length > 0 && this.terms !== undefined && !this.isHalted;
  }

  startNext(): void {
    const { terms, step, halted, host } = this;
    const input = terms && this.queue.shift();
    if (!input) return;
    this.running.add(input.id);
    const journal = {
      signal: halted.signal,
      permit: (write: boolean) => this.permit(write ? input.id : undefined),
      record: (record: CallRecord) => {
        if (record.permitted) this.gate.leave(true);
        this.records.push(record);
        this.wake();
      },
    };
    void runTask(input, step, { outbound: host.outbound, terms, journal }).then((ending) => {
      this.running.delete(input.id);
      this.endings.push(ending);
      if (ending.pause) this.halt(ending.pause);
      if (ending.result instanceof PacketFailure && this.policy.isFailingThroughout) {
        this.halt(terms.destination.pause('SERVICE_DOWN', `fails every call. ${ending.result.summary}.`));
      }
      this.wake();
      host.fill();
    });
  }

  private async permit(writerId?: number): Promise<void> {
    await this.gate.enter();
    await this.permits.request(writerId).catch((error: unknown) => {
      this.gate.leave(false);
      throw error;
    });
  }

  /** False where it failed. What it was to store is then kept for the next one. */
  private async commit(): Promise<boolean> {
    const { db } = this.host.outbound.services;
    try {
      if (this.connectionChanged && this.queue.length > 0) await this.openTerms();
      const asked = this.permits.waiting.length;
      const report = this.report();
      const orders = await commitLane(db, this.step, this.host.outbound.workerId, report);
      this.follow(report, orders, asked);
      return true;
    } catch (err) {
      await stopOnFault(db, this.step.runId, err);
      if (!isPassing(err)) this.halt();
      if (!isPassing(err) && !databaseFault(err)) this.giveUpResults();
      await sleep(RETRY_MS);
      this.wake();
      return false;
    }
  }

  /** For a fault that would come again: first the outputs go, and then the calls' records. The inputs stay pending. */
  private giveUpResults(): void {
    if (this.endings.some(({ result }) => result))
      this.endings.forEach(({ id }, index) => (this.endings[index] = { id }));
    else for (const record of this.records.splice(0)) record.onStored?.();
  }

  private report(): LaneReport {
    const { isHalted, running } = this;
    // Enough inputs wait to last until the next commit. More would leave other workers idle behind slow calls.
    const ahead = this.slots > 0 ? Math.min(MOST_AHEAD, 2 * this.endings.length + this.early) : 0;
    const isIdle = this.endings.length + this.records.length === 0;
    const keep = isHalted ? 0 : isIdle || this.slots === 0 ? Math.max(0, this.slots - running.size) : Infinity;
    for (const { id } of this.queue.splice(keep)) this.endings.push({ id });
    return {
      endings: [...this.endings],
      records: [...this.records],
      unfinishedIds: [...running, ...this.queue.map(({ id }) => id)],
      writerIds: isHalted ? [] : this.permits.waiting.flatMap(({ writerId }) => writerId ?? []),
      pause: this.pause,
      capacity: isHalted ? 0 : this.host.capacity,
      ahead,
      shrinkTo: (slots) => {
        if (slots < this.slots) [this.slots, this.early] = [slots, 0];
        return running.size;
      },
    };
  }

  private follow(report: LaneReport, orders: LaneOrders, permitsAsked: number): void {
    this.endings.splice(0, report.endings.length);
    for (const record of this.records.splice(0, report.records.length)) record.onStored?.();
    const savedCalls = report.records.filter(({ permitted }) => permitted).length;
    this.permits.open -= savedCalls;
    if (report.pause) this.pause = undefined;
    this.queue.push(...orders.inputs);
    this.slots = orders.slots;
    // Only with the whole concurrency, as the gate knows nothing of other workers, and only where calls are quick.
    const hasAllSlots = orders.slots === this.step.config.concurrency;
    this.early = hasAllSlots ? Math.min(orders.slots >> 1, report.endings.length) : 0;
    this.permits.budget = orders.budget;
    if (orders.halt) this.halt();
    this.gate.noteCommit(savedCalls, orders.slots);
    if (!this.isHalted) this.permits.answer(permitsAsked, orders.spent, this.terms?.destination.price() ?? 0);

    clearTimeout(this.timer);
    if (orders.againInMs !== undefined) this.timer = setTimeout(() => this.wake(), orders.againInMs);
    if (this.connectionChanged && this.queue.length > 0) this.wake();
    this.host.fill();
  }

  /** Not before an input needs a call: a step that has none to make needs no connection. */
  private async openTerms(): Promise<void> {
    const { db, secretKey } = this.host.outbound.services;
    const { runId, processorId, config, kind, searches } = this.step;
    this.connectionChanged = false;
    try {
      const connection = config.connection ? await openConnection(db, secretKey, config.connection) : undefined;
      const { cacheDays = searches ? 1 : 30, timeoutSeconds = 30 } = config;
      const destination = new Destination(connection, kind.service);
      this.terms = { runId, processorId, destination, policy: this.policy, cacheDays, timeoutSeconds };
      this.host.fill();
    } catch (error) {
      if (error instanceof RunPause) return this.halt(error);
      this.connectionChanged = true;
      throw error;
    }
  }
}
