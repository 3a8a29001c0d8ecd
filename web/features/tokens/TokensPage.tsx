import { useApolloClient, useQuery } from '@apollo/client/react';
import { Badge, Button, Table, Text } from '@mantine/core';
import { IconPlus } from '@tabler/icons-react';
import { useState } from 'react';
import { roleMessages } from '@/features/shell/messages';
import { useFormats } from '@/lib/formats';
import { graphql } from '@/lib/graphql';
import { useMessages } from '@/lib/i18n';
import { useAction, UserErrorFragment } from '@/lib/use-action';
import { FormDialog } from '@/ui/FormDialog';
import { ListPage, ListTable } from '@/ui/ListPage';
import { MissingState } from '@/ui/states';
import { messages } from './messages';
import { NewTokenDialog } from './NewTokenDialog';

const TokensQuery = graphql(`
  query Tokens {
    tokens {
      id
      name
      role
      createdAt
    }
  }
`);

const RevokeToken = graphql(
  `
    mutation RevokeToken($id: ID!) {
      result: revokeToken(id: $id) {
        userErrors {
          ...Refusal
        }
      }
    }
  `,
  [UserErrorFragment],
);

const ROLE_COLORS = { VIEWER: 'gray', EDITOR: 'blue', ADMIN: 'grape' };

function RevokeDialog({ id, name, onClose }: { id: string; name: string; onClose: () => void }) {
  const t = useMessages(messages);
  const client = useApolloClient();
  const { send, busy, errors } = useAction();
  const revoke = async () =>
    (await send(client.mutate({ mutation: RevokeToken, variables: { id }, refetchQueries: [TokensQuery] }))) &&
    onClose();
  return (
    <FormDialog
      danger
      title={t('revokeTitle', { name })}
      submitLabel={t('revoke')}
      busy={busy}
      errors={errors}
      onSubmit={revoke}
      onClose={onClose}
    >
      <Text size="sm">{t('revokeHint')}</Text>
    </FormDialog>
  );
}

export function TokensPage() {
  const t = useMessages(messages);
  const roleName = useMessages(roleMessages);
  const formats = useFormats();
  const { data, error, refetch } = useQuery(TokensQuery, { fetchPolicy: 'cache-and-network' });
  const [creating, setCreating] = useState(false);
  const [revoking, setRevoking] = useState<{ id: string; name: string }>();
  if (!data) return <MissingState error={error} onRetry={() => refetch()} />;

  const newButton = (
    <Button leftSection={<IconPlus size={16} />} onClick={() => setCreating(true)}>
      {t('newToken')}
    </Button>
  );
  return (
    <ListPage title={t('title')} intro={t('intro')} actions={newButton}>
      <ListTable headings={[t('name'), t('role'), t('created')]}>
        {data.tokens.map(({ id, name, role, createdAt }) => (
          <Table.Tr key={id}>
            <Table.Td fw={600}>{name}</Table.Td>
            <Table.Td>
              <Badge color={ROLE_COLORS[role]}>{roleName(role)}</Badge>
            </Table.Td>
            <Table.Td>{formats.moment(createdAt)}</Table.Td>
            <Table.Td>
              <Button
                variant="subtle"
                color="red"
                size="compact-sm"
                w="max-content"
                onClick={() => setRevoking({ id, name })}
              >
                {t('revoke')}
              </Button>
            </Table.Td>
          </Table.Tr>
        ))}
      </ListTable>
      {creating && <NewTokenDialog onClose={() => setCreating(false)} />}
      {revoking && <RevokeDialog {...revoking} onClose={() => setRevoking(undefined)} />}
    </ListPage>
  );
}
