import { acceptCompletion, autocompletion, type CompletionSource } from '@codemirror/autocomplete';
import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { EditorState, type Extension } from '@codemirror/state';
import {
  Decoration,
  EditorView,
  keymap,
  MatchDecorator,
  tooltips,
  ViewPlugin,
  type ViewUpdate,
} from '@codemirror/view';
import { LEADS_ON } from './completion';
import { TOKENS, type Mode } from './syntax';

function highlighting(mode: Mode): Extension {
  const decorator = new MatchDecorator({
    regexp: TOKENS[mode],
    decoration: ({ groups = {} }) =>
      Decoration.mark({ class: `cm-${Object.keys(groups).find((name) => groups[name])}` }),
  });
  return ViewPlugin.define(
    (view) => ({
      marks: decorator.createDeco(view),
      update(update: ViewUpdate) {
        this.marks = decorator.updateDeco(update, this.marks);
      },
    }),
    { decorations: ({ marks }) => marks },
  );
}

const monospace = { fontFamily: 'var(--mantine-font-family-monospace)', fontSize: '13px' };

const theme = EditorView.theme({
  '&': { maxHeight: '280px' },
  '&.cm-focused': { outline: 'none' },
  '.cm-scroller': { ...monospace, lineHeight: '20px' },
  '.cm-content': { padding: '7px 0', caretColor: 'var(--mantine-color-text)', minHeight: 'var(--editor-height)' },
  '.cm-line': { padding: '0 4px 0 10px' },
  '.cm-placeholder': { color: 'var(--mantine-color-placeholder)' },
  '.cm-reference': {
    color: 'var(--mantine-color-indigo-light-color)',
    background: 'var(--mantine-color-indigo-light)',
    borderRadius: '3px',
  },
  '.cm-text': { color: 'var(--mantine-color-green-text)' },
  '.cm-number': { color: 'var(--mantine-color-orange-text)' },
  '.cm-keyword': { color: 'var(--mantine-color-bright)', fontWeight: '700' },
  '.cm-tooltip': {
    background: 'var(--mantine-color-body)',
    border: '1px solid var(--mantine-color-default-border)',
    borderRadius: 'var(--mantine-radius-md)',
    boxShadow: 'var(--mantine-shadow-md)',
    fontSize: '13px',
    overflow: 'hidden',
  },
  '.cm-tooltip.cm-tooltip-autocomplete > ul': { ...monospace, maxHeight: '240px', maxWidth: '440px' },
  '.cm-tooltip.cm-tooltip-autocomplete > ul > li': { padding: '5px 10px' },
  '.cm-tooltip.cm-tooltip-autocomplete > ul > li[aria-selected]': { background: 'var(--mantine-primary-color-filled)' },
  '.cm-completionDetail': { fontFamily: 'var(--mantine-font-family)', fontStyle: 'normal', marginLeft: '12px' },
});

const noLineBreaks = EditorState.transactionFilter.of((transaction) => {
  if (!transaction.docChanged || transaction.newDoc.lines === 1) return transaction;
  const insert = transaction.newDoc.toString().replaceAll('\n', ' ');
  const changes = { from: 0, to: transaction.startState.doc.length, insert };
  return { changes, selection: transaction.newSelection };
});

interface EditorOptions {
  mode: Mode;
  singleLine: boolean;
  suggest: CompletionSource;
  onChange: (text: string) => void;
  onSubmit: () => void;
}

export function editorExtensions({ mode, singleLine, suggest, onChange, onSubmit }: EditorOptions): Extension {
  function submit() {
    onSubmit();
    return true;
  }
  return [
    theme,
    highlighting(mode),
    history(),
    EditorView.lineWrapping,
    singleLine ? noLineBreaks : [],
    tooltips({ position: 'fixed' }),
    autocompletion({ override: [suggest], icons: false, activateOnCompletion: ({ type }) => type === LEADS_ON }),
    keymap.of([
      { key: singleLine ? 'Enter' : 'Mod-Enter', run: submit },
      { key: 'Tab', run: acceptCompletion },
      ...defaultKeymap,
      ...historyKeymap,
    ]),
    EditorView.updateListener.of((update) => {
      if (update.docChanged) onChange(update.state.doc.toString());
    }),
  ];
}
