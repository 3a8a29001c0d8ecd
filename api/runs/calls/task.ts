import { UserError } from '../../core/errors';
import { LIMITS } from '../../core/limits';
import { log } from '../../core/log';
import { columnsOf, payloadText } from '../../core/payload';
import { PacketFailure, RunPause } from '../../outbound/caller';
import { InputCaller, type CallTerms, type Journal } from '../../outbound/input-caller';
import type { Outbound } from '../../outbound/outbound';
import type { CallResult } from '../../processors/kind';
import type { Progress } from './progress';
import type { CallStep, ClaimedInput } from './call-step';

export interface Outputs {
  /** As JSON text. */
  payloads: string[];
  columns: string[];
  note?: string;
}

/** What became of a started input. Without a result it stays pending. */
export interface Ending {
  id: number;
  result?: Outputs | PacketFailure;
  /** Set where the stored progress must change. */
  progress?: Progress;
  pause?: RunPause;
}

export type LaneJournal = Pick<Journal, 'signal' | 'permit' | 'record'>;

/** Runs the step's kind on one input. It never throws. */
export async function runTask(
  input: ClaimedInput,
  step: CallStep,
  { outbound, terms, journal }: { outbound: Outbound; terms: CallTerms; journal: LaneJournal },
): Promise<Ending> {
  const { id, payload, values, progress: earlier } = input;
  const fresh = step.fresh || (earlier?.searchBeganAt != null && earlier.fresh);
  const beganAt = earlier?.searchBeganAt ?? step.runBeganAt;
  let intended = false;
  const caller = new InputCaller(outbound, terms, {
    ...journal,
    packetId: id,
    freshSince: fresh ? beganAt : undefined,
    writeSent: earlier?.writeSent ?? false,
    permit(write) {
      intended ||= write;
      return journal.permit(write);
    },
  });

  const ending: Ending = { id };
  let isInterrupted = true;
  try {
    const read = (reference: string) => values[step.references.indexOf(reference)] ?? undefined;
    const result = await step.kind.run({ id, payload, read }, step.config, caller);
    isInterrupted = false;
    ending.result = outputsOf(result);
  } catch (error) {
    if (error instanceof RunPause) ending.pause = error;
    else if (!journal.signal.aborted || error !== journal.signal.reason) ending.result = asFailure(error);
  }

  const searchBeganAt = step.searches && isInterrupted ? beganAt : null;
  const writeSent = !ending.result && (caller.hasWritten || (earlier?.writeSent ?? false));
  if (earlier || intended || searchBeganAt) ending.progress = { packetId: id, writeSent, searchBeganAt, fresh };
  return ending;
}

function asFailure(err: unknown): PacketFailure {
  if (err instanceof PacketFailure) return err;
  if (err instanceof UserError) return new PacketFailure(err.message);
  // The message is left out of the log, as it may quote the answer.
  log.warn({ fault: (err as Error).name }, 'A processor failed on an answer');
  return new PacketFailure('The answer could not be handled', String(err));
}

function outputsOf({ outputs, note }: CallResult): Outputs {
  if (outputs.length > LIMITS.outputsPerInput) {
    throw new PacketFailure(`One input may give at most ${LIMITS.outputsPerInput} packets`);
  }
  return { payloads: outputs.map(payloadText), columns: columnsOf(outputs), note };
}
