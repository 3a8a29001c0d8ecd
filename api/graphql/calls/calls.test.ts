import sql, { raw } from 'sql-template-tag';
import { log } from '../../core/log';
import { echo, numbered, numberOf, useCalls } from '../../test/calls';
import { envFor, runCli } from '../../test/cli';
import { DADATA_KEY, dadataApi } from '../../test/services/dadata';
import { completion } from '../../test/services/openai';

const calls = useCalls();
const SECRET = 'very-secret-key';

const ask = async (query: string, variables = {}) => Object.values<any>(await calls.server.query(query, variables))[0];
const save = (input: object) =>
  ask(
    `mutation ($input: ConnectionInput!) { saveConnection(input: $input) {
      connection { hasSecret requestsPerSecond pricePerCall } userErrors { code field } } }`,
    { input },
  );
const tried = (name: string, path = '') =>
  ask(`mutation { testConnection(name: "${name}", path: "${path}") { ok status message } }`);

const needsKey = (request) =>
  request.headers.authorization === `Bearer ${SECRET}`
    ? echo(request)
    : { status: 401, raw: `Unknown: ${request.headers.authorization}` };

describe('a connection', () => {
  test('keeps what an update omits, and clears what it sets to null', async () => {
    const crm = { name: 'crm', baseUrl: 'https://crm.example/api' };
    await save({ ...crm, secret: SECRET, requestsPerSecond: 5, pricePerCall: 0.1 });

    expect((await save({ ...crm, pricePerCall: null })).connection).toEqual({
      hasSecret: true,
      requestsPerSecond: 5,
      pricePerCall: null,
    });
    expect((await save({ ...crm, secret: null })).connection.hasSecret).toBe(false);
  });

  test('does not take its secret to another origin', async () => {
    await save({ name: 'moved', baseUrl: 'https://one.example', secret: SECRET });
    const { userErrors } = await save({ name: 'moved', baseUrl: 'https://two.example' });

    expect(userErrors).toMatchObject([{ code: 'SECRET_REQUIRED' }]);
  });

  test.each([
    ['baseUrl', { baseUrl: 'ftp://crm.example' }],
    ['baseUrl', { baseUrl: 'https://user:password@crm.example' }],
    ['secret', { secret: 'two\nlines' }],
    ['secretName', { secretPlacement: 'HEADER' }],
    ['requestsPerSecond', { requestsPerSecond: 0 }],
    ['pricePerCall', { pricePerCall: -1 }],
  ])('with a bad %s is not saved', async (field, changes) => {
    const { userErrors } = await save({ name: 'bad', baseUrl: 'https://crm.example', ...changes });

    expect(userErrors).toEqual([{ code: 'INVALID_CONNECTION', field: [field] }]);
    expect(await ask('{ connections { name } }')).not.toContainEqual({ name: 'bad' });
  });

  test('can be tested before use', async () => {
    const [service, other] = [await calls.serve(needsKey, { secret: 'a-wrong-key' }), await calls.serve(echo)];
    expect(await tried(service.connection)).toEqual({
      ok: false,
      status: 401,
      message: 'HTTP 401: Unknown: Bearer ***',
    });
    await service.changeConnection({ secret: SECRET });

    expect(await tried(service.connection, '/me')).toMatchObject({ ok: true, status: 200 });
    expect(await tried(service.connection, other.url)).toMatchObject({ ok: false, status: null });
    expect(other.requests).toEqual([]);
  });

  test('to a ready-made service is tested in a way that the service takes', async () => {
    const { connection, changeConnection } = await calls.serve(dadataApi([]), { secret: 'a-wrong-key' });
    await calls.funnel([
      { name: 'source', kind: 'input' },
      { name: 'step', kind: 'dadata-company', sources: ['source'], config: { connection } },
    ]);
    expect(await tried(connection)).toMatchObject({ ok: false, message: expect.stringContaining('refused the key') });
    await changeConnection({ secret: DADATA_KEY });

    expect(await tried(connection)).toMatchObject({ ok: true });
  });

  test('that is changed is followed by a running step', async () => {
    const step = await calls.step(echo, { inputs: numbered(10_000), connection: { secret: 'the-old-key' } });
    const runId = await step.start();
    await calls.until(() => step.requests.length > 0);
    await step.changeConnection({ secret: SECRET });
    await calls.until(() => step.requests.at(-1).headers.authorization === `Bearer ${SECRET}`);
    await step.cancel(runId);

    expect(await step.rested(runId)).toMatchObject({ status: 'CANCELLED', error: 0 });
  });

  test('that is missing pauses the run until it is saved', async () => {
    const step = await calls.step(echo, { inputs: numbered(3) });
    await ask(`mutation { deleteConnection(name: "${step.connection}") { userErrors { code } } }`);
    const run = await step.run();
    expect(run).toMatchObject({ status: 'PAUSED', stopCode: 'BAD_CONNECTION', error: 0 });
    await save({ name: step.connection, baseUrl: step.url });

    expect(await step.resume(run.id)).toMatchObject({ status: 'COMPLETED', processed: 3 });
  });

  test('is set from the command line with a secret from the environment, listed and tested', async () => {
    const { url } = await calls.serve(needsKey);
    const cli = (...args: string[]) =>
      runCli(['connection', ...args], { ...envFor(calls.server.services), KEY: SECRET });
    const set = await cli('set', 'typed', '--base-url', url, '--secret-env', 'KEY', '--requests-per-second', '9');
    const [list, tested, unset] = await Promise.all([
      cli('list'),
      cli('test', 'typed'),
      cli('set', 'typed', '--base-url', url, '--secret-env', SECRET),
    ]);

    expect([set.code, list.code, tested.code, unset.code]).toEqual([0, 0, 0, 1]);
    expect(list.stdout).toContain(`typed\t${url}\thas a secret\t9/s`);
    expect(JSON.stringify([set, list, tested, unset])).not.toContain(SECRET);
  });
});

