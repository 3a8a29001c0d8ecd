import { Modal } from '@mantine/core';
import { useState } from 'react';
import { useMessages } from '@/lib/i18n';
import { useReturnFocus } from '@/ui/use-return-focus';
import { ImportDialog } from './ImportDialog';
import { InputTabs } from './InputPanel';
import { messages } from './messages';

interface AddDataDialogProps {
  processorId: string;
  /** A file that was dropped on the page goes straight to its preview. */
  dropped?: File;
  onClose: () => void;
}

export function AddDataDialog({ processorId, dropped, onClose }: AddDataDialogProps) {
  const t = useMessages(messages);
  const [file, setFile] = useState(dropped);
  useReturnFocus();
  return (
    <>
      {/* Pasted rows are still there after a cancelled preview. */}
      <Modal opened={!file} keepMounted returnFocus={false} title={t('addData')} size={560} onClose={onClose}>
        <InputTabs processorId={processorId} onFile={setFile} onAdded={onClose} />
      </Modal>
      {file && (
        <ImportDialog
          processorId={processorId}
          file={file}
          onImported={onClose}
          onClose={dropped ? onClose : () => setFile(undefined)}
        />
      )}
    </>
  );
}
