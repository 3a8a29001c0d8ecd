import type { ProcessorEntity } from '../../db/entities/processor.entity';
import { cursorOfNow } from '../../packets/change-log';
import type { Page } from '../../packets/paging';
import type { Context } from '../context';
import { loadPackets } from './loaders';

/** A PacketConnection. Its getters read only what the query asks for. `watched` must be loaded before the page. */
export function connectionOf(context: Context, page: Page, watched: () => ProcessorEntity[]) {
  const { entries, totalCount } = page;
  const nodes = () =>
    loadPackets(
      context,
      entries.map(({ id }) => id),
    );
  return {
    totalCount,
    get nodes() {
      return nodes();
    },
    get edges() {
      const cursors = new Map(entries.map(({ id, cursor }) => [id, cursor]));
      return nodes().then((packets) => packets.map((node) => ({ node, cursor: cursors.get(node.id) })));
    },
    get offset() {
      return page.offset();
    },
    get changesCursor() {
      return cursorOfNow(watched());
    },
    pageInfo: {
      startCursor: entries[0]?.cursor,
      endCursor: entries.at(-1)?.cursor,
      get hasNextPage() {
        return page.hasNext();
      },
      get hasPreviousPage() {
        return page.hasPrevious();
      },
    },
  };
}
