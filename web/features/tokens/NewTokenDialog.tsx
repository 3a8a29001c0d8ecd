import { useApolloClient } from '@apollo/client/react';
import { ActionIcon, Button, CopyButton, Modal, Radio, Stack, Text, TextInput } from '@mantine/core';
import { IconCheck, IconCopy } from '@tabler/icons-react';
import { useState } from 'react';
import { roleMessages } from '@/features/shell/messages';
import { graphql, type Role } from '@/lib/graphql';
import { useMessages } from '@/lib/i18n';
import { useAction, UserErrorFragment } from '@/lib/use-action';
import { useNameErrors } from '@/ui/form-errors';
import { FormDialog } from '@/ui/FormDialog';
import { messages } from './messages';

const CreateToken = graphql(
  `
    mutation CreateToken($name: String!, $role: Role!) {
      result: createToken(name: $name, role: $role) {
        secret
        signInPath
        userErrors {
          ...Refusal
        }
      }
    }
  `,
  [UserErrorFragment],
);

function Copyable({ label, value }: { label: string; value: string }) {
  const t = useMessages(messages);
  const button = (
    <CopyButton value={value}>
      {({ copied, copy }) => (
        <ActionIcon variant="subtle" aria-label={t('copy', { label })} onClick={copy}>
          {copied ? <IconCheck size={16} /> : <IconCopy size={16} />}
        </ActionIcon>
      )}
    </CopyButton>
  );
  return (
    <TextInput readOnly label={label} value={value} rightSection={button} onFocus={(event) => event.target.select()} />
  );
}

export function NewTokenDialog({ onClose }: { onClose: () => void }) {
  const t = useMessages(messages);
  const roleName = useMessages(roleMessages);
  const client = useApolloClient();
  const { send, busy, errors } = useAction();
  const { nameError, otherErrors } = useNameErrors(errors);
  const [name, setName] = useState('');
  const [role, setRole] = useState<Role>('VIEWER');
  const [made, setMade] = useState<{ secret: string | null; signInPath: string | null }>();

  async function create() {
    setMade(
      await send(
        client.mutate({
          mutation: CreateToken,
          variables: { name, role },
          fetchPolicy: 'no-cache',
          refetchQueries: ['Tokens'],
        }),
      ),
    );
  }

  if (made?.secret) {
    return (
      <Modal opened size="lg" title={t('madeTitle')} closeOnClickOutside={false} onClose={onClose}>
        <Stack>
          <Text size="sm">{t('madeHint')}</Text>
          <Copyable label={t('link')} value={location.origin + made.signInPath} />
          <Copyable label={t('secret')} value={made.secret} />
          <Button ml="auto" onClick={onClose}>
            {t('done')}
          </Button>
        </Stack>
      </Modal>
    );
  }
  return (
    <FormDialog
      title={t('newToken')}
      submitLabel={t('create')}
      busy={busy}
      errors={otherErrors}
      onSubmit={create}
      onClose={onClose}
    >
      <TextInput
        data-autofocus
        required
        label={t('name')}
        description={t('nameHint')}
        error={nameError}
        value={name}
        onChange={(event) => setName(event.target.value)}
      />
      <Radio.Group label={t('role')} value={role} onChange={setRole}>
        <Stack gap="xs" mt={6}>
          {(['VIEWER', 'EDITOR', 'ADMIN'] as const).map((value) => (
            <Radio key={value} value={value} label={roleName(value)} description={t(value)} />
          ))}
        </Stack>
      </Radio.Group>
    </FormDialog>
  );
}
