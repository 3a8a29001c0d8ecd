import { useElementSize } from '@mantine/hooks';
import type { ReactFlowInstance, XYPosition } from '@xyflow/react';
import { useEffect, useRef, useState, type FocusEvent } from 'react';
import { viewportFor } from './viewport';

/** Keeps the funnel in view as it and the canvas change, but for a view that the user has set by hand. */
export function useViewport(positions: Map<string, XYPosition>, focusId: string | undefined) {
  const { ref, width, height } = useElementSize<HTMLElement>();
  const [flow, setFlow] = useState<Pick<ReactFlowInstance, 'setViewport'>>();
  const layoutViewedByHand = useRef<typeof positions>(null);

  useEffect(() => {
    if (width && layoutViewedByHand.current !== positions) {
      void flow?.setViewport(viewportFor(positions, focusId, { width, height }));
    }
  }, [flow, positions, focusId, width, height]);

  return {
    ref,
    setFlow,
    keepView: () => void (layoutViewedByHand.current = positions),
    /** The Tab key reaches nodes that are out of sight. */
    bringIntoView({ target }: FocusEvent) {
      const id = target.closest<HTMLElement>('.react-flow__node')?.dataset.id;
      if (id && target.matches(':focus-visible')) void flow?.setViewport(viewportFor(positions, id, { width, height }));
    },
  };
}
