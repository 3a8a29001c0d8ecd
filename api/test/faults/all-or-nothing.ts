import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { funnelOn } from '../funnel-api';
import { assertConsistent } from './checks';
import { diceFor } from './dice';
import { onSite, until, type Site } from './site';

/** The first kill comes just before the commit, and any further ones at random moments. */
interface Size {
  seed: number;
  rows: number;
  times: number;
}

const LAST_WRITE = 'lock table packet_event in share mode';

export const csvOf = (rows: number, tag = 0) =>
  ['n,name', ...Array.from({ length: rows }, (_, n) => `${n},Company ${n} of file ${tag}`)].join('\n');

export const upload = (server, processorId: string, body: string) =>
  server.fetch(`/api/processors/${processorId}/import?name=rows.csv`, { method: 'POST', body });

/** A killed process's last statement goes on by itself, and may be a commit. */
function transactionsEnded({ rows }: Site) {
  const open = `select from pg_stat_activity where datname = current_database() and backend_xid is not null
    and backend_type = 'client backend'`;
  return until('its transactions to end', async () => (await rows(open)).length === 0);
}

export const killedImportsAndDeletions = ({ seed, rows, times }: Size) =>
  onSite({}, async (site) => {
    const dice = diceFor(seed);
    const server = await site.startServer();
    const funnel = await funnelOn(server as any, [
      { name: 'rows', kind: 'input' },
      { name: 'copies', kind: 'filter', sources: ['rows'] },
    ]);
    const stored = async () => (await site.rows('select count(payload) from packet'))[0].count;
    const seen = { all: 0, nothing: 0 };
    let running: Pick<typeof server, 'stop'> = server;
    const tookMs = new Map<string, number>();

    /** Kills the server in `work`, and then does the work unless it was done. */
    async function interrupt(name: string, work: () => Promise<unknown>, whenDone: number) {
      const before = await stored();
      const begin = () => void work().catch(() => {});
      const kill = () => running.stop('SIGKILL');
      if (tookMs.has(name)) await Promise.all([begin(), sleep(dice(Math.ceil(1.5 * tookMs.get(name)))).then(kill)]);
      else await site.blockAt(LAST_WRITE, begin, kill);
      await transactionsEnded(site);
      const after = await stored();
      assert(after === before || after === whenDone, `A killed ${name} left ${after} packets`);
      await assertConsistent(site);
      seen[after === before ? 'nothing' : 'all']++;

      running = await server.again();
      if (after === whenDone) return;
      const start = Date.now();
      await work();
      tookMs.set(name, Date.now() - start);
      assert.equal(await stored(), whenDone);
    }

    for (let turn = 0; turn < times; turn++) {
      const csv = csvOf(rows);
      await interrupt('import', () => upload(server, funnel.ids.rows, csv), rows);
      await funnel.run();
      await interrupt('deletion', () => funnel.delete('rows', { mode: 'ALL_OF_PROCESSOR', alsoDownstream: true }), 0);
    }
    return seen;
  });

/** The process is held at the migration's first table or at its last, by an uncommitted one of the same name. */
export const killedMigration = (table: 'funnel' | 'access_token') =>
  onSite({ empty: true }, async (site) => {
    let worker: ReturnType<Site['spawn']>;
    const start = () => (worker = site.spawn('worker'));
    await site.blockAt(`create table ${table} ()`, start, () => worker.stop('SIGKILL'));
    await transactionsEnded(site);
    const tables = "select tablename from pg_tables where schemaname = 'public' and tablename <> 'migrations'";
    assert.deepEqual(await site.rows(tables), []);

    const { code, stdout } = await site.spawn('token').exited;
    assert.deepEqual([code, /^Token/.test(stdout)], [0, true]);
  });
