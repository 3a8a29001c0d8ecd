import { countsOf, funnelOn } from '../test/funnel-api';
import {
  enrichConfig,
  enrichStep,
  PRICE,
  searchStep,
  usePricedService,
  type PricedService,
} from '../test/priced-service';
import type { TestServer } from '../test/server';

let server: TestServer;
let service: PricedService;
usePricedService((...started) => ([server, service] = started));

/** rows → chosen → enriched → last, run on the sizes 1 to 5. `prefix` keeps its names out of the other tests' cache. */
async function ranFunnel(prefix: string, settings = {}) {
  const funnel = await funnelOn(server, [
    { name: 'rows', kind: 'input' },
    { name: 'chosen', kind: 'filter', sources: ['rows'], filter: '{{n}} <= 3' },
    enrichStep('enriched', 'chosen', { config: { ...enrichConfig(), ...settings } }),
    { name: 'last', kind: 'filter', sources: ['enriched'] },
  ]);
  await funnel.add(
    'rows',
    [1, 2, 3, 4, 5].map((n) => ({ n, name: prefix + n })),
  );
  await funnel.run();
  service.takeAsked();
  return funnel;
}

const statusesIn = async (funnel, name: string) => (await funnel.packets(name)).map(({ status }) => status);

describe('a changed filter', () => {
  const MIDDLE = '{{n}} >= 2 AND {{n}} <= 4';

  test('is previewed, and applying it calls for the newcomers alone', async () => {
    const funnel = await ranFunnel('a', { cacheDays: 0 });
    const whatIf = await funnel.whatIf('chosen', MIDDLE);
    expect(whatIf).toMatchObject({
      nowPassing: 1,
      nowFailing: 1,
      nowPassingSamples: [{ payload: { n: 4 } }],
      nowFailingSamples: [{ payload: { n: 1 } }],
      likelyCost: PRICE,
    });
    expect(countsOf(whatIf.impact)).toEqual({ chosen: 1, enriched: 1, last: 1 });

    const { processor } = await funnel.applyFilter('chosen', MIDDLE, { confirmation: whatIf.impact.confirmation });
    expect(processor.filter).toBe(MIDDLE);
    expect(await statusesIn(funnel, 'rows')).toEqual(['FILTERED', 'PROCESSED', 'PROCESSED', 'CREATED', 'FILTERED']);
    const before = await funnel.packets('last');
    await funnel.run();
    expect(service.takeAsked()).toEqual(['a4']);
    expect(await funnel.packets('last')).toMatchObject([...before, { payload: { n: 4 } }]);
  });

  test('keeps the outputs of those that now fail unless their deletion is confirmed', async () => {
    const funnel = await ranFunnel('b');
    await funnel.applyFilter('chosen', MIDDLE);
    await funnel.run();
    expect(await funnel.values('last', 'n')).toEqual([1, 2, 3, 4]);

    const { impact } = await funnel.whatIf('chosen', MIDDLE);
    await funnel.applyFilter('chosen', MIDDLE, { confirmation: impact.confirmation });
    expect(await funnel.values('last', 'n')).toEqual([2, 3, 4]);
  });

  test('is not saved with a wrong confirmation, an old version or a mistake', async () => {
    const funnel = await ranFunnel('c');
    const { confirmation } = (await funnel.whatIf('chosen', MIDDLE)).impact;
    const apply = (filter: string, options: object) =>
      funnel.applyFilter('chosen', filter, options).catch(({ code }) => code);
    expect(await apply('{{n}} > 2', { confirmation })).toBe('IMPACT_CHANGED');
    expect(await apply(MIDDLE, { confirmation, version: 0 })).toBe('EDIT_CONFLICT');
    expect(await apply('{{n}} >', { confirmation })).toBe('INVALID_FILTER');
    expect(await funnel.processor('chosen', 'filter counts { total }')).toEqual({
      filter: '{{n}} <= 3',
      counts: { total: 3 },
    });
  });
});

