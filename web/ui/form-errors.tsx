import { Alert } from '@mantine/core';
import type { UserError } from '@/lib/errors';
import { useErrorText } from './error-text';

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
