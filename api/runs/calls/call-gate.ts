/**
 * Lets a lane's paid calls start in turn: at most `concurrency` at once, and only while a crash would repeat at most twice
 * the lane's slots. More inputs than that may be running, to have their cache look-ups done when their turn comes.
 */
export class CallGate {
  private inFlight = 0;
  /** Calls that have ended and are not committed. */
  private unsaved = 0;
  private slots = 1;
  private readonly waiting: { go(): void; stop(reason: unknown): void }[] = [];

  constructor(
    private readonly concurrency: number,
    private readonly signal: AbortSignal,
  ) {
    signal.addEventListener('abort', () => this.admit());
  }

  enter(): Promise<void> {
    return new Promise((go, stop) => {
      this.waiting.push({ go, stop });
      this.admit();
    });
  }

  leave(wasMade: boolean): void {
    this.inFlight--;
    if (wasMade) this.unsaved++;
    this.admit();
  }

  noteCommit(savedCalls: number, slots: number): void {
    this.unsaved -= savedCalls;
    // A lane that has lost its slots still finishes the inputs that it began.
    this.slots = Math.max(1, slots);
    this.admit();
  }

  private admit(): void {
    if (this.signal.aborted) for (const { stop } of this.waiting.splice(0)) stop(this.signal.reason);
    const room = Math.min(this.concurrency, 2 * this.slots - this.unsaved) - this.inFlight;
    for (const { go } of this.waiting.splice(0, Math.max(0, room))) {
      this.inFlight++;
      go();
    }
  }
}
