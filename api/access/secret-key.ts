import { randomBytes } from 'node:crypto';
import { existsSync, linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../core/errors';

export const keyFileIn = (dataDir: string): string => join(dataDir, 'secret.key');

function parseKey(text: string, place: string): Buffer {
  if (/^[0-9a-f]{64}$/i.test(text.trim())) return Buffer.from(text.trim(), 'hex');
  throw new UserError('BAD_SECRET_KEY', `${place} must hold 64 hexadecimal digits, as from "openssl rand -hex 32".`);
}

/** The key to connections' secrets: DATAPACKETS_SECRET_KEY, else the data folder's, which is made on first use. */
export function loadSecretKey(dataDir: string): Buffer {
  const fromEnvironment = process.env.DATAPACKETS_SECRET_KEY;
  if (fromEnvironment) return parseKey(fromEnvironment, 'DATAPACKETS_SECRET_KEY');
  const file = keyFileIn(dataDir);
  if (!existsSync(file)) createKeyFile(dataDir);
  return parseKey(readFileSync(file, 'utf8'), file);
}

/** Linking fails where the name exists, so processes that start at once all read the same, whole key. */
function createKeyFile(dataDir: string): void {
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  const file = keyFileIn(dataDir);
  const draft = `${file}.${process.pid}`;
  writeFileSync(draft, `${randomBytes(32).toString('hex')}\n`, { mode: 0o600, flush: true });
  try {
    linkSync(draft, file);
  } catch (error) {
    if (!existsSync(file)) throw error;
  } finally {
    rmSync(draft);
  }
}
