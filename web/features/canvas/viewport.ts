import type { Viewport, XYPosition } from '@xyflow/react';
import { NODE_SIZE } from './layout';

export const ZOOM = { least: 0.15, leastReadable: 0.7, mostWhenFitting: 1.05 };
export const PADDING = 20;

type Size = typeof NODE_SIZE;

/** Shows the whole funnel if its text can be read that way, and else the part around `focusId`. */
export function viewportFor(positions: Map<string, XYPosition>, focusId: string | undefined, canvas: Size): Viewport {
  const corners = [...positions.values()];
  const focus = positions.get(focusId ?? '') ?? corners[0]!;
  const [across, down] = (
    [
      ['x', 'width'],
      ['y', 'height'],
    ] as const
  ).map(([axis, side]) => {
    const start = Math.min(...corners.map((corner) => corner[axis]));
    const length = Math.max(...corners.map((corner) => corner[axis])) + NODE_SIZE[side] - start;
    return { start, length, room: canvas[side] - 2 * PADDING, middle: focus[axis] + NODE_SIZE[side] / 2 - start };
  }) as [Extent, Extent];
  const fitting = Math.min(across.room / across.length, down.room / down.length, ZOOM.mostWhenFitting);
  const zoom = Math.max(fitting, ZOOM.leastReadable);
  return { x: offsetOf(across, zoom), y: offsetOf(down, zoom), zoom };
}

/** The funnel along one axis. `middle` is that of the node in focus. */
type Extent = Record<'start' | 'length' | 'room' | 'middle', number>;

function offsetOf({ start, length, room, middle }: Extent, zoom: number): number {
  const spare = room - length * zoom;
  const shift = spare >= 0 ? spare / 2 : Math.min(0, Math.max(spare, room / 2 - middle * zoom));
  return PADDING + shift - start * zoom;
}
