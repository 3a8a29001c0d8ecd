import { isSafeNumber, parse } from 'lossless-json';

// Only such a number can be past what JavaScript holds, and JSON.parse is several times as quick.
const LONG_NUMBER = /(?:^|[:,[])\s*-?(?:\d{16}|[\d.]+e[+-]?\d{3})/i;

/** JSON.parse, but a number that JavaScript would round, such as an integer past 2^53, is kept as text. */
export function parseExactJson(text: string): unknown {
  if (!LONG_NUMBER.test(text)) return JSON.parse(text);
  return parse(text, null, {
    parseNumber: (digits) => (isSafeNumber(digits, { approx: true }) ? Number(digits) : digits),
    onDuplicateKey: ({ newValue }) => newValue,
  });
}
