import type { Services } from '../db/services';
import { PacketFailure, RunPause, type ServiceProfile } from './caller';
import { openConnection } from './connections';
import { Destination } from './destination';
import { failureOf } from './retry-policy';
import { Transport } from './transport';

const TIMEOUT_SECONDS = 10;

export interface ConnectionTest {
  ok: boolean;
  status: number | null;
  message: string;
}

/** Sends one GET, as the ready-made service at that address would if one of `kinds` calls it. */
export async function testConnection(
  { db, secretKey }: Services,
  name: string,
  path = '',
  kinds: { service?: ServiceProfile }[] = [],
): Promise<ConnectionTest> {
  const transport = new Transport();
  try {
    const connection = await openConnection(db, secretKey, name);
    const { origin } = new URL(connection.baseUrl);
    const profile = kinds.find(
      ({ service }) => service?.baseUrl && new URL(service.baseUrl).origin === origin,
    )?.service;
    const destination = new Destination(connection, profile);
    const url = destination.resolve(path);
    if (!destination.isTrusted(url)) throw new PacketFailure("The path leads away from the connection's address");
    const answer = await transport.send({ method: 'GET', url, headers: {} }, destination, TIMEOUT_SECONDS);
    const { status } = answer;
    const ok = status >= 200 && status < 300;
    return { ok, status, message: ok ? `The service answered with HTTP ${status}.` : failureOf(answer).message };
  } catch (error) {
    if (!(error instanceof PacketFailure || error instanceof RunPause)) throw error;
    return { ok: false, status: null, message: error.message };
  } finally {
    await transport.close();
  }
}
