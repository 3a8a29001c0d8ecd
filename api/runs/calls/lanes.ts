import sql from 'sql-template-tag';
import { log } from '../../core/log';
import type { Services } from '../../db/services';
import { Outbound } from '../../outbound/outbound';
import { IS_WORKING } from '../stop-run';
import { CALLS_OUTSIDE } from '../wake';
import { loadCallStep } from './call-step';
import { Lane, type LaneHost } from './lane';

const TICK_MS = 1000;
/** How long a stopping worker waits for the database to take its last answers. */
const PATIENCE_MS = 30_000;

export interface CallLanes {
  /** Waits for the calls in flight and stores their answers. */
  stop(): Promise<void>;
}

/** Joins every running call step, or one funnel's. `capacity` is the most inputs that this worker runs at once. */
export function startCallLanes(
  services: Services,
  options: { workerId: string; capacity: number; funnelId?: number },
): CallLanes {
  return new Lanes(services, options.workerId, options.capacity, options.funnelId);
}

class Lanes implements CallLanes, LaneHost {
  readonly outbound: Outbound;
  /** By step id; the lane that has waited longest for a slot is first. */
  private readonly lanes = new Map<number, Lane>();
  /** By step id: what its sources had come to at the last look. A lane is left alone while that stays the same. */
  private sourceStates = new Map<number, string>();
  private readonly work = new Set<Promise<void>>();
  private readonly cleanUps: (() => void)[];
  private looking?: Promise<void>;
  private mustLookAgain = false;
  private stoppedAt?: number;

  constructor(
    private readonly services: Services,
    workerId: string,
    readonly capacity: number,
    private readonly funnelId?: number,
  ) {
    this.outbound = new Outbound(services, workerId);
    const tick = setInterval(() => {
      // Once a tick every lane looks for itself, as for the inputs of a worker that has gone.
      this.sourceStates.clear();
      this.look();
    }, TICK_MS);
    this.cleanUps = [
      () => clearInterval(tick),
      services.notifications.on('calls', () => this.look()),
      services.notifications.on('connections', () => this.lanes.forEach((lane) => lane.reopenConnection())),
    ];
    this.look();
  }

  get hasGivenUp(): boolean {
    return this.stoppedAt !== undefined && Date.now() - this.stoppedAt > PATIENCE_MS;
  }

  /** Each free slot goes to the lane that has the fewest. */
  fill(): void {
    for (;;) {
      let running = 0;
      let next: [number, Lane] | undefined;
      for (const entry of this.lanes) {
        const [, lane] = entry;
        running += lane.running.size;
        if (lane.canStart && (!next || lane.running.size < next[1].running.size)) next = entry;
      }
      if (!next || running >= this.capacity) return;
      const [stepId, lane] = next;
      this.lanes.delete(stepId);
      this.lanes.set(stepId, lane);
      lane.startNext();
    }
  }

  async stop(): Promise<void> {
    this.stoppedAt ??= Date.now();
    for (const cleanUp of this.cleanUps) cleanUp();
    for (const lane of this.lanes.values()) lane.halt();
    await this.looking;
    await Promise.all(this.work);
    await this.outbound.close();
  }

  private look(): void {
    this.mustLookAgain = true;
    this.looking ??= this.lookWhileAsked().finally(() => (this.looking = undefined));
  }

  private async lookWhileAsked(): Promise<void> {
    while (this.mustLookAgain && this.stoppedAt === undefined) {
      this.mustLookAgain = false;
      await this.followRuns().catch((err: unknown) => log.warn({ err }, 'The running call steps could not be read'));
    }
  }

  private async followRuns(): Promise<void> {
    const { db } = this.services;
    const rows = await db.rows<{ id: number; state: string }>(sql`
      select s.id, concat_ws(' ',
        (select sum(next_number) from processor where id = any(p.source_ids)),
        (select count(finished_at) from run_step where run_id = r.id)) as state
      from run_step s join run r on r.id = s.run_id join processor p on p.id = s.processor_id
      where s.finished_at is null and ${IS_WORKING} and ${CALLS_OUTSIDE}
        and r.funnel_id = coalesce(${this.funnelId}, r.funnel_id) order by s.id`);
    const stepIds = new Set(rows.map(({ id }) => id));
    const before = this.sourceStates;
    this.sourceStates = new Map(rows.map(({ id, state }) => [id, state]));
    for (const [stepId, lane] of this.lanes) {
      if (!stepIds.delete(stepId)) lane.halt();
      else if (this.sourceStates.get(stepId) !== before.get(stepId)) lane.wake();
    }
    for (const stepId of stepIds) {
      const step = await loadCallStep(db, stepId);
      if (step && this.stoppedAt === undefined) this.join(stepId, new Lane(step, this));
    }
  }

  private join(stepId: number, lane: Lane): void {
    this.lanes.set(stepId, lane);
    const work = lane.run().finally(() => {
      this.work.delete(work);
      this.lanes.delete(stepId);
      // Its run may have been resumed while it drained.
      this.look();
    });
    this.work.add(work);
  }
}
