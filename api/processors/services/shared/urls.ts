import { type ReadReference, templateParts, textForm } from '../../../language/template';
import { PacketFailure } from '../../../outbound/caller';

const ABSOLUTE = /^https?:\/\//i;
const BEFORE_PATH = /^https?:\/\/[^/?#]*$/i;
const HOST = /^([\p{L}\p{M}\p{N}_.-]+|\[[\da-f:.]+\])(:\d+)?$/iu;
// URL parsers resolve these, whether their dots are escaped or not.
const MOVING_SEGMENT = /^(\.|%2e){0,2}$/i;

/** Unlike encodeURIComponent alone, it takes a lone surrogate. */
export const percentEncode = (text: string) => encodeURIComponent(Buffer.from(text).toString());

/** An address as people type it: `example.com` means `https://example.com`. */
export function toWebUrl(text: string): URL | null {
  const address = text.trim();
  const hasScheme = /^[a-z][a-z\d+-]*:(?!\d+(\/|$))/i.test(address);
  const url = URL.parse(hasScheme ? address : `https://${address.replace(/^\/\//, '')}`);
  return url && ABSOLUTE.test(url.href) && !url.username && !url.password ? url : null;
}

/**
 * A value stays within the host, path segment or query value where its reference stands. Only a reference at the very
 * start may hold a URL, and where a base URL exists, only if it is the whole template.
 */
export function renderUrl(template: string, read: ReadReference, hasBaseUrl: boolean): string {
  const parts = templateParts(template);
  const inPath: { position: number; failure: PacketFailure }[] = [];
  let url = '';

  parts.forEach(({ type, value: written }, index) => {
    if (type === 'text') return void (url += written);
    const text = textForm(read(written));
    const following = parts[index + 1];
    const unfit = (place: string) =>
      text
        ? new PacketFailure(`{{${written}}} cannot stand for ${place}`, text)
        : new PacketFailure(`The URL needs a value for {{${written}}}`);
    const endsHost = !following || (following.type === 'text' && /^[/?#]/.test(following.value));

    if (index === 0 && (hasBaseUrl ? !following && ABSOLUTE.test(text.trim()) : endsHost)) {
      const start = toWebUrl(text)?.href;
      if (!start || (following && /[?#]/.test(start))) throw unfit('a web address');
      url = following?.value.startsWith('/') ? start.replace(/\/$/, '') : start;
    } else if (index === 0 ? !hasBaseUrl : BEFORE_PATH.test(url)) {
      url ||= 'https://';
      // In `https://example.com{{rest}}`, a value such as `.other.example` would name another site.
      const prolongsDomain = /[^./:]$/.test(url) && (endsHost || following?.value.startsWith(':'));
      if (!HOST.test(text.trim()) || prolongsDomain) throw unfit('a host');
      url += text.trim();
    } else {
      const encoded = percentEncode(text);
      if (!/[?#]/.test(url) && MOVING_SEGMENT.test(encoded)) {
        inPath.push({ position: url.length, failure: unfit('a part of the path') });
      }
      url += encoded;
    }
  });

  for (const { position, failure } of inPath) {
    const start = url.slice(0, position).lastIndexOf('/') + 1;
    if (MOVING_SEGMENT.test(url.slice(start).split(/[/?#]/, 1).join(''))) throw failure;
  }
  if (ABSOLUTE.test(url) && !URL.canParse(url)) throw new PacketFailure('The URL is not valid', url);
  return url;
}

export type QueryValues = Record<string, string | number | string[] | undefined>;

/** Sets query parameters of an absolute or relative URL, leaving the others as they were written. */
export function withQuery(url: string, values: QueryValues): string {
  const [, path, query = ''] = /^([^?#]*)(?:\?([^#]*))?/.exec(url) ?? [];
  const kept = query.split('&').filter((pair) => pair && !isAmong(pair, values));
  const added = Object.entries(values).flatMap(([name, value]) =>
    [value ?? []].flat().map((item) => `${percentEncode(name)}=${percentEncode(String(item))}`),
  );
  return `${path}?${[...kept, ...added].join('&')}`;
}

function isAmong(pair: string, values: QueryValues): boolean {
  const parsed = new URLSearchParams(pair);
  return Object.keys(values).some((name) => parsed.has(name));
}
