import { startCompletion, type CompletionContext, type CompletionSource } from '@codemirror/autocomplete';
import { setDiagnostics, type Diagnostic } from '@codemirror/lint';
import { Compartment, EditorState } from '@codemirror/state';
import { EditorView, placeholder as showPlaceholder } from '@codemirror/view';
import { ActionIcon, Tooltip } from '@mantine/core';
import { IconBraces } from '@tabler/icons-react';
import { useEffect, useEffectEvent, useLayoutEffect, useRef } from 'react';
import { useMessages } from '@/lib/i18n';
import classes from './editor.module.css';
import { editorExtensions } from './extensions';
import { messages } from './messages';
import type { Mode } from './syntax';

const adjustable = new Compartment();

interface CodeInputProps {
  mode: Mode;
  value: string;
  onChange: (value: string) => void;
  onSubmit?: () => void;
  suggest: CompletionSource;
  /** Undefined leaves the present underlines, which follow the edits. */
  underlines: Diagnostic[] | undefined;
  label: string;
  describedBy: string;
  placeholder: string;
  singleLine: boolean;
  rows: number;
  invalid: boolean;
  readOnly: boolean;
  autoFocus?: boolean;
}

/** CodeMirror as a controlled input. */
export function CodeInput(props: CodeInputProps) {
  const { mode, value, underlines, label, describedBy, placeholder, singleLine, rows, invalid, readOnly } = props;
  const t = useMessages(messages);
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const changed = useEffectEvent((text: string) => text !== value && props.onChange(text));
  const submitted = useEffectEvent(() => props.onSubmit?.());
  const suggest = useEffectEvent((context: CompletionContext) => props.suggest(context));
  const firstText = useEffectEvent(() => value);

  useEffect(() => {
    const extensions = editorExtensions({
      mode,
      singleLine,
      suggest: (context) => suggest(context),
      onChange: (text) => changed(text),
      onSubmit: () => submitted(),
    });
    const created = new EditorView({
      parent: parent.current!,
      doc: firstText(),
      extensions: [extensions, adjustable.of([])],
    });
    view.current = created;
    return () => created.destroy();
  }, [mode, singleLine]);

  useEffect(() => {
    view.current?.dispatch({
      effects: adjustable.reconfigure([
        placeholder ? showPlaceholder(placeholder) : [],
        EditorState.readOnly.of(readOnly),
        EditorState.phrases.of({ Completions: t('suggestions') }),
        EditorView.contentAttributes.of({
          'aria-label': label,
          'aria-describedby': describedBy,
          'aria-invalid': String(invalid),
          tabindex: '0',
        }),
      ]),
    });
  }, [mode, singleLine, label, describedBy, placeholder, invalid, readOnly, t]);

  useEffect(() => {
    if (props.autoFocus) view.current?.focus();
  }, [props.autoFocus]);

  // At the commit itself: any later, another key may have been typed, and this would take it back.
  useLayoutEffect(() => {
    const doc = view.current?.state.doc;
    if (doc && doc.toString() !== value)
      view.current?.dispatch({ changes: { from: 0, to: doc.length, insert: value } });
  }, [value]);

  useEffect(() => {
    if (!view.current || !underlines) return;
    const { state } = view.current;
    const within = (position: number) => Math.min(position, state.doc.length);
    view.current.dispatch(
      setDiagnostics(
        state,
        underlines.map((one) => ({ ...one, from: within(one.from), to: within(one.to) })),
      ),
    );
  }, [underlines]);

  function insertField() {
    if (!view.current) return;
    const { state } = view.current;
    if (!state.sliceDoc(0, state.selection.main.from).endsWith('{{'))
      view.current.dispatch(state.replaceSelection('{{'));
    view.current.focus();
    startCompletion(view.current);
  }

  return (
    <div className={classes.frame} data-invalid={invalid || undefined}>
      <div ref={parent} className={classes.editor} style={{ '--editor-height': `${14 + 20 * rows}px` } as object} />
      {!readOnly && (
        <Tooltip label={t('insertField')}>
          <ActionIcon variant="subtle" color="gray" m={3} aria-label={t('insertField')} onClick={insertField}>
            <IconBraces size={16} />
          </ActionIcon>
        </Tooltip>
      )}
    </div>
  );
}
