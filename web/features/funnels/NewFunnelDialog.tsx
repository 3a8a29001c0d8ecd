import { useApolloClient, useQuery } from '@apollo/client/react';
import { FileButton, Input, SimpleGrid, TextInput, ThemeIcon } from '@mantine/core';
import { IconFileUpload, IconInbox, IconTemplate, type Icon } from '@tabler/icons-react';
import { useRouter } from 'next/navigation';
import { useState } from 'react';
import { freeName } from '@/features/processors/draft';
import { graphql } from '@/lib/graphql';
import { useMessages } from '@/lib/i18n';
import { routes } from '@/lib/routes';
import { useAction } from '@/lib/use-action';
import { ChoiceCard } from '@/ui/ChoiceCard';
import { useNotifyError } from '@/ui/error-text';
import { useNameErrors } from '@/ui/form-errors';
import { FormDialog } from '@/ui/FormDialog';
import { useServerText } from '@/ui/server-text';
import { messages } from './messages';
import { CreateFunnel } from './operations';

const ExamplesQuery = graphql(`
  query Examples {
    examples {
      name
      description
    }
  }
`);

const BLANK = { name: 'blank', processors: [{ name: 'input', kind: 'input' }] };
const LARGEST_FILE_BYTES = 20_000_000;

const picture = (Picture: Icon) => (
  <ThemeIcon variant="light">
    <Picture size={17} />
  </ThemeIcon>
);

export function NewFunnelDialog({ funnels, onClose }: { funnels: readonly { name: string }[]; onClose: () => void }) {
  const t = useMessages(messages);
  const client = useApolloClient();
  const router = useRouter();
  const serverText = useServerText();
  const notifyError = useNotifyError();
  const { send, busy, errors, clearErrors } = useAction();
  const { nameError, otherErrors } = useNameErrors(errors);
  const examples = useQuery(ExamplesQuery).data?.examples ?? [];
  const [{ example, file }, setOrigin] = useState<{ example?: string; file?: { name: string; text: string } }>({});
  const [typedName, setTypedName] = useState<string>();
  const name = typedName ?? freeName(example ?? file?.name.replace(/\.\w+$/, '') ?? t('newFunnel'), funnels);
  const blank = !example && !file;

  async function chooseFile(chosen: File | null) {
    if (!chosen) return;
    if (chosen.size > LARGEST_FILE_BYTES) return notifyError({ message: t('fileTooLarge') });
    setOrigin({ file: { name: chosen.name, text: await chosen.text() } });
  }

  async function create() {
    const variables = { name, example, definition: blank ? BLANK : file?.text };
    const funnel = (await send(client.mutate({ mutation: CreateFunnel, variables })))?.funnel;
    if (funnel) router.push(routes.funnel(funnel.id, blank ? funnel.processors[0]?.id : undefined));
  }

  return (
    <FormDialog
      title={t('newFunnel')}
      submitLabel={t('create')}
      size={720}
      busy={busy}
      errors={otherErrors}
      onSubmit={create}
      onClose={onClose}
    >
      <TextInput
        data-autofocus
        required
        label={t('name')}
        error={nameError}
        value={name}
        onFocus={(event) => event.target.select()}
        onChange={(event) => {
          setTypedName(event.target.value);
          clearErrors();
        }}
      />
      <Input.Wrapper label={t('startFrom')} labelElement="div">
        <SimpleGrid cols={2} spacing="xs" mt={4}>
          <ChoiceCard
            icon={picture(IconInbox)}
            title={t('blank')}
            description={t('blankHint')}
            chosen={blank}
            onClick={() => setOrigin({})}
          />
          <FileButton accept=".yaml,.yml,.json" onChange={chooseFile}>
            {({ onClick }) => (
              <ChoiceCard
                icon={picture(IconFileUpload)}
                title={t('file')}
                description={file?.name ?? t('fileHint')}
                chosen={Boolean(file)}
                onClick={onClick}
              />
            )}
          </FileButton>
          {examples.map(({ name: title, description }) => (
            <ChoiceCard
              key={title}
              icon={picture(IconTemplate)}
              title={title}
              description={serverText(description)}
              chosen={example === title}
              onClick={() => setOrigin({ example: title })}
            />
          ))}
        </SimpleGrid>
      </Input.Wrapper>
    </FormDialog>
  );
}
