import { createHash, createHmac } from 'node:crypto';
import type { Landing } from './cache';
import { PacketFailure, type Answer, type Call, type Caller, type TokenUsage } from './caller';
import type { Destination } from './destination';
import { hasFailedWith, type Charge, type Receipt, type StepKey } from './ledger';
import type { Outbound, Shared } from './outbound';
import { MAY_HAVE_ARRIVED, type Fault, type RetryPolicy, type Trial } from './retry-policy';
import type { Request } from './transport';
import { despiteOutage, unlessAborted, wait } from './waiting';

const DAY_MS = 86_400_000;
const MOST_TOKENS = 2 ** 31 - 1;

/** What holds for all the calls of one step. */
export interface CallTerms extends StepKey {
  destination: Destination;
  policy: RetryPolicy;
  cacheDays: number;
  timeoutSeconds: number;
}

/** What one call leaves to be stored. */
export interface CallRecord {
  charge?: Charge;
  landing?: Landing;
  /** It was given a permit, and so counts as in flight until it is stored. */
  permitted?: boolean;
  /** From an earlier try at storing it, whose commit may or may not have gone through. */
  receipt?: Receipt;
  onStored?(): void;
}

/** How one input's calls reach the run that they are part of. */
export interface Journal {
  packetId: number;
  /** Once it is aborted no attempt starts. One in flight is still waited for. */
  signal: AbortSignal;
  /** Answers that were cached before this are not used. */
  freshSince?: Date;
  /** A write for this input may have arrived in an earlier try. */
  writeSent: boolean;
  /** Resolves when the budget allows a paid call and, for a write, the intent to send it is committed. */
  permit(write: boolean): Promise<void>;
  /** Called once for each call, whatever came of it. */
  record(record: CallRecord): void;
}

/** The calls for one input packet. */
export class InputCaller implements Caller {
  /** A write of this input has been made, or may have been. */
  hasWritten = false;

  constructor(
    private readonly outbound: Outbound,
    private readonly terms: CallTerms,
    private readonly journal: Journal,
  ) {}

  async call<Result>(call: Call<Result>): Promise<Result> {
    const request = requestOf(call, this.terms.destination);
    const key = this.keyOf(request);
    const record: CallRecord = {};
    try {
      return await (call.write ? this.write(call, request, key, record) : this.read(call, request, key, record));
    } finally {
      this.journal.record(record);
    }
  }

  private async write<Result>(call: Call<Result>, request: Request, key: string, record: CallRecord): Promise<Result> {
    if (this.journal.writeSent)
      throw new PacketFailure(MAY_HAVE_ARRIVED, 'its worker stopped before the answer was stored');
    // The installation's key is part of it, as two installations may write to one service.
    request.headers['idempotency-key'] ??= createHmac('sha256', this.outbound.services.secretKey)
      .update(`${this.terms.processorId} ${this.journal.packetId} ${key}`)
      .digest('hex')
      .slice(0, 32);
    const answer = await this.fetch(call, request, key, record);
    this.hasWritten = true;
    return readCharged(call, answer, record);
  }

  private async read<Result>(call: Call<Result>, request: Request, key: string, record: CallRecord): Promise<Result> {
    const { flights, cache } = this.outbound;
    const { cacheDays } = this.terms;
    const { signal, freshSince } = this.journal;
    const oldest = new Date(Math.max(freshSince?.getTime() ?? 0, Date.now() - cacheDays * DAY_MS));

    for (let flight = flights.get(key); flight; flight = flights.get(key)) {
      const shared = await unlessAborted(flight, signal);
      if (shared instanceof PacketFailure) throw shared;
      if (!shared || (shared.storedAt && shared.storedAt < oldest)) continue;
      record.charge = this.chargeFor(key, { cached: true, status: shared.answer.status });
      return readCharged(call, shared.answer, record);
    }

    let shared: Shared;
    let share: (shared: Shared) => void = () => {};
    flights.set(key, new Promise((resolve) => (share = resolve)));
    try {
      const { cached, ownsFlight } = cacheDays > 0 ? await cache.lookUp(key, oldest, signal) : { ownsFlight: false };
      if (ownsFlight) record.landing = { key };
      const fitting = cached && tryToRead(call, cached.answer);
      if (fitting) {
        shared = cached;
        record.charge = this.chargeFor(key, { cached: true, status: cached.answer.status });
        return fitting.result;
      }
      const answer = await this.fetch(call, request, key, record);
      shared = { answer };
      const result = readCharged(call, answer, record);
      if (cacheDays > 0) {
        record.landing = { key, keep: { answer, days: cacheDays } };
        record.onStored = () => flights.delete(key);
      }
      return result;
    } catch (error) {
      if (error instanceof PacketFailure) shared ??= error;
      throw error;
    } finally {
      if (!record.onStored) flights.delete(key);
      share(shared);
    }
  }

