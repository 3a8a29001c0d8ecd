import { UserError } from '../core/errors';
import { LIMITS } from '../core/limits';

const [QUOTE, BACKSLASH, COMMA, BRACKET, BRACE] = Buffer.from('"\\,[{');

export const requestTooLarge = () =>
  new UserError(
    'REQUEST_TOO_LARGE',
    `A request may have at most ${LIMITS.requestBytes} bytes and ${LIMITS.requestValues} JSON values.`,
  );

/** Parsed, three bytes such as `{},` take twenty times the room, so a request's size alone does not bound memory. */
export function hasTooManyValues(json: Buffer): boolean {
  if (json.length <= LIMITS.requestValues) return false;
  let values = 0;
  let isInText = false;
  for (let at = 0; at < json.length && values <= LIMITS.requestValues; at++) {
    const byte = json[at];
    if (byte === QUOTE) isInText = !isInText;
    else if (byte === BACKSLASH) at++;
    else if (!isInText && (byte === COMMA || byte === BRACKET || byte === BRACE)) values++;
  }
  return values > LIMITS.requestValues;
}

/** The options of Express's body parsers, for JSON. */
export const JSON_BODY = {
  type: 'application/json',
  limit: LIMITS.requestBytes,
  verify(_request: unknown, _response: unknown, body: Buffer) {
    if (hasTooManyValues(body)) throw requestTooLarge();
  },
};
