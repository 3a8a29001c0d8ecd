import { Alert, Box, List, Progress, Text } from '@mantine/core';
import { notifications } from '@mantine/notifications';
import { useEffect, useRef, useState } from 'react';
import { useMessages } from '@/lib/i18n';
import { useRequest } from '@/lib/use-request';
import { FormDialog } from '@/ui/FormDialog';
import { LoadingState } from '@/ui/states';
import { importFile, PASTED_NAME, previewFile, type ImportOptions, type Progress as Done } from './import-api';
import { messages } from './messages';
import { useNoticeText } from './notice-text';
import { PreviewTable } from './PreviewTable';
import { ReadingOptions } from './ReadingOptions';

interface ImportDialogProps {
  processorId: string;
  file: File;
  onImported: () => void;
  onClose: () => void;
}

/** Shows how a file would be read, lets the user correct that, and imports it. Closing it cancels the import. */
export function ImportDialog({ processorId, file, onImported, onClose }: ImportDialogProps) {
  const t = useMessages(messages);
  const noticeText = useNoticeText();
  const [options, setOptions] = useState<ImportOptions>({});
  const [progress, setProgress] = useState<Done>();
  const [refusal, setRefusal] = useState<unknown>();
  const [repeated, setRepeated] = useState(false);
  const upload = useRef<AbortController>(undefined);
  useEffect(() => () => upload.current?.abort(), []);
  const { latest, loading, error } = useRequest(JSON.stringify(options), (signal) =>
    previewFile(processorId, file, options, signal),
  );
  const failure = error ?? refusal;

  function change(changed: ImportOptions) {
    setRefusal(undefined);
    setRepeated(false);
    setOptions(changed);
  }

  async function submit() {
    upload.current = new AbortController();
    setRefusal(undefined);
    setProgress({ fraction: 0 });
    const watching = { onProgress: setProgress, signal: upload.current.signal };
    const imported = await importFile(processorId, file, { ...options, force: repeated }, watching).catch(setRefusal);
    setProgress(undefined);
    if (!imported) return;
    if (imported.alreadyImported && imported.added === 0) return setRepeated(true);
    // The preview saw only the file's start, so the whole of it may have brought new warnings.
    const unseen = imported.warnings.map(noticeText).filter((warning) => !warnings.includes(warning));
    const added = t('added', { count: imported.added });
    notifications.show(
      unseen.length > 0
        ? { title: added, message: unseen.join(' '), color: 'yellow', autoClose: false }
        : { message: added },
    );
    onImported();
  }

  const warnings = [...(latest?.warnings.map(noticeText) ?? []), ...(repeated ? [t('alreadyImported')] : [])];
  const doing = progress?.rows === undefined ? t('uploading') : t('storing', { rows: progress.rows });
  return (
    <FormDialog
      title={file.name === PASTED_NAME ? t('pastedTitle') : t('importTitle', { name: file.name })}
      submitLabel={t(repeated ? 'importAgain' : 'import')}
      onSubmit={submit}
      onClose={onClose}
      busy={progress !== undefined}
      disabled={!latest || error !== undefined}
      errors={failure ? [{ code: 'REFUSED', message: noticeText(failure) }] : []}
      size={1000}
    >
      <div inert={progress !== undefined}>
        <ReadingOptions fileName={file.name} detected={latest} value={options} onChange={change} />
      </div>
      {!latest && loading && <LoadingState />}
      {latest && (
        <Box aria-busy={loading} inert={progress !== undefined}>
          <Text size="xs" c="dimmed" mb={4}>
            {t('firstRows')}
          </Text>
          <PreviewTable preview={latest} options={options} onChange={change} />
        </Box>
      )}
      {warnings.length > 0 && (
        <Alert color="yellow" p="sm">
          <List size="sm" spacing={4}>
            {warnings.map((warning) => (
              <List.Item key={warning}>{warning}</List.Item>
            ))}
          </List>
        </Alert>
      )}
      {progress && (
        <div>
          <Progress value={progress.fraction * 100} aria-label={doing} animated />
          <Text size="xs" c="dimmed" mt={4}>
            {doing}
          </Text>
        </div>
      )}
    </FormDialog>
  );
}
