import { parseExactJson } from '../../../core/exact-json';
import { isJsonObject, type Json } from '../../../core/json';
import { type Answer, PacketFailure } from '../../../outbound/caller';

const EXCERPT_LENGTH = 4000;

export const excerpt = (text: string) => (text.length > EXCERPT_LENGTH ? `${text.slice(0, EXCERPT_LENGTH)}…` : text);

/** Undefined where the text is not JSON. */
export function parseJson(text: string): Json | undefined {
  try {
    return parseExactJson(text) as Json;
  } catch {
    return undefined;
  }
}

/** An answer without a body is null. */
export function readJson({ text }: Answer): Json {
  const json = text.trim() ? parseJson(text) : null;
  if (json === undefined) throw new PacketFailure('The answer is not JSON', excerpt(text));
  return json;
}

/** The key as written, else a path such as `data.emails.0` or `$.data.emails[0]`. `$` is the whole value. */
export function valueAt(json: Json | undefined, path: string): Json | undefined {
  if (isJsonObject(json) && Object.hasOwn(json, path)) return json[path];
  let value = json;
  for (const key of path.replace(/^\$(?=[.[]|$)/, '').split(/[.[\]]/)) {
    if (!key) continue;
    if (Array.isArray(value)) value = value[Number(key)];
    else value = isJsonObject(value) && Object.hasOwn(value, key) ? value[key] : undefined;
  }
  return value;
}

/** The first of the paths that holds text. */
export function textAt(json: Json | undefined, ...paths: string[]): string | null {
  for (const path of paths) {
    const value = valueAt(json, path);
    if (typeof value === 'string' && value.trim()) return value.trim();
  }
  return null;
}

export function numberAt(json: Json | undefined, path: string): number | null {
  const value = valueAt(json, path);
  return typeof value === 'number' ? value : null;
}

export function listAt(json: Json | undefined, path: string): Json[] {
  const value = valueAt(json, path);
  return Array.isArray(value) ? value : [];
}

/** For a service that always answers with a list. Anything else, such as a proxy's page, must not pass for "no hits". */
export function readList(answer: Answer, path: string): { json: Json; list: Json[] } {
  const json = readJson(answer);
  const list = valueAt(json, path);
  if (!Array.isArray(list)) throw new PacketFailure(`The answer has no "${path}" list`, excerpt(answer.text));
  return { json, list };
}
