import { Anchor, type AnchorProps } from '@mantine/core';
import Link from 'next/link';
import { createContext, use, type ReactNode } from 'react';
import { graphql, type FragmentOf } from '@/lib/graphql';
import { routes } from '@/lib/routes';
import { labelOf } from './values';

export const PacketLinkFragment = graphql(`
  fragment PacketLink on Packet {
    id
    status
    payload
    processor {
      id
      name
      columns {
        name
      }
    }
  }
`);

export type LinkedPacket = FragmentOf<typeof PacketLinkFragment>;

/** Where a packet panel is at hand, links open in it and leave the table as it is. */
export const OpenPacket = createContext<((id: string) => void) | null>(null);

export const packetHref = ({ id, processor }: LinkedPacket) => routes.data(processor.id, { packet: id });

export function PacketLink({
  packet,
  children,
  ...anchor
}: { packet: LinkedPacket; children?: ReactNode } & AnchorProps) {
  const open = use(OpenPacket);
  return (
    <Anchor
      component={Link}
      href={packetHref(packet)}
      prefetch={false}
      fz={13}
      onNavigate={(event: { preventDefault(): void }) => {
        if (!open) return;
        event.preventDefault();
        open(packet.id);
      }}
      {...anchor}
    >
      {children ?? labelOf(packet)}
    </Anchor>
  );
}
