import { Button, Group, Modal, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import type { UserError } from '@/lib/errors';
import { useMessages } from '@/lib/i18n';
import { ErrorList } from './form-errors';
import { commonMessages } from './messages';
import { useReturnFocus } from './use-return-focus';

interface FormDialogProps {
  title: string;
  submitLabel: string;
  onSubmit: () => unknown;
  onClose: () => void;
  busy?: boolean;
  /** It cannot be submitted yet. */
  disabled?: boolean;
  /** The action destroys something. */
  danger?: boolean;
  errors?: readonly UserError[];
  size?: number | string;
  children: ReactNode;
}

/** Open while it is mounted. */
export function FormDialog(props: FormDialogProps) {
  const { title, submitLabel, onSubmit, onClose, busy, disabled, danger, errors = [], size, children } = props;
  const t = useMessages(commonMessages);
  useReturnFocus();
  return (
    <Modal opened title={title} onClose={onClose} size={size} closeOnClickOutside={false}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          event.stopPropagation();
          onSubmit();
        }}
      >
        <Stack>
          {children}
          <ErrorList errors={errors} />
          <Group justify="flex-end" gap="xs">
            <Button variant="default" onClick={onClose}>
              {t('cancel')}
            </Button>
            <Button type="submit" color={danger ? 'red' : undefined} loading={busy} disabled={disabled}>
              {submitLabel}
            </Button>
          </Group>
        </Stack>
      </form>
    </Modal>
  );
}
