import type { Funnel, Processor } from '@/features/funnels/live-funnel';
import { useSocket } from '@/lib/live';

/**
 * Changes whenever the processor's packets may have. Counts alone would not tell: a redo, or whatever happened while
 * the connection was lost, can replace packets with as many others.
 */
export function useRevision(funnel?: Funnel | null, processor?: Processor): string {
  const { reconnects } = useSocket();
  const run = funnel?.latest.nodes[0];
  return JSON.stringify([processor?.counts, run?.id, run?.status, reconnects]);
}
