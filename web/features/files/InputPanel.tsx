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
import type { Notice } from './import-api';
import { ImportDialog } from './ImportDialog';
import { messages } from './messages';
import { useNoticeText } from './notice-text';

const TABS = ['file', 'paste', 'queries', 'api'] as const;
const PASTED_NAME = 'pasted.tsv';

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

function QueryLines({ processorId, onAdded }: { processorId: string; onAdded: (count: number) => void }) {
  const t = useMessages(messages);
  const [text, setText] = useState('');
  const [addPackets] = useMutation(AddPackets);
  const { send, busy } = useAction(useNotifyError());
  const payloads = text.split('\n').flatMap((line) => (line.trim() ? { query: line.trim() } : []));

  async function add() {
    const answer = await send(addPackets({ variables: { processorId, payloads } }));
    if (!answer) return;
    setText('');
    onAdded(answer.added);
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

/** The ways to put packets into an input processor. */
export function InputPanel({ processorId, onAdded }: { processorId: string; onAdded?: (count: number) => void }) {
  const t = useMessages(messages);
  const noticeText = useNoticeText();
  const [file, setFile] = useState<File>();
  const [pasted, setPasted] = useState('');

  function announce(count: number, warnings: Notice[] = []) {
    // The preview saw only the file's start, so the whole of it may have brought new warnings.
    notifications.show({
      title: t('added', { count }),
      message: warnings.map(noticeText).join(' '),
      autoClose: warnings.length > 0 ? 20_000 : undefined,
    });
    onAdded?.(count);
  }

  return (
    <>
      <Tabs defaultValue="file" styles={{ panel: { paddingTop: 12 } }}>
        <Tabs.List>
          {TABS.map((tab) => (
            <Tabs.Tab key={tab} value={tab}>
              {t(tab)}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        <Tabs.Panel value="file">
          <FileDrop onFile={setFile} />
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
          <Button mt="sm" disabled={!pasted.trim()} onClick={() => setFile(new File([pasted], PASTED_NAME))}>
            {t('preview')}
          </Button>
        </Tabs.Panel>
        <Tabs.Panel value="queries">
          <QueryLines processorId={processorId} onAdded={announce} />
        </Tabs.Panel>
        <Tabs.Panel value="api">
          <ApiHelp processorId={processorId} />
        </Tabs.Panel>
      </Tabs>
      {file && (
        <ImportDialog
          processorId={processorId}
          file={file}
          onClose={() => setFile(undefined)}
          onImported={({ added, warnings }) => {
            if (file.name === PASTED_NAME) setPasted('');
            setFile(undefined);
            announce(added, warnings);
          }}
        />
      )}
    </>
  );
}