test.each(['BEARER', 'QUERY'])('a secret sent as %s and echoed is in no table and no log', async (secretPlacement) => {
  const logged = ['debug', 'info', 'warn', 'error'].map((level) => jest.spyOn(log, level as 'warn'));
  const reply = (request) => {
    const said = `${request.headers.authorization} ${request.query}`;
    return [
      { json: { said }, headers: { 'x-said': said } },
      { status: 400, raw: said },
      { raw: said },
      { status: 401, raw: said },
    ][numberOf(request)];
  };
  const connection = { secret: SECRET, secretPlacement, secretName: 'key' };
  const step = await calls.step(reply, { inputs: numbered(4), config: { concurrency: 1 }, connection });
  expect(await step.run()).toMatchObject({ processed: 1, error: 2, stopReason: expect.stringContaining('***') });

  const tables = await calls.db.rows<{ name: string }>(
    sql`select tablename as name from pg_tables where schemaname = 'public'`,
  );
  const rows = await Promise.all(tables.map(({ name }) => calls.db.rows(sql`select t::text from "${raw(name)}" t`)));
  const everything = JSON.stringify([
    rows,
    logged.map((spy) => spy.mock.calls.flat().map((part: any) => String(part.err ?? part))),
  ]);
  expect(everything).toContain('***');
  for (const form of ['utf8', 'hex', 'base64'] as const)
    expect(everything).not.toContain(Buffer.from(SECRET).toString(form));
  jest.restoreAllMocks();
});

test('the ledger has every call by run, step and packet, and outlives the packets', async () => {
  const replies = [{ status: 503 }, completion('Yes'), completion('Cut', { finish: 'length' })];
  const step = await calls.step(() => replies.shift(), {
    inputs: [{ n: 1 }, { n: 1 }, { n: 2 }],
    rules: { kind: 'ai' },
    config: { model: 'small', prompt: '{{n}}', concurrency: 1 },
    connection: { pricePerCall: 1, pricePerMillionTokensIn: 10_000, pricePerMillionTokensOut: 20_000 },
  });
  const { id, spending } = await step.run();
  const paid = { cached: false, tokensIn: 30, tokensOut: 10, cost: 1.5 };
  const entries = [
    { packetId: step.inputIds[0], attempts: 2, ...paid },
    { packetId: step.inputIds[1], attempts: 0, cached: true, tokensIn: 0, tokensOut: 0, cost: 0 },
    { packetId: step.inputIds[2], attempts: 1, ...paid },
  ];

  expect(spending).toEqual({ calls: 2, cachedCalls: 1, tokensIn: 60, tokensOut: 20, cost: 3 });
  expect(await step.packets('source', 'calls { cost run { id } processor { name } }')).toEqual(
    entries.map(({ cost }) => ({ calls: [{ cost, run: { id }, processor: { name: 'step' } }] })),
  );
  const page = (after: string) =>
    ask(`{ run(id: ${id}) { steps { spending { cost } }
      ledger(first: 2, after: ${JSON.stringify(after)}) { nodes { status failed } pageInfo { endCursor hasNextPage } } } }`);
  const first = await page(null);
  expect(first).toMatchObject({ steps: [{ spending: { cost: 3 } }], ledger: { pageInfo: { hasNextPage: true } } });
  expect((await page(first.ledger.pageInfo.endCursor)).ledger.nodes).toEqual([{ status: 200, failed: true }]);

  await step.delete('source', { mode: 'ALL_OF_PROCESSOR', alsoDownstream: true });
  expect(await step.ledger(id)).toEqual(entries);
});
