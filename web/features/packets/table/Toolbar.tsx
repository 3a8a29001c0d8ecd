import { Box, Button, CloseButton, Group, TextInput } from '@mantine/core';
import { useDebouncedCallback } from '@mantine/hooks';
import { IconFilter, IconSearch, IconX } from '@tabler/icons-react';
import dynamic from 'next/dynamic';
import { useState, type ReactNode } from 'react';
import type { Funnel, Processor } from '@/features/funnels/live-funnel';
import { useFormats } from '@/lib/formats';
import { useMessages } from '@/lib/i18n';
import { messages } from '../messages';
import type { ChangeView } from '../use-view';
import type { View } from '../view';

// The editor is large, and the rows should not wait for it.
const ExpressionEditor = dynamic(async () => (await import('@/features/editor/ExpressionEditor')).ExpressionEditor, {
  loading: () => <Box h={36} />,
});

const TYPING_PAUSE_MILLISECONDS = 300;

interface ToolbarProps {
  funnel: Funnel;
  processor: Processor;
  view: View;
  change: ChangeView;
  /** An own field, for the filter box's example. */
  exampleField?: string;
  columnPicker: ReactNode;
  /** Actions, on the right. */
  children: ReactNode;
}

/** Text being typed, which gives way when the URL changes by other means, such as the Back button. */
function useTypedText(saved: string) {
  const [draft, setDraft] = useState({ text: saved, sent: saved, saved });
  if (draft.saved !== saved) setDraft({ text: saved === draft.sent ? draft.text : saved, sent: saved, saved });
  return {
    text: draft.text,
    type: (text: string) => setDraft((before) => ({ ...before, text })),
    markSent: (sent: string) => setDraft((before) => ({ ...before, sent })),
  };
}

function SearchBox({ view, change }: Pick<ToolbarProps, 'view' | 'change'>) {
  const t = useMessages(messages);
  const draft = useTypedText(view.search);
  const search = useDebouncedCallback((text: string) => {
    draft.markSent(text);
    change({ search: text }, view.search ? 'replace' : 'push');
  }, TYPING_PAUSE_MILLISECONDS);
  return (
    <TextInput
      type="search"
      size="xs"
      flex="1 1 150px"
      maw={240}
      aria-label={t('search')}
      placeholder={t('search')}
      leftSection={<IconSearch size={14} />}
      value={draft.text}
      onKeyDown={({ key }) => key === 'Enter' && search.flush()}
      onChange={({ target }) => {
        draft.type(target.value);
        search(target.value);
      }}
    />
  );
}

function FilterBox({
  funnel,
  processor,
  view,
  change,
  exampleField = 'inn',
  autoFocus,
  onClose,
}: ToolbarProps & { autoFocus: boolean; onClose: () => void }) {
  const t = useMessages(messages);
  const draft = useTypedText(view.filter);
  const apply = () => change({ filter: draft.text.trim() });
  return (
    <Group gap="xs" align="start" wrap="nowrap" w="100%">
      <Box flex={1} miw={0}>
        <ExpressionEditor
          mode="filter"
          funnelId={funnel.id}
          sourceIds={[processor.id]}
          value={draft.text}
          onChange={draft.type}
          onSubmit={apply}
          ariaLabel={t('filterLabel')}
          placeholder={`{{${exampleField}}} IS NOT NULL`}
          singleLine
          autoFocus={autoFocus}
          preview={false}
        />
      </Box>
      <Button variant={draft.text.trim() === view.filter ? 'default' : 'filled'} onClick={apply}>
        {t('apply')}
      </Button>
      <CloseButton mt={4} aria-label={t('removeFilter')} onClick={onClose} />
    </Group>
  );
}

function Toggle({ on, onClick, children }: { on: boolean; onClick: () => void; children: ReactNode }) {
  return (
    <Button
      size="xs"
      maw={360}
      variant={on ? 'light' : 'default'}
      aria-pressed={on}
      rightSection={on && <IconX size={13} />}
      onClick={onClick}
    >
      {children}
    </Button>
  );
}

export function Toolbar(props: ToolbarProps) {
  const { funnel, processor, view, change } = props;
  const t = useMessages(messages);
  const format = useFormats();
  const [filterAsked, setFilterAsked] = useState(false);
  const filtering = filterAsked || view.filter !== '';
  const latestRun = funnel.latest.nodes[0];
  const step = latestRun?.steps.find((candidate) => candidate.processor.id === processor.id);
  const isOlderRun = view.run !== '' && view.run !== latestRun?.id;

  function closeFilter() {
    setFilterAsked(false);
    if (view.filter) change({ filter: null });
  }

  return (
    <Group gap="xs" px="md" py={8}>
      <SearchBox view={view} change={change} />
      <Button
        size="xs"
        variant={view.filter ? 'light' : 'default'}
        aria-expanded={filtering}
        leftSection={<IconFilter size={15} />}
        onClick={() => setFilterAsked(!filterAsked)}
      >
        {t('filter')}
      </Button>
      {props.columnPicker}
      {(step || view.run) && (
        <Toggle on={view.run !== ''} onClick={() => change({ run: view.run ? null : latestRun?.id })}>
          {isOlderRun ? t('ofRun', { id: view.run }) : `${t('newInRun')} · ${format.count(step?.created ?? 0)}`}
        </Toggle>
      )}
      {(processor.staleCount > 0 || view.stale) && (
        <Toggle on={view.stale} onClick={() => change({ stale: view.stale ? null : '1' })}>
          {t('staleOnly')} · {format.count(processor.staleCount)}
        </Toggle>
      )}
      {view.errorCause && (
        <Toggle on onClick={() => change({ errorCause: null })}>
          {t('cause', { cause: view.errorCause })}
        </Toggle>
      )}
      <Group gap="xs" ml="auto">
        {props.children}
      </Group>
      {filtering && <FilterBox {...props} autoFocus={filterAsked} onClose={closeFilter} />}
    </Group>
  );
}
