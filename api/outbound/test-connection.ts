import sql from 'sql-template-tag';
import type { Queryable } from '../db/database';
import type { Services } from '../db/services';
import { PacketFailure, RunPause, type ServiceProfile } from './caller';
import { openConnection, type OpenConnection } from './connections';
import { Destination } from './destination';
import { requestOf } from './input-caller';
import { failureOf } from './retry-policy';
import { Transport } from './transport';

const TIMEOUT_SECONDS = 10;

export interface ConnectionTest {
  ok: boolean;
  status: number | null;
  message: string;
}

type Kinds = { name: string; service?: ServiceProfile }[];

/** Sends one GET to `path`. Without a path, a ready-made service gets its probe. */
export async function testConnection(
  { db, secretKey }: Services,
  name: string,
  path: string | null | undefined,
  kinds: Kinds,
): Promise<ConnectionTest> {
  const transport = new Transport();
  try {
    const connection = await openConnection(db, secretKey, name);
    const profile = await serviceOf(db, connection, kinds);
    const destination = new Destination(connection, profile);
    const probe = path ? undefined : profile?.probe;
    const request = requestOf(probe ?? { url: path ?? '' }, destination);
    if (!destination.isTrusted(request.url))
      throw new PacketFailure("The path leads away from the connection's address");
    const answer = await transport.send(request, destination, TIMEOUT_SECONDS);
    const { status } = answer;
    if (status >= 200 && status < 300)
      return { ok: true, status, message: `The service answered with HTTP ${status}.` };
    return { ok: false, status, message: ((probe && profile?.classify?.(answer)) ?? failureOf(answer)).message };
  } catch (error) {
    if (!(error instanceof PacketFailure || error instanceof RunPause)) throw error;
    return { ok: false, status: null, message: error.message };
  } finally {
    await transport.close();
  }
}

/** The ready-made service at the connection's origin, or else that of a processor which uses the connection. */
async function serviceOf(db: Queryable, { name, baseUrl }: OpenConnection, kinds: Kinds) {
  const users = await db.rows<{ kind: string }>(
    sql`select kind from processor where config ->> 'connection' = ${name}`,
  );
  const { origin } = new URL(baseUrl);
  const found =
    kinds.find(({ service }) => service?.baseUrl && new URL(service.baseUrl).origin === origin) ??
    kinds.find(({ name, service }) => service && users.some(({ kind }) => kind === name));
  return found?.service;
}
