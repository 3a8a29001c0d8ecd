import { useState } from 'react';
import type { Funnel, Processor, SavedProcessor } from '@/features/funnels/live-funnel';
import { changesBetween, differ, draftOf, type Draft } from './draft';

/**
 * A form's copy of a live processor. It follows the server until it is edited. If both then change, `version`
 * stays behind, so that the server refuses to save over the other edit.
 */
export function useDraft(funnel: Funnel, processor: Processor) {
  const live = draftOf(processor);
  const [state, setState] = useState({ base: live, draft: live, version: funnel.version, generation: 0 });
  const { base, draft, generation } = state;
  const unsaved = differ(base, draft);
  const moved = differ(base, live);

  /** Starts again from what the server has, with `kept` on top. */
  const rebase = (kept: Partial<Draft> = {}) =>
    setState({ base: live, draft: { ...live, ...kept }, version: funnel.version, generation: generation + 1 });
  if (moved && (!unsaved || !differ(draft, live))) rebase();

  return {
    draft,
    changes: changesBetween(base, draft),
    unsaved,
    conflict: moved && unsaved,
    version: moved ? state.version : funnel.version,
    /** Changes when the draft is replaced, and the form's controls must start afresh. */
    generation,
    rebase,
    edit: (edited: Draft) => setState((now) => ({ ...now, draft: edited })),
    /** These changes are on the server now, perhaps reworded by it. */
    markSaved: (saved: SavedProcessor, kept: Partial<Draft>, version: number) =>
      setState({ base: draftOf(saved), draft: { ...draftOf(saved), ...kept }, version, generation: generation + 1 }),
  };
}
