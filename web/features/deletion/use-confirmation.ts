import type { UserError } from '@/lib/errors';
import { useMessages } from '@/lib/i18n';
import { useAction } from '@/lib/use-action';
import { messages } from './messages';

/** Sends a confirmation. If other packets would go by now, it asks for a new preview and says why. */
export function useConfirmation(previewAgain: () => unknown) {
  const t = useMessages(messages);
  const isOutdated = ({ code }: UserError) => code === 'IMPACT_CHANGED';
  const action = useAction((error) => isOutdated(error) && previewAgain());
  const errors = action.errors.map((error) =>
    isOutdated(error) ? { code: 'OUTDATED', message: t('changed') } : error,
  );
  return { ...action, errors };
}
