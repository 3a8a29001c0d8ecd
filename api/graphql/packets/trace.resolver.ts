import { Arg, Ctx, Field, ID, Int, ObjectType, Query, registerEnumType, Resolver } from 'type-graphql';
import type { ProcessorEntity } from '../../db/entities/processor.entity';
import { pageSizeOf } from '../../packets/paging';
import type { LivePacket } from '../../packets/read-packets';
import { trace, TraceEnd } from '../../packets/trace';
import type { Context } from '../context';
import { Processor } from '../funnels/processor.types';
import { graphOfFunnel, loadPackets } from './loaders';
import { Packet } from './packet.types';

registerEnumType(TraceEnd, {
  name: 'TraceEnd',
  valuesConfig: {
    ARRIVED: { description: 'It reached a processor that no other reads.' },
    WAITING: { description: '`stoppedAt` has not taken it yet.' },
    NO_OUTPUT: { description: '`stoppedAt` made nothing of it, as in a search without hits.' },
    DELETED: { description: 'The packet that `stoppedAt` made of it was deleted.' },
  },
});

@ObjectType({ description: 'One branch of what became of a record.' })
class Trace {
  @Field(() => [Packet], { description: 'Root first, ending with the last packet.' }) path!: LivePacket[];
  @Field(() => TraceEnd) end!: TraceEnd;
  @Field(() => Processor, { nullable: true, description: 'The consumer that took it no further.' })
  stoppedAt?: ProcessorEntity;
  @Field(() => String, { nullable: true }) reason?: string | null;
}

@Resolver()
export class TraceResolver {
  @Query(() => [Trace], { description: 'Each record that holds the text, followed to the step where it stopped.' })
  async trace(
    @Arg('funnelId', () => ID) funnelId: string,
    @Arg('text', () => String) text: string,
    @Arg('first', () => Int, { nullable: true, description: 'As for a page.' }) first: number | null | undefined,
    @Ctx() context: Context,
  ): Promise<Trace[]> {
    const traces = await trace(context.db, await graphOfFunnel(context, funnelId), text, pageSizeOf(first));
    return Promise.all(traces.map(async (found) => ({ ...found, path: await loadPackets(context, found.ids) })));
  }
}
