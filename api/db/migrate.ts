import { runMigrations } from 'graphile-worker';
import sql from 'sql-template-tag';
import { UserError } from '../core/errors';
import type { Database } from './database';
import { migrations } from './migrations';
import { queueLogger } from './queue';

/** Brings the database up to this build, all or nothing. Any number of processes may call it at once. */
export async function migrate(db: Database): Promise<void> {
  await db.transaction(async (lock) => {
    await lock.rows(sql`select pg_advisory_xact_lock(hashtext('datapackets migrations'))`);
    refuseUnknownMigrations(await appliedMigrations(db));
    await runMigrations({ connectionString: db.url, logger: queueLogger });
    await db.source.runMigrations({ transaction: 'all' });
  });
}

/** Empty for a database that holds no installation. */
export async function appliedMigrations(db: Database): Promise<string[]> {
  const migrated = await db.rows(sql`select where to_regclass('migrations') is not null`);
  if (migrated.length === 0) return [];
  return (await db.rows<{ name: string }>(sql`select name from migrations`)).map(({ name }) => name);
}

export function refuseUnknownMigrations(applied: string[]): void {
  const unknown = applied.find((name) => !migrations.some((migration) => migration.name === name));
  if (unknown) {
    throw new UserError(
      'NEWER_DATABASE',
      `A newer DataPackets has upgraded this database (migration ${unknown}). Install that version or a later one.`,
    );
  }
}
