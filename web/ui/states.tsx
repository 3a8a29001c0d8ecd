import { Alert, Button, Center, Container, Loader, Stack, Text, ThemeIcon } from '@mantine/core';
import { IconAlertTriangle, IconMapQuestion } from '@tabler/icons-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { errorCode } from '@/lib/errors';
import { useMessages } from '@/lib/i18n';
import { routes } from '@/lib/routes';
import { useErrorText } from './error-text';
import { commonMessages } from './messages';

export function LoadingState() {
  const t = useMessages(commonMessages);
  return (
    <Center p="xl" role="status" aria-label={t('loading')}>
      <Loader size="sm" />
    </Center>
  );
}

export function ErrorState({ error, onRetry }: { error: unknown; onRetry?: () => unknown }) {
  const t = useMessages(commonMessages);
  const errorText = useErrorText();
  // A retry that fails comes back as `error`.
  const retry = () => Promise.resolve(onRetry?.()).catch(() => undefined);
  return (
    <Alert color="red" icon={<IconAlertTriangle size={18} />} title={t('failed')}>
      <Text size="sm">{errorText(error)}</Text>
      {onRetry && (
        <Button mt="xs" size="xs" variant="default" onClick={retry}>
          {t('tryAgain')}
        </Button>
      )}
    </Alert>
  );
}

interface EmptyStateProps {
  icon?: ReactNode;
  title: string;
  hint?: ReactNode;
  /** What to do next: buttons or links. */
  children?: ReactNode;
}

export function EmptyState({ icon, title, hint, children }: EmptyStateProps) {
  return (
    <Stack align="center" gap="xs" py={48} px="md" ta="center">
      {icon && (
        <ThemeIcon size={48} radius="xl" variant="light">
          {icon}
        </ThemeIcon>
      )}
      <Text fw={600}>{title}</Text>
      {hint && (
        <Text size="sm" c="dimmed" maw={460}>
          {hint}
        </Text>
      )}
      {children}
    </Stack>
  );
}

export function NotFoundState() {
  const t = useMessages(commonMessages);
  return (
    <EmptyState icon={<IconMapQuestion />} title={t('notFound')} hint={t('notFoundHint')}>
      <Button component={Link} href={routes.funnels} variant="default">
        {t('toFunnels')}
      </Button>
    </EmptyState>
  );
}

/** Stands in for what a page is about, while that is loading, does not exist (null) or could not be read. */
export function MissingState({ found, error, onRetry }: { found?: null; error: unknown; onRetry: () => unknown }) {
  if (found === null || errorCode(error) === 'NOT_FOUND') return <NotFoundState />;
  if (!error) return <LoadingState />;
  return (
    <Container size="sm" p="xl">
      <ErrorState error={error} onRetry={onRetry} />
    </Container>
  );
}
