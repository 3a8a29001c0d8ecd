import { echo, numbered, numberOf, useCalls } from '../test/calls';
import { mockService } from '../test/services/mock-service';

const calls = useCalls();

const write = { method: 'POST', url: '/leads', body: { n: '{{n}}' } };
const never = () => new Promise<never>(() => {});
const hangUp = ({ socket }) => {
  socket.destroy();
  return {};
};
const inTurn =
  (...replies) =>
  (request) =>
    (replies.shift() ?? echo)(request);
const status = (code: number, headers?) => () => ({ status: code, headers });

async function closedPort() {
  const service = await mockService(echo);
  await service.close();
  return service.url;
}

test('a broken connection, a time-out, 429 and 5xx are retried as one call', async () => {
  const step = await calls.step(inTurn(hangUp, never, status(429), status(500)), {
    inputs: numbered(1),
    config: { timeoutSeconds: 1 },
    connection: { pricePerCall: 1 },
  });
  const run = await step.run();

  expect(run).toMatchObject({ processed: 1, spending: { calls: 1, cost: 1 } });
  expect(await step.ledger(run.id)).toMatchObject([{ attempts: 5, packetId: step.inputIds[0] }]);
});

test('Retry-After is obeyed', async () => {
  let openAt: number;
  const reply = (request) => {
    openAt ??= Date.now() + 990;
    return Date.now() < openAt ? { status: 429, headers: { 'retry-after': '1' } } : echo(request);
  };
  const step = await calls.step(reply, { inputs: numbered(1) });

  expect(await step.run()).toMatchObject({ processed: 1 });
  expect(step.requests).toHaveLength(2);
});

test.each([400, 403, 404, 500])("a %i for one record is that packet's error", async (code) => {
  const reply = (request) => (numberOf(request) === 2 ? { status: code, raw: 'Not this one' } : echo(request));
  const step = await calls.step(reply, { inputs: numbered(4), config: { concurrency: 1 } });

  expect(await step.run()).toMatchObject({ status: 'COMPLETED', processed: 3, error: 1 });
  expect(await step.errors()).toEqual([`HTTP ${code}: Not this one`]);
  expect(step.requests).toHaveLength(code === 500 ? 8 : 4);
});

test.each([
  [401, 'KEY_REFUSED'],
  [403, 'KEY_REFUSED'],
  [402, 'QUOTA_SPENT'],
  [429, 'SERVICE_DOWN'],
  [500, 'SERVICE_DOWN'],
  [503, 'SERVICE_DOWN'],
])('a service that keeps answering %i pauses the run with %s, and loses nobody', async (code, stopCode) => {
  let isMended = false;
  const step = await calls.step((request) => (isMended ? echo(request) : { status: code }), { inputs: numbered(30) });
  const run = await step.run();
  expect(run).toMatchObject({ status: 'PAUSED', stopCode, error: 0 });
  expect(new Set(step.requests.map(numberOf)).size).toBeLessThanOrEqual(5);
  isMended = true;

  expect(await step.resume(run.id)).toMatchObject({ status: 'COMPLETED', processed: 30, error: 0 });
});

test('a wait of hours pauses the run', async () => {
  const step = await calls.step(status(429, { 'retry-after': '7200' }), { inputs: numbered(1) });
  expect(await step.run()).toMatchObject({ stopCode: 'QUOTA_SPENT', stopReason: expect.stringContaining('120 min') });
});

test('a service that cannot be reached pauses the run, for writes too', async () => {
  const step = await calls.step(echo, {
    inputs: numbered(2),
    config: write,
    connection: { baseUrl: await closedPort() },
  });
  const run = await step.run();
  expect(run).toMatchObject({ stopCode: 'SERVICE_DOWN', error: 0 });
  await step.changeConnection({ baseUrl: step.url });

  expect(await step.resume(run.id)).toMatchObject({ processed: 2, error: 0 });
});

test('a record that looks like an outage cannot block the run after a resume', async () => {
  const reply = (request) => (numberOf(request) === 0 ? { status: 503 } : echo(request));
  const step = await calls.step(reply, { inputs: numbered(3), config: { concurrency: 1 } });
  const run = await step.run();
  expect(run.status).toBe('PAUSED');

  expect(await step.resume(run.id)).toMatchObject({ status: 'COMPLETED', processed: 2, error: 1 });
});

test('dead and forbidding sites are errors, and never pause a run', async () => {
  const site = await calls.serve(({ path }) => ({ status: Number(path.slice(1)) }));
  const urls = [await closedPort(), ...[401, 402, 403, 429, 503].map((code) => `${site.url}/${code}`)];
  const config = { connection: undefined, url: '{{url}}' };
  const step = await calls.step(echo, { inputs: urls.map((url) => ({ url })), config });

  expect(await step.run()).toMatchObject({ status: 'COMPLETED', error: 6 });
});

describe('a write', () => {
  const keysOf = ({ requests }) => new Set(requests.map(({ headers }) => headers['idempotency-key']));

  test('keeps its Idempotency-Key where it is turned away and retried', async () => {
    const step = await calls.step(inTurn(status(429), status(503)), { inputs: numbered(1), config: write });

    expect(await step.run()).toMatchObject({ processed: 1 });
    expect(step.requests).toHaveLength(3);
    expect([...keysOf(step)]).toEqual([expect.stringMatching(/^\w{32}$/)]);
  });

  test('is neither merged nor cached', async () => {
    const step = await calls.step(echo, { inputs: [{ n: 1 }, { n: 1 }], config: write });
    await step.run();
    expect(keysOf(step).size).toBe(2);
    await step.clear();

    expect((await step.run()).spending).toMatchObject({ calls: 2, cachedCalls: 0 });
  });

  test.each([
    ['a broken connection', hangUp],
    ['a time-out', never],
    ['a 500', status(500)],
  ])('is sent again after %s only when asked', async (_, fault) => {
    const step = await calls.step(inTurn(fault), { inputs: numbered(1), config: { ...write, timeoutSeconds: 1 } });
    await step.run();
    await step.run();
    expect(await step.errors()).toEqual([expect.stringContaining('may have arrived')]);
    expect(step.requests).toHaveLength(1);

    expect(await step.retryErrors()).toMatchObject({ processed: 1 });
    expect(keysOf(step).size).toBe(1);
  });

  test('that a redirect would turn into a GET is an error', async () => {
    const step = await calls.step(inTurn(status(301, { location: '/new' })), { inputs: numbered(1), config: write });
    await step.run();

    expect(await step.errors()).toEqual(['HTTP 301: /new']);
  });

  test('that fails for every lead pauses the run', async () => {
    const step = await calls.step(status(500), { inputs: numbered(200), config: write });

    expect(await step.run()).toMatchObject({ stopCode: 'SERVICE_DOWN' });
    expect(step.requests.length).toBeLessThanOrEqual(30);
  });
});
