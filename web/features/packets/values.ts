const LONGEST_LINK = 4000;

export type Payload = Record<string, unknown>;

export const isNested = (value: unknown): value is object => typeof value === 'object' && value !== null;

export const isAbsent = (value: unknown) =>
  isNested(value) ? Object.keys(value).length === 0 : String(value ?? '').trim() === '';

/** A value on one line, without JSON's punctuation. */
export function summaryOf(value: unknown, depth = 0): string {
  if (!isNested(value)) return String(value ?? '');
  const items = Array.isArray(value)
    ? value.map((item) => summaryOf(item, depth + 1))
    : Object.entries(value).map(([key, item]) => `${key}: ${summaryOf(item, depth + 1)}`);
  return depth > 0 ? `(${items.join(', ')})` : items.join(', ');
}

/** The start of a text. A word that may be a link is kept whole or left out, never cut into another address. */
export function startOf(text: string, length: number): string {
  if (text.length <= length) return text;
  const start = length - text.slice(0, length).split(/\s/).at(-1)!.length;
  const [word = ''] = text.slice(start, start + LONGEST_LINK).split(/\s/);
  const mayBeLink = /[.:]\S/.test(word);
  const end = mayBeLink ? start + (word.length < LONGEST_LINK ? word.length : 0) : length;
  return end >= text.length ? text : `${text.slice(0, end)} …`;
}

/** A payload's fields in the order of the processor's columns; JSON from the database has lost that order. */
export function fieldsOf(payload: unknown, columns: readonly { name: string }[]): [string, unknown][] {
  const places = new Map(columns.map(({ name }, index) => [name, index]));
  const placeOf = (name: string) => places.get(name) ?? places.size;
  return Object.entries(payload as Payload).sort(([a], [b]) => placeOf(a) - placeOf(b));
}

/** A few values by which a person knows the packet. */
export function labelOf(packet: { payload: unknown; processor: { columns: readonly { name: string }[] } }): string {
  const texts = fieldsOf(packet.payload, packet.processor.columns).map(([, value]) => summaryOf(value).slice(0, 80));
  return texts.filter(Boolean).slice(0, 3).join(' · ') || '—';
}

/** A field may be called `constructor`, which every object would otherwise seem to have. */
export const fieldOf = (payload: Payload, name: string): unknown =>
  Object.hasOwn(payload, name) ? payload[name] : undefined;
