const INN_WEIGHTS = [3, 7, 2, 4, 10, 3, 5, 9, 4, 6, 8];

function hasInnCheckDigit(inn: string, position: number): boolean {
  const sum = INN_WEIGHTS.slice(-position).reduce((total, weight, index) => total + weight * Number(inn[index]), 0);
  return (sum % 11) % 10 === Number(inn[position]);
}

export function isInn(text: string): boolean {
  if (!/^(\d{10}|\d{12})$/.test(text) || Number(text) === 0) return false;
  return text.length === 10 ? hasInnCheckDigit(text, 9) : hasInnCheckDigit(text, 10) && hasInnCheckDigit(text, 11);
}

/** A company's 13 digits, or a sole trader's 15. */
export function isOgrn(text: string): boolean {
  if (!/^([1-9]\d{12}|[34]\d{14})$/.test(text)) return false;
  return (Number(text.slice(0, -1)) % (text.length - 2)) % 10 === Number(text.at(-1));
}

/** A valid INN or OGRN. An INN gets back the leading zero that spreadsheets drop. */
export function toRegistryNumber(text: string): string | undefined {
  const digits = text.replace(/\s/g, '');
  return [digits, `0${digits}`].find((number) => isInn(number) || isOgrn(number));
}
