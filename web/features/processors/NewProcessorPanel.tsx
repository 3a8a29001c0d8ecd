import { useApolloClient } from '@apollo/client/react';
import { Button } from '@mantine/core';
import { useState } from 'react';
import type { Funnel } from '@/features/funnels/live-funnel';
import { useMessages } from '@/lib/i18n';
import { useAction } from '@/lib/use-action';
import { commonMessages } from '@/ui/messages';
import { differ, newDraft } from './draft';
import type { Kind } from './kinds';
import { messages } from './messages';
import { AddProcessor } from './operations';
import { PanelHeader } from './PanelHeader';
import { SettingsForm } from './SettingsForm';
import { useUnsaved } from './use-unsaved';

interface NewProcessorPanelProps {
  funnel: Funnel;
  kind: Kind;
  sourceId?: string;
  onAdded: (processorId: string) => void;
  onClose: () => void;
}

export function NewProcessorPanel({ funnel, kind, sourceId, onAdded, onClose }: NewProcessorPanelProps) {
  const t = useMessages(messages);
  const common = useMessages(commonMessages);
  const client = useApolloClient();
  const { send, busy, errors } = useAction();
  const [blank] = useState(() => newDraft(funnel, kind.name, sourceId));
  const [draft, setDraft] = useState(blank);
  useUnsaved(differ(blank, draft));

  async function add() {
    const variables = { funnelId: funnel.id, input: { ...draft, kind: kind.name } };
    const added = (await send(client.mutate({ mutation: AddProcessor, variables })))?.processor;
    if (added) onAdded(added.id);
  }

  const footer = (
    <>
      <Button variant="default" onClick={onClose}>
        {common('cancel')}
      </Button>
      <Button type="submit" loading={busy}>
        {common('save')}
      </Button>
    </>
  );
  return (
    <>
      <PanelHeader title={t('newProcessor')} kind={kind} onClose={onClose} />
      <SettingsForm
        funnel={funnel}
        kind={kind}
        draft={draft}
        onChange={setDraft}
        onSubmit={add}
        errors={errors}
        footer={footer}
      />
    </>
  );
}
