import { useApolloClient, useQuery } from '@apollo/client/react';
import { Checkbox, Group, Input, PasswordInput, Select, TextInput } from '@mantine/core';
import { useState } from 'react';
import { useMessages } from '@/lib/i18n';
import { useAction } from '@/lib/use-action';
import { useFieldErrors } from '@/ui/form-errors';
import { FormDialog } from '@/ui/FormDialog';
import { commonMessages } from '@/ui/messages';
import { OptionalNumber } from '@/ui/OptionalNumber';
import { KnownServices } from './KnownServices';
import { messages } from './messages';
import { ConnectionsQuery, PRICES, refetchConnections, SaveConnection, type Connection } from './operations';

const PLACEMENTS = ['AUTO', 'BEARER', 'TOKEN', 'BASIC', 'HEADER', 'QUERY'] as const;
const TEXTS = ['name', 'baseUrl', 'secret', 'secretName'] as const;
const NUMBERS = ['requestsPerSecond', ...PRICES] as const;

interface ConnectionDialogProps {
  /** Without it, a new one is made. */
  connection?: Connection;
  suggestedName?: string;
  baseUrl?: string | null;
  onSaved?: (name: string) => void;
  onClose: () => void;
}

export function ConnectionDialog({ connection, suggestedName, baseUrl, onSaved, onClose }: ConnectionDialogProps) {
  const t = useMessages(messages);
  const common = useMessages(commonMessages);
  const client = useApolloClient();
  const { send, busy, errors, clearErrors } = useAction();
  const { errorAt, otherErrors } = useFieldErrors(errors, [...TEXTS, ...NUMBERS]);
  const existing = useQuery(ConnectionsQuery, { fetchPolicy: 'network-only' }).data?.connections;
  const [texts, setTexts] = useState({
    name: connection?.name ?? suggestedName ?? '',
    baseUrl: connection?.baseUrl ?? baseUrl ?? '',
    secret: '',
    secretName: connection?.secretName ?? '',
  });
  const [numbers, setNumbers] = useState(
    Object.fromEntries(NUMBERS.map((field) => [field, connection?.[field] ?? null])),
  );
  const [secretPlacement, setPlacement] = useState(connection?.secretPlacement ?? 'AUTO');
  const [removeSecret, setRemoveSecret] = useState(false);

  const name = texts.name.trim();
  const named = secretPlacement === 'HEADER' || secretPlacement === 'QUERY';
  // Saving under a taken name would silently replace that connection.
  const taken = !connection && !busy && existing?.some((other) => other.name === name);

  async function save() {
    const secret = removeSecret ? null : texts.secret || undefined;
    const input = {
      ...numbers,
      name,
      baseUrl: texts.baseUrl,
      secret,
      secretPlacement,
      secretName: named ? texts.secretName : null,
    };
    if (!(await send(client.mutate({ mutation: SaveConnection, variables: { input }, ...refetchConnections })))) return;
    onSaved?.(name);
    onClose();
  }

  const text = (field: (typeof TEXTS)[number]) => ({
    label: t(field),
    error: errorAt(field),
    value: texts[field],
    onChange: (event: { target: { value: string } }) => {
      setTexts({ ...texts, [field]: event.target.value });
      clearErrors();
    },
  });
  const number = (field: (typeof NUMBERS)[number]) => ({
    label: t(field),
    error: errorAt(field),
    value: numbers[field],
    onChange: (value: number | null) => setNumbers({ ...numbers, [field]: value }),
  });

  return (
    <FormDialog
      title={connection?.name ?? t('newConnection')}
      submitLabel={common('save')}
      size={620}
      busy={busy}
      disabled={taken}
      errors={otherErrors}
      onSubmit={save}
      onClose={onClose}
    >
      {!connection && !baseUrl && <KnownServices onPick={(service) => setTexts({ ...texts, ...service })} />}
      {!connection && <TextInput {...text('name')} data-autofocus required {...(taken && { error: t('nameTaken') })} />}
      <TextInput
        {...text('baseUrl')}
        required
        description={t('baseUrlHint')}
        placeholder="https://api.example.com/v1"
      />
      <PasswordInput
        {...text('secret')}
        autoComplete="new-password"
        disabled={removeSecret}
        description={t('secretHint')}
        placeholder={connection?.hasSecret ? t('secretKept') : undefined}
      />
      {connection?.hasSecret && (
        <Checkbox
          label={t('removeSecret')}
          checked={removeSecret}
          onChange={(event) => setRemoveSecret(event.target.checked)}
        />
      )}
      <Group grow align="flex-start" gap="xs">
        <Select
          label={t('secretPlacement')}
          data={PLACEMENTS.map((value) => ({ value, label: t(value) }))}
          value={secretPlacement}
          onChange={(value) => value && setPlacement(value)}
        />
        {named && <TextInput {...text('secretName')} required />}
        <OptionalNumber {...number('requestsPerSecond')} />
      </Group>
      <Input.Wrapper label={t('prices')} labelElement="div" description={t('pricesHint')}>
        <Group grow align="flex-start" gap="xs" mt={4}>
          {PRICES.map((field) => (
            <OptionalNumber key={field} size="xs" {...number(field)} />
          ))}
        </Group>
      </Input.Wrapper>
    </FormDialog>
  );
}
