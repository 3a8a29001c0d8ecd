import assert from 'node:assert/strict';
import type { ChildProcess } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { diceFor, momentsIn } from './dice';
import type { CountingService } from './service';
import { onSite, OWN_POSTGRES, until, type Site } from './site';
import { CONCURRENCY, createWorkload, WRITE_CONCURRENCY } from './workload';

interface Size {
  seed: number;
  rows: number;
  /** How often the fault strikes in the one run. */
  times: number;
  /** Besides the server's own. */
  workers: number;
}

const MOST_REPEATED = 2 * CONCURRENCY;

/** A server and workers in the midst of a run. `strike` is called at random calls, and must release the service. */
async function strikeDuringRun(site: Site, size: Size, strike: (scene: any) => Promise<void>) {
  const dice = diceFor(size.seed);
  const [server, ...workers] = await Promise.all([
    site.startServer(),
    ...Array.from({ length: size.workers }, () => site.startWorker()),
  ]);
  const processes = [server, ...workers];
  const replace = async (index: number) => (processes[index] = await (index ? site.startWorker() : server.again()));
  const { service, funnel, verify, callCount } = await createWorkload(site, [server], size.rows);
  const run = await funnel.start();

  const struckAt: number[] = [];
  for (const [turn, moment] of momentsIn(callCount, size.times, dice).entries()) {
    await service.called(moment);
    await sleep(dice(20));
    // No call is answered meanwhile, so that the run lasts through all the faults on any machine.
    service.hold();
    await strike({ turn, processes, replace, service, dice, struck: () => struckAt.push(performance.now()) });
  }
  const uncertainWrites = await verify(run.id);
  for (const { child } of processes) assert.equal(child.exitCode, null, 'A process gave up');

  const repeats = struckAt.map(() => 0);
  for (const { at } of service.repeated()) repeats[struckAt.findIndex((time) => at <= time)]++;
  const mostRepeated = Math.max(0, ...repeats);
  return { calls: callCount, repeated: service.repeated().length, mostRepeated, uncertainWrites };
}

function assertFewRepeats({ repeated, mostRepeated, uncertainWrites }, times: number) {
  assert(mostRepeated <= MOST_REPEATED && repeated <= times * MOST_REPEATED, `${repeated} calls were repeated`);
  assert(uncertainWrites <= times * 2 * WRITE_CONCURRENCY, `${uncertainWrites} writes are uncertain`);
}

/** Every fifth kill takes all the processes at once. Gives the longest time from a new worker's start to its first call. */
export const kills = (size: Size) =>
  onSite({}, async (site) => {
    let longestStallMs = 0;
    const result = await strikeDuringRun(site, size, async ({ turn, processes, replace, service, dice, struck }) => {
      const victims: number[] = turn % 5 === 0 ? [...processes.keys()] : [dice(processes.length)];
      await Promise.all(victims.map((index) => processes[index].stop('SIGKILL')));
      const replaced = victims.map(replace);
      await Promise.race(replaced);
      const readyAt = performance.now();
      struck();
      const next = service.called(service.calls.length + 1);
      await Promise.all(replaced);
      service.release();
      await next;
      longestStallMs = Math.max(longestStallMs, Math.round(performance.now() - readyAt));
    });
    assertFewRepeats(result, size.times);
    return { ...result, longestStallMs };
  });

/** Every other time the worker freezes in the middle of a commit, and so with its step's lock. */
export const freezes = (size: Size) =>
  onSite({}, async (site) => {
    const workerCount = async () => (await site.rows('select from worker')).length;
    const result = await strikeDuringRun(site, size, async ({ turn, processes, service, dice, struck }) => {
      const { child } = processes[dice(processes.length)];
      if (turn % 2 > 0) child.kill('SIGSTOP');
      else await freezeInCommit(site, child, service);
      await until('its work to be handed on', async () => (await workerCount()) === size.workers);
      struck();
      service.release();
      await service.called(service.calls.length + 2 * MOST_REPEATED);
      service.hold();
      child.kill('SIGCONT');
      await until('it to report again', async () => (await workerCount()) === size.workers + 1);
      service.release();
    });
    assertFewRepeats(result, size.times);
    return result;
  });

/** Lets the others commit until it is this worker that has a step's lock. */
async function freezeInCommit(site: Site, child: ChildProcess, service: CountingService) {
  const isInCommit = `select from pg_stat_activity a join worker w on a.application_name like '%' || w.id
    where w.id like '%-${child.pid}-%' and wait_event = 'relation'`;
  for (let isFrozen = false; !isFrozen;) {
    await site.blockAt('lock table packet_event in share mode', service.release, async () => {
      service.hold();
      isFrozen = (await site.rows(isInCommit)).length > 0 && child.kill('SIGSTOP');
    });
  }
}

export const terminations = (size: Size) =>
  onSite({}, async (site) => {
    const result = await strikeDuringRun(site, size, async ({ turn, processes, replace, service }) => {
      const index = turn % processes.length;
      const exited = processes[index].stop('SIGTERM');
      await processes[index].waitFor(/Stopping/);
      service.release();
      assert.equal((await exited).code, 0);
      service.hold();
      await replace(index);
      service.release();
    });
    assert.deepEqual([result.repeated, result.uncertainWrites], [0, 0]);
    return result;
  });

const STOPS_OF_POSTGRES = ['SIGQUIT', 'SIGINT', 'SIGKILL'] as const;

/** PostgreSQL crashes, is shut down or is killed, and the answers in flight arrive while it is away. */
export const databaseRestarts = (size: Size & { downMs: number }) =>
  onSite(OWN_POSTGRES, async (site) => {
    const result = await strikeDuringRun(site, size, async ({ turn, service, dice }) => {
      service.release();
      const downMs = turn === 0 ? size.downMs : dice(size.downMs);
      await site.interruptPostgres(STOPS_OF_POSTGRES[turn % STOPS_OF_POSTGRES.length], downMs);
    });
    assert.deepEqual([result.repeated, result.uncertainWrites], [0, 0]);
    return result;
  });
