import sql from 'sql-template-tag';
import { funnelOn, type ApiFunnel } from '../test/funnel-api';
import { enrichStep, searchStep, usePricedService, type PricedService } from '../test/priced-service';
import type { TestServer } from '../test/server';
import { startDueRuns } from './due-runs';

let server: TestServer;
let service: PricedService;
usePricedService((...started) => ([server, service] = started));

const RUNS = 'runs { nodes { id trigger status finishedAt budget { calls } } }';
const YEARLY = { cron: '0 9 29 2 *', timeZone: 'Asia/Tokyo' };

const runsOf = async (funnel: ApiFunnel) => (await funnel.ask(`{ funnel(id: ${funnel.id}) { ${RUNS} } }`)).runs.nodes;

async function untilRuns(funnel: ApiFunnel, count: number, status: string) {
  const updates = server.subscribe(`subscription { funnelUpdated(id: ${funnel.id}) { ${RUNS} } }`);
  const isThere = ({ nodes }) => nodes.length >= count && nodes[0].status === status;
  const { funnelUpdated } = await updates.until((data) => isThere(data.funnelUpdated.runs));
  await updates.stop();
  return funnelUpdated.runs.nodes;
}

/** Moves the next tick into the past, and has several workers notice it. */
async function tick(funnel: ApiFunnel) {
  await server.db.rows(sql`update funnel set next_tick_at = now() - interval '9 years' where id = ${funnel.id}`);
  await Promise.all([1, 2, 3, 4].map(() => startDueRuns(server.db)));
}

test('a tick starts one run, which searches again and lets only new leads through', async () => {
  const processors = [
    { name: 'queries', kind: 'input' },
    searchStep('search', 'queries'),
    { name: 'unique', kind: 'dedupe', sources: ['search'], config: { key: '{{name}}' } },
  ];
  const funnel = await funnelOn(server, processors, { schedule: { ...YEARLY, budget: { calls: 5 } } });
  await funnel.add('queries', [{ query: 'a' }]);
  service.takeAsked();
  await funnel.run();

  await tick(funnel);
  await untilRuns(funnel, 2, 'COMPLETED');
  await startDueRuns(server.db);
  expect(await runsOf(funnel)).toMatchObject([{ trigger: 'SCHEDULE', budget: { calls: 5 } }, { trigger: 'MANUAL' }]);
  expect(service.takeAsked()).toEqual(['a', 'a']);
  expect(await funnel.values('unique', 'name')).toEqual(['a1', 'a2']);
  const { nextTickAt } = await funnel.ask(`{ funnel(id: ${funnel.id}) { nextTickAt } }`);
  expect(nextTickAt).toMatch(/-02-29T00:00:00/);
  expect(Date.parse(nextTickAt)).toBeGreaterThan(Date.now());
});

test('new input starts a run, and input that comes during it one more', async () => {
  const processors = [{ name: 'rows', kind: 'input' }, enrichStep('enriched', 'rows')];
  const funnel = await funnelOn(server, processors, { autoRun: { budget: { calls: 2 } } });
  await funnel.add('rows', [{ name: 'b1' }, { name: 'b2' }, { name: 'b3' }]);
  const [paused] = await untilRuns(funnel, 1, 'PAUSED');
  expect(paused.trigger).toBe('NEW_INPUT');

  await funnel.add('rows', [{ name: 'b4' }]);
  await funnel.add('rows', [{ name: 'b5' }]);
  await startDueRuns(server.db);
  expect(await runsOf(funnel)).toHaveLength(1);

  await server.query(`mutation { resumeRun(id: ${paused.id}, budget: { calls: 3 }) { run { id } } }`);
  await untilRuns(funnel, 2, 'COMPLETED');
  await startDueRuns(server.db);
  expect(await runsOf(funnel)).toHaveLength(2);
  expect(await funnel.values('enriched', 'name')).toEqual(['b1', 'b2', 'b3', 'b4', 'b5']);
});

test("a tick that falls in an unfinished run waits for it, and no other funnel's does", async () => {
  const processors = [{ name: 'rows', kind: 'input' }, enrichStep('enriched', 'rows')];
  const [funnel, other] = [
    await funnelOn(server, processors, { schedule: YEARLY, autoRun: { budget: { calls: 1 } } }),
    await funnelOn(server, processors, { schedule: YEARLY }),
  ];
  await funnel.add('rows', [{ name: 'c1' }, { name: 'c2' }]);
  const [paused] = await untilRuns(funnel, 1, 'PAUSED');
  for (const due of [funnel, funnel, other]) await tick(due);
  await untilRuns(other, 1, 'COMPLETED');
  expect(await runsOf(funnel)).toMatchObject([{ status: 'PAUSED' }]);

  await server.query(`mutation { cancelRun(id: ${paused.id}) { run { id } } }`);
  await untilRuns(funnel, 2, 'COMPLETED');
  await startDueRuns(server.db);
  expect(await runsOf(funnel)).toHaveLength(2);
  expect(await funnel.values('enriched', 'name')).toEqual(['c1', 'c2']);
});

test('a scheduled run that has spent its budget makes way at the next tick, and not before', async () => {
  const processors = [{ name: 'rows', kind: 'input' }, enrichStep('enriched', 'rows')];
  const funnel = await funnelOn(server, processors, { schedule: { ...YEARLY, budget: { calls: 2 } } });
  await funnel.add('rows', [{ name: 'd1' }, { name: 'd2' }, { name: 'd3' }]);
  service.takeAsked();
  await tick(funnel);
  await untilRuns(funnel, 1, 'PAUSED');
  await startDueRuns(server.db);
  expect(await runsOf(funnel)).toMatchObject([{ status: 'PAUSED' }]);
  const first = service.takeAsked();
  expect(first).toHaveLength(2);

  await tick(funnel);
  expect(await untilRuns(funnel, 2, 'COMPLETED')).toMatchObject([{ budget: { calls: 2 } }, { status: 'CANCELLED' }]);
  expect([...first, ...service.takeAsked()].sort()).toEqual(['d1', 'd2', 'd3']);
});

test('rows that are imported and pushed at once, while runs come and go, are all taken once', async () => {
  const processors = [
    { name: 'rows', kind: 'input' },
    { name: 'last', kind: 'filter', sources: ['rows'] },
  ];
  const funnel = await funnelOn(server, processors, { autoRun: {} });
  const push = async (from: number) => {
    for (let n = from; n < from + 10; n++) await Promise.all([funnel.add('rows', [{ n }]), startDueRuns(server.db)]);
  };
  const path = `/api/processors/${funnel.ids.rows}/import?name=rows.json`;
  await Promise.all([push(10), push(20), server.fetch(path, { method: 'POST', body: '[{"n": 30}]' })]);

  const updates = server.subscribe(
    `subscription { funnelUpdated(id: ${funnel.id}) { processors { counts { total } } } }`,
  );
  await updates.until(({ funnelUpdated }) => funnelUpdated.processors[1].counts.total >= 21);
  await updates.stop();
  expect(await funnel.values('last', 'n')).toEqual(Array.from({ length: 21 }, (_, n) => n + 10));
});

test('a funnel that cannot run loses its tick', async () => {
  const funnel = await funnelOn(server, [{ name: 'rows', kind: 'input' }], { schedule: YEARLY });
  await tick(funnel);
  const updates = server.subscribe(`subscription { funnelUpdated(id: ${funnel.id}) { nextTickAt } }`);
  await updates.until(({ funnelUpdated }) => Date.parse(funnelUpdated.nextTickAt) > Date.now());
  expect(await runsOf(funnel)).toEqual([]);
});
