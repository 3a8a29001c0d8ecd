/** Which texts an exported CSV puts in quotes. The import knows our files by it. */

const VALUE_LIKE = /^(?:(?!\d{4}-\d\d-\d\d(?:[T ]|$))[\d−][-+\d\s.,:/'’et]*|true|false|истина|ложь)$/i;
// All delimiters are quoted in every dialect: a spreadsheet set to another one must not find a formula mid-cell.
const UNSAFE_WHEN_BARE = /^[-=+@'\s]|[",;\t\r\n]/;

/** A reader might take it for a number, a date or a truth value. An ISO date loses nothing by that, and does not count. */
export const looksLikeValue = (text: string): boolean => VALUE_LIKE.test(text);

export const needsQuotes = (text: string): boolean => UNSAFE_WHEN_BARE.test(text) || VALUE_LIKE.test(text);
