import type { Budget } from '../../db/entities/run.entity';
import { judgeBudget } from '../../outbound/budget';
import type { Spending } from '../../outbound/ledger';
import { unlessAborted } from '../../outbound/waiting';

export interface PermitRequest {
  /** The input whose intent to write must be committed first. */
  writerId?: number;
  grant(): void;
  refuse(reason: Error): void;
}

/**
 * Holds a lane's paid calls back until its next commit, where they need that: a write for its intent, and any call
 * under a budget for the run's totals. Totals that are read with a commit lack none of the lane's finished calls.
 */
export class Permits {
  waiting: PermitRequest[] = [];
  budget: Budget | null = null;
  /** Calls that have a permit and are not on the ledger yet. */
  open = 0;

  constructor(
    private readonly signal: AbortSignal,
    private readonly askForCommit: () => void,
  ) {}

  async request(writerId?: number): Promise<void> {
    if (writerId === undefined && !this.budget) {
      this.open++;
      return;
    }
    const answered = new Promise<void>((grant, refuse) => this.waiting.push({ writerId, grant, refuse }));
    this.askForCommit();
    await unlessAborted(answered, this.signal);
  }

  /** Answers the first `count` requests: those that were there when the commit began. */
  answer(count: number, spent: Spending, priceOfEach: number): void {
    for (; count > 0; count--) {
      const verdict = judgeBudget(this.budget, spent, { calls: this.open, priceOfEach });
      if (verdict === 'wait') return;
      const request = this.waiting.shift();
      if (verdict === 'go') {
        this.open++;
        request?.grant();
      } else request?.refuse(verdict);
    }
  }
}
