import { loadSecretKey } from '../access/secret-key';
import { UserError } from '../core/errors';
import { connect } from '../db/database';
import { migrate } from '../db/migrate';
import { listen } from '../db/notifications';
import { openPrivateServer, type PrivateServer } from '../db/private-server';
import type { Services } from '../db/services';
import type { DataDirOptions } from './command';

export interface Installation extends Services {
  close(): Promise<void>;
}

/** The server at DATABASE_URL, else the data folder's own. */
export async function openDatabaseServer({ dataDir }: DataDirOptions): Promise<PrivateServer> {
  const url = process.env.DATABASE_URL;
  return url ? { url, release: async () => {} } : openPrivateServer(dataDir);
}

export function refuseConnection(error: unknown): never {
  const { message, code } = error as NodeJS.ErrnoException;
  throw new UserError('DATABASE_UNAVAILABLE', `Cannot connect to PostgreSQL: ${message || code}`);
}

/** A migrated database with its key. */
export async function openInstallation(options: DataDirOptions): Promise<Installation> {
  const cleanUps: (() => Promise<void>)[] = [];
  async function close(): Promise<void> {
    await cleanUps.pop()?.().finally(close);
  }

  try {
    const secretKey = loadSecretKey(options.dataDir);
    const server = await openDatabaseServer(options);
    cleanUps.push(() => server.release());
    const db = await connect(server.url).catch(refuseConnection);
    cleanUps.push(() => db.close());
    await migrate(db);
    const notifications = await listen(server.url);
    cleanUps.push(() => notifications.stop());
    return { db, notifications, secretKey, close };
  } catch (error) {
    await close();
    throw error;
  }
}
