import { randomBytes } from 'node:crypto';
import { existsSync, linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sql from 'sql-template-tag';
import { UserError } from '../core/errors';
import type { Queryable } from '../db/database';
import { openSecret } from '../outbound/secrets';

const keyFileIn = (dataDir: string): string => join(dataDir, 'secret.key');

function parseKey(text: string, place: string): Buffer {
  if (/^[0-9a-f]{64}$/i.test(text.trim())) return Buffer.from(text.trim(), 'hex');
  throw new UserError('BAD_SECRET_KEY', `${place} must hold 64 hexadecimal digits, as from "openssl rand -hex 32".`);
}

/** The key to connections' secrets: DATAPACKETS_SECRET_KEY, else the data folder's. */
export function findSecretKey(dataDir: string): Buffer | undefined {
  const fromEnvironment = process.env.DATAPACKETS_SECRET_KEY;
  if (fromEnvironment) return parseKey(fromEnvironment, 'DATAPACKETS_SECRET_KEY');
  const file = keyFileIn(dataDir);
  return existsSync(file) ? parseKey(readFileSync(file, 'utf8'), file) : undefined;
}

export function loadSecretKey(dataDir: string): Buffer {
  return findSecretKey(dataDir) ?? storeSecretKey(dataDir, randomBytes(32));
}

/** Linking fails where the name exists, so processes that start at once all read the same, whole key. */
export function storeSecretKey(dataDir: string, key: Buffer): Buffer {
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  const file = keyFileIn(dataDir);
  const draft = `${file}.${process.pid}`;
  writeFileSync(draft, `${key.toString('hex')}\n`, { mode: 0o600, flush: true });
  try {
    linkSync(draft, file);
  } catch (error) {
    if (!existsSync(file)) throw error;
  } finally {
    rmSync(draft);
  }
  return parseKey(readFileSync(file, 'utf8'), file);
}

/** Any key fits a database without secrets. */
export async function refuseWrongKey(db: Queryable, key: Buffer): Promise<void> {
  const secrets = await sealedSecrets(db, key);
  if (secrets.length === 0 || secrets.some(({ fits }) => fits)) return;
  throw new UserError(
    'WRONG_SECRET_KEY',
    "This database's secrets were encrypted with another key. Set DATAPACKETS_SECRET_KEY to the content of secret.key " +
      'in the data folder that saved them. If that key is lost, run "datapackets forget-secrets" and enter them again.',
  );
}

async function sealedSecrets(db: Queryable, key: Buffer): Promise<{ name: string; fits: boolean }[]> {
  const rows = await db.rows<{ name: string; url: string; sealed: Buffer }>(
    sql`select name, base_url url, sealed_secret sealed from connection where sealed_secret is not null`,
  );
  return rows.map(({ name, url, sealed }) => {
    try {
      openSecret(key, new URL(url).origin, sealed);
      return { name, fits: true };
    } catch {
      return { name, fits: false };
    }
  });
}

/** Clears the secrets that this key cannot open, and returns their connections' names. */
export async function forgetLostSecrets(db: Queryable, key: Buffer): Promise<string[]> {
  const names = (await sealedSecrets(db, key)).filter(({ fits }) => !fits).map(({ name }) => name);
  await db.rows(sql`update connection set sealed_secret = null where name = any(${names})`);
  return names;
}
