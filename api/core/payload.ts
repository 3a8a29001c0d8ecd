import { UserError } from './errors';
import { isJsonObject, toStorableJson, type Json, type JsonObject } from './json';
import { LIMITS } from './limits';

export const PAYLOAD_TOO_LARGE = `A packet may hold at most ${LIMITS.payloadBytes} bytes`;
export const TOO_MANY_COLUMNS = `A processor may hold at most ${LIMITS.columnsPerProcessor} different fields`;

/** The JSON text to store. It throws for a payload that is past a limit. */
export function payloadText(payload: JsonObject): string {
  if (isNestedDeeperThan(LIMITS.payloadNesting, payload)) {
    throw new UserError('PAYLOAD_TOO_DEEP', `A packet may be nested at most ${LIMITS.payloadNesting} levels deep`);
  }
  const text = toStorableJson(payload);
  if (Buffer.byteLength(text) > LIMITS.payloadBytes) throw new UserError('PAYLOAD_TOO_LARGE', PAYLOAD_TOO_LARGE);
  return text;
}

/** In the order first seen. */
export function columnsOf(payloads: readonly JsonObject[]): string[] {
  const columns = new Set<string>();
  for (const payload of payloads) for (const name of Object.keys(payload)) columns.add(name);
  return [...columns];
}

export function isNestedDeeperThan(levels: number, value: Json): boolean {
  if (!isJsonObject(value) && !Array.isArray(value)) return false;
  return levels === 0 || Object.values(value).some((inner) => isNestedDeeperThan(levels - 1, inner));
}
