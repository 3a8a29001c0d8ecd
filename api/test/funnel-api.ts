import type { TestServer } from './server';

const ERRORS = 'userErrors { code message field }';
export const IMPACT = `total detached wouldDuplicate confirmation
  byProcessor { processor { name } count } lostReferences { processor { name } reference }`;

let funnels = 0;

/** A mutation's payload; a refusal is thrown, with its code. */
export function accepted(payload) {
  const [error] = payload.userErrors;
  if (error) throw Object.assign(new Error(error.message), error);
  return payload;
}

export const countsOf = (impact): Record<string, number> =>
  Object.fromEntries(impact.byProcessor.map(({ processor, count }) => [processor.name, count]));

/** A new funnel, driven through GraphQL alone. Processors go by their names. */
export async function funnelOn(server: TestServer, processors: object[], rest = {}) {
  const ask = async (query: string, variables = {}) => Object.values<any>(await server.query(query, variables))[0];
  const mutate = async (query: string, variables = {}) => accepted(await ask(query, variables));
  const { funnel } = await mutate(
    `mutation ($definition: JSON!) {
      applyFunnel(definition: $definition) { funnel { id processors { id name } } ${ERRORS} } }`,
    { definition: { name: `Funnel ${++funnels}`, processors, ...rest } },
  );
  const id: string = funnel.id;
  const ids: Record<string, string> = Object.fromEntries(funnel.processors.map((made) => [made.name, made.id]));

  async function finished(run: { id: string }) {
    const updates = server.subscribe(`subscription { runUpdated(id: ${run.id}) { id status finishedAt stopCode } }`);
    const { runUpdated } = await updates.until((data) => data.runUpdated.finishedAt || data.runUpdated.stopCode);
    await updates.stop();
    return runUpdated;
  }

  async function start({ only = undefined as string | undefined, ...options } = {}) {
    const { run } = await mutate(
      `mutation ($id: ID!, $maxPackets: Int, $searchAgain: Boolean) {
        ${only ? 'runProcessor' : 'runFunnel'}(id: $id, maxPackets: $maxPackets, searchAgain: $searchAgain) {
          run { id } ${ERRORS} } }`,
      { id: only ? ids[only] : id, ...options },
    );
    return run;
  }

  const processor = (name: string, fields: string) => ask(`{ processor(id: ${ids[name]}) { ${fields} } }`);
  const packets = async (name: string, fields = 'id payload status') =>
    (await processor(name, `packets(first: 1000) { nodes { ${fields} } }`)).packets.nodes;

  const impact = (name: string, input: object) =>
    ask(`query ($input: DeletionInput!) { deletionImpact(input: $input) { ${IMPACT} } }`, {
      input: { processorId: ids[name], ...input },
    });

  const whatIf = (name: string, filter: string | null) =>
    ask(
      `query ($id: ID!, $filter: String) { filterWhatIf(processorId: $id, filter: $filter) {
        nowPassing nowFailing likelyCost nowPassingSamples { payload } nowFailingSamples { payload } impact { ${IMPACT} } } }`,
      { id: ids[name], filter },
    );

  const redoImpact = (name: string) => ask(`{ redoStaleImpact(processorId: ${ids[name]}) { ${IMPACT} } }`);

  /** Previews, unless it is given a confirmation, and deletes. */
  async function confirmed(preview: string, mutation: string, argument: string, confirmation?: string) {
    confirmation ??= (await ask(`{ ${preview}(${argument}) { confirmation } }`)).confirmation;
    return (
      await mutate(`mutation { ${mutation}(${argument}, confirmation: "${confirmation}") { deleted ${ERRORS} } }`)
    ).deleted;
  }

  return {
    id,
    ids,
    ask,
    start,
    finished,
    processor,
    packets,
    impact,
    whatIf,
    redoImpact,
    run: async (options = {}) => finished(await start(options)),
    values: async (name: string, field: string) => (await packets(name)).map(({ payload }) => payload[field]).sort(),
    async add(name: string, payloads: object[], idempotencyKey?: string): Promise<string[]> {
      const query = `mutation ($id: ID!, $payloads: [JSON!]!, $idempotencyKey: String) {
        addPackets(processorId: $id, payloads: $payloads, idempotencyKey: $idempotencyKey) { ids ${ERRORS} } }`;
      return (await mutate(query, { id: ids[name], payloads, idempotencyKey })).ids;
    },
    edit: (name: string, changes: object) =>
      mutate(
        `mutation ($id: ID!, $changes: ProcessorChanges!) { updateProcessor(id: $id, changes: $changes) { ${ERRORS} } }`,
        {
          id: ids[name],
          changes,
        },
      ),
    async delete(name: string, input: object, confirmation?: string): Promise<number> {
      confirmation ??= (await impact(name, input)).confirmation;
      const query = `mutation ($input: DeletionInput!, $confirmation: String!) {
        deletePackets(input: $input, confirmation: $confirmation) { deleted ${ERRORS} } }`;
      return (await mutate(query, { input: { processorId: ids[name], ...input }, confirmation })).deleted;
    },
    clearResults: (confirmation?: string) =>
      confirmed('clearResultsImpact', 'clearResults', `funnelId: ${id}`, confirmation),
    deleteProcessor: (name: string, confirmation?: string) =>
      confirmed('processorRemovalImpact', 'deleteProcessor', `id: ${ids[name]}`, confirmation),
    deleteFunnel: (confirmation?: string) =>
      confirmed('funnelRemovalImpact', 'deleteFunnel', `id: ${id}`, confirmation),
    applyFilter: (name: string, filter: string | null, options = {}) =>
      mutate(
        `mutation ($id: ID!, $filter: String, $confirmation: String, $version: Int) {
          applyFilter(processorId: $id, filter: $filter, confirmation: $confirmation, version: $version) {
            processor { filter } ${ERRORS} } }`,
        { id: ids[name], filter, ...options },
      ),
    async redo(name: string) {
      const { confirmation } = await redoImpact(name);
      const query = `mutation { redoStale(processorId: ${ids[name]}, confirmation: "${confirmation}") { run { id } ${ERRORS} } }`;
      return finished((await mutate(query)).run);
    },
  };
}

export type ApiFunnel = Awaited<ReturnType<typeof funnelOn>>;
