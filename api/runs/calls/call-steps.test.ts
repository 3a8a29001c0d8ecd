import { setTimeout as sleep } from 'node:timers/promises';
import { LIMITS } from '../../core/limits';
import { echo, gate, numbered, numberOf, useCalls } from '../../test/calls';
import { completion } from '../../test/services/openai';

const calls = useCalls();

const askedOf = ({ requests }) => requests.map(numberOf).sort((a, b) => a - b);
const upTo = (count: number) => numbered(count).map(({ n }) => n);

describe('limits', () => {
  test('concurrency is reached and never passed by two workers together', async () => {
    await calls.addWorker();
    let [inFlight, most] = [0, 0];
    const full = gate();
    const reply = async (request) => {
      most = Math.max(most, ++inFlight);
      if (inFlight === 6) full.open();
      await full.before(() => sleep(5, {}))(request);
      inFlight--;
      return echo(request);
    };
    const step = await calls.step(reply, { inputs: numbered(10_000), config: { concurrency: 6 } });
    const runId = await step.start();
    await calls.until(async () => (await step.workersWithInputs()) === 2);
    const before = step.requests.length;
    await calls.until(() => step.requests.length > before + 100);
    await step.cancel(runId);

    expect(await step.rested(runId)).toMatchObject({ processed: step.requests.length });
    expect(most).toBe(6);
    expect(new Set(askedOf(step)).size).toBe(step.requests.length);
  });

  test("a connection's rate holds across workers and runs", async () => {
    await calls.addWorker();
    const arrivals: number[] = [];
    const reply = (request) => (arrivals.push(performance.now()), echo(request));
    const config = { concurrency: 20, cacheDays: 0 };
    const first = await calls.step(reply, { inputs: numbered(30), config, connection: { requestsPerSecond: 50 } });
    const second = await calls.step(echo, {
      inputs: numbered(60).slice(30),
      config: { ...config, connection: first.connection },
    });
    const start = performance.now();
    await Promise.all([first.run(), second.run()]);

    // A busy machine can only make requests later, so this bound cannot fail by chance.
    expect(arrivals).toHaveLength(60);
    expect(arrivals.filter((at, earlier) => at - start < earlier * 20)).toEqual([]);
  });

  test('a slow call holds up neither the other inputs nor the step below', async () => {
    const slow = gate();
    const step = await calls.step((request) => (numberOf(request) === 0 ? slow.before(echo) : echo)(request), {
      inputs: numbered(100),
      config: { concurrency: 2 },
      below: [{ name: 'below', kind: 'filter', sources: ['step'] }],
    });
    const runId = await step.start();
    await calls.until(async () => (await step.payloads('below')).length === 99);
    slow.open();

    expect((await step.rested(runId)).steps).toMatchObject([{ created: 100 }, { created: 100 }]);
  });

  test('a step keeps its sockets alive', async () => {
    const step = await calls.step(echo, { inputs: numbered(300), config: { concurrency: 4 } });
    await step.run();

    expect(new Set(step.requests.map(({ socket }) => socket)).size).toBeLessThanOrEqual(8);
  });
});

describe('a budget', () => {
  test.each([
    [{ calls: 7 }, { calls: 12 }],
    [{ cost: 3.5 }, { cost: 6 }],
  ])('of %j pauses the run there, and a larger one goes on', async (budget, larger) => {
    const step = await calls.step(echo, { inputs: numbered(20), connection: { pricePerCall: 0.5 } });
    const run = await step.run({ budget });
    expect(run).toMatchObject({ status: 'PAUSED', stopCode: 'BUDGET_SPENT', processed: 7, error: 0, spending: budget });

    expect(await step.resume(run.id)).toMatchObject({ status: 'PAUSED', processed: 7 });
    expect(await step.resume(run.id, { budget: larger })).toMatchObject({ status: 'PAUSED', processed: 12 });
    expect(await step.resume(run.id, { budget: null })).toMatchObject({ status: 'COMPLETED', processed: 20 });
    expect(askedOf(step)).toEqual(upTo(20));
  });

  test('of tokens is passed by no more than the calls in flight, on two workers', async () => {
    await calls.addWorker();
    const step = await calls.step(() => completion('Yes'), {
      inputs: numbered(100),
      rules: { kind: 'ai' },
      config: { model: 'small', prompt: '{{n}}', concurrency: 4 },
    });
    const run = await step.run({ budget: { tokens: 10 * 40 } });

    expect(run).toMatchObject({ stopCode: 'BUDGET_SPENT', processed: step.requests.length });
    expect(run.processed).toBeGreaterThanOrEqual(10);
    expect(run.processed).toBeLessThanOrEqual(14);
  });

  test('that is just enough completes the run, and cached answers need none', async () => {
    const step = await calls.step(echo, { inputs: numbered(10) });
    expect(await step.run({ budget: { calls: 10 } })).toMatchObject({ status: 'COMPLETED' });
    await step.clear();

    expect(await step.run({ budget: { calls: 0 } })).toMatchObject({ status: 'COMPLETED', processed: 10 });
  });

  test('that stops a write before it is sent does not make it doubtful', async () => {
    const config = { method: 'POST', url: '/leads', body: { n: '{{n}}' } };
    const step = await calls.step(echo, { inputs: numbered(10), config });
    const { id } = await step.run({ budget: { calls: 3 } });

    expect(await step.resume(id, { budget: null })).toMatchObject({ processed: 10, error: 0 });
    expect(askedOf(step)).toEqual(upTo(10));
  });
});

