import { TABLE, type Payload, type Step } from './random-funnel';

type Status = 'ERROR' | 'PROCESSED' | 'FILTERED';

export interface ModelPacket {
  id: string;
  processor: string;
  payload: Payload;
  /** Root first. */
  chain: ModelPacket[];
  outcomes: Map<string, Status>;
  deleted: boolean;
}

interface Key {
  dedupe: string;
  key: string;
  first: ModelPacket;
  duplicates: ModelPacket[];
}

const lineageOf = (packet: ModelPacket) => [...packet.chain, packet].map(({ id }) => id.padStart(20, '0')).join();
const byLineage = (a: ModelPacket, b: ModelPacket) => (lineageOf(a) < lineageOf(b) ? -1 : 1);

/** Runs and deletions as the manual describes them, on plain lists. Only the ids come from the product. */
export class FunnelModel {
  readonly packets: ModelPacket[] = [];
  private keys: Key[] = [];

  live(processor: string): ModelPacket[] {
    return this.packets
      .filter((packet) => packet.processor === processor && !packet.deleted)
      .sort((a, b) => Number(a.id) - Number(b.id));
  }

  add(id: string, processor: string, payload: Payload, parent?: ModelPacket) {
    const chain = parent ? [...parent.chain, parent] : [];
    this.packets.push({ id, processor, payload, chain, outcomes: new Map(), deleted: false });
  }

  run(step: Step, idOfNextChild: (parent: ModelPacket) => string, maxPackets = Infinity) {
    const pending = step.sources
      .flatMap((source) => this.live(source))
      .filter(({ outcomes }) => !outcomes.has(step.name));
    if (step.kind === 'dedupe') pending.sort(byLineage);
    for (const input of pending.slice(0, maxPackets)) {
      const result = this.process(step, input);
      input.outcomes.set(step.name, Array.isArray(result) ? 'PROCESSED' : result);
      if (Array.isArray(result))
        for (const payload of result) this.add(idOfNextChild(input), step.name, payload, input);
    }
  }

  private process({ name, kind, range, guarded }: Step, input: ModelPacket): Payload[] | Status {
    const { payload } = input;
    if (range && (payload.n < range[0] || payload.n > range[1])) return 'FILTERED';
    if (guarded && payload.j === 'z') return [payload];
    if (kind === 'set') return [{ ...payload, [name]: `was ${payload.k}` }];
    if (kind === 'validate' && !payload.email.includes('@')) return 'ERROR';
    const table = this.live(TABLE)
      .sort(byLineage)
      .map((packet) => packet.payload);
    if (kind === 'table-search') return table.filter(({ word }) => word === payload.word);
    const match = table.find(({ k }) => k === payload.k);
    if (kind === 'lookup' && match) return [{ ...payload, [name]: match.n }];
    if (kind === 'dedupe' && payload.k !== '') {
      const taken = this.keys.find(({ dedupe, key }) => dedupe === name && key === payload.k);
      taken?.duplicates.push(input);
      if (taken) return 'FILTERED';
      this.keys.push({ dedupe: name, key: payload.k, first: input, duplicates: [] });
    }
    return [payload];
  }

  /** Deleted ones too. */
  withDescendants(packets: ModelPacket[]): ModelPacket[] {
    return this.packets.filter((packet) => [...packet.chain, packet].some((link) => packets.includes(link)));
  }

  /** Deletes them, and says what a preview should have said. */
  delete(packets: ModelPacket[]) {
    const going = packets.filter(({ deleted }) => !deleted);
    const counts: Record<string, number> = {};
    for (const packet of going) {
      packet.deleted = true;
      counts[packet.processor] = (counts[packet.processor] ?? 0) + 1;
    }
    const detached = this.packets.filter(({ deleted, chain }) => !deleted && going.includes(chain.at(-1))).length;
    return { total: going.length, counts, detached, wouldDuplicate: 0 };
  }

  clear(processors: string[], alsoDownstream: boolean) {
    const own = this.packets.filter(({ processor }) => processors.includes(processor));
    const going = alsoDownstream ? this.withDescendants(own) : own;
    for (const { outcomes } of this.packets) for (const name of processors) outcomes.delete(name);
    const freed = this.keys.filter(
      ({ dedupe, first }) => processors.includes(dedupe) || (alsoDownstream && going.includes(first)),
    );
    for (const { dedupe, duplicates } of freed) for (const { outcomes } of duplicates) outcomes.delete(dedupe);
    this.keys = this.keys.filter((key) => !freed.includes(key));
    const impact = this.delete(going);
    return { ...impact, wouldDuplicate: this.withDescendants(own).filter(({ deleted }) => !deleted).length };
  }

  static statusOf({ outcomes }: ModelPacket): string {
    return (
      ['ERROR', 'PROCESSED', 'FILTERED'].find((status) => [...outcomes.values()].includes(status as Status)) ??
      'CREATED'
    );
  }
}
