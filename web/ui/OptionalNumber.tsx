import { NumberInput, type NumberInputProps } from '@mantine/core';
import { useState } from 'react';
import { useLocale } from '@/lib/i18n';

interface OptionalNumberProps extends Omit<NumberInputProps, 'value' | 'onChange'> {
  value: number | null | undefined;
  onChange: (value: number | null) => void;
}

const parse = (typed: string | number) => (typed === '' || Number.isNaN(Number(typed)) ? null : Number(typed));

/** A number that may be left empty. Half-typed text such as "0." stays as it is. */
export function OptionalNumber({ value = null, onChange, ...input }: OptionalNumberProps) {
  const locale = useLocale();
  const [typed, setTyped] = useState<string | number>('');
  return (
    <NumberInput
      hideControls
      decimalSeparator={locale === 'ru' ? ',' : '.'}
      allowNegative={false}
      value={parse(typed) === value ? typed : (value ?? '')}
      onChange={(next) => {
        setTyped(next);
        onChange(parse(next));
      }}
      {...input}
    />
  );
}
