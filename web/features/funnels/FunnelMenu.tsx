import { useApolloClient } from '@apollo/client/react';
import { ActionIcon, Menu, TextInput } from '@mantine/core';
import { IconCopy, IconDots, IconDownload, IconPencil, IconTrash } from '@tabler/icons-react';
import { useRouter } from 'next/navigation';
import { useState } from 'react';
import { DeletionDialog } from '@/features/deletion/DeletionDialog';
import { graphql } from '@/lib/graphql';
import { useMessages } from '@/lib/i18n';
import { routes } from '@/lib/routes';
import { useAction } from '@/lib/use-action';
import { useViewer } from '@/lib/viewer';
import { useNotifyError } from '@/ui/error-text';
import { useNameErrors } from '@/ui/form-errors';
import { FormDialog } from '@/ui/FormDialog';
import type { Funnel } from './live-funnel';
import { messages } from './messages';
import { CopyFunnel, UpdateFunnel } from './operations';

const FileQuery = graphql(`
  query FunnelFile($id: ID!) {
    funnel(id: $id) {
      id
      yaml
    }
  }
`);

type NamedFunnel = Pick<Funnel, 'id' | 'name' | 'version'>;

function NameDialog({
  funnel,
  action,
  onClose,
}: {
  funnel: NamedFunnel;
  action: 'rename' | 'copy';
  onClose: () => void;
}) {
  const t = useMessages(messages);
  const client = useApolloClient();
  const router = useRouter();
  const { send, busy, errors } = useAction();
  const { nameError, otherErrors } = useNameErrors(errors);
  const [{ id, version }] = useState(funnel);
  const [name, setName] = useState(action === 'copy' ? t('copyName', { name: funnel.name }) : funnel.name);

  async function rename() {
    const variables = { id, version, changes: { name } };
    if (await send(client.mutate({ mutation: UpdateFunnel, variables }))) onClose();
  }

  async function copy() {
    const made = (await send(client.mutate({ mutation: CopyFunnel, variables: { id, name } })))?.funnel;
    if (made) router.push(routes.funnel(made.id));
  }

  return (
    <FormDialog
      title={t(action)}
      submitLabel={t(action)}
      busy={busy}
      errors={otherErrors}
      onSubmit={action === 'copy' ? copy : rename}
      onClose={onClose}
    >
      <TextInput
        data-autofocus
        required
        label={t('name')}
        description={action === 'copy' && t('copyHint')}
        error={nameError}
        value={name}
        onChange={(event) => setName(event.target.value)}
      />
    </FormDialog>
  );
}

export function FunnelMenu({ funnel, onDeleted }: { funnel: NamedFunnel; onDeleted: () => void }) {
  const t = useMessages(messages);
  const client = useApolloClient();
  const notifyError = useNotifyError();
  const { canEdit } = useViewer();
  const [dialog, setDialog] = useState<'rename' | 'copy' | 'delete'>();
  const { id, name } = funnel;
  const close = () => setDialog(undefined);

  async function download() {
    const { data } = await client.query({ query: FileQuery, variables: { id }, fetchPolicy: 'no-cache' });
    if (!data?.funnel) return;
    const href = URL.createObjectURL(new Blob([data.funnel.yaml], { type: 'application/yaml' }));
    Object.assign(document.createElement('a'), { href, download: `${name}.yaml` }).click();
    URL.revokeObjectURL(href);
  }

  return (
    <>
      <Menu>
        <Menu.Target>
          <ActionIcon variant="subtle" color="gray" aria-label={t('actionsFor', { name })}>
            <IconDots size={18} />
          </ActionIcon>
        </Menu.Target>
        <Menu.Dropdown>
          <Menu.Item disabled={!canEdit} leftSection={<IconPencil size={16} />} onClick={() => setDialog('rename')}>
            {t('rename')}
          </Menu.Item>
          <Menu.Item disabled={!canEdit} leftSection={<IconCopy size={16} />} onClick={() => setDialog('copy')}>
            {t('copy')}
          </Menu.Item>
          <Menu.Item leftSection={<IconDownload size={16} />} onClick={() => download().catch(notifyError)}>
            {t('download')}
          </Menu.Item>
          <Menu.Divider />
          <Menu.Item
            disabled={!canEdit}
            color="red"
            c={canEdit ? 'var(--mantine-color-error)' : undefined}
            leftSection={<IconTrash size={16} />}
            onClick={() => setDialog('delete')}
          >
            {t('deleteFunnel')}
          </Menu.Item>
        </Menu.Dropdown>
      </Menu>
      {(dialog === 'rename' || dialog === 'copy') && <NameDialog funnel={funnel} action={dialog} onClose={close} />}
      {dialog === 'delete' && (
        <DeletionDialog target={{ type: 'funnel', id, name }} onDone={onDeleted} onClose={close} />
      )}
    </>
  );
}
