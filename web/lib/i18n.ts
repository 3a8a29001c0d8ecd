import { useMemo } from 'react';
import { createTranslator, useLocale } from 'use-intl';

export type Locale = 'en' | 'ru';

declare module 'use-intl' {
  interface AppConfig {
    Locale: 'en' | 'ru';
  }
}

type Texts = Record<string, string>;

interface Messages<English extends Texts> {
  en: English;
  ru: NoInfer<Record<keyof English, string>>;
}

/** A feature's ICU messages. A key that is missing in Russian is a type error. */
export function defineMessages<const English extends Texts>(messages: Messages<English>): Messages<English> {
  return messages;
}

export function useMessages<English extends Texts>(messages: Messages<English>) {
  const locale = useLocale();
  return useMemo(
    () => createTranslator<English>({ locale, messages: messages[locale] as English }),
    [locale, messages],
  );
}

export { useFormatter, useLocale } from 'use-intl';
