import { useMutation } from '@apollo/client/react';
import { Button, Tabs, Text, Textarea } from '@mantine/core';
import { notifications } from '@mantine/notifications';
import { IconUpload } from '@tabler/icons-react';
import { useState } from 'react';
import { useDropzone } from 'react-dropzone';
import { graphql } from '@/lib/graphql';
import { useMessages } from '@/lib/i18n';
import { useAction, UserErrorFragment } from '@/lib/use-action';
import { useNotifyError } from '@/ui/error-text';
import { ApiHelp } from './ApiHelp';
import classes from './files.module.css';
import { PASTED_NAME } from './import-api';
import { ImportDialog } from './ImportDialog';
import { messages } from './messages';

const TABS = ['file', 'paste', 'queries', 'api'] as const;

const AddPackets = graphql(
  `
    mutation AddPackets($processorId: ID!, $payloads: [JSON!]!) {
      result: addPackets(processorId: $processorId, payloads: $payloads) {
        added
        userErrors {
          ...Refusal
        }
      }
    }
  `,
  [UserErrorFragment],
);

function FileDrop({ onFile }: { onFile: (file: File) => void }) {
  const t = useMessages(messages);
  const { getRootProps, getInputProps, isDragActive } = useDropzone({
    multiple: false,
    onDropAccepted: ([file]) => file && onFile(file),
    onDropRejected: () => notifications.show({ color: 'red', message: t('oneFile') }),
  });
  return (
    <>
      <input {...getInputProps({ 'aria-label': t('chooseFile') })} />
      <div {...getRootProps({ role: 'button', className: classes.dropzone })} data-active={isDragActive || undefined}>
        <IconUpload size={24} aria-hidden />
        <Text size="sm" fw={500}>
          {t('drop')}
        </Text>
        <Text size="xs" c="dimmed">
          {t('formats')}
        </Text>
      </div>
    </>
  );
}

function QueryLines({ processorId, onAdded }: { processorId: string; onAdded?: () => void }) {
  const t = useMessages(messages);
  const [text, setText] = useState('');
  const [addPackets] = useMutation(AddPackets);
  const { send, busy } = useAction(useNotifyError());
  const payloads = text.split('\n').flatMap((line) => (line.trim() ? { query: line.trim() } : []));

  async function add() {
    const answer = await send(addPackets({ variables: { processorId, payloads } }));
    if (!answer) return;
    setText('');
    notifications.show({ message: t('added', { count: answer.added }) });
    onAdded?.();
  }

  return (
    <>
      <Textarea
        rows={6}
        label={t('queriesLabel')}
        description={t('queriesHint')}
        placeholder={t('queriesExample')}
        value={text}
        onChange={({ target }) => setText(target.value)}
      />
      <Button mt="sm" disabled={payloads.length === 0} loading={busy} onClick={add}>
        {t('addQueries', { count: payloads.length })}
      </Button>
    </>
  );
}

interface InputTabsProps {
  processorId: string;
  /** A chosen file, or pasted rows as one, is to be previewed. */
  onFile: (file: File) => void;
  onAdded?: () => void;
}

/** The ways to put packets into an input processor. */
export function InputTabs({ processorId, onFile, onAdded }: InputTabsProps) {
  const t = useMessages(messages);
  const [pasted, setPasted] = useState('');
  return (
    <Tabs defaultValue="file" styles={{ panel: { paddingTop: 12 } }}>
      <Tabs.List>
        {TABS.map((tab) => (
          <Tabs.Tab key={tab} value={tab} px="sm">
            {t(tab)}
          </Tabs.Tab>
        ))}
      </Tabs.List>
      <Tabs.Panel value="file">
        <FileDrop onFile={onFile} />
      </Tabs.Panel>
      <Tabs.Panel value="paste">
        <Textarea
          rows={6}
          wrap="off"
          label={t('pasteLabel')}
          description={t('pasteHint')}
          value={pasted}
          onChange={({ target }) => setPasted(target.value)}
        />
        <Button mt="sm" disabled={!pasted.trim()} onClick={() => onFile(new File([pasted], PASTED_NAME))}>
          {t('preview')}
        </Button>
      </Tabs.Panel>
      <Tabs.Panel value="queries">
        <QueryLines processorId={processorId} onAdded={onAdded} />
      </Tabs.Panel>
      <Tabs.Panel value="api">
        <ApiHelp processorId={processorId} />
      </Tabs.Panel>
    </Tabs>
  );
}

export function InputPanel({ processorId }: { processorId: string }) {
  const [file, setFile] = useState<File>();
  const [pastes, setPastes] = useState(0);
  function finish() {
    if (file?.name === PASTED_NAME) setPastes(pastes + 1);
    setFile(undefined);
  }
  return (
    <>
      <InputTabs key={pastes} processorId={processorId} onFile={setFile} />
      {file && (
        <ImportDialog processorId={processorId} file={file} onImported={finish} onClose={() => setFile(undefined)} />
      )}
    </>
  );
}
