import type { Json } from '../../../core/json';
import { foldText } from '../../../language/template';
import { textAt } from '../shared/answers';
import { isBranch, registerFields } from './service';

// Longer names come first, as they contain "акционерное общество".
const LEGAL_FORMS = Object.entries({
  ооо: 'общество с ограниченной ответственностью',
  пао: 'публичное акционерное общество',
  зао: 'закрытое акционерное общество',
  оао: 'открытое акционерное общество',
  ао: 'акционерное общество',
  ано: 'автономная некоммерческая организация',
  ип: 'индивидуальный предприниматель',
});

/** Folded words, with a space on either side of each. */
const words = (text: string) =>
  ` ${foldText(text)
    .replace(/[^\p{L}\p{N}+&]+/gu, ' ')
    .trim()} `;

function splitName(name: string): { form?: string; rest: string } {
  const text = words(name);
  for (const [form, fullForm] of LEGAL_FORMS) {
    const written = [` ${fullForm} `, ` ${form} `].find((spelling) => text.includes(spelling));
    if (written) return { form, rest: text.replace(written, ' ') };
  }
  return { rest: text };
}

/** The head offices of exactly this name, whatever the quotes and letter case. A legal form counts if it is given. */
export function namesakes(parties: Json[], name: string): Json[] {
  const wanted = splitName(name);
  const fits = (party: Json) => {
    const spellings = ['value', 'data.name.full_with_opf', 'data.name.short', 'data.name.full'].map((path) =>
      splitName(textAt(party, path) ?? ''),
    );
    return (
      spellings.some(({ rest }) => rest === wanted.rest) &&
      (!wanted.form || spellings.some(({ form }) => form === wanted.form))
    );
  };
  const found = parties.filter((party) => !isBranch(party) && textAt(party, 'data.inn') && fits(party));
  return [...new Map(found.map((party) => [textAt(party, 'data.inn'), party])).values()];
}

const placeName = (place: string) => words(place).replace(/^ (г|город) /, ' ');

export function isInCity(party: Json, city: string): boolean {
  const fields = registerFields(party);
  if (fields.city) return placeName(fields.city) === placeName(city);
  return (fields.address ?? '').split(',').some((part) => placeName(part) === placeName(city));
}
