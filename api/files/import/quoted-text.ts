import { looksLikeValue, needsQuotes } from '../csv-quoting';

/** Begins a cell that is text whatever it looks like. Unicode keeps this code point for a program's own use. */
export const TEXT_MARK = '\uFDD0';

/**
 * Our export quotes the text "123" and leaves the number bare. Other programs quote every cell, every text or only what
 * they must, and their quotes say nothing of types. The first needless quotes show which kind of file this is.
 *
 * The parser does not tell which cells were quoted, so the returned function marks them in each stretch of rows.
 */
export function quotedTextMarker(delimiter: string): (rows: string) => string {
  const quotedCell = new RegExp(
    `"(?<=(?:^|[${delimiter}\\n])")((?![${delimiter}])[^"\\r\\n]*)"(?=[${delimiter}\\r\\n])`,
    'g',
  );
  let isOurs: boolean | undefined;
  return (rows) => {
    isOurs ??= quotesAsWeDo(Array.from(rows.matchAll(quotedCell), ([, text = '']) => text));
    if (!isOurs) return rows;
    return rows.replace(quotedCell, (cell, text: string) => (looksLikeValue(text) ? `"${TEXT_MARK}${text}"` : cell));
  };
}

/** Undefined while every pair of quotes has another explanation. */
function quotesAsWeDo(quoted: string[]): boolean | undefined {
  if (!quoted.every(needsQuotes)) return false;
  return quoted.some((text) => looksLikeValue(text) && !/[\s,]/.test(text)) || undefined;
}
