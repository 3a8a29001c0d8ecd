import { Button, Code, CopyButton, Group, Stack, Text } from '@mantine/core';
import { useMessages } from '@/lib/i18n';
import { commonMessages } from '@/ui/messages';
import { messages } from './messages';

function Command({ title, lines }: { title: string; lines: string[] }) {
  const t = useMessages(commonMessages);
  const command = lines.join(' \\\n  ');
  return (
    <div>
      <Group justify="space-between" mb={4}>
        <Text size="sm" fw={500}>
          {title}
        </Text>
        <CopyButton value={command}>
          {({ copied, copy }) => (
            <Button size="compact-xs" variant="subtle" onClick={copy}>
              {t(copied ? 'copied' : 'copy')}
            </Button>
          )}
        </CopyButton>
      </Group>
      <Code block style={{ whiteSpace: 'pre-wrap', overflowWrap: 'anywhere' }}>
        {command}
      </Code>
    </div>
  );
}

export function ApiHelp({ processorId }: { processorId: string }) {
  const t = useMessages(messages);
  const authorization = "-H 'Authorization: Bearer TOKEN'";
  const request = {
    query: `mutation ($rows: [JSON!]!) { addPackets(processorId: ${processorId}, payloads: $rows) { added userErrors { message } } }`,
    variables: { rows: [{ name: 'Acme' }] },
  };
  return (
    <Stack gap="sm">
      <Command
        title={t('apiPackets')}
        lines={[
          `curl ${location.origin}/graphql`,
          authorization,
          "-H 'Content-Type: application/json'",
          `-d '${JSON.stringify(request)}'`,
        ]}
      />
      <Command
        title={t('apiFile')}
        lines={[
          `curl '${location.origin}/api/processors/${processorId}/import?name=leads.csv'`,
          authorization,
          '--data-binary @leads.csv',
        ]}
      />
      <Text size="xs" c="dimmed">
        {t('apiHint')}
      </Text>
    </Stack>
  );
}
