import { accepted, funnelOn, type ApiFunnel } from '../../test/funnel-api';
import { startTestServer, type TestServer } from '../../test/server';

let server: TestServer;
beforeAll(async () => (server = await startTestServer()));
afterAll(() => server.close());

const rows = { name: 'rows', kind: 'input' };
const other = { name: 'other', kind: 'input' };
const big = { name: 'big', kind: 'filter', sources: ['rows'], filter: '{{n}} > 1' };
const label = (text: string, rules = {}) => ({
  name: 'label',
  kind: 'set',
  sources: ['big'],
  config: { fields: { label: text } },
  ...rules,
});
const ERRORS = 'userErrors { code message field }';

async function ran(processors: object[], payloads: object[] = [{ n: 1 }, { n: 2 }]) {
  const funnel = await funnelOn(server, processors);
  await funnel.add('rows', payloads);
  await funnel.run();
  return funnel;
}

async function add(funnel: ApiFunnel, input: object, version?: number) {
  const query = `mutation ($input: ProcessorInput!, $version: Int) {
    addProcessor(funnelId: ${funnel.id}, input: $input, version: $version) { processor { id name sources { name } } ${ERRORS} } }`;
  return accepted(await funnel.ask(query, { input, version })).processor;
}

async function apply(funnel: ApiFunnel, processors: object[]) {
  const { name } = await read(funnel, 'name');
  const query = `mutation ($definition: JSON!) { applyFunnel(definition: $definition) { ${ERRORS} } }`;
  return accepted(await funnel.ask(query, { definition: { name, processors } }));
}

const read = (funnel: ApiFunnel, fields: string) => funnel.ask(`{ funnel(id: ${funnel.id}) { ${fields} } }`);
const statusesIn = async (funnel: ApiFunnel, name: string) => (await funnel.packets(name)).map(({ status }) => status);
const staleIn = async (funnel: ApiFunnel, name: string) =>
  (await funnel.packets(name, 'stale')).map(({ stale }) => stale);

test('an omitted field stays, null clears it, and of two edits on one version only one is saved', async () => {
  const funnel = await funnelOn(server, [rows, { ...big, maxPackets: 3 }]);
  await funnel.edit('big', { filter: null, packetsPerSecond: 2 });
  expect(await funnel.processor('big', 'filter maxPackets packetsPerSecond')).toEqual({
    filter: null,
    maxPackets: 3,
    packetsPerSecond: 2,
  });
  const results = await Promise.all(
    ['a', 'b'].map((name) =>
      add(funnel, { name, kind: 'input' }, 2).then(
        () => 'saved',
        ({ code }) => code,
      ),
    ),
  );
  expect(results.sort()).toEqual(['EDIT_CONFLICT', 'saved']);
  expect(await read(funnel, 'version')).toEqual({ version: 3 });
});

test("an edit's mistakes are placed as in its form", async () => {
  const funnel = await funnelOn(server, [rows, other, big, label('{{rows.n}}')]);
  const stranger = await funnelOn(server, [rows]);
  for (const [name, changes, code, field] of [
    ['big', { filter: '{{n}} =' }, 'INVALID_FILTER', ['filter']],
    ['label', { config: { fields: { label: '{{other.n}}' } } }, 'INVALID_TEMPLATE', ['config', 'fields', 'label']],
    ['big', { sourceIds: [funnel.ids.label] }, 'CYCLE', ['sourceIds']],
    ['big', { sourceIds: [stranger.ids.rows] }, 'UNKNOWN_SOURCE', ['sourceIds']],
    ['big', { sourceIds: null }, 'INVALID_FUNNEL', ['sourceIds']],
    ['big', { name: 'label' }, 'NAME_TAKEN', ['name']],
    ['big', { name: 'rows' }, 'NAME_TAKEN', ['name']],
    ['big', { name: 'a.b' }, 'INVALID_FUNNEL', ['name']],
    ['big', { name: null }, 'INVALID_FUNNEL', ['name']],
    ['big', { sourceIds: [funnel.ids.other] }, 'INVALID_TEMPLATE', ['processors', '3', 'config', 'fields', 'label']],
  ] as const) {
    const query = `mutation ($changes: ProcessorChanges!) { updateProcessor(id: ${funnel.ids[name]}, changes: $changes) { ${ERRORS} } }`;
    expect((await funnel.ask(query, { changes })).userErrors).toContainEqual({
      code,
      field,
      message: expect.any(String),
    });
  }
  await expect(funnel.edit('big', { name: 'label' })).rejects.toMatchObject({ field: ['name'] });
  await expect(add(funnel, { name: 'new', kind: 'magic' })).rejects.toMatchObject({ field: ['kind'] });
  expect(await read(funnel, 'version')).toEqual({ version: 1 });
});

