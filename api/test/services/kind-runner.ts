import { useCalls } from '../calls';

/** Runs one call kind on a few inputs, through the real engine. */
export function useKindRunner() {
  const calls = useCalls();
  return {
    // The services' own rate limits would only slow the tests down.
    serve: (reply: Parameters<typeof calls.serve>[0], secret?: string) =>
      calls.serve(reply, { secret, requestsPerSecond: 10_000 }),

    /** `outcomes` has each input's status, followed by its reason if it has one. */
    async run(kind: string, config: object, inputs: object[]) {
      const funnel = await calls.funnel([
        { name: 'source', kind: 'input' },
        { name: 'step', kind, sources: ['source'], config },
      ]);
      await funnel.add('source', inputs);
      const run = await funnel.run();
      const sources = await funnel.packets('source', 'status outcomes { reason }');
      const outcomes: string[] = sources.map(({ status, outcomes }) => `${status} ${outcomes[0]?.reason ?? ''}`.trim());
      return { run, outcomes, payloads: await funnel.payloads() };
    },
  };
}
