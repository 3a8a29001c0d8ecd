import { createReadStream, createWriteStream } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { from as copyFrom, to as copyTo } from 'pg-copy-streams';
import sql from 'sql-template-tag';
import { madeBy } from '../api/db/ids';
import { companies, writeCsv } from './companies';
import { duration, medianOf, report, timed, type Bench } from './harness';
import type { Suite } from './main';

const ROUNDS = 3;

/** Imports and exports through the HTTP routes, from and to files. CSV stands beside COPY of the same payloads. */
export const suite: Suite = async (bench) => {
  const rows = bench.rows ?? 1_000_000;
  const fileOf = (name: string) => join(bench.folder, name);
  const ratio = (seconds: number, bare: number) => `${(seconds / bare).toFixed(2)} × bare COPY (${duration(bare)})`;

  const large = await timeImport(bench, await writeCsv(fileOf('large.csv'), companies(rows)), rows);
  const bareOut = await timeCopyOut(bench, large.id, fileOf('payloads'));
  const bareIn = await timeCopyIn(bench, fileOf('payloads'));
  report(`import ${rows} rows of CSV`, duration(large.seconds), ratio(large.seconds, bareIn), large.memory);
  await bench.settle();
  for (const query of ['format=csv', 'format=jsonl', 'format=csv&order=companyName&meta=id,status']) {
    const seconds = await medianOf(ROUNDS, () => timeExport(bench, large.id, query, fileOf('exported')));
    report(`export them, ${query}`, duration(seconds), ratio(seconds, bareOut), bench.takePeakMemory());
  }

  for (const count of [Math.ceil(rows / 5), 100]) {
    const { id } = await timeImport(bench, await writeCsv(fileOf('source.csv'), companies(count)), count);
    for (const format of ['csv', 'xlsx', 'json', 'jsonl']) {
      const path = fileOf(`exported.${format}`);
      const seconds = await timeExport(bench, id, `format=${format}`, path);
      report(`export ${count} rows as ${format}`, duration(seconds), bench.takePeakMemory());
      const imported = await timeImport(bench, path, count);
      report(`import ${count} rows of ${format}`, duration(imported.seconds), imported.memory);
    }
  }
};

async function timeImport(bench: Bench, path: string, rows: number) {
  const funnel = await bench.createFunnel([{ name: 'rows', kind: 'input' }]);
  const id = Number(funnel.ids.rows);
  await bench.db.rows(sql`checkpoint`);
  const seconds = await timed(() => bench.importFile(funnel, 'rows', path));
  const { counts } = await bench.ask<{ counts: { total: number } }>(`{ processor(id: ${id}) { counts { total } } }`);
  if (counts.total !== rows) throw new Error(`${path} gave ${counts.total} packets, not ${rows}`);
  await rm(path);
  return { id, seconds, memory: bench.takePeakMemory() };
}

function timeExport(bench: Bench, id: number, query: string, path: string): Promise<number> {
  const route = `/api/processors/${id}/export?${query}`;
  return timed(async () => pipeline(await bench.request(route), createWriteStream(path)));
}

async function timeCopyOut(bench: Bench, id: number, path: string): Promise<number> {
  const { db } = bench;
  const statement = `copy (select id, payload from packet where ${madeBy('id', id).text} order by id) to stdout`;
  const copy = () => db.transaction((tx) => pipeline(tx.client.query(copyTo(statement)), createWriteStream(path)));
  await bench.settle();
  return medianOf(ROUNDS, () => timed(copy));
}

/** From a file that is already in COPY's format, into an empty table like the product's. */
async function timeCopyIn({ db }: Bench, path: string): Promise<number> {
  await db.rows(sql`create table bare_packet (like packet including all)`);
  await db.rows(sql`checkpoint`);
  const statement = 'copy bare_packet (id, payload) from stdin';
  const seconds = await timed(() =>
    db.transaction((tx) => pipeline(createReadStream(path), tx.client.query(copyFrom(statement)))),
  );
  await db.rows(sql`drop table bare_packet`);
  return seconds;
}
