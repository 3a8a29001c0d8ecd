import sql, { raw } from 'sql-template-tag';
import { countsOf, funnelOn } from '../test/funnel-api';
import { enrichStep, usePricedService, type PricedService } from '../test/priced-service';
import type { TestServer } from '../test/server';

let server: TestServer;
let service: PricedService;
usePricedService((...started) => ([server, service] = started));

const ALL = { mode: 'ALL_OF_PROCESSOR' };
const pass = (name: string, source: string, rest = {}) => ({ name, kind: 'filter', sources: [source], ...rest });
const refusal = (code: string) => expect.objectContaining({ code });

/** rows → unique → last, run on three rows of which the third repeats the first's key. */
async function ranFunnel(more: object[] = []) {
  const funnel = await funnelOn(server, [
    { name: 'rows', kind: 'input' },
    { name: 'unique', kind: 'dedupe', sources: ['rows'], config: { key: '{{inn}}' } },
    pass('last', 'unique'),
    ...more,
  ]);
  const rowIds = await funnel.add('rows', [{ inn: 'one' }, { inn: 'two' }, { inn: 'one' }], 'first batch');
  await funnel.run();
  return { ...funnel, rowIds };
}

async function rowsLeft(processorIds: string[]) {
  const owners = { packet: 'id >> 32', chunk: 'id >> 20', outcome_note: 'consumer_id', dedupe_key: 'processor_id' };
  const left = [];
  for (const [table, owner] of Object.entries(owners)) {
    const rows = await server.db.rows(sql`select from ${raw(table)} where ${raw(owner)} = any(${processorIds})`);
    if (rows.length > 0) left.push(table);
  }
  return left;
}

