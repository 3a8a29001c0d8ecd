import sql, { raw } from 'sql-template-tag';
import { accepted, funnelOn, type ApiFunnel } from '../test/funnel-api';
import { startTestServer, type TestServer } from '../test/server';

let server: TestServer;
beforeAll(async () => (server = await startTestServer()));
afterAll(() => server.close());

const input = (name: string) => ({ name, kind: 'input' });
const pass = (name: string, sources: string[], rules = {}) => ({ name, kind: 'filter', sources, ...rules });
const numbers = (count: number, from = 0) => Array.from({ length: count }, (_, n) => ({ n: from + n }));
const inOrder = async (funnel: ApiFunnel, name: string) => (await funnel.packets(name)).map(({ payload }) => payload.n);
const countsOf = async (funnel: ApiFunnel, name: string) =>
  (await funnel.processor(name, 'counts { total created processed error filtered }')).counts;
const stepsOf = async (funnel: ApiFunnel, { id }, fields = 'processed filtered error created') =>
  (await funnel.ask(`{ run(id: ${id}) { steps { ${fields} } } }`)).steps;
const mutate = async (funnel: ApiFunnel, call: string) =>
  accepted(await funnel.ask(`mutation { ${call} { run { id status finishedAt } userErrors { code message } } }`)).run;

/** A run whose paced step has taken one input and then rests for good. */
async function startStuck(processors: object[] = []) {
  const slow = pass('slow', ['rows'], { packetsPerSecond: 0.001 });
  const funnel = await funnelOn(server, [input('rows'), slow, pass('below', ['slow']), ...processors]);
  await funnel.add('rows', numbers(5));
  const run = await funnel.start();
  const updates = server.subscribe(`subscription { runUpdated(id: ${run.id}) { status steps { created remaining } } }`);
  // A message's status is read before its steps, and may be older.
  const { runUpdated } = await updates.until(({ runUpdated: now }) => now.status !== 'QUEUED' && now.steps[1].created);
  await updates.stop();
  return { funnel, run, seen: runUpdated };
}

test('a run across many chunks counts exactly, and running again does only what is new', async () => {
  const funnel = await funnelOn(server, [
    input('rows'),
    pass('large', ['rows'], { filter: '{{n}} >= 1000' }),
    pass('last', ['large'], { filter: '{{rows.n}} < 9000' }),
  ]);
  await funnel.add('rows', numbers(10_000));
  expect(await stepsOf(funnel, await funnel.run())).toEqual([
    { processed: 9000, filtered: 1000, error: 0, created: 9000 },
    { processed: 8000, filtered: 1000, error: 0, created: 8000 },
  ]);
  expect(await countsOf(funnel, 'rows')).toEqual({
    total: 10_000,
    created: 0,
    processed: 9000,
    error: 0,
    filtered: 1000,
  });
  expect(await countsOf(funnel, 'last')).toMatchObject({ total: 8000, created: 8000 });

  expect(await stepsOf(funnel, await funnel.run(), 'created')).toEqual([{ created: 0 }, { created: 0 }]);
  await funnel.add('rows', numbers(2, 2000));
  expect(await stepsOf(funnel, await funnel.run(), 'created')).toEqual([{ created: 2 }, { created: 2 }]);
});

test('each consumer sees every packet, and a status is the first of error, processed and filtered', async () => {
  const funnel = await funnelOn(server, [
    input('rows'),
    pass('one', ['rows'], { filter: '{{n}} IN (1, 2)' }),
    { name: 'mail', kind: 'validate', sources: ['rows'], filter: '{{n}} == 2', config: { fields: { n: 'email' } } },
  ]);
  await funnel.add('rows', numbers(3));
  await funnel.run();
  expect((await funnel.packets('rows')).map(({ status }) => status)).toEqual(['FILTERED', 'PROCESSED', 'ERROR']);
  expect(await inOrder(funnel, 'one')).toEqual([1, 2]);
});

test('maxPackets takes the oldest of several sources, and the run’s value overrides the processor’s', async () => {
  const funnel = await funnelOn(server, [input('a'), input('b'), pass('both', ['a', 'b'], { maxPackets: 3 })]);
  for (const [index, name] of [...'babab'].entries()) await funnel.add(name, numbers(2, 2 * index));
  await funnel.run();
  expect(await funnel.values('both', 'n')).toEqual([0, 1, 2]);
  await funnel.run({ maxPackets: 4 });
  expect(await funnel.values('both', 'n')).toEqual([0, 1, 2, 3, 4, 5, 6]);
  expect(await countsOf(funnel, 'b')).toMatchObject({ processed: 4, created: 2 });
});

test('an input that fails `when` is passed on unchanged', async () => {
  const fill = {
    name: 'fill',
    kind: 'set',
    sources: ['rows'],
    when: '{{a}} IS NULL',
    config: { fields: { a: 'new' } },
  };
  const funnel = await funnelOn(server, [input('rows'), fill]);
  await funnel.add('rows', [{ a: 'old' }, { a: ' ' }]);
  await funnel.run();
  expect((await funnel.packets('fill')).map(({ payload }) => payload.a)).toEqual(['old', 'new']);
  const outcomes = (await funnel.packets('rows', 'outcomes { status skipped }')).map((packet) => packet.outcomes[0]);
  expect(outcomes).toEqual([
    { status: 'PROCESSED', skipped: true },
    { status: 'PROCESSED', skipped: false },
  ]);
});

