import { Text } from '@mantine/core';
import { useWindowEvent } from '@mantine/hooks';
import { useRouter } from 'next/navigation';
import { useState } from 'react';
import { messages } from '@/features/processors/messages';
import { useMessages } from '@/lib/i18n';
import { FormDialog } from '@/ui/FormDialog';

const BEFORE_LINKS = { capture: true };

/** While a form has unsaved changes, `leave` and the page's links ask first, in `question`. */
export function useLeaveGuard() {
  const t = useMessages(messages);
  const router = useRouter();
  const [unsaved, setUnsaved] = useState(false);
  const [postponed, setPostponed] = useState<{ go: () => void }>();
  const leave = (go: () => void) => (unsaved ? setPostponed({ go }) : go());

  useWindowEvent('beforeunload', (event) => unsaved && event.preventDefault());
  useWindowEvent(
    'click',
    (event) => {
      const href = (event.target as Element).closest('a[href^="/"]')?.getAttribute('href');
      if (!unsaved || !href || event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      leave(() => router.push(href));
    },
    BEFORE_LINKS,
  );

  const question = postponed && (
    <FormDialog
      danger
      title={t('discardTitle')}
      submitLabel={t('discard')}
      onSubmit={() => {
        setPostponed(undefined);
        postponed.go();
      }}
      onClose={() => setPostponed(undefined)}
    >
      <Text size="sm">{t('discardHint')}</Text>
    </FormDialog>
  );
  return { setUnsaved, leave, question };
}
