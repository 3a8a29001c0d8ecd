import { useLocale } from '@/lib/i18n';
import { inRussian } from './in-russian';

const asWritten = (text: string) => text;

/** Puts a text from the server, such as a mistake or the reason for an error, in the user's language. */
export function useServerText(): (english: string) => string {
  return useLocale() === 'ru' ? inRussian : asWritten;
}
