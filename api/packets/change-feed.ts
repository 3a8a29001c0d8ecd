import { notFound, UserError } from '../core/errors';
import { LIMITS } from '../core/limits';
import type { Queryable } from '../db/database';
import { wakeUps } from '../db/notifications';
import type { Services } from '../db/services';
import { cursorAt, headOf, positionOf, readLog, stepThrough, type LogStep, type LogStretch } from './change-log';

/** Which packets have changed. Their state is read afterwards, and so is at least as new as `cursor`. */
export interface Change {
  cursor: string;
  ids: number[];
  reset: boolean;
  /** The same object for all subscribers who may share what they read about these packets. */
  round?: object;
}

const ROUND_MS = 1000;

/**
 * What a processor's subscribers read after one notification, read once for them all. It serves no event past its
 * `head`, which it reads first: so whatever is read later in the round is new enough for every event that it serves.
 */
class Round {
  readonly head: Promise<number | undefined>;
  private readonly stretches = new Map<number, Promise<LogStretch>>();

  constructor(
    private readonly db: Queryable,
    private readonly processorId: number,
  ) {
    this.head = headOf(db, processorId);
  }

  read(after: number, head: number): Promise<LogStretch> {
    const stretch = this.stretches.get(after) ?? readLog(this.db, this.processorId, after, head);
    this.stretches.set(after, stretch);
    return stretch;
  }
}

const roundsOfServices = new WeakMap<Services, Map<number, Round>>();

function currentRound(services: Services, processorId: number): Round {
  const rounds = roundsOfServices.get(services) ?? new Map<number, Round>();
  roundsOfServices.set(services, rounds);
  const current = rounds.get(processorId);
  if (current) return current;

  const round = new Round(services.db, processorId);
  rounds.set(processorId, round);
  // The timer frees what a long catch-up has read, and what no notification of this processor would renew.
  const timer = setTimeout(end, ROUND_MS).unref();
  const stopListening = services.notifications.on(`processor:${processorId}`, end);
  round.head.catch(end);
  function end() {
    clearTimeout(timer);
    stopListening();
    if (rounds.get(processorId) === round) rounds.delete(processorId);
  }
  return round;
}

async function startOf(db: Queryable, processorId: number, after?: string | null) {
  const head = await headOf(db, processorId);
  if (head === undefined) throw notFound('processor', processorId);
  return { head, start: after == null ? { event: head, fromId: 0 } : positionOf(after, processorId) };
}

function changeOf(processorId: number, { position, ids, reset }: LogStep, round?: Round): Change {
  return { cursor: cursorAt(processorId, position), ids, reset, round };
}

/** The next message after the cursor, which is empty if nothing has changed. */
export async function nextChange(db: Queryable, processorId: number, after?: string | null): Promise<Change> {
  const { head, start } = await startOf(db, processorId, after);
  return changeOf(processorId, stepThrough(await readLog(db, processorId, start.event, head), start));
}

/** Fixes the starting point, and gives the messages from there on. They end with a reset if the processor is deleted. */
export async function watchChanges(
  services: Services,
  processorId: number,
  { after, ids }: { after?: string | null; ids?: readonly number[] | null },
): Promise<(signal: AbortSignal) => AsyncGenerator<Change>> {
  if (ids && ids.length > LIMITS.packetsPerAdd) {
    throw new UserError('TOO_MANY_IDS', `A subscription may name at most ${LIMITS.packetsPerAdd} packets.`);
  }
  const only = ids?.toSorted((a, b) => a - b);
  const { start, head: latest } = await startOf(services.db, processorId, after);
  // A round that began earlier may hold an ancestor's payload that has been deleted since.
  roundsOfServices.get(services)?.delete(processorId);

  return async function* (signal) {
    let position = start;
    if (start.event > latest) {
      // A cursor from the future: the database has been restored from a backup.
      position = { event: latest, fromId: 0 };
      yield changeOf(processorId, { position, ids: [], reset: true });
    }
    for await (const _ of wakeUps(services.notifications, `processor:${processorId}`, signal)) {
      while (!signal.aborted) {
        const round = currentRound(services, processorId);
        const head = await round.head;
        if (head === undefined) return yield { cursor: cursorAt(processorId, position), ids: [], reset: true };
        if (position.event >= head) break;
        const step = stepThrough(await round.read(position.event, head), position, only);
        position = step.position;
        if (step.reset || step.ids.length > 0) yield changeOf(processorId, step, round);
      }
    }
  };
}
