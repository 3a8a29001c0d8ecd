import { useQuery, useReactiveVar } from '@apollo/client/react';
import { Box, Code } from '@mantine/core';
import { IconKey } from '@tabler/icons-react';
import { Suspense, useEffect, type ReactNode } from 'react';
import { openSocket, signedOut } from '@/lib/apollo';
import { useMessages, type Locale } from '@/lib/i18n';
import { useSocket } from '@/lib/live';
import { SessionQuery } from '@/lib/session';
import { EmptyState, LoadingState, MissingState } from '@/ui/states';
import { messages } from './messages';
import classes from './Shell.module.css';
import { TopBar } from './TopBar';

function SignInHint() {
  const t = useMessages(messages);
  return (
    <EmptyState icon={<IconKey />} title={t('signInTitle')} hint={t('signInHint')}>
      <Code fz="md" px="md" py="xs">
        npx datapackets token
      </Code>
      <Box fz="sm" c="dimmed">
        {t('signInOthers')}
      </Box>
    </EmptyState>
  );
}

export function Shell({ onLocaleChange, children }: { onLocaleChange: (locale: Locale) => void; children: ReactNode }) {
  const t = useMessages(messages);
  const { data, error, refetch } = useQuery(SessionQuery);
  const isSignedOut = useReactiveVar(signedOut);
  const { state } = useSocket();
  const signedIn = data !== undefined && !isSignedOut;
  useEffect(() => {
    if (signedIn) openSocket();
  }, [signedIn]);

  function content() {
    if (signedIn) return <Suspense fallback={<LoadingState />}>{children}</Suspense>;
    if (isSignedOut) return <SignInHint />;
    return <MissingState error={error} onRetry={() => refetch()} />;
  }

  return (
    <div className={classes.shell}>
      <a href="#content" className={classes.skip}>
        {t('skip')}
      </a>
      <TopBar signedIn={signedIn} onLocaleChange={onLocaleChange} />
      <div role="status">
        {signedIn && state === 'lost' && <div className={classes.lost}>{t('connectionLost')}</div>}
      </div>
      <main id="content" className={classes.main}>
        {content()}
      </main>
    </div>
  );
}
