import { createHash } from 'node:crypto';
import sql from 'sql-template-tag';
import { UserError } from '../core/errors';
import { isJsonObject, type JsonObject } from '../core/json';
import { LIMITS } from '../core/limits';
import { columnsOf, payloadText } from '../core/payload';
import type { Database, Tx } from '../db/database';
import { appendInput } from './append-input';
import { copyPayloads } from './copy-payloads';

export interface AddedPackets {
  added: number;
  ids: number[];
}

const hashOf = (text: string) => createHash('sha256').update(text).digest('hex');

/** Stores all of them or none. A repeated key stores nothing, and gives the ids of the first call. */
export async function addPackets(
  db: Database,
  processorId: number,
  payloads: readonly unknown[],
  idempotencyKey?: string | null,
): Promise<AddedPackets> {
  if (payloads.length > LIMITS.packetsPerAdd) {
    const message = `Add at most ${LIMITS.packetsPerAdd} packets at a time, or import a file.`;
    throw new UserError('TOO_MANY_PACKETS', message, ['payloads']);
  }
  const texts = payloads.map(checkedText);
  let added = 0;
  let firstId = 0;
  await db.transaction((tx) =>
    appendInput(tx, processorId, async (nextId) => {
      const earlier = idempotencyKey ? await useKey(tx, processorId, idempotencyKey, texts, nextId) : undefined;
      firstId = earlier ?? nextId;
      if (earlier === undefined) added = await copyPayloads(tx, nextId, [texts]);
      return { count: added, columns: columnsOf(payloads as JsonObject[]) };
    }),
  );
  return { added, ids: texts.map((_, index) => firstId + index) };
}

function checkedText(payload: unknown, index: number): string {
  try {
    if (!isJsonObject(payload)) throw new UserError('NOT_AN_OBJECT', 'A payload must be a JSON object');
    return payloadText(payload);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    throw new UserError(error.code, `${error.message} (payloads[${index}]).`, ['payloads', String(index)]);
  }
}

/** Gives the first id of an earlier call with this key, if there was one. */
async function useKey(tx: Tx, processorId: number, key: string, texts: string[], firstId: number) {
  const keyHash = hashOf(key);
  // As jsonb, so that the order of keys does not count.
  const payloadsHash = sql`encode(sha256(textsend(${`[${texts.join(',')}]`}::jsonb::text)), 'hex')`;
  const [earlier] = await tx.rows<{ firstId: number; isSame: boolean }>(sql`
    with given as (select ${payloadsHash} as hash), added as (
      insert into idempotency_key select ${processorId}, ${keyHash}, hash, ${firstId} from given on conflict do nothing
    )
    select first_id as "firstId", payloads_hash = hash as "isSame"
    from idempotency_key, given where processor_id = ${processorId} and key = ${keyHash}`);
  if (earlier && !earlier.isSame) {
    throw new UserError('KEY_REUSED', 'This idempotency key was used with other payloads.', ['idempotencyKey']);
  }
  return earlier?.firstId;
}
