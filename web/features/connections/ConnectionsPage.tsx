import { useApolloClient, useMutation, useQuery } from '@apollo/client/react';
import { Alert, Badge, Button, Group, Table, Text, TextInput } from '@mantine/core';
import { IconPlug, IconPlus } from '@tabler/icons-react';
import { useState } from 'react';
import { useFormats } from '@/lib/formats';
import { useMessages } from '@/lib/i18n';
import { useAction } from '@/lib/use-action';
import { useViewer } from '@/lib/viewer';
import { FormDialog } from '@/ui/FormDialog';
import { ListPage, ListTable } from '@/ui/ListPage';
import { commonMessages } from '@/ui/messages';
import { useServerText } from '@/ui/server-text';
import { EmptyState, ErrorState, MissingState } from '@/ui/states';
import { ConnectionDialog } from './ConnectionDialog';
import { messages } from './messages';
import {
  ConnectionsQuery,
  DeleteConnection,
  PRICES,
  refetchConnections,
  TestConnection,
  type Connection,
} from './operations';

function TestDialog({ name, onClose }: { name: string; onClose: () => void }) {
  const t = useMessages(messages);
  const serverText = useServerText();
  const [path, setPath] = useState('');
  const [test, { data, error, loading }] = useMutation(TestConnection, { variables: { name, path } });
  const answer = data?.testConnection;
  return (
    <FormDialog
      title={t('testTitle', { name })}
      submitLabel={t('test')}
      busy={loading}
      onSubmit={() => test().catch(() => undefined)}
      onClose={onClose}
    >
      <TextInput
        data-autofocus
        label={t('path')}
        description={t('pathHint')}
        placeholder="/models"
        value={path}
        onChange={(event) => setPath(event.target.value)}
      />
      {error && <ErrorState error={error} />}
      {answer && (
        <Alert
          color={answer.ok ? 'green' : 'red'}
          title={t(answer.ok ? 'works' : 'fails')}
          style={{ overflowWrap: 'anywhere' }}
        >
          {answer.ok ? `HTTP ${answer.status}` : serverText(answer.message)}
        </Alert>
      )}
    </FormDialog>
  );
}

function ConnectionRow({ connection }: { connection: Connection }) {
  const t = useMessages(messages);
  const common = useMessages(commonMessages);
  const formats = useFormats();
  const client = useApolloClient();
  const { isAdmin } = useViewer();
  const { send, busy, errors } = useAction();
  const [dialog, setDialog] = useState<'test' | 'edit' | 'delete'>();
  const { name, hasSecret, requestsPerSecond } = connection;
  const prices = PRICES.filter((price) => connection[price] !== null);
  const close = () => setDialog(undefined);
  const remove = () => send(client.mutate({ mutation: DeleteConnection, variables: { name }, ...refetchConnections }));

  return (
    <Table.Tr>
      <Table.Td fw={600}>{name}</Table.Td>
      <Table.Td>{connection.baseUrl}</Table.Td>
      <Table.Td miw={110}>
        <Badge color={hasSecret ? 'green' : 'gray'}>{t(hasSecret ? 'stored' : 'noSecret')}</Badge>
      </Table.Td>
      <Table.Td>{requestsPerSecond === null ? '—' : formats.count(requestsPerSecond)}</Table.Td>
      <Table.Td>
        {prices.length === 0 && '—'}
        {prices.map((price) => (
          <Text key={price} size="xs">
            {t(price)}: {formats.cost(connection[price] ?? 0)}
          </Text>
        ))}
      </Table.Td>
      <Table.Td>
        {isAdmin && (
          <Group gap={4} wrap="nowrap" w="max-content">
            {(['test', 'edit'] as const).map((action) => (
              <Button key={action} variant="subtle" size="compact-sm" onClick={() => setDialog(action)}>
                {t(action)}
              </Button>
            ))}
            <Button variant="subtle" color="red" size="compact-sm" onClick={() => setDialog('delete')}>
              {common('delete')}
            </Button>
          </Group>
        )}
        {dialog === 'test' && <TestDialog name={name} onClose={close} />}
        {dialog === 'edit' && <ConnectionDialog connection={connection} onClose={close} />}
        {dialog === 'delete' && (
          <FormDialog
            danger
            title={t('deleteTitle', { name })}
            submitLabel={common('delete')}
            busy={busy}
            errors={errors}
            onSubmit={remove}
            onClose={close}
          >
            <Text size="sm">{t('deleteHint')}</Text>
          </FormDialog>
        )}
      </Table.Td>
    </Table.Tr>
  );
}

export function ConnectionsPage() {
  const t = useMessages(messages);
  const { isAdmin } = useViewer();
  const { data, error, refetch } = useQuery(ConnectionsQuery, { fetchPolicy: 'cache-and-network' });
  const [creating, setCreating] = useState(false);
  if (!data) return <MissingState error={error} onRetry={() => refetch()} />;

  const newButton = isAdmin && (
    <Button leftSection={<IconPlus size={16} />} onClick={() => setCreating(true)}>
      {t('newConnection')}
    </Button>
  );
  return (
    <ListPage title={t('title')} intro={isAdmin ? t('intro') : `${t('intro')} ${t('adminsOnly')}`} actions={newButton}>
      {data.connections.length === 0 ? (
        <EmptyState icon={<IconPlug />} title={t('none')} hint={t('noneHint')} />
      ) : (
        <ListTable headings={[t('name'), t('baseUrl'), t('secret'), t('requestsPerSecond'), t('prices')]}>
          {data.connections.map((connection) => (
            <ConnectionRow key={connection.id} connection={connection} />
          ))}
        </ListTable>
      )}
      {creating && <ConnectionDialog onClose={() => setCreating(false)} />}
    </ListPage>
  );
}
