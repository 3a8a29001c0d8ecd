import { setMaxListeners } from 'node:events';
import type { Services } from '../db/services';
import { AnswerCache } from './cache';
import type { Answer, PacketFailure } from './caller';
import type { Destination } from './destination';
import { RateLimiter } from './rate-limiter';
import { Transport } from './transport';

/** What a read came to, for the equal requests that waited for it. Nothing where they must try for themselves. */
export type Shared = { answer: Answer; storedAt?: Date } | PacketFailure | undefined;

/** What all the calls of one worker share. */
export class Outbound {
  readonly transport = new Transport();
  readonly cache: AnswerCache;
  /** Reads in flight, and those whose answer is not yet in the cache, by request key. */
  readonly flights = new Map<string, Promise<Shared>>();
  private readonly limiters = new Map<string, RateLimiter>();
  private readonly closed = new AbortController();

  constructor(
    readonly services: Services,
    readonly workerId: string,
  ) {
    this.cache = new AnswerCache(services.db, workerId);
    setMaxListeners(0, this.closed.signal);
  }

  /** Resolves when the destination's rate limit allows one more request. */
  async turnAt({ rateLimit }: Destination, signal: AbortSignal): Promise<void> {
    if (!rateLimit) return;
    const { service, perSecond } = rateLimit;
    const limiter = this.limiters.get(service) ?? new RateLimiter(this.services.db, service, this.closed.signal);
    this.limiters.set(service, limiter);
    await limiter.turn(perSecond, signal);
  }

  async close(): Promise<void> {
    this.closed.abort();
    await this.transport.close();
  }
}
