import { LIMITS } from '../../core/limits';
import { startTestServer, type TestServer } from '../../test/server';

let server: TestServer;
beforeAll(async () => (server = await startTestServer({ worker: false })));
afterAll(() => server.close());

async function refusalOf(definition: unknown) {
  const { applyFunnel } = await server.query(
    'mutation ($definition: JSON!) { applyFunnel(definition: $definition) { funnel { id } userErrors { code message field } } }',
    { definition },
  );
  expect(applyFunnel.funnel).toBeNull();
  expect((await server.query('{ funnels { id } }')).funnels).toEqual([]);
  return applyFunnel.userErrors;
}

const rows = { name: 'rows', kind: 'input' };
const step = { name: 'step', kind: 'filter', sources: ['rows'] };
const set = (fields: object) => ({ kind: 'set', config: { fields } });
const lookup = (table: string, fields?: object) => ({
  kind: 'lookup',
  config: { table, match: { inn: '{{inn}}' }, fields },
});

test.each([
  ['an unknown kind', { kind: 'magic' }, 'UNKNOWN_KIND', 'kind', '"magic"'],
  ['an unknown key', { source: 'rows' }, 'INVALID_FUNNEL', 'source', '"source" is not known'],
  ['an unknown source', { sources: ['rows', 'lost'] }, 'UNKNOWN_SOURCE', 'sources.1', '"lost"'],
  ['a repeated source', { sources: ['rows', 'rows'] }, 'INVALID_FUNNEL', 'sources.1', 'twice'],
  ['no source', { sources: [] }, 'INVALID_FUNNEL', 'sources', 'At least one'],
  ['itself as a source', { sources: ['step'] }, 'CYCLE', 'sources.0', '"step" reads "step"'],
  ['a cycle', { sources: ['rows', 'below'] }, 'CYCLE', 'sources.1', '"step" reads "below", which reads "step"'],
  ['a cycle through a table', lookup('below'), 'CYCLE', 'config.table', '"step" reads "below", which reads "step"'],
  ['a table’s field in braces', lookup('rows', { a: '{{a}}' }), 'INVALID_SETTING', 'config.fields.a', 'braces'],
  ['an unknown table', lookup('lost'), 'UNKNOWN_TABLE', 'config.table', '"lost"'],
  [
    'a field that the table cannot reach',
    lookup('rows', { a: 'below.a' }),
    'INVALID_SETTING',
    'config.fields.a',
    'not upstream',
  ],
  [
    'a check on a field from below',
    { kind: 'validate', config: { fields: { 'below.a': 'inn' } } },
    'INVALID_SETTING',
    'config.fields.below.a',
    'not upstream',
  ],
  ['an unknown setting', { config: { limit: 1 } }, 'INVALID_SETTING', 'config.limit', '"limit" is not known'],
  ['a missing setting', { kind: 'dedupe' }, 'INVALID_SETTING', 'config.key', 'required'],
  ['a wrong setting', set({ a: [] }), 'INVALID_SETTING', 'config.fields.a', 'string'],
  ['a wrong filter', { filter: '{{a}} = 1' }, 'INVALID_FILTER', 'filter', 'position 6'],
  ['a wrong when', { when: '{{a}} ==' }, 'INVALID_FILTER', 'when', 'value is missing'],
  ['a filter that reads below', { filter: '{{below.a}} == 1' }, 'INVALID_FILTER', 'filter', 'not upstream'],
  ['a wrong template', set({ label: 'a {{b' }), 'INVALID_TEMPLATE', 'config.fields.label', 'not closed'],
  ['a template that reads itself', set({ a: '{{step.a}}' }), 'INVALID_TEMPLATE', 'config.fields.a', 'not upstream'],
  ['an input with sources', { kind: 'input' }, 'INVALID_FUNNEL', 'sources', 'no sources'],
  [
    'an input with a filter',
    { kind: 'input', sources: [], filter: '{{a}} == 1' },
    'INVALID_FUNNEL',
    'filter',
    'no filter',
  ],
  ['maxPackets of 0', { maxPackets: 0 }, 'INVALID_FUNNEL', 'maxPackets', '1'],
  ['a negative pace', { packetsPerSecond: -1 }, 'INVALID_FUNNEL', 'packetsPerSecond', '0.001'],
  ['a NUL', set({ a: 'x\0' }), 'INVALID_FUNNEL', 'config.fields.a', 'NUL'],
  ['a long filter', { filter: 'x'.repeat(LIMITS.filterLength + 1) }, 'INVALID_FILTER', 'filter', 'longer'],
])('refuses %s, and names the place', async (_, changes, code, place, words) => {
  const processors = [rows, { ...step, ...changes }, { name: 'below', kind: 'filter', sources: ['step'] }];
  const errors = await refusalOf({ name: 'wrong', processors });
  expect(errors).toEqual([
    { code, field: ['processors', '1', ...place.split(/(?<!below)\./)], message: expect.stringContaining(words) },
  ]);
  expect(errors[0].message).toContain(`Processor "step", ${place}: `);
});

