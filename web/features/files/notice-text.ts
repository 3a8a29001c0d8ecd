import { createTranslator } from 'use-intl';
import { useLocale } from '@/lib/i18n';
import { useErrorText } from '@/ui/error-text';
import type { Notice } from './import-api';

/** The server words its notices in English. `{detail}` keeps those words where they name a cause. */
const RUSSIAN: Record<string, string> = {
  AMBIGUOUS_NUMBER:
    'В столбце «{column}» число {example} можно прочитать двояко, поэтому он оставлен текстом. Выберите тип столбца.',
  AMBIGUOUS_DATE:
    'В столбце «{column}» дату {example} можно прочитать двояко, поэтому он оставлен текстом. Выберите тип столбца.',
  MIXED_COLUMN: 'Столбец «{column}» оставлен текстом из-за значения «{example}» в строке {row}.',
  TITLE_SKIPPED: 'Пропущено строк над заголовками: {rows}.',
  NO_HEADER: 'Строка заголовков не найдена, поэтому столбцы пронумерованы.',
  EXTRA_CELLS: 'В строке {row} ячеек больше, чем заголовков. Они сохранены в дополнительных столбцах.',
  OTHER_SHEETS: 'Прочитан лист «{sheet}». В файле есть и другие: {others}.',
  UNSUPPORTED_FILE: 'Такой файл не поддерживается. Сохраните его как CSV, XLSX, JSON или JSON Lines.',
  EMPTY_FILE: 'В файле нет строк с данными.',
  UNREADABLE_FILE: 'Не удалось прочитать файл. {detail}',
  BAD_ENCODING: 'Файл записан в другой кодировке. Выберите её в списке.',
  BAD_ROW: 'Ошибка в строке {row}, ничего не сохранено. {detail}',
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
    if (locale !== 'ru' || !(code in RUSSIAN)) return errorText(notice);
    const values = Object.fromEntries(Object.entries(params).map(([name, value]) => [name, [value].flat().join(', ')]));
    return createTranslator({ locale, messages: RUSSIAN, getMessageFallback: () => message })(code, {
      ...values,
      detail: message,
    });
  };
}