test('a source that was added later moves before its reader', async () => {
  const funnel = await funnelOn(server, [rows, big]);
  const { id } = await add(funnel, other);
  await funnel.edit('big', { sourceIds: [funnel.ids.rows, id] });
  expect((await read(funnel, 'processors { name consumers { name } }')).processors).toEqual([
    { name: 'rows', consumers: [{ name: 'big' }] },
    { name: 'other', consumers: [{ name: 'big' }] },
    { name: 'big', consumers: [] },
  ]);
});

describe('a rename', () => {
  const readersOf = (name: string) => [
    { ...big, sources: [name], filter: `{{${name}.n}} > 1 AND {{rows}} != "{{rows.n}}"` },
    label(`{{ ${name}.n }} of {{rowsTotal.n}}`, { when: `{{${name}.n}} > 0` }),
    {
      name: 'found',
      kind: 'lookup',
      sources: ['label'],
      config: { table: name, match: { [`${name}.n`]: `{{${name}.n}}` }, fields: { m: `${name}.n` } },
    },
  ];

  test('rewrites references and tables, and makes nothing stale or pending', async () => {
    const funnel = await ran([rows, ...readersOf('rows')]);
    await funnel.edit('rows', { name: ' Мои строки ' });
    expect((await read(funnel, 'definition')).definition.processors.slice(1)).toEqual(readersOf('Мои строки'));
    expect(await statusesIn(funnel, 'rows')).toEqual(['FILTERED', 'PROCESSED']);
    for (const name of ['big', 'label', 'found']) expect(await staleIn(funnel, name)).toEqual([false]);
  });

  test('or a new processor may not take over a nested field that is read', async () => {
    const funnel = await ran([rows, big, label('{{address.zip}}')]);
    const refusal = { code: 'NAME_HIDES_FIELD', field: ['name'] };
    await expect(funnel.edit('rows', { name: 'address' })).rejects.toMatchObject(refusal);
    await expect(add(funnel, { name: 'address', kind: 'input' })).rejects.toMatchObject(refusal);

    // A file says what it means, so there the same text is a changed setting.
    const address = { name: 'address', kind: 'filter', sources: ['rows'] };
    await apply(funnel, [rows, address, { ...big, sources: ['address'] }, label('{{address.zip}}')]);
    expect(await staleIn(funnel, 'label')).toEqual([true]);
  });
});

test('a changed filter makes only its own filtered inputs pending', async () => {
  const funnel = await ran([rows, big, { ...big, name: 'twin' }]);
  await funnel.edit('big', { filter: '{{n}} > 0' });
  expect(await funnel.processor('big', 'waiting { count }')).toEqual({ waiting: [{ count: 1 }] });
  expect(await funnel.processor('twin', 'waiting { count }')).toEqual({ waiting: [{ count: 0 }] });
  await funnel.run();
  expect(await funnel.values('big', 'n')).toEqual([1, 2]);
  expect(await staleIn(funnel, 'big')).toEqual([false, false]);
});

