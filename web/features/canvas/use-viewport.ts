import { useElementSize } from '@mantine/hooks';
import type { ReactFlowInstance, XYPosition } from '@xyflow/react';
import { useEffect, useRef, useState, type FocusEvent } from 'react';
import { viewportFor } from './viewport';

/** The Tab key reaches nodes that are out of sight. */
const nodeUnderKeyboard = (focused: Element | null) =>
  focused?.matches(':focus-visible') ? focused.closest<HTMLElement>('.react-flow__node')?.dataset.id : undefined;

/** Keeps the funnel in view as it and the canvas change, but for a view that the user has set by hand. */
export function useViewport(positions: Map<string, XYPosition>, focusId: string | undefined) {
  const { ref, width, height } = useElementSize<HTMLElement>();
  const [flow, setFlow] = useState<Pick<ReactFlowInstance, 'setViewport'>>();
  const layoutViewedByHand = useRef<typeof positions>(null);

  useEffect(() => {
    if (layoutViewedByHand.current === positions) return;
    void flow?.setViewport(
      viewportFor(positions, nodeUnderKeyboard(document.activeElement) ?? focusId, { width, height }),
    );
  }, [flow, positions, focusId, width, height]);

  return {
    ref,
    setFlow,
    /** Undefined until the canvas has been measured. */
    firstView: width ? viewportFor(positions, focusId, { width, height }) : undefined,
    keepView: () => void (layoutViewedByHand.current = positions),
    bringIntoView({ target }: FocusEvent) {
      const id = nodeUnderKeyboard(target);
      if (id) void flow?.setViewport(viewportFor(positions, id, { width, height }));
    },
  };
}
