import { createHash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { Sql } from 'sql-template-tag';
import { log } from '../core/log';
import type { Database } from '../db/database';
import { deletedCountOf } from '../store/chunk';
import type { PacketView } from './view';

const BYTES = 64 * 1024 ** 2;
const ENTRIES = 1000;
const WAITING_BUILDS = 8;

/** The packets of a processor in one order: the numbers of those that were undeleted among its first `size`. */
export interface StoredOrder {
  numbers: Uint32Array;
  size: number;
}

/**
 * What this process remembers of views. Payloads never change, so which packets match and how they sort holds until an
 * ancestor is deleted. It holds packet numbers and no values; and unlike an index, it costs writers nothing.
 */
export class ViewMemory {
  private static readonly byDatabase = new WeakMap<Database, ViewMemory>();

  /** A byte for each packet that has been tried: 1 if it matches. */
  readonly matches = new LRUCache<string, Promise<Uint8Array>>({ max: ENTRIES, maxSize: BYTES });
  readonly orders = new LRUCache<string, StoredOrder>({ max: ENTRIES, maxSize: BYTES });
  /** Settles when the builds asked for so far have ended. */
  builds: Promise<unknown> = Promise.resolve();
  private readonly waiting = new Set<string>();

  static of(db: Database): ViewMemory {
    const memory = ViewMemory.byDatabase.get(db) ?? new ViewMemory();
    ViewMemory.byDatabase.set(db, memory);
    return memory;
  }

  /** Builds run one at a time. One that is dropped or fails is asked for again by the next read that misses it. */
  buildLater(key: string, build: () => Promise<void>): void {
    if (this.waiting.has(key) || this.waiting.size >= WAITING_BUILDS) return;
    this.waiting.add(key);
    this.builds = this.builds
      .then(build)
      .catch((err: unknown) => log.info({ err }, 'A background build for a table view failed'))
      .finally(() => this.waiting.delete(key));
  }

  /** For a read that scans table after table: the build that its first scan asks for would slow the others. */
  holdBuildsUntil<Result>(read: Promise<Result>): Promise<Result> {
    this.builds = Promise.allSettled([this.builds, read]).then(() => {});
    return read;
  }
}

/** Names what `expression` gives on the view's packets. Any deletion upstream changes the name. */
export function memoryKey({ graph, processor }: PacketView, expression: Sql): string {
  const deletedAbove = graph.withUpstream(processor.sourceIds).map(deletedCountOf);
  const identity = JSON.stringify([processor.id, deletedAbove, expression.text, expression.values]);
  return createHash('sha256').update(identity).digest('base64');
}