test('settings and when make earlier packets stale; a pace or a default spelled out does not', async () => {
  const config = { table: 'rows', query: '{{n}}' };
  const funnel = await ran([rows, { name: 'search', kind: 'table-search', sources: ['rows'], config }], [{ n: 1 }]);
  const kinds = await funnel.ask('{ processorKinds { name settingsSchema } }');
  const limit = kinds.find(({ name }) => name === 'table-search').settingsSchema.properties.limit.default;
  await funnel.edit('search', { config: { limit, ...config }, packetsPerSecond: 1000, maxPackets: 9 });
  expect(await staleIn(funnel, 'search')).toEqual([false]);

  await funnel.edit('search', { config: { ...config, limit: limit + 1 } });
  await funnel.add('rows', [{ n: 2 }]);
  await funnel.run();
  expect(await staleIn(funnel, 'search')).toEqual([true, false]);
  await funnel.edit('search', { when: '{{n}} > 0' });
  expect(await staleIn(funnel, 'search')).toEqual([true, true]);
});

test('after a change of key, a dedupe knows what it passed by the new key alone', async () => {
  const unique = { name: 'unique', kind: 'dedupe', sources: ['rows'], config: { key: '{{a}}' } };
  const funnel = await ran(
    [rows, unique],
    [
      { n: 1, a: 'x', b: 'y' },
      { n: 2, b: 'z' },
      { n: 3, a: 'x', b: 'w' },
    ],
  );
  await funnel.edit('unique', { config: { key: '{{b}}' } });
  await funnel.add('rows', [
    { n: 4, b: 'x' },
    { n: 5, b: 'Y' },
    { n: 6, b: 'z' },
  ]);
  await funnel.run();
  expect(await funnel.values('unique', 'n')).toEqual([1, 2, 4]);
  await funnel.redo('unique');
  expect(await funnel.values('unique', 'n')).toEqual([1, 2, 3, 4]);
});

describe('a disconnected source', () => {
  async function disconnected() {
    const funnel = await ran([rows, other, big]);
    await funnel.edit('big', { sourceIds: [funnel.ids.other] });
    return funnel;
  }

  test('loses its refusals, and gives no output twice when it is connected again', async () => {
    const funnel = await disconnected();
    expect(await statusesIn(funnel, 'rows')).toEqual(['CREATED', 'PROCESSED']);
    await funnel.edit('big', { sourceIds: [funnel.ids.rows] });
    await funnel.run();
    expect(await funnel.values('big', 'n')).toEqual([2]);
  });

  test('is taken afresh once its former reader was cleared', async () => {
    const funnel = await disconnected();
    await funnel.delete('big', { mode: 'ALL_OF_PROCESSOR' });
    expect(await statusesIn(funnel, 'rows')).toEqual(['CREATED', 'CREATED']);
  });

  test('forgets a former reader that is deleted', async () => {
    const funnel = await disconnected();
    await funnel.deleteProcessor('big');
    expect(await statusesIn(funnel, 'rows')).toEqual(['CREATED', 'CREATED']);
  });
});

test('during a run, only edits that touch its processors are refused', async () => {
  const processors = [rows, { ...big, filter: '{{rows.n}} > 1', packetsPerSecond: 0.01 }];
  const funnel = await funnelOn(server, processors);
  await funnel.add('rows', [{ n: 1 }, { n: 2 }, { n: 3 }]);
  const run = await funnel.start();

  const refusal = { code: 'RUN_IN_PROGRESS' };
  await expect(funnel.edit('big', { filter: null })).rejects.toMatchObject(refusal);
  await expect(funnel.edit('rows', { name: 'renamed' })).rejects.toMatchObject(refusal);
  await expect(apply(funnel, [rows])).rejects.toMatchObject(refusal);
  await apply(funnel, processors);
  expect(await read(funnel, 'version')).toEqual({ version: 1 });

  await apply(funnel, [other, ...processors]);
  await add(funnel, { name: 'below', kind: 'filter', sourceIds: [funnel.ids.big] });
  accepted(await funnel.ask(`mutation { cancelRun(id: ${run.id}) { ${ERRORS} } }`));
  await funnel.finished(run);
  await funnel.edit('big', { filter: null });
});
