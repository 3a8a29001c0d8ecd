import { Alert, Box, Progress, Text } from '@mantine/core';
import { useEffect, useRef, useState } from 'react';
import { useMessages } from '@/lib/i18n';
import { useRequest } from '@/lib/use-request';
import { FormDialog } from '@/ui/FormDialog';
import { LoadingState } from '@/ui/states';
import { importFile, previewFile, type Imported, type ImportOptions, type Progress as Done } from './import-api';
import { messages } from './messages';
import { useNoticeText } from './notice-text';
import { PreviewTable } from './PreviewTable';
import { ReadingOptions } from './ReadingOptions';

interface ImportDialogProps {
  processorId: string;
  file: File;
  onImported: (imported: Imported) => void;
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
  const { data, latest, loading, error } = useRequest(JSON.stringify(options), (signal) =>
    previewFile(processorId, file, options, signal),
  );
  const failure = error ?? refusal;

  function change(changed: ImportOptions) {
    setRefusal(undefined);
    setOptions(changed);
  }

  async function submit() {
    upload.current = new AbortController();
    setRefusal(undefined);
    setProgress({ fraction: 0 });
    const watching = { onProgress: setProgress, signal: upload.current.signal };
    const imported = await importFile(processorId, file, { ...options, force: repeated }, watching).catch(setRefusal);
    setProgress(undefined);
    if (imported?.alreadyImported && imported.added === 0) setRepeated(true);
    else if (imported) onImported(imported);
  }

  const warnings = [...(data?.warnings.map(noticeText) ?? []), ...(repeated ? [t('alreadyImported')] : [])];
  const doing = progress?.rows === undefined ? t('uploading') : t('storing', { rows: progress.rows });
  return (
    <FormDialog
      title={t('importTitle', { name: file.name })}
      submitLabel={t(repeated ? 'importAgain' : 'import')}
      onSubmit={submit}
      onClose={onClose}
      busy={progress !== undefined}
      disabled={!data}
      errors={failure ? [{ code: 'REFUSED', message: noticeText(failure) }] : []}
      size={1000}
    >
      <ReadingOptions fileName={file.name} detected={latest} value={options} onChange={change} />
      {!latest && loading && <LoadingState />}
      {latest && (
        <Box aria-busy={loading} inert={progress !== undefined}>
          <Text size="xs" c="dimmed" mb={4}>
            {t('firstRows')}
          </Text>
          <PreviewTable
            preview={latest}
            types={options.types ?? {}}
            onChange={(types) => change({ ...options, types })}
          />
        </Box>
      )}
      {warnings.length > 0 && (
        <Alert color="yellow" p="sm">
          {warnings.map((warning) => (
            <div key={warning}>{warning}</div>
          ))}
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