describe('a filter that is narrowed and widened again', () => {
  async function apply(funnel, name: string, filter: string | null) {
    const whatIf = await funnel.whatIf(name, filter);
    await funnel.applyFilter(name, filter, { confirmation: whatIf.impact.confirmation });
    await funnel.run();
    return whatIf;
  }

  test('does not bring back an output that was deleted', async () => {
    const funnel = await ranFunnel('h');
    await funnel.delete('chosen', { mode: 'WITH_DESCENDANTS', where: { filter: '{{n}} == 1' } });
    expect(await apply(funnel, 'chosen', '{{n}} == 3')).toMatchObject({ nowFailing: 1, impact: { total: 3 } });
    await apply(funnel, 'chosen', null);
    expect(await funnel.values('last', 'n')).toEqual([2, 3, 4, 5]);
  });

  test('lets a duplicate through once the first of its key has gone, and keeps it when that returns', async () => {
    const funnel = await funnelOn(server, [
      { name: 'rows', kind: 'input' },
      { name: 'chosen', kind: 'filter', sources: ['rows'] },
      { name: 'unique', kind: 'dedupe', sources: ['chosen'], config: { key: '{{inn}}' } },
    ]);
    await funnel.add(
      'rows',
      [1, 2, 3].map((n) => ({ n, inn: 'same' })),
    );
    await funnel.run();
    await apply(funnel, 'chosen', '{{n}} > 1');
    expect(await statusesIn(funnel, 'chosen')).toEqual(['PROCESSED', 'FILTERED']);
    await apply(funnel, 'chosen', null);
    expect(await funnel.values('unique', 'n')).toEqual([2]);
  });

  test('takes back the hits of a query that a repeated search had already filtered', async () => {
    const funnel = await funnelOn(server, [{ name: 'queries', kind: 'input' }, searchStep('search', 'queries')]);
    await funnel.add('queries', [{ query: 'i' }, { query: 'j' }]);
    await funnel.run();
    await funnel.edit('search', { filter: '{{query}} == "none"' });
    await funnel.run({ searchAgain: true });
    await apply(funnel, 'search', '{{query}} == "j"');
    expect(await funnel.values('search', 'name')).not.toContain('i1');
  });
});

test.each([
  ['an input', 'rows', '{{n}} > 1'],
  ['a processor that is not upstream', 'chosen', '{{last.n}} > 1'],
  ['an over-long text', 'chosen', `{{n}} == "${'x'.repeat(100_000)}"`],
])('a filter on %s is refused', async (_, name, filter) => {
  const funnel = await ranFunnel('k');
  await expect(funnel.applyFilter(name, filter)).rejects.toMatchObject({ code: expect.stringMatching(/^INVALID_/) });
});

test('the readers of a table become stale when a filter changes it', async () => {
  const funnel = await funnelOn(server, [
    ...['rows', 'register'].map((name) => ({ name, kind: 'input' })),
    { name: 'large', kind: 'filter', sources: ['register'], filter: '{{size}} > 1' },
    { name: 'sized', kind: 'lookup', sources: ['rows'], config: { table: 'large', match: { inn: '{{inn}}' } } },
  ]);
  await funnel.add('register', [{ inn: 'a', size: 1 }]);
  await funnel.add('rows', [{ inn: 'a' }]);
  await funnel.run();
  await funnel.applyFilter('large', '{{size}} > 2');
  expect(await funnel.processor('sized', 'staleCount')).toEqual({ staleCount: 0 });
  await funnel.applyFilter('large', null);
  await funnel.run();
  expect(await funnel.processor('sized', 'staleCount')).toEqual({ staleCount: 1 });
  await funnel.redo('sized');
  expect(await funnel.values('sized', 'size')).toEqual([1]);
});

