import { createTranslator } from 'use-intl';
import { useLocale } from '@/lib/i18n';
import { useErrorText } from '@/ui/error-text';
import type { Notice } from './import-api';

/** The server's own words name options of the route and the command line here. */
const ENGLISH: Record<string, string> = {
  AMBIGUOUS_NUMBER: '“{column}” stays text, since {example} can be read in two ways. For numbers, choose its type.',
  AMBIGUOUS_DATE:
    '“{column}” stays text, since {example} may have the day or the month first. For dates, choose its type.',
  BAD_COLUMN_TYPE: '“{value}” in row {row} does not fit the type of “{column}”. Choose another type.',
  NO_HEADER: 'The first row looks like data, so the columns are numbered. Give them names, or choose the header row.',
};

/** `{detail}` is the server's message, where that names a cause. */
const RUSSIAN: Record<string, string> = {
  AMBIGUOUS_NUMBER:
    'В столбце «{column}» число {example} можно прочитать двояко, поэтому он оставлен текстом. Выберите тип столбца.',
  AMBIGUOUS_DATE:
    'В столбце «{column}» дату {example} можно прочитать двояко, поэтому он оставлен текстом. Выберите тип столбца.',
  MIXED_COLUMN: 'Столбец «{column}» оставлен текстом из-за значения «{example}» в строке {row}.',
  TITLE_SKIPPED: 'Пропущено строк над заголовками: {rows}.',
  NO_HEADER: 'Строка заголовков не найдена, поэтому столбцы пронумерованы. Дайте им названия или укажите эту строку.',
  NO_ROWS: 'В файле нет строк с данными. Если его единственная строка — не заголовки, выберите для них «Нет».',
  ASSUMED_ENCODING: 'Файл прочитан в кодировке {encoding}. Если буквы выглядят неверно, выберите другую.',
  ROUNDED_IDENTIFIER:
    'В столбце «{column}», строка {row}, стоит {example}: электронная таблица округлила значение, и его цифр в файле нет.',
  TOTAL_ROW: 'Строка {row} похожа на итоговую. Она прочитана как обычная.',
  TOO_MANY_COLUMNS: 'В файле слишком много столбцов.',
  BAD_OPTION: 'С такими настройками файл не читается. {detail}',
  EXTRA_CELLS: 'В строке {row} ячеек больше, чем заголовков. Они сохранены в дополнительных столбцах.',
  OTHER_SHEETS: 'Прочитан лист «{sheet}». В файле есть и другие: {others}.',
  UNSUPPORTED_FILE: 'Такой файл не поддерживается. Сохраните его как CSV, XLSX, JSON или JSON Lines.',
  EMPTY_FILE: 'В файле нет строк с данными.',
  UNREADABLE_FILE: 'Не удалось прочитать файл. {detail}',
  BAD_ENCODING: 'Файл записан в другой кодировке. Выберите её в списке.',
  BAD_ROW: 'Ничего не сохранено. {detail}',
  NO_SUCH_SHEET: 'В файле нет такого листа.',
  BAD_COLUMN_TYPE: 'Значение «{value}» в строке {row} не подходит к типу столбца «{column}». Выберите другой тип.',
  FILE_TOO_LARGE: 'Файл слишком велик. Разделите его на части.',
};

/** Words for an import's warning, its refusal, or a failed request. */
export function useNoticeText(): (notice: unknown) => string {
  const locale = useLocale();
  const errorText = useErrorText();
  return (notice) => {
    const { code, message, params = {} } = notice as Notice;
    const wording = locale === 'ru' ? RUSSIAN : ENGLISH;
    if (!(code in wording)) return errorText(notice);
    const values = Object.fromEntries(Object.entries(params).map(([name, value]) => [name, [value].flat().join(', ')]));
    return createTranslator({ locale, messages: wording, getMessageFallback: () => message })(code, {
      ...values,
      detail: errorText(notice),
    });
  };
}
