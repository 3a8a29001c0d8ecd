import type { ExportRow, ExportTable } from './rows';

/** Written by hand, since an object would put keys like "2024" first. */
function recordWriter(columns: string[]): (row: ExportRow) => string {
  const keys = columns.map((name) => `${JSON.stringify(name)}:`);
  return (row) => {
    let members = '';
    for (const [index, key] of keys.entries()) {
      if (row[index] !== undefined) members += (members && ',') + key + JSON.stringify(row[index]);
    }
    return `{${members}}`;
  };
}

export async function* writeJsonLines({ columns, batches }: ExportTable): AsyncGenerator<string> {
  const record = recordWriter(columns);
  for await (const rows of batches) yield rows.map((row) => `${record(row)}\n`).join('');
}

export async function* writeJson({ columns, batches }: ExportTable): AsyncGenerator<string> {
  const record = recordWriter(columns);
  let count = 0;
  yield '[';
  for await (const rows of batches) yield rows.map((row) => (count++ > 0 ? ',\n' : '\n') + record(row)).join('');
  yield '\n]\n';
}