test.each(['a.b', '{a', 'a}', ' ', 'a\nb', 'x'.repeat(LIMITS.nameLength + 1), 'rows', ' rows '])(
  'refuses the processor name %j',
  async (name) => {
    const errors = await refusalOf({ name: 'wrong', processors: [rows, { ...step, name }] });
    expect(errors).toMatchObject([{ field: ['processors', '1', 'name'] }]);
  },
);

test.each([
  [{ name: undefined }, 'name'],
  [{ colour: 'red' }, 'colour'],
  [{ processors: [null] }, 'processors.0'],
  [{ processors: Array(LIMITS.processorsPerFunnel + 1).fill(rows) }, 'processors'],
  [{ schedule: { cron: '* * * * * *', timeZone: 'UTC' } }, 'schedule.cron'],
  [{ schedule: { cron: '0 0 31 2 *', timeZone: 'UTC' } }, 'schedule.cron'],
  [{ schedule: { cron: '2099-01-01T00:00:00', timeZone: 'UTC' } }, 'schedule.cron'],
  [{ schedule: { cron: '0 9 * * 1', timeZone: 'Europe/Atlantis' } }, 'schedule.timeZone'],
  [{ autoRun: { budget: { calls: -1 } } }, 'autoRun.budget.calls'],
])('refuses a wrong key of the funnel itself, case %#', async (changes, place) => {
  expect(await refusalOf({ name: 'wrong', processors: [rows], ...changes })).toMatchObject([
    { field: place.split('.') },
  ]);
});

test.each([
  ['name: a\nprocessors: [', 'line 2'],
  ['name: a\nname: b\nprocessors: []', 'unique'],
  ['name: a\nprocessors: &all [*all]', 'nested deeper'],
  ['name: a\nprocessors: *lost', 'lost'],
  ['name: a\nprocessors: []\nautoRun: { budget: { cost: .inf } }', 'finite'],
  ['name: a\nprocessors:\n  - name: b\n    kind: dedupe\n    config:\n      key: {{inn}}', 'in quotes'],
  ['name: a\nprocessors:\n  - name: b\n    kind: filter\n    filter: {{inn}} IS NULL', 'in quotes'],
  ['query,region\na,b', 'A funnel is an object'],
  ['', 'A funnel is an object'],
])('refuses the file %j', async (text, words) => {
  expect(await refusalOf(text)).toMatchObject([{ code: 'INVALID_FUNNEL', message: expect.stringContaining(words) }]);
});

test('refuses an oversized definition, as text and as JSON', async () => {
  const large = 'x'.repeat(LIMITS.funnelBytes + 1);
  for (const definition of [large, { name: large }]) {
    expect(await refusalOf(definition)).toMatchObject([{ code: 'FUNNEL_TOO_LARGE' }]);
  }
});

test('reports several mistakes at once', async () => {
  const processors = [rows, { ...step, filter: '(', ...set({ a: '{{', b: '{{}}' }) }, { ...step, kind: 'magic' }];
  const errors = await refusalOf({ name: 'wrong', processors });
  expect(errors.map(({ field }) => field.slice(1).join('.')).sort()).toEqual([
    '1.config.fields.a',
    '1.config.fields.b',
    '1.filter',
    '2.kind',
    '2.name',
  ]);
});
