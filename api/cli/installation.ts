import sql from 'sql-template-tag';
import { loadSecretKey, refuseWrongKey } from '../access/secret-key';
import { UserError } from '../core/errors';
import { connect, oneRow, type Database } from '../db/database';
import { keepReserveOn } from '../db/disk-reserve';
import { migrate } from '../db/migrate';
import { listen } from '../db/notifications';
import { openPrivateServer } from '../db/private-server';
import { OLDEST_MAJOR } from '../db/private-server/binaries';
import type { Services } from '../db/services';
import type { DataDirOptions } from './command';

export interface Closable {
  close(): Promise<void>;
  /** Lets go of the private server without waiting for statements. The process must exit next. */
  abandon(): Promise<void>;
}

/** The database at DATABASE_URL, else the data folder's own. */
export async function openDatabase({ dataDir }: DataDirOptions): Promise<Closable & { db: Database }> {
  const url = process.env.DATABASE_URL;
  if (url && !/^postgres(ql)?:\/\//.test(url)) {
    throw new UserError('BAD_DATABASE_URL', 'DATABASE_URL must look like postgresql://USER:PASSWORD@HOST/DATABASE.');
  }
  const server = url ? { url, release: () => Promise.resolve() } : await openPrivateServer(dataDir);
  if (!url) keepReserveOn(dataDir);
  const abandon = () => server.release();
  try {
    const db = await connect(server.url);
    return { db, abandon, close: () => db.close().finally(abandon) };
  } catch (error) {
    await abandon();
    const { message, code } = error as NodeJS.ErrnoException;
    throw new UserError('DATABASE_UNAVAILABLE', `Cannot connect to PostgreSQL: ${message || code}`);
  }
}

/** A migrated database with its key. */
export async function openInstallation(options: DataDirOptions): Promise<Services & Closable> {
  const secretKey = loadSecretKey(options.dataDir);
  const opened = await openDatabase(options);
  const { db } = opened;
  try {
    await refuseUnfitServer(db);
    await migrate(db);
    await refuseWrongKey(db, secretKey);
    const notifications = await listen(db.url);
    return { ...opened, notifications, secretKey, close: () => notifications.stop().then(() => opened.close()) };
  } catch (error) {
    await opened.close();
    throw error;
  }
}

async function refuseUnfitServer(db: Database): Promise<void> {
  const { major, encoding, hasIcu } = await oneRow<{ major: number; encoding: string; hasIcu: boolean }>(
    db,
    sql`
      select current_setting('server_version_num')::int / 10000 major, current_setting('server_encoding') "encoding",
        exists (select from pg_collation where collname = 'und-x-icu') "hasIcu"`,
  );
  if (major >= OLDEST_MAJOR && encoding === 'UTF8' && hasIcu) return;
  throw new UserError(
    'UNFIT_DATABASE',
    `DataPackets needs PostgreSQL ${OLDEST_MAJOR} or newer with ICU, and a database in UTF8. ` +
      `This is PostgreSQL ${major} ${hasIcu ? 'with' : 'without'} ICU, in ${encoding}.`,
  );
}