test('a consumer starts on its source’s first packets, and a dedupe waits for them all', async () => {
  const unique = { name: 'unique', kind: 'dedupe', sources: ['slow'], config: { key: '{{n}}' } };
  const { seen } = await startStuck([unique]);
  expect(seen).toEqual({
    status: 'RUNNING',
    steps: [
      { created: 1, remaining: 4 },
      { created: 1, remaining: 0 },
      { created: 0, remaining: 1 },
    ],
  });
});

test('a second start is refused until a cancel, which keeps what is done', async () => {
  const { funnel, run } = await startStuck();
  await expect(funnel.start()).rejects.toMatchObject({ code: 'RUN_IN_PROGRESS' });
  await expect(funnel.start({ only: 'below' })).rejects.toMatchObject({ code: 'RUN_IN_PROGRESS' });
  await expect(mutate(funnel, `resumeRun(id: ${run.id})`)).rejects.toMatchObject({ code: 'NOT_PAUSED' });

  expect(await mutate(funnel, `cancelRun(id: ${run.id})`)).toMatchObject({
    status: 'CANCELLED',
    finishedAt: expect.any(String),
  });
  await funnel.edit('slow', { packetsPerSecond: null });
  const next = await funnel.run();
  expect(await inOrder(funnel, 'below')).toEqual([0, 1, 2, 3, 4]);
  expect(await mutate(funnel, `cancelRun(id: ${next.id})`)).toMatchObject({ status: 'COMPLETED' });
});

test('a run covers the input that was there when it began', async () => {
  const funnel = await funnelOn(server, [input('rows'), pass('paced', ['rows'], { packetsPerSecond: 10 })]);
  await funnel.add('rows', numbers(6));
  const run = await funnel.start();
  await funnel.add('rows', numbers(1, 6));
  await funnel.finished(run);
  expect(await inOrder(funnel, 'paced')).toEqual([0, 1, 2, 3, 4, 5]);
});

test('a packet that fails its batch is isolated, grouped by cause, and retried alone', async () => {
  const funnel = await funnelOn(server, [input('rows'), pass('picky', ['rows'])]);
  await funnel.add('rows', [...numbers(40), { n: 'poison' }, ...numbers(9, 40)]);
  await server.db.rows(
    raw(`alter table packet add constraint picky check (parent_id is null or payload->>'n' <> 'poison')`),
  );
  const run = await funnel.run();
  expect(await stepsOf(funnel, run, 'processed errorGroups { cause count source { name } }')).toEqual([
    {
      processed: 49,
      errorGroups: [{ cause: 'The database could not handle this packet', count: 1, source: { name: 'rows' } }],
    },
  ]);

  await server.db.rows(sql`alter table packet drop constraint picky`);
  await funnel.add('rows', numbers(1, 99));
  const retry = await funnel.finished(await mutate(funnel, `retryErrors(processorId: ${funnel.ids.picky})`));
  expect(await stepsOf(funnel, retry)).toEqual([{ processed: 1, filtered: 0, error: 0, created: 1 }]);
  expect(await stepsOf(funnel, run, 'errorGroups { count }')).toEqual([{ errorGroups: [] }]);
  expect(await countsOf(funnel, 'rows')).toMatchObject({ processed: 50, error: 0, created: 1 });
});

test('runs are listed newest first, and a subscription to a finished one completes', async () => {
  const funnel = await funnelOn(server, [input('rows'), pass('all', ['rows'])]);
  const runs = [await funnel.run(), await funnel.run(), await funnel.run()].map(({ id }) => ({ id }));
  const page = async (after = '') => {
    const fields = `runs(first: 2 ${after}) { totalCount nodes { id } pageInfo { hasNextPage endCursor } }`;
    return (await funnel.ask(`{ funnel(id: ${funnel.id}) { ${fields} } }`)).runs;
  };
  const first = await page();
  expect(first).toMatchObject({ totalCount: 3, nodes: [runs[2], runs[1]], pageInfo: { hasNextPage: true } });
  expect(await page(`after: "${first.pageInfo.endCursor}"`)).toMatchObject({
    nodes: [runs[0]],
    pageInfo: { hasNextPage: false },
  });

  const updates = server.subscribe(`subscription { runUpdated(id: ${runs[0].id}) { status } }`);
  expect([await updates.next(), await updates.next()]).toEqual([{ runUpdated: { status: 'COMPLETED' } }, undefined]);
});

test.each([
  ['runFunnel(id: 999999999999)', 'NOT_FOUND'],
  ['runProcessor(id: "none")', 'NOT_FOUND'],
  ['cancelRun(id: 999999999999)', 'NOT_FOUND'],
  ['runProcessor(id: INPUT)', 'NOTHING_TO_RUN'],
  ['runFunnel(id: FUNNEL, maxPackets: 0)', 'BAD_MAX_PACKETS'],
  ['runFunnel(id: FUNNEL, budget: { cost: -1 })', 'BAD_BUDGET'],
])('%s is refused with %s', async (call, code) => {
  const funnel = await funnelOn(server, [input('rows'), pass('all', ['rows'])]);
  const filled = call.replace('INPUT', funnel.ids.rows).replace('FUNNEL', funnel.id);
  await expect(mutate(funnel, filled)).rejects.toMatchObject({ code });
});
