import { exportOptionsOf } from './file-options';

test.each([
  [{}, 'jsonl', undefined],
  [{ out: 'leads.XLSX' }, 'xlsx', undefined],
  [{ out: 'leads.csv', dialect: 'semicolon' }, 'csv', 'semicolon'],
  [{ out: 'leads.tsv' }, 'csv', 'tab'],
  [{ out: 'leads.out', format: 'json' }, 'json', undefined],
])('the options %j export as %s', (given, format, dialect) => {
  expect(exportOptionsOf(given)).toEqual({ format, dialect });
});
