import { isJsonObject, type Json } from '../../../core/json';
import { type ReadReference, renderValue, templateParts, textForm } from '../../../language/template';
import { PacketFailure } from '../../../outbound/caller';
import { parseJson } from '../shared/answers';

export function renderBody(body: Json, read: ReadReference): Json {
  if (typeof body !== 'string') return renderStrings(body, read);
  const json = parseJson(renderJsonText(body, read));
  if (json === undefined) throw new PacketFailure('The body is not valid JSON');
  return json;
}

export const isJsonTemplate = (text: string) => parseJson(renderJsonText(text, () => 'x')) !== undefined;

export function templatesIn(body: Json | undefined): string[] {
  if (typeof body === 'string') return [body];
  return body && typeof body === 'object' ? Object.values(body).flatMap(templatesIn) : [];
}

function renderStrings(value: Json, read: ReadReference): Json {
  if (typeof value === 'string') return renderValue(value, read);
  if (Array.isArray(value)) return value.map((item) => renderStrings(item, read));
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, renderStrings(item, read)]));
}

/** Between quotes a reference gives escaped text; outside them, its value as JSON. */
function renderJsonText(template: string, read: ReadReference): string {
  let quoted = false;
  let text = '';
  for (const { type, value } of templateParts(template)) {
    if (type === 'text') {
      for (const [token] of value.matchAll(/\\.|"/gs)) if (token === '"') quoted = !quoted;
      text += value;
    } else {
      text += quoted ? JSON.stringify(textForm(read(value))).slice(1, -1) : JSON.stringify(read(value) ?? null);
    }
  }
  return text;
}
