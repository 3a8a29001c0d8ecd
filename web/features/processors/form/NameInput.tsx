import { Autocomplete, TextInput } from '@mantine/core';
import type { Labelling } from './field';
import { useKnownFields } from './use-known-fields';

const MOST_SUGGESTIONS = 100;

interface NameInputProps extends Labelling {
  path: string[];
  value: string;
  onChange: (text: string) => void;
}

/** A line of text. Where it names a field, the fields that are there are suggested. */
export function NameInput({ path, onChange, ...input }: NameInputProps) {
  const fields = useKnownFields(path);
  if (fields) return <Autocomplete {...input} data={fields} limit={MOST_SUGGESTIONS} onChange={onChange} />;
  return <TextInput {...input} onChange={(event) => onChange(event.target.value)} />;
}
