import { EventEmitter } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from 'pg';
import sql from 'sql-template-tag';
import { log } from '../core/log';
import { KEEP_ALIVE, type Queryable } from './database';

export const CHANNEL = 'datapackets';
const RECONNECT_MS = 250;

/** A notification carries no data. It only tells listeners to look at the tables again. */
export type Topic = `${'processor' | 'funnel' | 'run'}:${number}` | 'tokens' | 'connections' | 'calls';

/** Delivered when the transaction commits. */
export async function notify(db: Queryable, ...topics: Topic[]): Promise<void> {
  await db.rows(sql`select pg_notify(${CHANNEL}, topic) from unnest(${topics}::text[]) topic`);
}

export interface Notifications {
  /** Also calls `listener` after a lost connection is back, as it may have missed something. Returns its clean-up. */
  on(topic: Topic, listener: () => void): () => void;
  stop(): Promise<void>;
}

export async function listen(url: string): Promise<Notifications> {
  const emitter = new EventEmitter().setMaxListeners(0);
  let stopped = false;
  let client = await open();

  async function open(): Promise<Client> {
    const opened = new Client({ connectionString: url, ...KEEP_ALIVE });
    opened.on('error', (err) => log.warn({ err }, 'The notification connection failed'));
    opened.on('notification', ({ payload }) => emitter.emit(payload ?? ''));
    await opened.connect();
    await opened.query(`listen ${CHANNEL}`);
    opened.once('end', () => void reopen());
    return opened;
  }

  async function reopen(): Promise<void> {
    while (!stopped) {
      try {
        client = await open();
        if (stopped) await client.end();
        for (const topic of emitter.eventNames()) emitter.emit(topic);
        return;
      } catch {
        await sleep(RECONNECT_MS);
      }
    }
  }

  return {
    on(topic, listener) {
      emitter.on(topic, listener);
      return () => emitter.off(topic, listener);
    },
    async stop() {
      stopped = true;
      await client.end();
    },
  };
}

/** Yields at once, then after each notification. Those that come while the reader is busy count as one. */
export async function* wakeUps(notifications: Notifications, topic: Topic, signal?: AbortSignal): AsyncGenerator<void> {
  let woken = true;
  let resume = () => {};
  const wake = () => {
    woken = true;
    resume();
  };
  const off = notifications.on(topic, wake);
  signal?.addEventListener('abort', wake);
  try {
    while (!signal?.aborted) {
      if (woken) {
        woken = false;
        yield;
      } else await new Promise<void>((resolve) => (resume = resolve));
    }
  } finally {
    off();
    signal?.removeEventListener('abort', wake);
  }
}
