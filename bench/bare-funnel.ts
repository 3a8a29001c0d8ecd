import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { from as copyFrom } from 'pg-copy-streams';
import { raw } from 'sql-template-tag';
import { oneRow, type Database } from '../api/db/database';
import { timed } from './harness';

const BATCH = 5000;

const STEPS = [
  [`payload->>'inn' <> '' and payload->>'status' = 'active'`, 'payload'],
  [
    'true',
    `payload || jsonb_build_object(
      'label', concat(payload->>'companyName', ' (', payload->>'inn', ')'),
      'site', concat('https://', payload->>'inn', '.example'),
      'segment', concat(payload->>'industry', '/', payload->>'region'))`,
  ],
  [
    `(select a.payload->>'region' from bare.packet a where a.id = any(p.path) and a.processor_id + 0 = 1) = 'Москва'`,
    'payload',
  ],
  ['true', `payload || jsonb_build_object('greeting', concat('Hello, ', payload->>'companyName'))`],
] as const;

/** Seconds that bare SQL on two connections takes for the lead funnel, without API, queue, counts or events. */
export async function timeBareFunnel(db: Database, csv: string): Promise<number> {
  await db.rows(
    raw(`create schema bare;
      create table bare.packet (
        id bigint generated always as identity (cache 1000) primary key, processor_id int not null, run_id int,
        parent_id bigint, path bigint[] not null default '{}', created_at timestamptz not null default now(),
        payload jsonb not null);
      create index on bare.packet (processor_id, id);
      create index on bare.packet (parent_id) where parent_id is not null;
      create table bare.outcome (
        packet_id bigint, consumer_id int, run_id int, status smallint, primary key (packet_id, consumer_id))`),
  );
  const seconds = await timed(async () => {
    const copy = copyFrom('copy bare.packet (processor_id, payload) from stdin');
    await db.transaction((tx) => pipeline(copyLines(csv), tx.client.query(copy)));
    for (const [index, [condition, payload]] of STEPS.entries()) await step(db, index + 2, condition, payload);
  });
  await db.rows(raw('drop schema bare cascade'));
  return seconds;
}

async function* copyLines(csv: string): AsyncGenerator<string> {
  let names: string[] | undefined;
  let rest = '';
  for await (const piece of createReadStream(csv, { encoding: 'utf8', highWaterMark: 2 ** 18 })) {
    const lines = `${rest}${piece as string}`.split('\n');
    rest = lines.pop() ?? '';
    names ??= lines.shift()?.split(',');
    let text = '';
    for (const line of lines) {
      const row: Record<string, string | number> = {};
      line.split(',').forEach((cell, index) => (row[names?.[index] ?? ''] = cell));
      row.revenue = Number(row.revenue);
      row.employees = Number(row.employees);
      text += `1\t${JSON.stringify(row)}\n`;
    }
    yield text;
  }
}

async function step(db: Database, consumer: number, condition: string, payload: string): Promise<void> {
  const { low, high } = await oneRow<{ low: number; high: number }>(
    db,
    raw(`select min(id) as low, max(id) as high from bare.packet where processor_id = ${consumer - 1}`),
  );
  async function everyOtherBatch(start: number): Promise<void> {
    for (let from = start; from <= high; from += 2 * BATCH) {
      await db.rows(
        raw(`with input as materialized (
            select id, path, payload, coalesce(${condition}, false) as passes from bare.packet p
            where processor_id = ${consumer - 1} and id >= ${from} and id < ${from + BATCH}
          ), outcomes as (
            insert into bare.outcome select id, ${consumer}, 1, case when passes then 1 else 3 end from input
          )
          insert into bare.packet (processor_id, parent_id, path, payload)
          select ${consumer}, id, path || id, ${payload} from input where passes`),
      );
    }
  }
  await Promise.all([everyOtherBatch(low), everyOtherBatch(low + BATCH)]);
}
