import sql from 'sql-template-tag';
import { together, type Database } from '../../db/database';
import { diskShortage } from '../../db/disk-reserve';
import { RunStatus, type Budget } from '../../db/entities/run.entity';
import type { RunPause } from '../../outbound/caller';
import type { CallRecord } from '../../outbound/input-caller';
import { NOTHING_SPENT, spendingOfRuns, type Spending } from '../../outbound/ledger';
import { openStep, type OpenStep } from '../steps/open-step';
import { allowanceOf, restAfter } from '../steps/pace';
import { runBatch } from '../steps/run-batch';
import { StepResults } from '../steps/step-results';
import { hasInputs, isExhausted, takeInputs } from '../steps/take-inputs';
import { isWorking, pauseRun } from '../stop-run';
import { readClaimed, type CallStep, type ClaimedInput } from './call-step';
import { Claims } from './claims';
import { saveProgress } from './progress';
import { slotsOf } from './shares';
import { storeEndings, storeRecords } from './store-results';
import type { Ending } from './task';

/** A filter may reject nearly all inputs, so it is tried on this many at a time. */
const SCREENED_AT_ONCE = 1000;
/** How often a lane looks whether other workers have let go of slots or inputs. */
const SHARE_POLL_MS = 100;

/** What a lane has to hand in, and what it asks for. */
export interface LaneReport {
  endings: Ending[];
  records: CallRecord[];
  /** The other inputs that it holds. */
  unfinishedIds: number[];
  /** Those that are about to write. */
  writerIds: number[];
  pause?: RunPause;
  /** 0 once it is halted. */
  capacity: number;
  /** How many inputs it wants besides one for each slot. */
  ahead: number;
  /** Lowers its slots at once, and gives the number of inputs that it has running. */
  shrinkTo(slots: number): number;
}

export interface LaneOrders {
  inputs: ClaimedInput[];
  slots: number;
  halt: boolean;
  budget: Budget | null;
  spent: Spending;
  againInMs?: number;
}

const HALT: LaneOrders = { inputs: [], slots: 0, halt: true, budget: null, spent: NOTHING_SPENT };

/**
 * Stores a lane's results and claims its next inputs, in one transaction. Calls wait while too many answers are unsaved,
 * and each round trip queues behind the answers that are coming in, so the number of round trips sets the pace.
 */
export function commitLane(db: Database, step: CallStep, workerId: string, report: LaneReport): Promise<LaneOrders> {
  return db.transaction(async (tx) => {
    const [open, claims] = await together(
      openStep(tx, step.id),
      Claims.read(tx, step.id, workerId),
      storeRecords(tx, step, workerId, report.records),
    );
    return open && !open.step.isFinished && claims ? exchange(open, step, claims, workerId, report) : HALT;
  });
}

async function exchange(open: OpenStep, step: CallStep, claims: Claims, workerId: string, report: LaneReport) {
  const { tx, run } = open;
  const results = new StepResults(open);
  // A worker that was taken for dead has lost its claim, and must neither commit those inputs nor write for them.
  const hasLostClaim = report.unfinishedIds.some((id) => !claims.mine.has(id));
  await handIn(open, step, results, claims, report);

  const pause = report.pause ?? diskShortage();
  const halt = hasLostClaim || report.capacity === 0 || pause !== undefined || !isWorking(run.status);
  const wanted = halt ? 0 : Math.min(report.capacity, step.config.concurrency);
  const slots = slotsOf(step.config.concurrency, wanted, workerId, claims.otherShares);
  const room = slots > 0 ? slots + report.ahead - claims.mine.size : 0;
  const takenCount = await refill(open, results, claims, room);
  const adoptedIds = claims.adopt(room);

  const hasEnded = !isWorking(run.status) && run.status !== RunStatus.PAUSED;
  const isIdle = claims.mine.size === 0 && !claims.othersHoldSome;
  const isFinished = isIdle && (hasEnded || (claims.free.length === 0 && isExhausted(open)));
  const restMs = restAfter(open, takenCount);
  const [inputs] = await together(
    readClaimed(open, step, adoptedIds),
    claims.save(tx, { wanted, held: Math.max(slots, report.shrinkTo(slots)) }),
    results.save({ isFinished, restMs }),
  );
  if (pause && !isFinished) await pauseRun(tx, run.id, pause);

  const [spent = NOTHING_SPENT] = run.budget ? await spendingOfRuns(tx, [run.id]) : [];
  const isShort = inputs.length < room && hasInputs(open);
  const isSharing = claims.otherShares.length > 0;
  const againInMs = isShort ? Math.min(restMs, 60_000) : isSharing ? SHARE_POLL_MS : undefined;
  return { inputs, slots, halt: halt || isFinished, budget: run.budget, spent, againInMs };
}

async function handIn(open: OpenStep, step: CallStep, results: StepResults, claims: Claims, report: LaneReport) {
  const endings = report.endings.filter(({ id }) => claims.mine.has(id));
  const intents = report.writerIds
    .filter((id) => claims.mine.has(id))
    .map((packetId) => ({ packetId, writeSent: true, searchBeganAt: null, fresh: false }));
  await saveProgress(open.tx, step.processorId, [...intents, ...endings.flatMap(({ progress }) => progress ?? [])]);
  await storeEndings(open, step, results, endings);

  for (const { id, result } of endings) if (result) claims.mine.delete(id);
  // Besides those that it gives back, these are claims of a commit that went through without the lane hearing of it.
  const held = new Set(report.unfinishedIds);
  claims.release([...claims.mine].filter((id) => !held.has(id)));
}

/** Takes inputs until `room` are free to claim. Those that need no call are settled here. Gives the number taken. */
async function refill(open: OpenStep, results: StepResults, claims: Claims, room: number): Promise<number> {
  const missing = room - claims.free.length;
  if (missing <= 0) return 0;
  const screens = Boolean(open.processor.filter ?? open.processor.when);
  const ids = await takeInputs(
    open,
    Math.min(screens ? Math.max(missing, SCREENED_AT_ONCE) : missing, allowanceOf(open)),
  );
  if (!screens) claims.free.push(...ids);
  else
    for (const { id } of await runBatch(open, results, ids, () => ({ payload: sql`null::jsonb` })))
      claims.free.push(id);
  return ids.length;
}
