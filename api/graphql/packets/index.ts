import { AddPacketsResolver } from './add-packets.resolver';
import { ChangesResolver } from './changes.resolver';
import { EditorResolver } from './editor.resolver';
import { LineageResolver } from './lineage.resolver';
import { OutcomeResolver, PacketResolver, TableResolver } from './packet.resolver';
import { TraceResolver } from './trace.resolver';

export const packetsResolvers = [
  PacketResolver,
  AddPacketsResolver,
  OutcomeResolver,
  TableResolver,
  LineageResolver,
  ChangesResolver,
  TraceResolver,
  EditorResolver,
];
