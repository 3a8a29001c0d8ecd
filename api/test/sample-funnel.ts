import type { apiClient } from './server';

let made = 0;

/** A funnel of an input and a filter that passes everything, made through the API. */
export async function createSampleFunnel(client: ReturnType<typeof apiClient>, payloads: object[] = []) {
  const processors = [
    { name: 'leads', kind: 'input' },
    { name: 'all', kind: 'filter', sources: ['leads'] },
  ];
  const { applyFunnel } = await client.query(
    'mutation ($definition: JSON!) { applyFunnel(definition: $definition) { funnel { id processors { id } } } }',
    { definition: { name: `Sample ${++made}`, processors } },
  );
  const funnelId: string = applyFunnel.funnel.id;
  const inputId: string = applyFunnel.funnel.processors[0].id;

  async function add(more: object[]) {
    const { addPackets } = await client.query(
      'mutation ($inputId: ID!, $more: [JSON!]!) { addPackets(processorId: $inputId, payloads: $more) { userErrors { message } } }',
      { inputId, more },
    );
    expect(addPackets.userErrors).toEqual([]);
  }

  if (payloads.length > 0) await add(payloads);
  return { funnelId, inputId, add };
}