  /** Makes attempts until the call accepts an answer or the retry policy gives up. */
  private async fetch(call: Call<unknown>, request: Request, key: string, record: CallRecord): Promise<Answer> {
    const { destination, policy, timeoutSeconds } = this.terms;
    const { signal, packetId } = this.journal;
    const { transport, services } = this.outbound;
    const trial: Trial = {
      request,
      attempts: 0,
      answeredBefore: policy.answered,
      failedBefore: (status) => despiteOutage(() => hasFailedWith(services.db, this.terms, packetId, status), signal),
    };
    await this.journal.permit(request.write ?? false);
    record.permitted = true;
    for (;;) {
      await this.outbound.turnAt(destination, signal);
      signal.throwIfAborted();
      const reply: Fault = await transport.send(request, destination, timeoutSeconds).catch((fault: Fault) => fault);
      const status = reply instanceof PacketFailure ? null : reply.status;
      record.charge = this.chargeFor(key, { attempts: ++trial.attempts, status, failed: true });
      if (!(reply instanceof PacketFailure) && isAccepted(call, reply)) {
        if (destination.isService(request.url)) policy.noteGoodAnswer();
        record.charge.cost = destination.price();
        const usage = wholeTokens(call.usage?.(reply));
        Object.assign(record.charge, usage, { cost: destination.price(usage) });
        return reply;
      }
      await wait(await policy.delayAfter(reply, trial, destination), signal);
    }
  }

  private keyOf({ method, url, headers, body, followRedirects }: Request): string {
    const connectionId = this.terms.destination.connection?.id;
    const parts = [connectionId, method, url.href, Object.entries(headers).sort(), body, followRedirects];
    return createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 32);
  }

  private chargeFor(requestKey: string, facts: Partial<Charge>): Charge {
    const free = { attempts: 0, status: null, cached: false, failed: false, tokensIn: 0, tokensOut: 0, cost: 0 };
    return { packetId: this.journal.packetId, requestKey, ...free, ...facts };
  }
}

export function requestOf(call: Omit<Call<unknown>, 'read'>, destination: Destination): Request {
  const body = call.body === undefined ? undefined : JSON.stringify(call.body);
  const headers: Record<string, string> = body === undefined ? {} : { 'content-type': 'application/json' };
  for (const [name, value] of Object.entries(call.headers ?? {})) headers[name.toLowerCase()] = value;
  // It would name another site than the one whose address is judged, or whose secret is sent.
  delete headers.host;
  const { method = 'GET', write, followRedirects = true } = call;
  return { method: method.toUpperCase(), url: destination.resolve(call.url), headers, body, write, followRedirects };
}

/** A 303 in answer to a write says that it was made. */
function isAccepted({ accept, write }: Call<unknown>, { status }: Answer): boolean {
  return (status >= 200 && status < 300) || (write && status === 303) || (accept?.includes(status) ?? false);
}

function readCharged<Result>(call: Call<Result>, answer: Answer, { charge }: CallRecord): Result {
  if (charge) charge.failed = true;
  const result = call.read(answer);
  if (charge) charge.failed = false;
  return result;
}

/** A cached answer may not fit settings that have changed since. It is then asked for again. */
function tryToRead<Result>(call: Call<Result>, answer: Answer): { result: Result } | undefined {
  try {
    return { result: call.read(answer) };
  } catch {
    return undefined;
  }
}

function wholeTokens(usage: TokenUsage | undefined): TokenUsage {
  const whole = (count = 0) => Math.min(MOST_TOKENS, Math.max(0, Math.round(count) || 0));
  return { tokensIn: whole(usage?.tokensIn), tokensOut: whole(usage?.tokensOut) };
}
