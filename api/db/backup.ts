import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { createReadStream } from 'node:fs';
import { open, rename, rm } from 'node:fs/promises';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import sql from 'sql-template-tag';
import { z } from 'zod';
import { UserError } from '../core/errors';
import { oneRow, type Database } from './database';
import { appliedMigrations, refuseUnknownMigrations } from './migrate';
import { findProgram } from './private-server/binaries';

// A backup is one line of JSON and then an archive in pg_dump's custom format.
const headerSchema = z.object({
  format: z.literal('datapackets-backup'),
  migrations: z.array(z.string()),
  secretKey: z.hex().length(64),
});
const LONGEST_HEADER = 65_536;

export interface Backup {
  file: string;
  secretKey: Buffer;
  archiveStart: number;
}

/** One consistent state of the database, which may be in use. The file appears whole or not at all. */
export async function writeBackup(db: Database, secretKey: Buffer, file: string, stop: AbortSignal): Promise<void> {
  const header: z.infer<typeof headerSchema> = {
    format: 'datapackets-backup',
    migrations: await appliedMigrations(db),
    secretKey: secretKey.toString('hex'),
  };
  const draft = `${file}.${process.pid}.part`;
  const output = await open(draft, 'ax', 0o600);
  try {
    await output.write(`${JSON.stringify(header)}\n`);
    await runTool(db, 'pg_dump', ['--format=custom', '--compress=1'], stop, async ({ stdout }) => {
      for await (const bytes of stdout) await output.appendFile(bytes as Buffer);
    });
    await output.sync();
    await rename(draft, file);
  } finally {
    await output.close();
    await rm(draft, { force: true });
  }
}

export async function readBackup(file: string): Promise<Backup> {
  const input = await open(file);
  const { buffer } = await input.read(Buffer.alloc(LONGEST_HEADER)).finally(() => input.close());
  const archiveStart = buffer.indexOf('\n') + 1;
  let header;
  try {
    header = headerSchema.parse(JSON.parse(buffer.toString('utf8', 0, archiveStart)));
  } catch {
    throw new UserError('NOT_A_BACKUP', `${file} was not written by "datapackets backup".`);
  }
  refuseUnknownMigrations(header.migrations);
  return { file, archiveStart, secretKey: Buffer.from(header.secretKey, 'hex') };
}

/** All or nothing, and only into a database that holds no installation. */
export async function restoreBackup(db: Database, { file, archiveStart }: Backup, stop: AbortSignal): Promise<void> {
  if ((await appliedMigrations(db)).length > 0) {
    throw new UserError(
      'DATABASE_IN_USE',
      'This database already holds an installation. Restore into a new --data-dir, or an empty database.',
    );
  }
  const args = ['--single-transaction', '--no-owner', '--no-privileges', '--no-comments'];
  await runTool(db, 'pg_restore', args, stop, ({ stdin }) =>
    // It may stop reading early, and then says why itself.
    pipeline(createReadStream(file, { start: archiveStart }), stdin).catch(() => {}),
  );
  await db.rows(sql`analyze`);
}

async function runTool(
  db: Database,
  name: string,
  args: string[],
  stop: AbortSignal,
  transfer: (tool: ChildProcessWithoutNullStreams) => Promise<void>,
): Promise<void> {
  const { major } = await oneRow<{ major: number }>(
    db,
    sql`select current_setting('server_version_num')::int / 10000 major`,
  );
  const program = findProgram(name, (found) => found === major) ?? findProgram(name, (found) => found > major);
  if (!program) throw new UserError('NO_POSTGRESQL', `This needs ${name} of PostgreSQL ${major}. Put it on the PATH.`);

  // Every user of the machine can read a command line.
  const url = new URL(db.url);
  const env = { ...process.env, ...(url.password && { PGPASSWORD: decodeURIComponent(url.password) }) };
  url.password = '';
  const tool = spawn(program, [...args, '--no-password', `--dbname=${url.href}`], { env, signal: stop });
  try {
    const [[code], complaint] = await Promise.all([once(tool, 'close'), text(tool.stderr), transfer(tool)]);
    if (code !== 0) throw new UserError('BACKUP_FAILED', complaint.trim() || `${name} was stopped.`);
  } catch (error) {
    tool.kill();
    throw stop.aborted ? new UserError('INTERRUPTED', 'Interrupted. Nothing was changed.') : error;
  }
}
