import type { ChildProcess } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from 'pg';
import { lock } from 'proper-lockfile';
import { UserError } from '../../core/errors';
import { log } from '../../core/log';
import { databaseFault } from '../faults';
import { SOCKET_NAME, startCluster, startFailure, stopCluster } from './cluster';

// macOS allows a few bytes fewer than Linux's 107.
const LONGEST_SOCKET_PATH = 103;
const STARTING_OR_STOPPING = '57P03';
const MOST_STARTS = 10;
const USERS_LOCK = "hashtext('datapackets private server')";

export interface PrivateServer {
  url: string;
  /** Stops the server, unless another process still uses it. */
  release(): Promise<void>;
}

/**
 * Starts the data folder's own PostgreSQL, or joins the one that runs there, and starts it again if it dies. Each
 * process holds a shared advisory lock, which even `kill -9` gives up; whoever can take it exclusively is the last.
 */
export async function openPrivateServer(dataDir: string): Promise<PrivateServer> {
  if (process.platform === 'win32') {
    throw new UserError('NO_POSTGRESQL', 'On Windows, run DataPackets in WSL or set DATABASE_URL.');
  }
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  const folder = resolve(dataDir, 'postgres');
  const socket = shortPathTo(folder);
  const url = `postgresql://postgres@localhost:5432/postgres?host=${encodeURIComponent(socket.path)}&sslmode=disable`;
  let holder: Client | undefined;
  let released: Promise<void> | undefined;

  async function hold(): Promise<void> {
    const client = await connectOrStart(url, folder);
    await client.query(`select pg_advisory_lock_shared(${USERS_LOCK})`);
    holder = client.once('end', () => {
      holder = undefined;
      void holdAgain();
    });
  }

  async function holdAgain(): Promise<void> {
    while (!released && !holder) {
      await underFileLock(folder, async () => (released ? undefined : hold())).catch((err: unknown) => {
        log.error({ err }, 'The private PostgreSQL server is down');
        return sleep(1000);
      });
    }
  }

  async function leave(): Promise<void> {
    const client = holder;
    const tried = await client
      ?.query<{ last: boolean }>(`select pg_try_advisory_lock(${USERS_LOCK}) last, pg_advisory_unlock_all()`)
      .catch(() => undefined);
    await client?.end();
    // Without an answer the server is on its way down, or will be started again by whoever still needs it.
    if (tried?.rows[0]?.last ?? true) await stopCluster(folder);
  }

  await underFileLock(folder, hold).catch((error: unknown) => {
    socket.remove();
    throw error;
  });
  return {
    url,
    release: () => (released ??= underFileLock(folder, leave).finally(socket.remove)),
  };
}

async function underFileLock(folder: string, work: () => Promise<void>): Promise<void> {
  const unlock = await lock(folder, {
    realpath: false,
    // Long enough for another process to install PostgreSQL.
    retries: { retries: 6000, minTimeout: 100, maxTimeout: 100 },
    onCompromised: (err) => log.warn({ err }, "Another process took the data folder's lock"),
  });
  await work().finally(() => unlock().catch(() => {}));
}

async function connectOrStart(url: string, folder: string): Promise<Client> {
  let server: ChildProcess | undefined;
  for (let starts = 0; ; await sleep(20)) {
    const client = new Client({ connectionString: url }).on('error', () => {});
    try {
      await client.connect();
      return client;
    } catch (error) {
      if (!databaseFault(error)) throw error;
      const isOnItsWay = server?.exitCode === null && server.signalCode === null;
      if (isOnItsWay || (error as NodeJS.ErrnoException).code === STARTING_OR_STOPPING) continue;
    }
    // A killed server's last backends keep a new one out for a moment.
    if (starts === MOST_STARTS) throw startFailure(folder);
    await sleep(100 * starts++);
    server = await startCluster(folder);
  }
}

/** The folder itself, or a link to it where its path is too long for a socket. */
function shortPathTo(folder: string): { path: string; remove: () => void } {
  if (Buffer.byteLength(join(folder, SOCKET_NAME)) <= LONGEST_SOCKET_PATH) return { path: folder, remove: () => {} };
  // Not os.tmpdir(), which may be as long.
  const parent = mkdtempSync('/tmp/datapackets-');
  const path = join(parent, 'postgres');
  symlinkSync(folder, path);
  return { path, remove: () => rmSync(parent, { recursive: true, force: true }) };
}
