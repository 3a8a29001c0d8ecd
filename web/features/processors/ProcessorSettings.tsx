import { useApolloClient } from '@apollo/client/react';
import { Alert, Button, Group } from '@mantine/core';
import Link from 'next/link';
import { useState } from 'react';
import { DeletionDialog } from '@/features/deletion/DeletionDialog';
import type { Funnel, Processor } from '@/features/funnels/live-funnel';
import { WhatIfDialog } from '@/features/living/WhatIfDialog';
import { RunButtons } from '@/features/runs/RunButtons';
import { graphql } from '@/lib/graphql';
import { useMessages } from '@/lib/i18n';
import { routes } from '@/lib/routes';
import { useAction } from '@/lib/use-action';
import { useViewer } from '@/lib/viewer';
import { commonMessages } from '@/ui/messages';
import type { Kind } from './kinds';
import { messages } from './messages';
import { UpdateProcessor } from './operations';
import { SettingsForm } from './SettingsForm';
import { useDraft } from './use-draft';
import { useUnsaved } from './use-unsaved';

const ValidateFilter = graphql(`
  query ValidateFilter($id: ID!, $filter: String!) {
    validateFilter(processorId: $id, expression: $filter) {
      code
    }
  }
`);

function hasRun({ processors }: Funnel, { counts, waiting }: Processor): boolean {
  const totalOf = (sourceId: string) => processors.find(({ id }) => id === sourceId)?.counts.total ?? 0;
  return counts.total > 0 || waiting.some(({ source, count }) => count < totalOf(source.id));
}

function StaleNotice({ processor: { id, name, staleCount } }: { processor: Processor }) {
  const t = useMessages(messages);
  const { canEdit } = useViewer();
  const [redoing, setRedoing] = useState(false);
  return (
    <Alert color="yellow" p="sm">
      {t('stale', { count: staleCount })}
      <Group gap="xs" mt="xs">
        {canEdit && (
          <Button size="xs" variant="default" onClick={() => setRedoing(true)}>
            {t('redoStale')}
          </Button>
        )}
        {staleCount > 0 && (
          <Button size="xs" variant="default" component={Link} href={routes.data(id, { stale: '1' })}>
            {t('showStale')}
          </Button>
        )}
      </Group>
      {redoing && (
        <DeletionDialog target={{ type: 'redoStale', processorId: id, name }} onClose={() => setRedoing(false)} />
      )}
    </Alert>
  );
}

export function ProcessorSettings({ funnel, processor, kind }: { funnel: Funnel; processor: Processor; kind: Kind }) {
  const t = useMessages(messages);
  const common = useMessages(commonMessages);
  const client = useApolloClient();
  const { send, busy, errors, clearErrors } = useAction();
  const { draft, changes, unsaved, conflict, version, generation, edit, rebase, markSaved } = useDraft(
    funnel,
    processor,
  );
  const [weighingFilter, setWeighingFilter] = useState(false);
  const { id } = processor;
  useUnsaved(unsaved);

  /** A filter with a mistake is saved the plain way, which puts the refusal at its field. */
  async function needsWhatIf(filter: string | null | undefined) {
    if (filter === undefined || conflict || !hasRun(funnel, processor)) return false;
    const checking = client.query({
      query: ValidateFilter,
      variables: { id, filter: filter ?? '' },
      fetchPolicy: 'no-cache',
    });
    return checking.then(
      ({ data }) => data?.validateFilter.length === 0,
      () => false,
    );
  }

  async function save() {
    if (!unsaved) return;
    const { filter, ...others } = changes;
    const whatIf = await needsWhatIf(filter);
    const direct = whatIf ? others : changes;
    if (Object.keys(direct).length > 0) {
      const answer = await send(
        client.mutate({ mutation: UpdateProcessor, variables: { id, changes: direct, version } }),
      );
      const saved = answer?.processor;
      if (!saved) return;
      markSaved(saved, whatIf ? { filter } : {}, saved.funnel.version);
    } else clearErrors();
    setWeighingFilter(whatIf);
  }

  function restart(kept?: typeof changes) {
    clearErrors();
    rebase(kept);
  }

  const conflictNotice = (
    <Alert color="orange" p="sm" w="100%">
      {t('changedElsewhere')}
      <Group gap="xs" mt="xs">
        <Button size="xs" variant="default" onClick={() => restart()}>
          {t('loadTheirs')}
        </Button>
        <Button size="xs" variant="default" onClick={() => restart(changes)}>
          {t('keepMine')}
        </Button>
      </Group>
    </Alert>
  );
  const saveButtons = (
    <>
      <Button variant="default" disabled={!unsaved} onClick={() => restart()}>
        {t('discard')}
      </Button>
      <Button type="submit" loading={busy} disabled={!unsaved}>
        {common('save')}
      </Button>
    </>
  );
  const idleFooter = kind.type === 'input' ? saveButtons : <RunButtons funnel={funnel} processorId={id} />;

  return (
    <>
      <SettingsForm
        key={generation}
        funnel={funnel}
        kind={kind}
        processorId={id}
        draft={draft}
        onChange={edit}
        onSubmit={save}
        errors={errors}
        notice={processor.isStale && <StaleNotice processor={processor} />}
        footer={conflict && !busy ? conflictNotice : unsaved ? saveButtons : idleFooter}
      />
      {weighingFilter && (
        <WhatIfDialog
          processorId={id}
          filter={draft.filter}
          version={version}
          onClose={() => setWeighingFilter(false)}
        />
      )}
    </>
  );
}
