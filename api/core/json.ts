export type Json = string | number | boolean | null | Json[] | JsonObject;
export interface JsonObject {
  [key: string]: Json;
}

/** The most UTF-8 bytes that one unit of a string's length can take. */
export const MOST_BYTES_PER_UNIT = 3;

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

// An escaped backslash is matched too, so that the text `\\u0000` is not taken for a NUL.
const REFUSED_ESCAPE = /\\(?:\\|u0000|ud[89a-f][0-9a-f]{2})/g;

/** JSON text that jsonb accepts: a NUL is dropped and a lone surrogate becomes U+FFFD. */
export function toStorableJson(value: unknown): string {
  const text = JSON.stringify(value);
  if (!text.includes('\\u')) return text;
  return text.replace(REFUSED_ESCAPE, (escape) => {
    if (escape === '\\\\') return escape;
    return escape === '\\u0000' ? '' : '\uFFFD';
  });
}
