import { useQuery } from '@apollo/client/react';
import { useSearchParams } from 'next/navigation';
import { useMemo, useState } from 'react';
import { useLiveFunnel } from '@/features/funnels/live-funnel';
import { graphql } from '@/lib/graphql';
import { useRefetchOnReconnect } from '@/lib/live';
import { MissingState, NotFoundState } from '@/ui/states';
import { DataView } from './DataView';
import { useCatchUp } from './use-catch-up';
import { useRevision } from './use-revision';

const ColumnsQuery = graphql(`
  query ProcessorColumns($id: ID!) {
    processor(id: $id) {
      id
      funnel {
        id
      }
      columns {
        name
      }
    }
  }
`);

const HomeQuery = graphql(`
  query PacketHome($id: ID!) {
    packet(id: $id) {
      processor {
        id
      }
    }
  }
`);

interface LiveDataProps {
  funnelId: string;
  processorId: string;
  ownFields: string[];
  rereadFields: () => Promise<unknown>;
}

function LiveData({ funnelId, processorId, ownFields, rereadFields }: LiveDataProps) {
  const { funnel, error, reload } = useLiveFunnel(funnelId);
  const processor = funnel?.processors.find(({ id }) => id === processorId);

  // The first revision too may be newer than the columns.
  const revision = useRevision(funnel, processor);
  const [seen, setSeen] = useState<string>();
  useCatchUp(processorId, processor !== undefined && revision !== seen, () =>
    rereadFields().then(() => setSeen(revision)),
  );

  if (!funnel) return <MissingState found={funnel} error={error} onRetry={reload} />;
  return processor ? <DataView funnel={funnel} processor={processor} ownFields={ownFields} /> : <NotFoundState />;
}

function ProcessorData({ id }: { id: string }) {
  const { data, previousData, error, refetch } = useQuery(ColumnsQuery, {
    variables: { id },
    fetchPolicy: 'cache-and-network',
    notifyOnNetworkStatusChange: false,
  });
  useRefetchOnReconnect(error && refetch);
  const processor = (data ?? previousData)?.processor;
  const columns = processor?.columns;
  const ownFields = useMemo(() => columns?.map(({ name }) => name) ?? [], [columns]);
  if (!processor) return <MissingState found={processor} error={error} onRetry={refetch} />;
  return <LiveData funnelId={processor.funnel.id} processorId={id} ownFields={ownFields} rereadFields={refetch} />;
}

/** A link may name a packet alone. */
function PacketData({ id }: { id: string }) {
  const { data, error, refetch } = useQuery(HomeQuery, { variables: { id } });
  const packet = data?.packet;
  return packet ? (
    <ProcessorData id={packet.processor.id} />
  ) : (
    <MissingState found={packet} error={error} onRetry={refetch} />
  );
}

export function DataPage() {
  const params = useSearchParams();
  const [processorId, packetId] = [params.get('processor'), params.get('packet')];
  if (processorId) return <ProcessorData key={processorId} id={processorId} />;
  return packetId ? <PacketData id={packetId} /> : <NotFoundState />;
}
