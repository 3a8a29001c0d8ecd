import { Alert, Button, Group, Modal, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import type { UserError } from '@/lib/errors';
import { useMessages } from '@/lib/i18n';
import { useErrorText } from './error-text';
import { commonMessages } from './messages';
import { useReturnFocus } from './use-return-focus';

export function ErrorList({ errors }: { errors: readonly UserError[] }) {
  const errorText = useErrorText();
  if (errors.length === 0) return null;
  return (
    <Alert color="red" p="sm">
      {errors.map((error, index) => (
        <div key={index}>{errorText(error)}</div>
      ))}
    </Alert>
  );
}

/** Sorts refusals into those that belong at one of a form's `fields`, and the rest. */
export function useFieldErrors<Field extends string>(errors: readonly UserError[], fields: readonly Field[]) {
  const errorText = useErrorText();
  const fieldOf = (error: UserError) => fields.find((field) => error.field?.includes(field));
  return {
    errorAt: (field: Field) => errors.filter((error) => fieldOf(error) === field).map(errorText)[0],
    otherErrors: errors.filter((error) => !fieldOf(error)),
  };
}

/** For a form that has only a name. A deeper `name`, such as a processor's in a file, is not that field's. */
export function useNameErrors(errors: readonly UserError[]) {
  const errorText = useErrorText();
  const isAboutName = ({ field, code }: UserError) => (field ? field[0] === 'name' : code === 'NAME_TAKEN');
  return {
    nameError: errors.filter(isAboutName).map(errorText)[0],
    otherErrors: errors.filter((error) => !isAboutName(error)),
  };
}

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
