import { useApolloClient } from '@apollo/client/react';
import type { Diagnostic } from '@codemirror/lint';
import { Input, Stack, Text } from '@mantine/core';
import { useId, useMemo, type ReactNode } from 'react';
import { useLocale, useMessages } from '@/lib/i18n';
import { useErrorText } from '@/ui/error-text';
import { CodeInput } from './CodeInput';
import { complete } from './completion';
import { messages } from './messages';
import { FilterVerdict, TemplateResult } from './Previews';
import { problemText, type Problem } from './problem-text';
import type { Mode } from './syntax';
import { usePreview } from './use-preview';

interface ExpressionEditorProps {
  mode: Mode;
  funnelId: string;
  /** The processors on whose packets the text is read. */
  sourceIds: string[];
  value: string;
  onChange: (value: string) => void;
  /** Enter in a single line, else Ctrl+Enter. */
  onSubmit?: () => void;
  label?: string;
  ariaLabel?: string;
  description?: ReactNode;
  placeholder?: string;
  /** Shown unless the editor has found a mistake itself. */
  error?: ReactNode;
  required?: boolean;
  readOnly?: boolean;
  singleLine?: boolean;
  autoFocus?: boolean;
  rows?: number;
  /** False hides what the text gives on real packets. Mistakes and hints still show. */
  preview?: boolean;
}

export function ExpressionEditor(props: ExpressionEditorProps) {
  const { mode, funnelId, sourceIds, value, label, description, required, preview = true } = props;
  const t = useMessages(messages);
  const locale = useLocale();
  const client = useApolloClient();
  const errorText = useErrorText();
  const notesId = useId();
  const { filter, template, references, current, failure } = usePreview(mode, value, { funnelId, sourceIds });
  const verdict = filter ?? template;

  const findings = useMemo(() => {
    const underline = (severity: Diagnostic['severity']) => (problem: Problem) => ({
      severity,
      from: problem.position,
      to: problem.position + problem.length,
      message: problemText(problem, locale),
    });
    return verdict ? [...verdict.problems.map(underline('error')), ...verdict.hints.map(underline('warning'))] : [];
  }, [verdict, locale]);
  const mistake = findings.find(({ severity }) => severity === 'error')?.message;
  const hints = new Set(findings.filter(({ severity }) => severity === 'warning').map(({ message }) => message));
  const error = mistake ?? props.error;

  return (
    <Input.Wrapper label={label} description={description} withAsterisk={required} labelElement="div">
      <Stack gap={5} mt={description ? 5 : 0}>
        <CodeInput
          mode={mode}
          value={value}
          onChange={props.onChange}
          onSubmit={props.onSubmit}
          suggest={(context) => complete(context, { client, mode, funnelId, sourceIds, describe: t })}
          underlines={current ? findings : undefined}
          label={props.ariaLabel ?? label ?? ''}
          describedBy={notesId}
          placeholder={props.placeholder ?? ''}
          singleLine={props.singleLine ?? false}
          autoFocus={props.autoFocus}
          rows={props.rows ?? 1}
          invalid={Boolean(error)}
          readOnly={props.readOnly ?? false}
        />
        <Stack gap={5} id={notesId} display={error || failure || verdict ? undefined : 'none'}>
          {error && <Input.Error role="alert">{error}</Input.Error>}
          {failure && (
            <Text size="xs" c="dimmed">
              {errorText(failure)}
            </Text>
          )}
          {[...hints].map((hint) => (
            <Text key={hint} size="xs" c="orange">
              {hint}
            </Text>
          ))}
          {preview && !mistake && filter && <FilterVerdict preview={filter} references={references} />}
          {preview && !mistake && template && <TemplateResult preview={template} />}
        </Stack>
      </Stack>
    </Input.Wrapper>
  );
}
