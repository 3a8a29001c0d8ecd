import sql from 'sql-template-tag';
import { echo, gate, numbered, useCalls } from '../test/calls';
import { pruneCache, purgeCachedAnswers } from './cache';

const calls = useCalls();

const pagedSearch = { url: '/find?q={{n}}', items: 'hits', paging: { type: 'page' } };
const pageOf = ({ query }) => Number(query.get('page'));
const hitsOf = (page: number, week = 1) => ({ json: { hits: page <= 8 ? [{ page, week }] : [] } });

test('clearing a processor and running it again costs nothing', async () => {
  const step = await calls.step(echo, { inputs: numbered(5), connection: { pricePerCall: 0.1 } });
  expect((await step.run()).spending).toMatchObject({ calls: 5, cachedCalls: 0, cost: 0.5 });
  await step.clear();

  expect((await step.run()).spending).toMatchObject({ calls: 0, cachedCalls: 5, cost: 0 });
  expect(step.requests).toHaveLength(5);
  expect(await step.payloads()).toHaveLength(5);
});

test('a fresh run asks again, once for equal requests', async () => {
  const step = await calls.step(echo, { inputs: [{ n: 1 }, { n: 1 }], config: { concurrency: 1 } });
  await step.run();
  await step.clear();

  expect((await step.run({ fresh: true })).spending).toMatchObject({ calls: 1, cachedCalls: 1 });
  expect(step.requests).toHaveLength(2);
});

test('another connection does not get these answers', async () => {
  const first = await calls.step(echo, { inputs: numbered(1) });
  await first.run();
  const second = await calls.step(echo, { inputs: numbered(1), connection: { baseUrl: first.url } });

  expect((await second.run()).spending).toMatchObject({ calls: 1, cachedCalls: 0 });
});

test('equal requests in flight are made once, on two workers too', async () => {
  await calls.addWorker();
  const held = gate();
  // More than one worker's capacity.
  const inputs = numbered(250).map(({ n }) => ({ n: n % 3 }));
  const step = await calls.step(held.before(echo), { inputs, config: { concurrency: 250 } });
  const runId = await step.start();
  await calls.until(async () => (await step.workersWithInputs()) === 2);
  held.open();

  expect((await step.rested(runId)).spending).toMatchObject({ calls: 3, cachedCalls: 247 });
  expect(step.requests).toHaveLength(3);
});

test('an answer that does not fit is paid for, and not cached', async () => {
  let raw = '<html>Maintenance</html>';
  const step = await calls.step(() => ({ raw }), { inputs: numbered(1), connection: { pricePerCall: 2 } });
  expect(await step.run()).toMatchObject({ error: 1, spending: { cost: 2 } });
  raw = '{"found": true}';

  expect(await step.retryErrors()).toMatchObject({ processed: 1, spending: { calls: 1 } });
});

test('answers are kept for 30 days, searches for one, and nothing with cacheDays 0', async () => {
  const daysKept = async (config) => {
    const step = await calls.step(() => hitsOf(9), { inputs: numbered(1), config });
    const { id } = await step.run();
    const rows = await calls.db.rows<{ days: number }>(sql`
      select extract(day from expires_at - stored_at)::int as days
      from cached_answer join ledger on request_key = key where run_id = ${id}`);
    return rows.map(({ days }) => days);
  };
  expect(await Promise.all([{}, pagedSearch, { cacheDays: 0 }].map(daysKept))).toEqual([[30], [1], []]);
});

test('an expired answer is not used, and is pruned', async () => {
  const step = await calls.step(echo, { inputs: numbered(2) });
  const expireAll = () => calls.db.rows(sql`update cached_answer set expires_at = now() - interval '1 second'`);
  await step.run();
  await step.clear();
  await expireAll();
  expect((await step.run()).spending.calls).toBe(2);

  await expireAll();
  await pruneCache(calls.db);
  expect(await calls.db.rows(sql`select from cached_answer`)).toEqual([]);
});

test("purging drops those packets' answers alone", async () => {
  const step = await calls.step(echo, { inputs: numbered(3) });
  await step.run();
  await purgeCachedAnswers(calls.db, [step.inputIds[0]]);
  await step.clear();

  expect((await step.run()).spending).toMatchObject({ calls: 1, cachedCalls: 2 });
});

test('a search that fails on page 7 goes on from there', async () => {
  let brokenPage = 7;
  const reply = (request) => (pageOf(request) === brokenPage ? { status: 500 } : hitsOf(pageOf(request)));
  const step = await calls.step(reply, { inputs: numbered(1), config: pagedSearch });
  expect(await step.run()).toMatchObject({ error: 1, created: 0 });
  brokenPage = 0;
  step.requests.length = 0;

  expect(await step.retryErrors()).toMatchObject({ processed: 1, created: 8 });
  expect(step.requests.map(pageOf)).toEqual([7, 8, 9]);
});

test.each([
  ['retryErrors', (step) => step.retryErrors()],
  ['a resume', (step, runId) => step.resume(runId)],
])('a repeated search that stops on page 7 goes on there with fresh pages on %s', async (way, goOn) => {
  let [week, brokenPage] = [1, 0];
  const status = way === 'retryErrors' ? 500 : 401;
  const reply = (request) => (pageOf(request) === brokenPage ? { status } : hitsOf(pageOf(request), week));
  const step = await calls.step(reply, { inputs: numbered(1), config: pagedSearch });
  await step.run();
  [week, brokenPage] = [2, 7];
  const { id } = await step.run({ searchAgain: true });
  brokenPage = 0;
  step.requests.length = 0;

  await goOn(step, id);
  expect(step.requests.map(pageOf)).toEqual([7, 8, 9]);
  expect((await step.payloads()).map((hit) => hit.week).join('')).toBe('1111111122222222');
});
