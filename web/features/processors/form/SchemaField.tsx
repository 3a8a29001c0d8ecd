import { Checkbox, Fieldset, Input, Stack, Textarea } from '@mantine/core';
import { useLocale, useMessages } from '@/lib/i18n';
import { OptionalNumber } from '@/ui/OptionalNumber';
import { messages } from '../messages';
import { useChoices } from './choices';
import { ChoiceControl, ConnectionControl, JsonControl, ListControl, TableControl, TemplateControl } from './controls';
import { isAt, useFormScope, type ControlProps, type FieldProps, type Labelling } from './field';
import { NameInput } from './NameInput';
import { RecordControl } from './RecordControl';
import { unlessEmpty, withSetting, wordingOf, type Schema, type Settings } from './schema';

function useLabelling({ schema, path, value, required, ariaLabel }: FieldProps): Labelling {
  const t = useMessages(messages);
  const { errors, readOnly } = useFormScope();
  const { title, description } = wordingOf(schema, useLocale());
  // An object's own fields show the mistakes that are theirs.
  const inner = schema.type === 'object' ? Object.keys(schema.properties ?? value ?? {}) : [];
  const mistake = errors.find((error) => isAt(error, path) && !inner.some((name) => isAt(error, [...path, name])));
  return {
    ...(ariaLabel ? { 'aria-label': ariaLabel } : { label: title ?? path.at(-1), description }),
    placeholder:
      typeof schema.default === 'object'
        ? undefined
        : String(schema.default ?? (ariaLabel ? t('valuePlaceholder') : '')),
    error: mistake && (required && value === undefined ? t('required') : mistake.message),
    withAsterisk: required,
    readOnly,
  };
}

/** The fields of an object, or those of them that `only` picks. */
export function SchemaFields({
  schema,
  path,
  value,
  onChange,
  only = () => true,
}: FieldProps & { only?: (field: Schema) => boolean }) {
  const settings = value as Settings | undefined;
  return Object.entries(schema.properties ?? {})
    .filter(([, field]) => only(field))
    .map(([name, field]) => (
      <SchemaField
        key={name}
        schema={field}
        path={[...path, name]}
        required={schema.required?.includes(name)}
        value={settings?.[name]}
        onChange={(changed) => onChange(withSetting(settings, name, changed))}
      />
    ));
}

function GroupControl({ labelling, onChange, ...field }: ControlProps) {
  // A funnel file may give an entry in its short form, which is its type alone.
  const value = typeof field.value === 'string' ? { type: field.value } : field.value;
  // Nothing is required of an optional group that is left empty.
  const schema =
    value === undefined && labelling.label && !field.required ? { ...field.schema, required: [] } : field.schema;
  return (
    <Fieldset
      legend={labelling.label}
      aria-label={labelling['aria-label']}
      variant={labelling.label ? 'default' : 'unstyled'}
      p={labelling.label ? 'sm' : 0}
    >
      <Stack gap="xs">
        {labelling.description && <Input.Description>{labelling.description}</Input.Description>}
        <SchemaFields
          {...field}
          schema={schema}
          value={value}
          onChange={(group) => onChange(unlessEmpty(group as Settings))}
        />
        {labelling.error && <Input.Error>{labelling.error}</Input.Error>}
      </Stack>
    </Fieldset>
  );
}

export function SchemaField(field: FieldProps) {
  const labelling = useLabelling(field);
  const choicesOf = useChoices();
  const control = { ...field, labelling };
  const { schema, value, onChange } = field;

  if (schema.widget === 'table') return <TableControl {...control} />;
  if (schema.widget === 'connection') return <ConnectionControl {...control} />;
  if (schema.widget === 'json') return <JsonControl {...control} />;
  if (schema.template) return <TemplateControl {...control} />;
  if (schema.enum) return <ChoiceControl {...control} options={choicesOf(schema.enum)} />;
  switch (schema.type) {
    case 'string': {
      const text = { ...labelling, value: String(value ?? '') };
      const change = (typed: string) => onChange(typed || undefined);
      if (schema.widget === 'multiline') return <Textarea {...text} onChange={(event) => change(event.target.value)} />;
      return <NameInput {...text} path={field.path} onChange={change} />;
    }
    case 'number':
    case 'integer':
      return (
        <OptionalNumber
          {...labelling}
          min={schema.minimum}
          max={schema.maximum}
          allowDecimal={schema.type === 'number'}
          value={value as number | undefined}
          onChange={(number) => onChange(number ?? undefined)}
        />
      );
    case 'boolean':
      return (
        <Checkbox
          label={labelling.label}
          description={labelling.description}
          error={labelling.error}
          disabled={labelling.readOnly}
          checked={Boolean(value ?? schema.default)}
          onChange={({ target }) => onChange(target.checked === Boolean(schema.default) ? undefined : target.checked)}
        />
      );
    case 'array':
      return <ListControl {...control} />;
    case 'object':
      return schema.properties ? <GroupControl {...control} /> : <RecordControl {...control} Field={SchemaField} />;
    default:
      return <JsonControl {...control} />;
  }
}