describe('the confirmation', () => {
  test('is refused once other packets would go, and nothing is deleted', async () => {
    const funnel = await ranFunnel();
    const { confirmation } = await funnel.impact('rows', ALL);
    await funnel.add('rows', [{ inn: 'three' }]);
    await expect(funnel.delete('rows', ALL, confirmation)).rejects.toEqual(refusal('IMPACT_CHANGED'));
    expect(await funnel.packets('rows')).toHaveLength(4);
  });

  test('does not fit as many other packets', async () => {
    const funnel = await ranFunnel();
    const only = (index: number) => ({ mode: 'CURRENT_ONLY', packetIds: [funnel.rowIds[index]] });
    const { confirmation } = await funnel.impact('rows', only(0));
    await expect(funnel.delete('rows', only(1), confirmation)).rejects.toEqual(refusal('IMPACT_CHANGED'));
  });

  test('lets one of two simultaneous deletions through', async () => {
    const funnel = await ranFunnel();
    const { confirmation } = await funnel.impact('unique', ALL);
    const results = await Promise.allSettled([1, 2].map(() => funnel.delete('unique', ALL, confirmation)));
    expect(results.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
    expect((await funnel.processor('unique', 'counts { total }')).counts.total).toBe(0);
  });

  test('never covers input that arrives during a clearing', async () => {
    const funnel = await ranFunnel();
    const { confirmation } = await funnel.impact('rows', ALL);
    await Promise.allSettled([funnel.delete('rows', ALL, confirmation), funnel.add('rows', [{ late: true }])]);
    const { counts, columns } = await funnel.processor('rows', 'counts { total } columns { name }');
    const packets = await funnel.packets('rows');
    expect(packets.at(-1).payload).toEqual({ late: true });
    expect(counts.total).toBe(packets.length);
    expect(columns).toContainEqual({ name: 'late' });
  });
});

test.each([
  { mode: 'WITH_DESCENDANTS' },
  { mode: 'CURRENT_ONLY', packetIds: [], where: {} },
  { mode: 'CURRENT_ONLY', packetIds: [], alsoDownstream: true },
  { mode: 'ALL_OF_PROCESSOR', packetIds: ['1'] },
])('the selection %j is refused', async (input) => {
  const funnel = await funnelOn(server, [{ name: 'rows', kind: 'input' }]);
  await expect(funnel.delete('rows', input, 'any')).rejects.toEqual(refusal('BAD_SELECTION'));
});

test('is refused while a step below, or a reader of the table, is in a run', async () => {
  const funnel = await funnelOn(server, [
    ...['rows', 'register', 'apart'].map((name) => ({ name, kind: 'input' })),
    pass('first', 'rows'),
    {
      name: 'slow',
      kind: 'lookup',
      sources: ['first'],
      packetsPerSecond: 0.01,
      config: { table: 'register', match: { inn: '{{inn}}' } },
    },
  ]);
  for (const name of ['rows', 'register', 'apart']) await funnel.add(name, [{ inn: 1 }, { inn: 2 }, { inn: 3 }]);
  await funnel.run({ only: 'first' });
  const run = await funnel.start({ only: 'slow' });

  const all = { mode: 'CURRENT_ONLY', where: {} };
  for (const name of ['rows', 'first', 'register', 'slow']) {
    await expect(funnel.delete(name, all)).rejects.toEqual(refusal('RUN_IN_PROGRESS'));
  }
  await expect(funnel.deleteFunnel()).rejects.toEqual(refusal('RUN_IN_PROGRESS'));
  expect(await funnel.delete('apart', all)).toBe(3);

  await server.query(`mutation { cancelRun(id: ${run.id}) { run { id } } }`);
  await funnel.finished(run);
  expect(await funnel.delete('first', all)).toBe(3);
});

test('the preview names the references that would lose their values, and what a rerun would duplicate', async () => {
  const funnel = await ranFunnel([
    { name: 'label', kind: 'set', sources: ['last'], config: { fields: { a: '{{rows.inn}} {{unique.inn}} {{inn}}' } } },
    pass('direct', 'rows', { filter: '{{rows.inn}} == "two"' }),
  ]);
  expect(await funnel.impact('rows', ALL)).toMatchObject({
    total: 3,
    detached: 3,
    wouldDuplicate: 7,
    lostReferences: [{ processor: { name: 'label' }, reference: 'rows.inn' }],
  });
  const downstream = await funnel.impact('rows', { ...ALL, alsoDownstream: true });
  expect(downstream).toMatchObject({ total: 10, detached: 0, wouldDuplicate: 0, lostReferences: [] });
});

test('a deleted payload cannot be read through a reason, and watchers hear of it', async () => {
  const funnel = await funnelOn(server, [
    { name: 'rows', kind: 'input' },
    { name: 'valid', kind: 'validate', sources: ['rows'], config: { fields: { email: 'email' } } },
  ]);
  const packetIds = await funnel.add('rows', [{ email: 'private words' }]);
  await funnel.run();
  const changes = (after = '') => `{ packetChanges(processorId: ${funnel.ids.rows} ${after}) { cursor deletedIds } }`;
  const { cursor } = await funnel.ask(changes());

  await funnel.delete('rows', { mode: 'CURRENT_ONLY', packetIds });
  expect((await funnel.ask(changes(`after: "${cursor}"`))).deletedIds).toEqual(packetIds);
  expect(await funnel.ask(`{ packet(id: "${packetIds[0]}") { id } }`)).toBeNull();
  expect(await server.db.rows(sql`select * from outcome_note where packet_id = ${packetIds[0]}`)).toEqual([]);
});

test("an error's reason no longer quotes a deleted ancestor, and keeps all else", async () => {
  const check = (name: string, field: string) => ({
    name,
    kind: 'validate',
    sources: ['masked'],
    config: { fields: { [field]: 'email' } },
  });
  const funnel = await funnelOn(server, [
    { name: 'rows', kind: 'input' },
    { name: 'masked', kind: 'set', sources: ['rows'], config: { fields: { email: 'hidden' } } },
    check('above', 'rows.email'),
    check('own', 'email'),
    pass('chosen', 'masked', { filter: '{{rows.email}} == "other"' }),
  ]);
  const [id] = await funnel.add('rows', [{ email: 'private words' }, { email: 'public words' }]);
  await funnel.run();
  const input = { mode: 'CURRENT_ONLY', packetIds: [id] };
  expect((await funnel.impact('rows', input)).lostReferences.map(({ processor }) => processor.name)).toEqual([
    'above',
    'chosen',
  ]);
  await funnel.delete('rows', input);

  const [orphan, other] = await funnel.packets('masked', 'chainData outcomes { reason }');
  expect(JSON.stringify(orphan)).not.toContain('private');
  expect(orphan.outcomes.slice(0, 2)).toEqual([
    { reason: '"rows.email" is not a valid email address' },
    { reason: '"email" is not a valid email address: hidden' },
  ]);
  expect(other.outcomes[0].reason).toContain('public words');
});

test('a rejected lead stays away when its key comes again, until the dedupe is cleared', async () => {
  const funnel = await ranFunnel();
  await funnel.delete('rows', { mode: 'WITH_DESCENDANTS', where: { search: 'two' } });
  await funnel.add('rows', [{ inn: 'two' }]);
  await funnel.run();
  expect(await funnel.values('last', 'inn')).toEqual(['one']);
  await funnel.delete('unique', { ...ALL, alsoDownstream: true });
  await funnel.run();
  expect(await funnel.values('last', 'inn')).toEqual(['one', 'two']);
});

test('clearing and running again does not pile up tombstones', async () => {
  const funnel = await ranFunnel();
  await funnel.clearResults();
  expect(await rowsLeft([funnel.ids.unique, funnel.ids.last])).toEqual(['chunk']);
});

test('a purge reaches the answers to calls for descendants that went earlier', async () => {
  const funnel = await funnelOn(server, [
    { name: 'rows', kind: 'input' },
    pass('a', 'rows'),
    pass('b', 'a'),
    enrichStep('enriched', 'b'),
  ]);
  await funnel.add('rows', [{ name: 'far' }]);
  await funnel.run();
  await funnel.clearResults();
  await funnel.delete('rows', { mode: 'WITH_DESCENDANTS', where: {}, purgeCache: true });
  service.takeAsked();
  await funnel.add('rows', [{ name: 'far' }]);
  await funnel.run();
  expect(service.takeAsked()).toEqual(['far']);
});

test('clearing forgets columns, idempotency keys and imported files', async () => {
  const funnel = await ranFunnel();
  const importFile = async () => {
    const path = `/api/processors/${funnel.ids.rows}/import?name=rows.csv`;
    return (await server.fetch(path, { method: 'POST', body: 'inn,name\nfour,Fourth\n' })).json();
  };
  await importFile();
  await funnel.delete('rows', { ...ALL, alsoDownstream: true });
  for (const name of ['rows', 'last']) expect((await funnel.processor(name, 'columns { name }')).columns).toEqual([]);

  expect(await importFile()).toMatchObject({ added: 1 });
  await funnel.add('rows', [{ inn: 'one' }], 'first batch');
  await funnel.run();
  expect(await funnel.values('last', 'inn')).toEqual(['four', 'one']);
});

test('cached answers stay unless the deletion purges them', async () => {
  const funnel = await funnelOn(server, [{ name: 'rows', kind: 'input' }, enrichStep('enriched', 'rows')]);
  await funnel.add('rows', [{ name: 'kept' }, { name: 'purged' }]);
  await funnel.run();
  await funnel.delete('enriched', { mode: 'CURRENT_ONLY', where: { search: 'purged' }, purgeCache: true });
  await funnel.delete('enriched', ALL);
  service.takeAsked();
  await funnel.run();
  expect(service.takeAsked()).toEqual(['purged']);
});

describe('deleting a processor', () => {
  test('is refused while it is a source or a table', async () => {
    const funnel = await ranFunnel([
      { name: 'looked', kind: 'lookup', sources: ['rows'], config: { table: 'last', match: { inn: '{{inn}}' } } },
    ]);
    for (const name of ['unique', 'last']) {
      await expect(funnel.deleteProcessor(name, 'any')).rejects.toEqual(refusal('PROCESSOR_IN_USE'));
    }
  });

  test("removes its rows, and its sources' packets no longer show its outcomes", async () => {
    const funnel = await ranFunnel();
    expect([await funnel.deleteProcessor('last'), await funnel.deleteProcessor('unique')]).toEqual([2, 2]);
    expect((await funnel.packets('rows')).map(({ status }) => status)).toEqual(['CREATED', 'CREATED', 'CREATED']);
    expect(await rowsLeft([funnel.ids.last, funnel.ids.unique])).toEqual([]);
  });

  test('leaves a way down to the packets of its former consumers', async () => {
    const funnel = await ranFunnel();
    await funnel.edit('last', { sourceIds: [funnel.ids.rows] });
    await funnel.deleteProcessor('unique');
    const impact = await funnel.impact('rows', { mode: 'WITH_DESCENDANTS', packetIds: [funnel.rowIds[0]] });
    expect(countsOf(impact)).toEqual({ rows: 1, last: 1 });

    await funnel.deleteFunnel();
    expect(await rowsLeft(Object.values(funnel.ids))).toEqual([]);
  });
});

test('deleting a funnel leaves nothing of it, and all of the others', async () => {
  const [funnel, other] = [await ranFunnel(), await ranFunnel()];
  await expect(funnel.deleteFunnel('wrong')).rejects.toEqual(refusal('IMPACT_CHANGED'));
  expect(await funnel.deleteFunnel()).toBe(7);
  expect(await funnel.ask(`{ funnel(id: ${funnel.id}) { id } }`)).toBeNull();
  expect(await rowsLeft(Object.values(funnel.ids))).toEqual([]);
  await expect(funnel.deleteFunnel('any')).rejects.toEqual(refusal('NOT_FOUND'));
  const { userErrors } = await funnel.ask(
    'mutation { deleteFunnel(id: "9999999999", confirmation: "") { userErrors { code } } }',
  );
  expect(userErrors).toEqual([{ code: 'NOT_FOUND' }]);
  expect(await other.values('last', 'inn')).toEqual(['one', 'two']);
});
