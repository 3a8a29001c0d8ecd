import type { Json } from '../core/json';

/** The input becomes an error, and the run goes on. */
export class PacketFailure extends Error {
  constructor(
    /** Holds no packet value: a run's errors are grouped by it. */
    readonly summary: string,
    /** Such as the raw answer. */
    readonly detail?: string,
  ) {
    super(detail ? `${summary}: ${detail}` : summary);
  }
}

/** A fault that would hit every input. The run pauses, and the input stays pending. */
export class RunPause extends Error {
  constructor(
    readonly code: 'KEY_REFUSED' | 'QUOTA_SPENT' | 'BUDGET_SPENT' | 'SERVICE_DOWN' | 'BAD_CONNECTION',
    message: string,
  ) {
    super(message);
  }
}

export interface Answer {
  status: number;
  /** Names are in lower case. */
  headers: Record<string, string | undefined>;
  /** Decoded by its charset, with the connection's secret blanked out. */
  text: string;
  /** Where it came from, after redirects. */
  url: string;
}

export interface TokenUsage {
  tokensIn: number;
  tokensOut: number;
}

/** What holds for every call to one ready-made service. */
export interface ServiceProfile {
  /** Used without a connection, and offered for a new one. */
  baseUrl?: string;
  /** The word before the secret in `Authorization`, where the connection does not say how to send it. Default: Bearer. */
  authScheme?: string;
  /** Used where the connection sets no limit. */
  requestsPerSecond?: number;
  /** The least request that shows a connection to work. */
  probe?: Pick<Call<unknown>, 'method' | 'url' | 'body'>;
  /** Sees each answer that is not 2xx before the shared policy does. Returns nothing to leave it to that policy. */
  classify?(answer: Answer): RunPause | PacketFailure | undefined;
}

export interface Call<Result> {
  method?: string;
  /** Absolute, or appended to the base URL. */
  url: string;
  headers?: Record<string, string>;
  /** Sent as JSON. */
  body?: Json;
  /** It changes something: never cached or merged, sent with an Idempotency-Key, not repeated if it may have arrived. */
  write?: boolean;
  /** Default: true. */
  followRedirects?: boolean;
  /** Statuses besides 2xx that go to `read` as ordinary answers, such as a 404 that means "no such company". */
  accept?: number[];
  /** Counted on the ledger even where `read` then refuses the answer. */
  usage?(answer: Answer): TokenUsage | undefined;
  /** An answer that makes it throw is not cached. */
  read(answer: Answer): Result;
}

/** Makes one input's calls. Limits, retries, cache, address rules and the ledger are its business. */
export interface Caller {
  call<Result>(call: Call<Result>): Promise<Result>;
}
