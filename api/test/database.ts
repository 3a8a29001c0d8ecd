import { randomBytes } from 'node:crypto';
import { Client } from 'pg';
import { connect } from '../db/database';
import { migrate } from '../db/migrate';
import { listen } from '../db/notifications';

export async function administer(statement: string) {
  const client = new Client({ connectionString: process.env.TEST_DATABASE_URL });
  await client.connect();
  await client.query(statement).finally(() => client.end());
}

/** An empty database on the test server. */
export async function createDatabase() {
  const name = `test_${randomBytes(6).toString('hex')}`;
  await administer(`create database ${name}`);
  const url = new URL(process.env.TEST_DATABASE_URL);
  url.pathname = `/${name}`;
  return { url: url.href, drop: () => administer(`drop database ${name} with (force)`) };
}

/** Services on a migrated database of their own. */
export async function createServices() {
  const { url, drop } = await createDatabase();
  const db = await connect(url);
  await migrate(db);
  const notifications = await listen(url);
  return {
    db,
    notifications,
    secretKey: randomBytes(32),
    async close() {
      await notifications.stop();
      await db.close();
      await drop();
    },
  };
}
