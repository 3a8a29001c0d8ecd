import { Anchor, Button, Group, Paper, Stack, Text, Title } from '@mantine/core';
import { IconRefresh } from '@tabler/icons-react';
import Link from 'next/link';
import { useRouter } from 'next/navigation';
import { useMessages } from '@/lib/i18n';
import { routes } from '@/lib/routes';
import { useViewer } from '@/lib/viewer';
import { useServerText } from '@/ui/server-text';
import type { Run } from './live-run';
import { messages } from './messages';
import { useRunActions } from './use-run-actions';

export function ErrorGroups({ run }: { run: Run }) {
  const t = useMessages(messages);
  const serverText = useServerText();
  const router = useRouter();
  const { canEdit } = useViewer();
  const { retryErrors, busy } = useRunActions();
  const failing = run.steps.filter((step) => step.errorGroups.length > 0);
  if (failing.length === 0) return null;

  async function retry(processorId: string) {
    const started = (await retryErrors(processorId))?.run;
    if (started) router.push(routes.run(started.id));
  }

  return (
    <Stack gap="xs">
      <Title order={2} size="h5">
        {t('errorsByCause')}
      </Title>
      {failing.map(({ id, processor, errorGroups }) => (
        <Paper key={id} withBorder p="sm">
          <Group justify="space-between" mb={6}>
            <Text fw={600} size="sm">
              {processor.name}
            </Text>
            {canEdit && run.finishedAt && (
              <Button
                size="xs"
                variant="default"
                leftSection={<IconRefresh size={14} />}
                disabled={busy}
                onClick={() => retry(processor.id)}
              >
                {t('retryErrors')}
              </Button>
            )}
          </Group>
          {errorGroups.map(({ cause, count, source }) => (
            <Group key={source.id + cause} justify="space-between" wrap="nowrap" py={4}>
              <Text size="sm" style={{ overflowWrap: 'anywhere' }}>
                {serverText(cause)}
              </Text>
              <Anchor component={Link} href={routes.data(source.id, { errorCause: cause })} size="sm" flex="none">
                {t('showPackets', { count })}
              </Anchor>
            </Group>
          ))}
        </Paper>
      ))}
    </Stack>
  );
}
