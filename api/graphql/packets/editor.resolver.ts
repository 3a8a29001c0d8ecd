import { Arg, Args, Ctx, ID, Query, Resolver } from 'type-graphql';
import { parseId } from '../../db/ids';
import { checkFilter } from '../../language/check';
import { EditorHelp } from '../../packets/previews';
import { packetsById } from '../../packets/read-packets';
import type { Context } from '../context';
import { FilterPreview, FilterProblem, FrequentValue, SourcesArgs, TemplatePreview } from './editor.types';
import { graphByProcessorId, graphOfFunnel, loadPackets } from './loaders';

async function helpFor(context: Context, { funnelId, sourceIds }: SourcesArgs): Promise<EditorHelp> {
  return new EditorHelp(context.db, await graphOfFunnel(context, funnelId), sourceIds.map(parseId));
}

@Resolver()
export class EditorResolver {
  @Query(() => [FilterProblem], { description: "Empty when the expression may be saved as this processor's filter." })
  async validateFilter(
    @Arg('processorId', () => ID) processorId: string,
    @Arg('expression', () => String) expression: string,
    @Ctx() context: Context,
  ): Promise<FilterProblem[]> {
    const id = parseId(processorId);
    const graph = await context.load(graphByProcessorId, id);
    return checkFilter(expression, graph.scopeOf(graph.get(id).sourceIds));
  }

  @Query(() => FilterPreview, { description: 'How many packets would pass. Nothing is called or stored.' })
  async previewFilter(
    @Args(() => SourcesArgs) sources: SourcesArgs,
    @Arg('expression', () => String) expression: string,
    @Ctx() context: Context,
  ): Promise<FilterPreview> {
    const preview = await (await helpFor(context, sources)).previewFilter(expression);
    const [passingSamples, failingSamples] = await Promise.all([
      loadPackets(context, preview.passingIds),
      loadPackets(context, preview.failingIds),
    ]);
    return { ...preview, passingSamples, failingSamples };
  }

  @Query(() => TemplatePreview, { description: "A template's result on a real packet. Nothing is called or stored." })
  async previewTemplate(
    @Args(() => SourcesArgs) sources: SourcesArgs,
    @Arg('template', () => String) template: string,
    @Ctx() context: Context,
  ): Promise<TemplatePreview> {
    const { packetId, ...preview } = await (await helpFor(context, sources)).previewTemplate(template);
    return { ...preview, packet: packetId === undefined ? null : await context.load(packetsById, packetId) };
  }

  @Query(() => [String], { description: 'References without braces: own fields, then `processor.field`.' })
  async availableFields(@Args(() => SourcesArgs) sources: SourcesArgs, @Ctx() context: Context): Promise<string[]> {
    return (await helpFor(context, sources)).availableFields();
  }

  @Query(() => [FrequentValue], { description: 'At most 20, the most frequent first. A list counts as its items.' })
  async frequentValues(
    @Args(() => SourcesArgs) sources: SourcesArgs,
    @Arg('reference', () => String, { description: 'Without braces.' }) reference: string,
    @Ctx() context: Context,
  ): Promise<FrequentValue[]> {
    return (await helpFor(context, sources)).frequentValues(reference);
  }
}