test('stale packets are counted over several chunks, without the deleted and the newer ones', async () => {
  const funnel = await funnelOn(server, [
    { name: 'rows', kind: 'input' },
    { name: 'labelled', kind: 'set', sources: ['rows'], config: { fields: { label: 'old' } } },
    { name: 'none', kind: 'validate', sources: ['labelled'], filter: '{{n}} == 0', config: { fields: { n: 'inn' } } },
  ]);
  await funnel.add(
    'rows',
    Array.from({ length: 4200 }, (_, n) => ({ n })),
  );
  await funnel.run();
  await funnel.edit('labelled', { config: { fields: { label: 'new' } } });
  await funnel.edit('none', { config: { fields: { n: 'url' } } });
  await funnel.delete('labelled', { mode: 'CURRENT_ONLY', where: { filter: '{{n}} IN (7, 4199)' } });
  await funnel.add('rows', [{ n: -1 }]);
  await funnel.run();
  expect(await funnel.processor('labelled', 'staleCount isStale')).toEqual({ staleCount: 4198, isStale: true });
  expect(await funnel.processor('none', 'staleCount isStale')).toEqual({ staleCount: 0, isStale: true });
});

describe('redoing stale results', () => {
  const WITH_CITY = { config: enrichConfig({ city: 'city' }) };

  test('replaces only them and their descendants, with unchanged requests from the cache', async () => {
    const funnel = await ranFunnel('d');
    await funnel.edit('enriched', WITH_CITY);
    await funnel.add('rows', [{ n: 0, name: 'd0' }]);
    await funnel.run();
    expect(service.takeAsked()).toEqual(['d0']);
    const newest = (await funnel.packets('last')).at(-1);

    expect(countsOf(await funnel.redoImpact('enriched'))).toEqual({ enriched: 3, last: 3 });
    expect(await funnel.redo('enriched')).toMatchObject({ status: 'COMPLETED' });
    expect(service.takeAsked()).toEqual([]);
    expect(await funnel.values('last', 'city')).toEqual([0, 1, 2, 3].map((n) => `City of d${n}`));
    expect(await funnel.packets('last')).toContainEqual(newest);
    expect(await funnel.processor('enriched', 'staleCount isStale')).toEqual({ staleCount: 0, isStale: false });
  });

  test('without a cache calls for the stale ones alone', async () => {
    const funnel = await ranFunnel('l', { cacheDays: 0 });
    await funnel.edit('enriched', { config: { ...WITH_CITY.config, cacheDays: 0 } });
    await funnel.add('rows', [{ n: 0, name: 'l0' }]);
    await funnel.run();
    await funnel.redo('enriched');
    expect(service.takeAsked()).toEqual(['l0', 'l1', 'l2', 'l3']);
  });

  test('has nothing to do after a renaming or a change of concurrency', async () => {
    const funnel = await ranFunnel('e');
    await funnel.edit('enriched', { name: 'renamed', config: { ...enrichConfig(), concurrency: 2 } });
    await expect(funnel.redo('enriched')).rejects.toMatchObject({ code: 'NOTHING_STALE' });
  });

  test('neither brings back a deleted output nor deletes one that cannot be made again', async () => {
    const funnel = await ranFunnel('f');
    await funnel.delete('enriched', { mode: 'WITH_DESCENDANTS', where: { filter: '{{n}} == 1' } });
    await funnel.delete('chosen', { mode: 'CURRENT_ONLY', where: { filter: '{{n}} == 2' } });
    await funnel.edit('enriched', WITH_CITY);
    await funnel.redo('enriched');
    expect((await funnel.packets('last')).map(({ payload }) => [payload.n, payload.city])).toEqual([
      [2, undefined],
      [3, 'City of f3'],
    ]);
  });

  test('lets leads through a dedupe again, but not the rejected ones', async () => {
    const search = searchStep('search', 'queries');
    const funnel = await funnelOn(server, [
      { name: 'queries', kind: 'input' },
      search,
      { name: 'unique', kind: 'dedupe', sources: ['search'], config: { key: '{{name}}' } },
    ]);
    await funnel.add('queries', [{ query: 'g' }]);
    await funnel.run();
    await funnel.delete('unique', { mode: 'WITH_DESCENDANTS', where: { search: 'g1' } });
    await funnel.edit('search', { config: { ...search.config, fields: { name: 'name', place: 'rank' } } });
    // The new hits are duplicates of the stale ones, until those go.
    await funnel.run({ searchAgain: true });

    await funnel.redo('search');
    expect(await funnel.values('search', 'place')).toEqual([1, 2]);
    expect((await funnel.packets('unique')).map(({ payload }) => payload)).toEqual([{ name: 'g2', place: 2 }]);
  });
});
