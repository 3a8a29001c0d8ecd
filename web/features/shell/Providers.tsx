'use client';

import { ApolloProvider } from '@apollo/client/react';
import { MantineProvider } from '@mantine/core';
import { useLocalStorage, useMounted } from '@mantine/hooks';
import { Notifications } from '@mantine/notifications';
import { useEffect, useMemo, useState, type ReactNode } from 'react';
import { IntlProvider } from 'use-intl';
import { createApolloClient } from '@/lib/apollo';
import type { Locale } from '@/lib/i18n';
import { commonMessages } from '@/ui/messages';
import { cssVariables, theme } from '@/ui/theme';
import { Shell } from './Shell';

function browserLocale(): Locale {
  return navigator.languages.find((tag) => /^(en|ru)\b/.test(tag))?.startsWith('ru') ? 'ru' : 'en';
}

function BrowserApp({ children }: { children: ReactNode }) {
  const [client] = useState(createApolloClient);
  const [chosen, setLocale] = useLocalStorage<Locale>({ key: 'locale', getInitialValueInEffect: false });
  const locale = chosen && chosen in commonMessages ? chosen : browserLocale();
  const localTheme = useMemo(() => {
    const CloseButton = { defaultProps: { 'aria-label': commonMessages[locale].close } };
    return { ...theme, components: { ...theme.components, CloseButton } };
  }, [locale]);
  useEffect(() => {
    document.documentElement.lang = locale;
  }, [locale]);

  return (
    <MantineProvider theme={localTheme} cssVariablesResolver={cssVariables} defaultColorScheme="auto">
      <IntlProvider locale={locale} timeZone={Intl.DateTimeFormat().resolvedOptions().timeZone}>
        <ApolloProvider client={client}>
          <Notifications position="bottom-left" autoClose={6000} mb={48} />
          <Shell onLocaleChange={setLocale}>{children}</Shell>
        </ApolloProvider>
      </IntlProvider>
    </MantineProvider>
  );
}

/** Language, address and data are known only in the browser, so the exported HTML is an empty frame. */
export function Providers({ children }: { children: ReactNode }) {
  return useMounted() ? <BrowserApp>{children}</BrowserApp> : null;
}