describe('a cancel', () => {
  test('starts no new call and keeps the answers in flight', async () => {
    const held = gate();
    const step = await calls.step(held.before(echo), { inputs: numbered(50) });
    const runId = await step.start();
    await calls.until(() => step.requests.length === 5);
    await step.cancel(runId);
    held.open();

    expect(await step.rested(runId)).toMatchObject({ status: 'CANCELLED', processed: 5, spending: { calls: 5 } });
    expect(step.requests).toHaveLength(5);
    expect(await step.run()).toMatchObject({ processed: 45 });
    expect(askedOf(step)).toEqual(upTo(50));
  });

  test('ends the waits for a retry and for the rate limit', async () => {
    const step = await calls.step(() => ({ status: 429, headers: { 'retry-after': '200' } }), {
      inputs: numbered(5),
      connection: { requestsPerSecond: 0.005 },
    });
    const runId = await step.start();
    await calls.until(() => step.requests.length === 1);
    await step.cancel(runId);

    expect(await step.rested(runId)).toMatchObject({ status: 'CANCELLED', processed: 0, error: 0 });
    expect(step.requests).toHaveLength(1);
  });
});

describe("a processor's rules", () => {
  test('only inputs that pass `filter` and `when` cause a call', async () => {
    const rules = { filter: '{{n}} >= 2497', when: '{{n}} != 2498' };
    const step = await calls.step(echo, { inputs: numbered(2500), rules });

    expect(await step.run()).toMatchObject({ filtered: 2497, processed: 3, spending: { calls: 2 } });
    expect(await step.payloads()).toEqual([{ n: 2497, echo: 2497 }, { n: 2498 }, { n: 2499, echo: 2499 }]);
  });

  test("maxPackets takes the oldest, and the run's value overrides it", async () => {
    await calls.addWorker();
    const step = await calls.step(echo, { inputs: numbered(50), rules: { maxPackets: 3 } });
    await step.run();
    expect(askedOf(step)).toEqual(upTo(3));

    expect(await step.run({ maxPackets: 20 })).toMatchObject({ status: 'COMPLETED', processed: 20 });
    expect(askedOf(step)).toEqual(upTo(23));
  });

  test('a pace spreads the calls', async () => {
    const step = await calls.step(echo, { inputs: numbered(8), rules: { packetsPerSecond: 10 } });
    const start = performance.now();

    expect(await step.run()).toMatchObject({ processed: 8 });
    expect(performance.now() - start).toBeGreaterThanOrEqual(600);
  });
});

test('a search, a local step and a second call follow each other and read the whole chain', async () => {
  await calls.addWorker();
  const { connection, requests } = await calls.serve(({ path, query }) => ({
    json: path === '/find' ? { hits: numbered(10) } : { seen: query.get('about') },
  }));
  const funnel = await calls.funnel([
    { name: 'source', kind: 'input' },
    { name: 'hits', kind: 'http', sources: ['source'], config: { connection, url: '/find?q={{n}}', items: 'hits' } },
    { name: 'label', kind: 'set', sources: ['hits'], filter: '{{n}} < 5', config: { fields: { label: 'hit {{n}}' } } },
    {
      name: 'step',
      kind: 'http',
      sources: ['label'],
      config: { connection, url: '/?about={{label}} of {{source.n}}' },
    },
  ]);
  await funnel.add('source', numbered(40));

  expect(await funnel.run()).toMatchObject({ status: 'COMPLETED', spending: { calls: 240 } });
  expect((await funnel.payloads()).map(({ seen }) => seen)).toEqual(
    upTo(40).flatMap((query) => upTo(5).map((hit) => `hit ${hit} of ${query}`)),
  );
  expect(requests).toHaveLength(240);
  expect((await funnel.run()).spending).toMatchObject({ calls: 0, cachedCalls: 0 });
});

test('an answer that cannot be stored affects its packet alone', async () => {
  const answers = [
    JSON.stringify({ text: 'x'.repeat(LIMITS.payloadBytes) }),
    JSON.stringify(Object.fromEntries(upTo(LIMITS.columnsPerProcessor).map((n) => [`field${n}`, n]))),
    `{"deep": ${'['.repeat(100)}1${']'.repeat(100)}}`,
    '{"a\\u0000": "b\\u0000\\ud800\\n"}',
    '{"fine": true}',
  ];
  const step = await calls.step((request) => ({ raw: answers[numberOf(request)] }), { inputs: numbered(5) });

  expect(await step.run()).toMatchObject({ status: 'COMPLETED', processed: 2, spending: { calls: 5 } });
  expect(await step.errors()).toEqual(
    [/bytes/, /different fields/, /nested/].map((text) => expect.stringMatching(text)),
  );
});
