import { RefusedAddress } from './addresses';
import { PacketFailure, RunPause, type Answer } from './caller';
import type { Destination } from './destination';
import { NetworkFault, type Request } from './transport';

const MOST_ATTEMPTS = 5;
const LONGEST_WAIT_MS = 300_000;
/** So many calls that fail with no good answer between them point at the service, and not at their packets. */
const OUTAGE_STREAK = 3;
const WRITE_OUTAGE_STREAK = 25;
const EXCERPT_LENGTH = 500;

/** An answer that its call does not accept, or the reason why none came. */
export type Fault = Answer | PacketFailure;

/** One call's attempts so far. */
export interface Trial {
  request: Request;
  attempts: number;
  /** How many good answers the service had given when the call began. */
  answeredBefore: number;
  /** Whether this input met the same status before its run was resumed. Pausing again would never get past it. */
  failedBefore(status: number | null): Promise<boolean>;
}

export const MAY_HAVE_ARRIVED = 'The write may have arrived, so it was not sent again';

/** Decides what follows a fault: another attempt, an error for that packet, or a pause. One for each step. */
export class RetryPolicy {
  answered = 0;
  /** Calls whose first attempt failed after the service's last good answer. */
  private streak = 0;
  private readonly firstDelayMs = Number(process.env.DATAPACKETS_RETRY_MS) || 1000;

  noteGoodAnswer(): void {
    this.answered++;
    this.streak = 0;
  }

  /** The milliseconds to wait before the next attempt. Throws PacketFailure or RunPause where there is to be none. */
  async delayAfter(fault: Fault, trial: Trial, destination: Destination): Promise<number> {
    const answer = fault instanceof PacketFailure ? undefined : fault;
    const failure = failureOf(fault);
    const isService = destination.isService(answer ? new URL(answer.url) : trial.request.url);
    const verdict = answer && isService && destination.profile.classify?.(answer);
    if (verdict) throw verdict;
    if (isService && trial.attempts === 1 && (isTransient(fault) || answer?.status === 403)) this.streak++;

    if (!isTransient(fault)) throw (isService && (await this.refusal(fault, trial, destination))) || failure;
    if (trial.request.write && mayHaveArrived(fault)) throw new PacketFailure(MAY_HAVE_ARRIVED, failure.message);
    if (!isService && fault instanceof NetworkFault && fault.code === 'ENOTFOUND') throw failure;

    const askedMs = answer ? retryAfterMs(answer) : 0;
    if (askedMs > LONGEST_WAIT_MS) {
      const wait = `asks to wait ${Math.ceil(askedMs / 60_000)} minutes. ${failure.message}`;
      throw isService ? destination.pause(answer?.status === 429 ? 'QUOTA_SPENT' : 'SERVICE_DOWN', wait) : failure;
    }
    if (trial.attempts < MOST_ATTEMPTS) {
      return Math.max(askedMs, this.firstDelayMs * 2 ** (trial.attempts - 1) * (0.5 + Math.random() / 2));
    }
    if (!isService || !(await this.isDown(fault, trial))) throw failure;
    throw destination.pause('SERVICE_DOWN', `still fails after ${MOST_ATTEMPTS} attempts. ${failure.message}`);
  }

  /** Writes that may have arrived are errors at once, so their outage shows only here. */
  get isFailingThroughout(): boolean {
    return this.streak >= WRITE_OUTAGE_STREAK;
  }

  private async refusal(fault: Fault, trial: Trial, destination: Destination): Promise<RunPause | undefined> {
    const { message } = failureOf(fault);
    if (fault instanceof RefusedAddress && !destination.connection) return new RunPause('BAD_CONNECTION', message);
    if (fault instanceof PacketFailure) return;
    if (fault.status === 402) return destination.pause('QUOTA_SPENT', `asks for payment. ${message}`);
    // Services use 403 both for a bad key and for a single forbidden record.
    const isKey =
      fault.status === 401 ||
      (fault.status === 403 &&
        (this.streak >= OUTAGE_STREAK || this.answered === 0) &&
        !(await trial.failedBefore(fault.status)));
    return isKey ? destination.pause('KEY_REFUSED', `refused the key. ${message}`) : undefined;
  }

  private async isDown(fault: Fault, trial: Trial): Promise<boolean> {
    const status = fault instanceof PacketFailure ? null : fault.status;
    if (status === 429 || (fault instanceof NetworkFault && !fault.connected)) return true;
    const isUnavailable = (status === 502 || status === 503) && this.answered === trial.answeredBefore;
    return (isUnavailable || this.streak >= OUTAGE_STREAK) && !(await trial.failedBefore(status));
  }
}

export function failureOf(fault: Fault): PacketFailure {
  if (fault instanceof PacketFailure) return fault;
  const excerpt = fault.headers.location ?? fault.text.trim().slice(0, EXCERPT_LENGTH);
  return new PacketFailure(`HTTP ${fault.status}`, excerpt);
}

function isTransient(fault: Fault): boolean {
  if (fault instanceof PacketFailure) return fault instanceof NetworkFault;
  return fault.status === 408 || fault.status === 429 || fault.status >= 500;
}

/** 408, 429 and 503 say that the request was not acted on. */
function mayHaveArrived(fault: Fault): boolean {
  if (fault instanceof PacketFailure) return fault instanceof NetworkFault && fault.connected;
  return fault.status >= 500 && fault.status !== 503;
}

function retryAfterMs({ headers }: Answer): number {
  const after = headers['retry-after'] ?? '';
  const asked = Number(headers['retry-after-ms']) || Number(after) * 1000 || Date.parse(after) - Date.now();
  return asked > 0 ? asked : 0;
}
