import { createHash, createHmac, randomBytes, timingSafeEqual } from 'node:crypto';
import sql from 'sql-template-tag';
import { notFound, UserError } from '../core/errors';
import { LIMITS } from '../core/limits';
import { type Database, type Queryable } from '../db/database';
import { AccessTokenEntity } from '../db/entities/access';
import { notify } from '../db/notifications';
import type { Services } from '../db/services';
import { Role, type Viewer } from './roles';

export const SIGN_IN_PATH = '/sign-in';
export const signInPathFor = (secret: string): string => `${SIGN_IN_PATH}?token=${secret}`;

// A secret is 256 random bits, so a fast hash without salt is enough.
const hashOf = (secret: string): Buffer => createHash('sha256').update(secret).digest();
const secretFrom = (bytes: Buffer): string => `dp_${bytes.toString('base64url')}`;

export async function createToken(
  db: Queryable,
  name: string,
  role: Role,
): Promise<{ token: AccessTokenEntity; secret: string }> {
  if (!name.trim() || name.length > LIMITS.nameLength || /\p{Cc}/u.test(name)) {
    throw new UserError('INVALID_NAME', `A token's name is one line of 1 to ${LIMITS.nameLength} characters.`, [
      'name',
    ]);
  }
  const secret = secretFrom(randomBytes(32));
  const token = await db.orm.save(
    db.orm.create(AccessTokenEntity, { name: name.trim(), role, secretHash: hashOf(secret) }),
  );
  return { token, secret };
}

/** The admin token that `start` prints. It is the same on every start until it is revoked, yet never stored. */
export async function ownerSecret({ db, secretKey }: Services): Promise<string> {
  const derive = (seed: string) => secretFrom(createHmac('sha256', secretKey).update(`owner token ${seed}`).digest());
  for (const { seed, secretHash } of await listTokens(db)) {
    if (seed && secretHash.equals(hashOf(derive(seed)))) return derive(seed);
  }
  const seed = randomBytes(16).toString('hex');
  await db.orm.insert(AccessTokenEntity, { name: 'Owner', role: Role.ADMIN, seed, secretHash: hashOf(derive(seed)) });
  return derive(seed);
}

export function listTokens(db: Queryable): Promise<AccessTokenEntity[]> {
  return db.orm.find(AccessTokenEntity, { order: { id: 'ASC' } });
}

export function revokeToken(db: Database, id: number): Promise<void> {
  return db.transaction(async (tx) => {
    const { affected } = await tx.orm.delete(AccessTokenEntity, { id });
    if (!affected) throw notFound('token', id);
    await notify(tx, 'tokens');
  });
}

/** Whose secret this is; undefined for an unknown or revoked one. */
export async function viewerWith(db: Queryable, secret: string): Promise<Viewer | undefined> {
  const hash = hashOf(secret);
  const automation = process.env.DATAPACKETS_TOKEN;
  if (automation && timingSafeEqual(hash, hashOf(automation))) return { name: 'DATAPACKETS_TOKEN', role: Role.ADMIN };
  const [viewer] = await db.rows<Viewer>(sql`select name, role from access_token where secret_hash = ${hash}`);
  return viewer;
}
