import { types, type Client, type PoolClient } from 'pg';
import type { Sql } from 'sql-template-tag';
import { DataSource, type EntityManager } from 'typeorm';
import { schemaOptions } from '../../ormconfig';
import { UserError } from '../core/errors';
import { log } from '../core/log';

const BIGINT_ARRAY: number = 1016;
// Packet ids and counts stay below 2^53.
types.setTypeParser(types.builtins.INT8, Number);
types.setTypeParser(BIGINT_ARRAY, (text) => JSON.parse(`[${text.slice(1, -1)}]`) as number[]);

const SETTINGS = [
  // Compiling takes longer than any of our statements saves by it, and memoizing on payloads never hits.
  'jit=off',
  'enable_memoize=off',
  // Otherwise a machine that lost its power would keep its locks for two hours.
  'tcp_keepalives_idle=10',
  'tcp_keepalives_interval=5',
  'tcp_keepalives_count=4',
];

/** Notices a PostgreSQL server that went away without closing its connections, as in a failover. */
export const KEEP_ALIVE = { keepAlive: true, keepAliveInitialDelayMillis: 10_000 };

/** The pool or one transaction. Ordinary reads and writes use `orm`, bulk paths plain SQL. */
export interface Queryable {
  readonly orm: EntityManager;
  rows<Row>(query: Sql): Promise<Row[]>;
}

export interface Tx extends Queryable {
  /** For COPY. */
  readonly client: PoolClient;
}

export interface Database extends Queryable {
  readonly url: string;
  readonly source: DataSource;
  transaction<Result>(work: (tx: Tx) => Promise<Result>, isolation?: 'REPEATABLE READ'): Promise<Result>;
  close(): Promise<void>;
}

export interface DatabaseOptions {
  poolSize?: number;
  /** Shown in pg_stat_activity; it is how a silent worker's backends are found. */
  applicationName?: string;
  /** PostgreSQL cancels a statement that takes longer. Default: no limit. */
  statementSeconds?: number;
  /** `rows` gives up on a result that is larger, before it is all in memory. Default: no limit. */
  resultBytes?: number;
  /** Lets `together` send statements without waiting for earlier answers. Such connections cannot COPY. */
  pipeline?: boolean;
}

export async function connect(url: string, options: DatabaseOptions = {}): Promise<Database> {
  const source = await new DataSource({
    ...schemaOptions,
    url,
    poolSize: options.poolSize ?? 10,
    applicationName: options.applicationName ?? 'datapackets',
    poolErrorHandler: (err: unknown) => log.warn({ err }, 'An idle database connection was lost'),
    extra: {
      options: SETTINGS.map((setting) => `-c ${setting}`).join(' '),
      ...KEEP_ALIVE,
      pipeline: options.pipeline,
      idleTimeoutMillis: 60_000,
      statement_timeout: (options.statementSeconds ?? 0) * 1000,
    },
  }).initialize();

  return {
    url,
    source,
    orm: source.manager,
    async rows<Row>(query: Sql) {
      const runner = source.createQueryRunner();
      try {
        const client = (await runner.connect()) as PoolClient;
        const rows = rowsOf<Row>(client, query);
        return await (options.resultBytes ? withinBytes(options.resultBytes, client, rows) : rows);
      } finally {
        await runner.release();
      }
    },
    transaction(work, isolation) {
      const inTransaction = async (orm: EntityManager) => {
        const client = (await orm.queryRunner?.connect()) as PoolClient;
        return work({ orm, client, rows: (query) => rowsOf(client, query) });
      };
      return isolation ? source.transaction(isolation, inTransaction) : source.transaction(inTransaction);
    },
    close: () => source.destroy(),
  };
}

async function rowsOf<Row>(client: PoolClient, query: Sql): Promise<Row[]> {
  return (await client.query(query.text, query.values)).rows as Row[];
}

function withinBytes<Result>(most: number, client: PoolClient, result: Promise<Result>): Promise<Result> {
  const { stream } = (client as unknown as Client).connection;
  let bytes = 0;
  function count({ length }: Buffer) {
    if ((bytes += length) <= most) return;
    stream.destroy(new UserError('REPLY_TOO_LARGE', `These packets hold over ${most} bytes. Ask for less at a time.`));
  }
  stream.on('data', count);
  return result.finally(() => stream.off('data', count));
}

/**
 * For work in one pipelined transaction, whose first statements share a round trip and run in the order given. It throws
 * the earliest failure, but only once all the work has stopped, or a late statement would run after the rollback.
 */
export async function together<const Work extends readonly unknown[]>(...work: Work) {
  const results = Promise.all(work);
  await Promise.allSettled([results, ...work]);
  return results;
}

/** The one row of a statement that always gives one, such as an aggregate. */
export async function oneRow<Row>(db: Queryable, query: Sql): Promise<Row> {
  const [row] = await db.rows<Row>(query);
  if (!row) throw new Error('A statement that always gives a row gave none');
  return row;
}
