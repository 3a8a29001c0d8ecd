import { useEffect, useEffectEvent, useState } from 'react';

interface Settled<Data> {
  attempt: string;
  data?: Data;
  error?: unknown;
}

/**
 * Sends a request whenever `key` changes. `data` is the answer for the present key only; `latest` is the last answer
 * for any key, to keep on screen meanwhile.
 */
export function useRequest<Data>(key: string, request: (signal: AbortSignal) => Promise<Data>) {
  const [reloads, setReloads] = useState(0);
  const [settled, setSettled] = useState<Settled<Data>>();
  const attempt = `${reloads} ${key}`;
  const send = useEffectEvent(request);

  useEffect(() => {
    const controller = new AbortController();
    const settle = (outcome: Partial<Settled<Data>>) => {
      if (!controller.signal.aborted) setSettled((before) => ({ attempt, data: before?.data, ...outcome }));
    };
    send(controller.signal).then(
      (data) => settle({ data }),
      (error: unknown) => settle({ error }),
    );
    return () => controller.abort();
  }, [attempt]);

  const loading = settled?.attempt !== attempt;
  const error = loading ? undefined : settled.error;
  return {
    loading,
    error,
    data: loading || error ? undefined : settled.data,
    latest: settled?.data,
    reload: () => setReloads((count) => count + 1),
  };
}
