import { notifications } from '@mantine/notifications';
import { useCallback } from 'react';
import { errorCode } from '@/lib/errors';
import { defineMessages, useMessages } from '@/lib/i18n';
import { useServerText } from './server-text';

const messages = defineMessages({
  en: {
    NETWORK: 'The server cannot be reached. Check that it is running.',
    FORBIDDEN: 'Your role does not allow this.',
    DATABASE_UNAVAILABLE: 'The database is unavailable. Try again in a moment.',
    DISK_FULL: 'The server’s disk is full.',
    TIMEOUT: 'The request took too long and was stopped.',
    INTERNAL_SERVER_ERROR: 'The server failed. Its log has the details.',
    RUN_IN_PROGRESS: 'A run is using this. Wait for it to finish, or cancel it.',
    EDIT_CONFLICT: 'This funnel was changed in another tab or by someone else. Nothing was overwritten.',
  },
  ru: {
    NETWORK: 'Сервер недоступен. Проверьте, что он запущен.',
    FORBIDDEN: 'Ваша роль этого не позволяет.',
    DATABASE_UNAVAILABLE: 'База данных недоступна. Повторите чуть позже.',
    DISK_FULL: 'На диске сервера закончилось место.',
    TIMEOUT: 'Запрос выполнялся слишком долго и был остановлен.',
    INTERNAL_SERVER_ERROR: 'Сбой на сервере. Подробности — в его журнале.',
    RUN_IN_PROGRESS: 'Идёт запуск. Дождитесь его завершения или отмените его.',
    EDIT_CONFLICT: 'Воронку изменили в другой вкладке или другой пользователь. Ничего не перезаписано.',
  },
});

/** Words for a thrown error or a UserError: the UI's own where the code is known, else the server's. */
export function useErrorText(): (error: unknown) => string {
  const t = useMessages(messages);
  const serverText = useServerText();
  return useCallback(
    (error) => {
      const code = errorCode(error);
      if (code && code in messages.en) return t(code as keyof typeof messages.en);
      return serverText((error as { message?: string } | null)?.message ?? String(error));
    },
    [t, serverText],
  );
}

export function useNotifyError(): (error: unknown) => void {
  const errorText = useErrorText();
  return useCallback((error) => void notifications.show({ color: 'red', message: errorText(error) }), [errorText]);
}
