import sql from 'sql-template-tag';
import { z } from 'zod';
import { refuseIfAny, UserError } from '../core/errors';
import { LIMITS } from '../core/limits';
import type { Queryable } from '../db/database';
import { ConnectionEntity, SecretPlacement } from '../db/entities/outbound';
import { notify } from '../db/notifications';
import type { Services } from '../db/services';
import { RunPause } from './caller';
import { openSecret, sealSecret } from './secrets';

const price = z.number().min(0, 'A price cannot be negative.').max(1e9).nullish();

const connectionChanges = z.object({
  name: z
    .string()
    .trim()
    .min(1, 'A connection needs a name.')
    .max(LIMITS.nameLength)
    .regex(/^\P{Cc}*$/u, 'A name cannot hold control characters.'),
  baseUrl: z
    .url({ protocol: /^https?$/, abort: true, error: 'The base URL must start with http:// or https://.' })
    .max(2000)
    .regex(/^[^\p{Cc}#]*$/u, 'The base URL cannot hold "#" or control characters.')
    .refine((text) => {
      const { username, password } = new URL(text);
      return !username && !password;
    }, 'Give the user name and password as the secret, with the placement BASIC.'),
  secret: z
    .string()
    .trim()
    .max(8000)
    .regex(/^[ -~]*$/, 'A secret can hold only printable ASCII characters, on one line.')
    .nullish(),
  secretPlacement: z.enum(SecretPlacement).nullish(),
  secretName: z
    .string()
    .trim()
    .max(LIMITS.nameLength)
    .regex(/^[\w.-]*$/, 'This name can hold only Latin letters, digits, "-", "_" and ".".')
    .nullish(),
  requestsPerSecond: z.number().min(0.0001, 'The rate must be at least 0.0001 requests a second.').nullish(),
  pricePerCall: price,
  pricePerMillionTokensIn: price,
  pricePerMillionTokensOut: price,
});

/** An omitted field stays, and null clears it. */
export type ConnectionChanges = z.input<typeof connectionChanges>;

export interface OpenConnection extends ConnectionEntity {
  secret: string | null;
}

const originOf = ({ baseUrl }: { baseUrl: string }) => new URL(baseUrl).origin;

/** Creates the connection of that name, or updates it. */
export async function saveConnection(
  { db, secretKey }: Pick<Services, 'db' | 'secretKey'>,
  input: ConnectionChanges,
): Promise<ConnectionEntity> {
  const { secret, secretPlacement, ...fields } = checked(input);
  return db.transaction(async (tx) => {
    await tx.rows(sql`
      insert into connection (name, base_url) values (${fields.name}, ${fields.baseUrl})
      on conflict (name) do update set name = excluded.name`);
    const connection = await tx.orm.findOneByOrFail(ConnectionEntity, { name: fields.name });
    if (secret === undefined && connection.sealedSecret && originOf(connection) !== originOf(fields)) {
      const message = `The stored secret belongs to ${originOf(connection)}. Give a secret for the new address, or clear it.`;
      throw new UserError('SECRET_REQUIRED', message, ['secret']);
    }
    tx.orm.merge(ConnectionEntity, connection, fields);
    if (secret !== undefined) connection.sealedSecret = secret ? sealSecret(secretKey, originOf(fields), secret) : null;
    if (secretPlacement !== undefined) connection.secretPlacement = secretPlacement ?? SecretPlacement.AUTO;
    if (
      [SecretPlacement.HEADER, SecretPlacement.QUERY].includes(connection.secretPlacement) &&
      !connection.secretName
    ) {
      const message = 'Name the header or query parameter that carries the secret.';
      throw new UserError('INVALID_CONNECTION', message, ['secretName']);
    }
    await notify(tx, 'connections');
    return tx.orm.save(connection);
  });
}

function checked(input: ConnectionChanges) {
  const { data, error } = connectionChanges.safeParse(input);
  refuseIfAny(
    error?.issues.map(({ message, path }) => new UserError('INVALID_CONNECTION', message, path.map(String))) ?? [],
  );
  return data as z.output<typeof connectionChanges>;
}

export function listConnections(db: Queryable): Promise<ConnectionEntity[]> {
  return db.orm.find(ConnectionEntity, { order: { name: 'ASC' } });
}

export async function deleteConnection(db: Queryable, name: string): Promise<void> {
  const { affected } = await db.orm.delete(ConnectionEntity, { name });
  if (!affected) throw new UserError('NOT_FOUND', `There is no connection named "${name}".`, ['name']);
  await notify(db, 'connections');
}

/** The connection with its secret, for making calls. */
export async function openConnection(db: Queryable, secretKey: Buffer, name: string): Promise<OpenConnection> {
  const connection = await db.orm.findOneBy(ConnectionEntity, { name });
  if (!connection) throw new RunPause('BAD_CONNECTION', `There is no connection named "${name}".`);
  try {
    const { sealedSecret } = connection;
    return { ...connection, secret: sealedSecret && openSecret(secretKey, originOf(connection), sealedSecret) };
  } catch {
    throw new RunPause(
      'BAD_CONNECTION',
      `The secret of "${name}" was saved under another encryption key. Give every server and worker the same key, or save the secret again.`,
    );
  }
}
