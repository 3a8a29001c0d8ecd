import assert from 'node:assert/strict';
import { funnelOn } from '../funnel-api';
import { csvOf, upload } from './all-or-nothing';
import { countingService } from './service';
import { onSite, until, type Site } from './site';
import { callStep, CONCURRENCY, createWorkload, numbered, statusWhenStopped } from './workload';

const times = <Item>(count: number, make: () => Item) => Array.from({ length: count }, make);

async function callingFunnel(server, name: string, rows: number, concurrency: number, from = 0) {
  const funnel = await funnelOn(server, [{ name: 'rows', kind: 'input' }, callStep(name, 'rows', concurrency)]);
  await funnel.add('rows', numbered(rows, from));
  return funnel;
}

/** The workload's check is exact, and is the one that a single process has to pass. */
export const twoServersAndThreeWorkers = ({ rows }: { rows: number }) =>
  onSite({ empty: true }, async (site) => {
    const [servers] = await Promise.all([
      Promise.all(times(2, () => site.startServer('--no-worker'))),
      ...times(3, () => site.startWorker()),
    ]);
    assert.deepEqual(await site.rows('select name from funnel'), [{ name: 'demo' }]);

    const { service, funnel, verify, callCount } = await createWorkload(site, servers, rows);
    const run = await funnel.start();
    assert.equal(await verify(run.id), 0);
    assert.equal(service.calls.length, callCount);
    assert(service.mostInFlight() <= CONCURRENCY, `${service.mostInFlight()} calls were in flight`);

    await limitsHoldAcrossWorkers(site, servers[1], service);
    for (const { output } of site.commands) assert.equal(output.stderr, '');
    return { calls: callCount, mostInFlight: service.mostInFlight() };
  });

async function limitsHoldAcrossWorkers(site: Site, server, service) {
  const funnel = await callingFunnel(server, 'limited', 200, 30);
  async function callsOfRun(limit: string) {
    const before = service.calls.length;
    const { run } = await funnel.ask(`mutation { runFunnel(id: ${funnel.id}, ${limit}) { run { id } } }`);
    const status = await statusWhenStopped(site, run.id);
    await until(
      'the calls to end',
      async () => (await site.rows('select from claim where worker_id is not null')).length === 0,
    );
    return { status, calls: service.calls.slice(before) };
  }

  const perSecond = 40;
  const input = `{ name: "service", baseUrl: "${service.url}", requestsPerSecond: ${perSecond} }`;
  await server.query(`mutation { saveConnection(input: ${input}) { __typename } }`);
  const start = performance.now();
  const paced = await callsOfRun('maxPackets: 50');
  assert.deepEqual([paced.status, paced.calls.length], ['COMPLETED', 50]);
  // A busy machine can only make a call later.
  paced.calls.forEach(({ at }, index) => assert(at - start >= (1000 * index) / perSecond, 'The rate was exceeded'));

  const budgeted = await callsOfRun('budget: { calls: 20 }');
  assert.match(budgeted.status, /^PAUSED BUDGET/);
  assert(budgeted.calls.length <= 20 + 30, `${budgeted.calls.length} calls were made on a budget of 20`);
}

/** With the large run's calls in every slot of the only worker, and thousands more waiting. */
export const smallRunBesideLarge = () =>
  onSite({}, async (site) => {
    const server = await site.startServer('--capacity', '4');
    const service = await countingService(site, server, { latencyMs: 20 });
    const large = await callingFunnel(server, 'large', 10_000, 100);
    const small = await callingFunnel(server, 'small', 20, 100);
    await large.start();
    await service.called(8);

    assert.equal(await statusWhenStopped(site, (await small.start()).id), 'COMPLETED');
    const keys = service.calls.map(({ key }) => key.split(' ')[0]);
    const span = keys.lastIndexOf('/small') - keys.indexOf('/small');
    assert(span < 1000, `The small run's 20 calls were spread over ${span}`);
    assert.equal((await site.rows('select from run where finished_at is null')).length, 1);
    return { span };
  });

/** The large run has more local steps than the worker has slots for jobs. */
export const smallLocalRunBesideLarge = ({ rows }: { rows: number }) =>
  onSite({}, async (site) => {
    const server = await site.startServer();
    async function startCopying(count: number) {
      const copies = numbered(10).map(({ n }) => ({ name: `copy ${n}`, kind: 'filter', sources: ['rows'] }));
      const funnel = await funnelOn(server as any, [{ name: 'rows', kind: 'input' }, ...copies]);
      await upload(server, funnel.ids.rows, csvOf(count));
      return funnel.start();
    }
    const large = await startCopying(rows);
    assert.equal(await statusWhenStopped(site, (await startCopying(100)).id), 'COMPLETED');
    const [{ done }] = await site.rows(
      `select sum(taken)::float8 / sum(backlog) done from run_step where run_id = ${large.id}`,
    );
    assert(done < 0.5, `The small run ended only when ${done} of the large one was done`);
    return { done };
  });

/** How many times as fast three workers are as one, when each one's capacity is the limit. */
export const speedUpOfThreeWorkers = ({ rows = 2400, capacity = 20, latencyMs = 500 } = {}) =>
  onSite({}, async (site) => {
    const server = await site.startServer('--no-worker');
    await countingService(site, server, { latencyMs });
    async function secondsWith(moreWorkers: number, name: string) {
      await Promise.all(times(moreWorkers, () => site.startWorker('--capacity', String(capacity))));
      const run = await (await callingFunnel(server, name, rows, 10 * capacity)).start();
      assert.equal(await statusWhenStopped(site, run.id), 'COMPLETED');
      const took = `select extract(epoch from finished_at - created_at)::float8 seconds from run where id = ${run.id}`;
      return (await site.rows(took))[0].seconds;
    }
    const one = await secondsWith(1, 'one');
    const three = await secondsWith(2, 'three');
    return { one, three, speedUp: one / three };
  });
