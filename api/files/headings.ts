/** What a column's name says about it, in English and Russian. */

const anyWord = (...patterns: string[]) => new RegExp(`(?:^| )(?:${patterns.join('|')})(?: |$)`);

const IDENTIFIER = anyWord(
  'inn|ogrn|ogrnip|kpp|okveds?|okpo|okopf|okfs|okato|oktmo|okogu|bik|snils|tin|ein|lei|iban|duns',
  '(?:tax|vat) (?:id|number)|account (?:no|number)|bank account|activity code',
  '(?:tele)?phones?|tel|mobile|fax|whats ?app|zip|zipcode|postcode|(?:post|postal) ?code',
  'инн|огрн|огрнип|кпп|оквэд|оквед|окпо|окопф|окфс|окато|октмо|окогу|бик|снилс',
  'телефон[аы]?|тел|мобильный|факс|индекс|номер счета|(?:расчетный|корр?|лицевой) счет|р с|к с',
);
const AMOUNT = anyWord(
  'price|cost|amount|sum|total|revenue|sales|profit|rate|rating|score|share|percent|count|margin|weight',
  'цена|стоимость|сумма|выручка|прибыль|ставка|рейтинг|оценка|доля|процент|количество|кол во|вес',
);
const USUAL = new RegExp(
  `^(?:${[
    '(?:company |full |first |last )?name|company|organi[sz]ation|title|id|e ?mail|(?:web ?)?site|url|domain',
    'address|city|region|country|status|date|query',
    '(?:полное |краткое )?(?:название|наименование)(?: компании| организации)?|компания|организация|контрагент',
    'имя|фио|почта|сайт|адрес|город|регион|статус|дата|запрос',
  ].join('|')})$`,
);

/** `companyINN_2` gives `company inn`. */
function wordsOf(name: string): string {
  const spaced = name.replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2').replace(/\P{L}+/gu, ' ');
  return spaced.trim().toLowerCase().replaceAll('ё', 'е');
}

export const namesAmount = (name: string): boolean => AMOUNT.test(wordsOf(name));

/** "Phone count" and "Mobile revenue" are amounts. */
export const namesIdentifier = (name: string): boolean => IDENTIFIER.test(wordsOf(name)) && !namesAmount(name);

/** The whole text is a name that columns often have, so its row is a header. */
export function isUsualHeading(text: string): boolean {
  const words = wordsOf(text);
  if (/\d{3}/.test(text)) return false;
  return USUAL.test(words) || [IDENTIFIER, AMOUNT].some((pattern) => pattern.exec(words)?.[0] === words);
}
