import fc from 'fast-check';
import { countsOf, funnelOn, IMPACT, type ApiFunnel } from '../test/funnel-api';
import { FunnelModel, type ModelPacket } from '../test/funnel-model';
import { anyRows, anySteps, INPUTS, processorsOf, REGISTER, type Step } from '../test/random-funnel';
import { startTestServer, type TestServer } from '../test/server';

const SEED = Number(process.env.SEED ?? 20_240_607);
const FUNNELS = Number(process.env.CASES ?? 12);

let server: TestServer;
beforeAll(async () => (server = await startTestServer()));
afterAll(() => server.close());

const anyAction = fc.record({
  type: fc.constantFrom(
    'add',
    'add',
    'run',
    'run',
    'run',
    'run',
    'runOne',
    'ids',
    'ids',
    'ids',
    'where',
    'where',
    'clear',
    'clear',
    'clear',
    'clearResults',
  ),
  processor: fc.nat(),
  rows: anyRows,
  picks: fc.array(fc.nat(), { minLength: 1, maxLength: 3 }),
  deep: fc.boolean(),
  status: fc.constantFrom('CREATED', 'PROCESSED', 'FILTERED', 'ERROR'),
});

/** Does each action to the product and to the model. */
class Session {
  readonly model = new FunnelModel();
  readonly names: string[];

  constructor(
    private readonly funnel: ApiFunnel,
    private readonly steps: Step[],
  ) {
    this.names = [...INPUTS, 'register', ...steps.map(({ name }) => name)];
  }

  async act({ type, processor, rows, picks, deep, status }) {
    const { model, funnel, steps } = this;
    const name = this.names[processor % this.names.length];
    const step = steps[processor % steps.length];
    const mode = deep ? 'WITH_DESCENDANTS' : 'CURRENT_ONLY';
    const deleteChosen = (chosen: ModelPacket[]) => model.delete(deep ? model.withDescendants(chosen) : chosen);

    if (type === 'add') await this.add(INPUTS[processor % INPUTS.length], rows);
    if (type === 'run') await this.run(steps);
    // Which inputs are the oldest is plain only with one source, taken in id order.
    const capped = deep && step.sources.length === 1 && step.kind !== 'dedupe';
    if (type === 'runOne') await this.run([step], { only: step.name, maxPackets: capped ? 2 : undefined });
    if (type === 'ids') {
      // Among them are deleted packets and another processor's, which choose nothing.
      const own = model.packets.filter((packet) => packet.processor === name);
      const picked = [...picks.flatMap((pick) => own[pick % own.length] ?? []), model.packets[0]];
      const chosen = model.live(name).filter((packet) => picked.includes(packet));
      await this.delete(name, { mode, packetIds: picked.map(({ id }) => id) }, deleteChosen(chosen));
    }
    if (type === 'where') {
      const chosen = model
        .live(name)
        .filter((packet) => FunnelModel.statusOf(packet) === status && packet.payload.n > 2);
      await this.delete(name, { mode, where: { status: [status], filter: '{{n}} > 2' } }, deleteChosen(chosen));
    }
    if (type === 'clear') {
      await this.delete(name, { mode: 'ALL_OF_PROCESSOR', alsoDownstream: deep }, model.clear([name], deep));
    }
    if (type === 'clearResults') {
      const impact = await funnel.ask(`{ clearResultsImpact(funnelId: ${funnel.id}) { ${IMPACT} } }`);
      expectImpact(
        impact,
        model.clear(
          steps.map(({ name }) => name),
          false,
        ),
      );
      expect(await funnel.clearResults(impact.confirmation)).toBe(impact.total);
    }
  }

  async add(name: string, rows: object[]) {
    (await this.funnel.add(name, rows)).forEach((id, index) => this.model.add(id, name, rows[index]));
  }

  async run(steps: Step[], options: { only?: string; maxPackets?: number } = {}) {
    expect(await this.funnel.run(options)).toMatchObject({ status: 'COMPLETED' });
    const processors = await this.read('packets(first: 1000) { nodes { id parentId } }');
    for (const step of steps) {
      const made = processors[step.name].packets.nodes;
      const isNew = ({ id }) => !this.model.packets.some((packet) => packet.id === id);
      const nextChild = (parent) => made.find((packet) => packet.parentId === parent.id && isNew(packet))?.id ?? '0';
      this.model.run(step, nextChild, options.maxPackets);
    }
  }

  private async delete(name: string, input: object, expected: object) {
    const impact = await this.funnel.impact(name, input);
    expectImpact(impact, expected);
    expect(await this.funnel.delete(name, input, impact.confirmation)).toBe(impact.total);
  }

  private async read(fields: string) {
    const { processors } = await this.funnel.ask(`{ funnel(id: ${this.funnel.id}) { processors { name ${fields} } } }`);
    return Object.fromEntries(processors.map(({ name, ...rest }) => [name, rest]));
  }

  async expectAgreement() {
    const actual = await this.read(`counts { total created processed error filtered } packets(first: 1000) {
      nodes { id payload status parentId parent { id } ancestors { id } chainData } }`);
    for (const name of this.names) {
      const nodes = this.model.live(name).map(asSeen);
      const count = (wanted: string) => nodes.filter(({ status }) => status === wanted.toUpperCase()).length;
      const counts = Object.fromEntries(['created', 'processed', 'error', 'filtered'].map((key) => [key, count(key)]));
      expect({ name, ...actual[name] }).toEqual({
        name,
        counts: { total: nodes.length, ...counts },
        packets: { nodes },
      });
    }
  }
}

function asSeen(packet: ModelPacket) {
  const parent = packet.chain.at(-1);
  const ancestors = packet.chain.filter(({ deleted }) => !deleted);
  return {
    id: packet.id,
    payload: packet.payload,
    status: FunnelModel.statusOf(packet),
    parentId: parent?.id ?? null,
    parent: parent && !parent.deleted ? { id: parent.id } : null,
    ancestors: ancestors.map(({ id }) => ({ id })),
    chainData: Object.fromEntries([...ancestors, packet].map(({ processor, payload }) => [processor, payload])),
  };
}

function expectImpact(impact, expected: object) {
  const { total, detached, wouldDuplicate } = impact;
  expect({ total, counts: countsOf(impact), detached, wouldDuplicate }).toEqual(expected);
}

test('random funnels, runs and deletions agree with a simple model, and each preview with its deletion', async () => {
  const actions = fc.array(anyAction, { minLength: 12, maxLength: 12 });
  await fc.assert(
    fc.asyncProperty(anySteps, anyRows, anyRows, actions, async (steps, left, right, actions) => {
      const funnel = await funnelOn(server, processorsOf(steps));
      const session = new Session(funnel, steps);
      await session.add('register', REGISTER);
      await session.add('left', left);
      await session.add('right', right);
      await session.run(steps);
      for (const action of actions) {
        await session.act(action);
        await session.expectAgreement();
      }
      await session.run(steps);
      await session.expectAgreement();
    }),
    { seed: SEED, numRuns: FUNNELS, endOnFailure: true, unbiased: true },
  );
}, 600_000);
