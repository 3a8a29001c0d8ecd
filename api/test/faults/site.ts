import { randomBytes } from 'node:crypto';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { lock } from 'proper-lockfile';
import { connect } from '../../db/database';
import { migrate } from '../../db/migrate';
import { openPrivateServer } from '../../db/private-server';
import { spawnCli, startCli, startCliWorker } from '../cli';
import { createDatabase } from '../database';
import { apiClient } from '../server';
import { steadyPort } from '../steady-port';

const PATIENCE_MS = 100_000;
const TOKEN = 'for-the-fault-tests';

/** For states that no event announces, such as a row lock. */
export async function until<Found>(what: string, look: () => Found | Promise<Found>): Promise<Found> {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(25)) {
    const found = await look();
    if (found) return found;
  }
  throw new Error(`Waited in vain for ${what}`);
}

interface SiteOptions {
  /** A private PostgreSQL in a data folder under this one, for a scenario that stops it or fills its disk. */
  privateUnder?: string;
  /** Leaves the first migration to the processes. */
  empty?: boolean;
}

async function openPostgres(parent: string) {
  const dataDir = mkdtempSync(join(parent, 'datapackets-site-'));
  const { url, release } = await openPrivateServer(dataDir);
  return { url, dataDir, drop: () => release().finally(() => rmSync(dataDir, { recursive: true })) };
}

/** One installation, and the real servers and workers that a scenario starts on it. */
async function openSite({ privateUnder, empty }: SiteOptions) {
  const postgres: { url: string; dataDir?: string; drop(): Promise<void> } = await (privateUnder
    ? openPostgres(privateUnder)
    : createDatabase());
  const db = await connect(postgres.url);
  const rows = (statement: string): Promise<any[]> => db.orm.query(statement);
  if (!empty) {
    await migrate(db);
    await rows('insert into first_start default values');
  }
  const env = {
    ...(postgres.dataDir ? { DATAPACKETS_DATA_DIR: postgres.dataDir } : { DATABASE_URL: postgres.url }),
    DATAPACKETS_SECRET_KEY: randomBytes(32).toString('hex'),
    DATAPACKETS_TOKEN: TOKEN,
  };
  const commands: ReturnType<typeof spawnCli>[] = [];
  const cleanUps: (() => unknown)[] = [];
  const keep = <Command extends (typeof commands)[number]>(command: Command) => (commands.push(command), command);

  return {
    db,
    rows,
    commands,
    onClose: (cleanUp: () => unknown) => cleanUps.push(cleanUp),
    spawn: (...args: string[]) => keep(spawnCli(args, env)),
    startWorker: async (...args: string[]) => keep(await startCliWorker(args, env)),

    /** `again` starts another on the same port, which the same client then reaches. */
    async startServer(...args: string[]) {
      args.push('--port', String(await steadyPort()));
      const again = async () => keep(await startCli(args, env));
      const server = await again();
      const client = apiClient(server.url, TOKEN);
      cleanUps.push(client.closeSockets);
      return { ...server, ...client, again };
    },

    /** Holds `statement`'s locks until a process waits for them and `meanwhile` is done, then rolls it back. */
    async blockAt(statement: string, provoke: () => unknown, meanwhile: () => unknown) {
      const runner = db.source.createQueryRunner();
      await runner.query(`begin; ${statement}`);
      try {
        const [{ pid }] = await runner.query('select pg_backend_pid() pid');
        provoke();
        const blocked = `select from pg_stat_activity where ${pid} = any(pg_blocking_pids(pid))`;
        await until('a process to reach the lock', async () => (await rows(blocked)).length);
        await meanwhile();
      } finally {
        await runner.query('rollback');
        await runner.release();
      }
    },

    /** The data folder's lock keeps every process from starting it again too soon. */
    async interruptPostgres(signal: NodeJS.Signals, downMs: number) {
      const folder = join(postgres.dataDir, 'postgres');
      const unlock = await lock(folder, { realpath: false, retries: 10 });
      const startedAt = () => rows('select pg_postmaster_start_time()::text at').then(([{ at }]) => at);
      const before = await startedAt();
      process.kill(parseInt(readFileSync(join(folder, 'postmaster.pid'), 'utf8')), signal);
      await sleep(downMs);
      await unlock();
      await until('PostgreSQL to be back', async () => (await startedAt().catch(() => before)) !== before);
    },

    async close() {
      for (const cleanUp of cleanUps) await cleanUp();
      await Promise.all(commands.map(({ stop }) => stop('SIGKILL')));
      await db.close();
      await postgres.drop();
    },
  };
}

export type Site = Awaited<ReturnType<typeof openSite>>;
export const OWN_POSTGRES = { privateUnder: tmpdir() };

/** A failure brings the end of each process's log with it. */
export async function onSite<Result>(options: SiteOptions, scenario: (site: Site) => Promise<Result>) {
  const site = await openSite(options);
  try {
    return await scenario(site);
  } catch (error) {
    const logs = site.commands.slice(-6).map(({ output }) => output.stderr.slice(-1500));
    throw new Error([error.stack, ...logs.filter(Boolean)].join('\n--- log:\n'), { cause: error });
  } finally {
    await site.close();
  }
}
